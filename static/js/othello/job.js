// Requests that outlast a server that is away or full, and the progress bar of a long one.

import { Unavailable } from "../shared/api.js";
import { find, setText } from "../shared/dom.js";
import { runJob } from "../shared/jobs.js";
import { complain, dismiss, notify } from "../shared/notices.js";

/**
 * Tries until the server answers. Every request of this page gives the same result each time, so that is safe.
 * @template Result
 * @param {() => Promise<Result>} attempt
 * @param {AbortSignal} signal
 */
export async function patiently(attempt, signal) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
    }
    // Under the socket's key, so that one outage makes one notice.
    notify("The server is away or busy. Trying again… Nothing is lost.", { key: "connection", problem: true });
    await new Promise((wake) => setTimeout(wake, Math.min(400 * 2 ** failures, 3000) * (0.5 + Math.random())));
    // A hidden tab gets no animation frames, so it asks for nothing.
    await new Promise(requestAnimationFrame);
    dismiss("connection");
    signal.throwIfAborted();
  }
}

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
