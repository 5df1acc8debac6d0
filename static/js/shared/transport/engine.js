// One Web Worker that runs a static site's engine. The other side is engine/worker.js.

import { pageData } from "../dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { checkEdition } from "./edition.js";

/** @import { Call, EngineEvent, PageEvent, Report, Scope, Start } from "../../engine/messages.js" */
/** @import { EngineFiles } from "../server.js" */

/** @typedef {EngineEvent | {type: "lost", why: string}} Heard */

const MEGABYTE = 1e6;

export class Engine {
  /** The requests and sockets that are open. @type {Map<number, (event: Heard) => void>} */
  #listeners = new Map();
  #lastNumber = 0;
  #fetched = 0;
  #answers = false;
  #worker;
  #files;
  ended = false;

  /** @param {EngineFiles} files */
  constructor(files) {
    const whole = (/** @type {string} */ address) => new URL(address, location.href).href;
    this.#files = files;
    this.#worker = new Worker(files.worker, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = ({ message }) => this.#fail(message ?? "");
    const archives = files.archives.map(({ address }) => whole(address));
    const extras = Object.fromEntries(Object.entries(files.extras).map(([name, address]) => [name, whole(address)]));
    this.#post({ archives, extras, pyodide: whole(files.pyodide), edition: pageData().edition });
  }

  get idle() {
    return this.#listeners.size === 0;
  }

  /**
   * Begins a request or a socket. Its last event is "end" or "lost", unless it is closed first.
   * @param {Scope} scope
   * @param {(event: Heard) => void} listener
   */
  open(scope, listener) {
    const number = ++this.#lastNumber;
    this.#listeners.set(number, listener);
    this.#post({ type: "open", number, scope });
    this.#showProgress();
    return {
      send: (/** @type {PageEvent} */ event) => this.#post({ type: "event", number, event }),
      close: () => {
        this.#listeners.delete(number);
        this.#post({ type: "close", number });
        this.#showProgress();
      },
    };
  }

  /** Whether it has answered yet. Until then, it is not at work on anything. */
  get started() {
    return this.#answers;
  }

  end() {
    this.ended = true;
    this.#worker.terminate();
    this.#worker.onmessage = null;
  }

  /** @param {Start | Call} message */
  #post(message) {
    this.#worker.postMessage(message);
  }

  /** @param {Report} report */
  #hear(report) {
    if (report.type === "failed") return this.#fail(report.cause);
    if (report.type === "fetched") {
      this.#fetched = report.bytes;
      return this.#showProgress();
    }
    if (!this.#answers) dismiss("engine");
    this.#answers = true;
    const listener = this.#listeners.get(report.number);
    if (report.event.type === "end") this.#listeners.delete(report.number);
    listener?.(report.event);
  }

  #showProgress() {
    if (this.#answers) return;
    if (this.idle) return dismiss("engine");
    const total = this.#files.archives.reduce((sum, { size }) => sum + size, 0);
    const [text, progress] =
      this.#fetched < total
        ? [`Loading the lab (${Math.round(total / MEGABYTE)} MB)…`, this.#fetched / total]
        : ["Starting the lab…", 1];
    notify(text, { key: "engine", sticky: true, progress });
  }

  /** @param {string} cause */
  async #fail(cause) {
    this.end();
    console.warn(cause);
    const why = await this.#explain(cause);
    dismiss("engine");
    for (const listener of this.#listeners.values()) listener({ type: "lost", why });
    this.#listeners.clear();
  }

  /** A new build takes the old one's files away. The page then reloads. @param {string} cause */
  async #explain(cause) {
    if (this.#answers) return "The lab's engine has stopped. The browser may have run out of memory.";
    const page = await fetch(location.href, { cache: "no-cache" }).then(
      (response) => response.text(),
      () => null,
    );
    const { worker, pyodide, archives } = this.#files;
    const named = [worker, pyodide, ...archives.map(({ address }) => address)].every((file) => page?.includes(file));
    if (!named && page?.includes('id="page-data"')) checkEdition("newer");
    if (page === null || !navigator.onLine) return "The lab cannot be loaded, because there is no connection.";
    return `The lab cannot be started in this browser. ${cause.trim().split("\n").pop()}`;
  }
}
