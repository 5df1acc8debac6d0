// The progress bar of a long request.

import { find, setText } from "../shared/dom.js";
import { patiently, runJob } from "../shared/jobs.js";
import { complain } from "../shared/notices.js";

export class Job {
  /** @type {AbortController | undefined} */
  #running;
  #bar;

  /** @param {HTMLElement} parent holds the `job` macro */
  constructor(parent) {
    this.#bar = find(".job", HTMLElement, parent);
    find("button", HTMLButtonElement, this.#bar).onclick = () => this.#running?.abort();
  }

  get running() {
    return !this.#bar.hidden;
  }

  /**
   * Resolves to null if it was cancelled, refused, or replaced by another run.
   * @template Result
   * @param {string} path
   * @param {unknown} body
   * @param {(partial: Result) => void} [onPartial]
   * @returns {Promise<Result | null>}
   */
  async run(path, body, onPartial) {
    this.#running?.abort();
    const mine = new AbortController();
    this.#running = mine;
    const { signal } = mine;
    const [meter, label] = [find("progress", HTMLProgressElement, this.#bar), find("span", HTMLElement, this.#bar)];
    /** @param {import("../shared/jobs.js").Progress} progress */
    const onProgress = ({ done, total, compiling }) => {
      meter.value = done / (total || 1);
      setText(label, compiling ? "Compiling…" : `${Math.floor(100 * meter.value)}%`);
    };
    onProgress({ done: 0, total: 1, compiling: false });
    this.#bar.hidden = false;
    this.#bar.scrollIntoView({ block: "nearest" });
    const cancelled = new Promise((settle) => signal.addEventListener("abort", () => settle(null)));
    try {
      return await Promise.race([
        cancelled,
        patiently(() => runJob(path, body, { signal, onProgress, onPartial }), signal),
      ]);
    } catch (error) {
      if (!signal.aborted) complain(error);
      return null;
    } finally {
      if (this.#running === mine) this.#bar.hidden = true;
    }
  }
}
