// A long request, and its progress bar.

import { find, setText } from "../../shared/dom.js";
import { runJob, withRetries } from "../../shared/transport/jobs.js";

/** @import { Api } from "../../shared/server.js" */

export class Job {
  /** @type {AbortController | undefined} */
  #running;
  #bar;

  /**
   * @param {HTMLElement} parent holds the `job` macro
   * @param {() => void} onCancel
   */
  constructor(parent, onCancel) {
    this.#bar = find(".job", HTMLElement, parent);
    this.cancelButton = find("button", HTMLButtonElement, this.#bar);
    this.cancelButton.onclick = () => {
      this.stop();
      onCancel();
    };
  }

  /**
   * Takes the place of any earlier request. No handler is called once it has been stopped.
   * @template {keyof Api} Path
   * @param {Path} path
   * @param {Api[Path]["body"] | Promise<Api[Path]["body"]>} body
   * @param {{onPartial?: (partial: Api[Path]["reply"]) => void, onResult: (result: Api[Path]["reply"]) => void, onFailure: (error: Error) => void}} handlers
   */
  async start(path, body, { onPartial, onResult, onFailure }) {
    this.stop();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const [meter, label] = [find("progress", HTMLProgressElement, this.#bar), find("span", HTMLElement, this.#bar)];
    /** @param {import("../../shared/transport/jobs.js").Progress} progress */
    const onProgress = ({ done, total, compiling }) => {
      meter.value = done / (total || 1);
      setText(label, compiling ? "Compiling…" : `${Math.floor(100 * meter.value)}%`);
    };
    onProgress({ done: 0, total: 1, compiling: false });
    this.#bar.hidden = false;
    this.#bar.scrollIntoView({ block: "nearest" });
    const finish = await withRetries(
      async () => runJob(path, await body, { signal, onProgress, onPartial }),
      signal,
    ).then(
      (result) => () => onResult(result),
      (error) => () => onFailure(error),
    );
    if (signal.aborted) return;
    this.stop();
    finish();
  }

  stop() {
    this.#running?.abort();
    this.#bar.hidden = true;
  }
}
