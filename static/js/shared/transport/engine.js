// One Web Worker that runs the lab's engine. The other side is engine/worker.js.

import { pageData } from "../dom.js";
import { dismiss, notify } from "../ui/notices.js";
import { checkEdition } from "./edition.js";
import { untilInSight } from "./sight.js";

/** @import { Call, EngineEvent, PageEvent, Report, Scope, Start } from "../../engine/messages.js" */
/** @import { EngineFiles } from "../server.js" */

/** @typedef {EngineEvent | {type: "lost", why: string, crashed: boolean} | {type: "resting"}} Heard */

const MEGABYTE = 1e6;
// A download that cannot go on fails sooner than this.
const UNDER_WAY_MS = 1000;
const LAST_EVENTS = ["end", "lost", "resting"];

export class Engine {
  /** The requests and sockets that are open. @type {Map<number, (event: Heard) => void>} */
  #listeners = new Map();
  #lastNumber = 0;
  #fetched = 0;
  #begun = performance.now();
  /** @type {Promise<Worker | null>} */
  #worker;
  #files;
  #name;
  started = false;
  ended = false;

  /** @param {EngineFiles} files @param {boolean} [sealed] for students' rules */
  constructor(files, sealed = false) {
    const whole = (/** @type {string} */ address) => new URL(address, location.href).href;
    this.#files = files;
    this.#name = sealed ? "Python" : "the lab";
    this.#worker = untilInSight().then(() => (this.ended ? null : this.#startWorker()));
    const archives = files.archives.map(({ address }) => whole(address));
    const extras = Object.fromEntries(Object.entries(files.extras).map(([name, address]) => [name, whole(address)]));
    this.post({ archives, extras, pyodide: whole(files.pyodide), edition: pageData().edition, sealed });
  }

  #startWorker() {
    const worker = new Worker(this.#files.worker, { type: "module" });
    worker.onmessage = ({ data }) => this.ended || this.hear(data);
    worker.onerror = ({ message }) => this.ended || this.#fail(message ?? "Its script did not load.");
    return worker;
  }

  get idle() {
    return this.#listeners.size === 0;
  }

  /**
   * Begins a request or a socket. Its last event is "end", "lost" or "resting", unless it is closed first.
   * @param {Scope} scope
   * @param {(event: Heard) => void} listener
   * @param {string | null} [_code] the rule that it runs. Only a `RuleEngine` is given one
   */
  open(scope, listener, _code) {
    const number = ++this.#lastNumber;
    this.#listeners.set(number, listener);
    this.post({ type: "open", number, scope });
    this.#showProgress();
    return {
      number,
      send: (/** @type {PageEvent} */ event) => this.post({ type: "event", number, event }),
      close: () => this.#close(number),
    };
  }

  /** Resolves when the worker has let go of it. @param {number} number @returns {Promise<void>} */
  #close(number) {
    return new Promise((resolve) => {
      this.post({ type: "close", number });
      if (this.#listeners.delete(number) && this.started)
        this.#listeners.set(number, ({ type }) => LAST_EVENTS.includes(type) && resolve());
      else resolve();
      this.#showProgress();
    });
  }

  /** Ends it, unless more is open than the page's own socket, which loses nothing by beginning again. */
  rest() {
    if (this.#listeners.size > 1) return;
    this.end();
    this.#tellAll({ type: "resting" });
  }

  end() {
    this.ended = true;
    this.#worker.then((worker) => worker?.terminate());
  }

  /** @param {Heard} last */
  #tellAll(last) {
    const listeners = [...this.#listeners.values()];
    this.#listeners.clear();
    for (const listener of listeners) listener(last);
  }

  /** @protected @param {Start | Call} message */
  post(message) {
    this.#worker.then((worker) => worker?.postMessage(message));
  }

  /** @protected @param {Report} report */
  hear(report) {
    if (report.type === "failed") return this.#fail(report.cause);
    if (report.type === "fetched") {
      this.#fetched = report.bytes;
      if (performance.now() - this.#begun > UNDER_WAY_MS) dismiss("connection");
      return this.#showProgress();
    }
    if (!this.started) dismiss("engine");
    this.started = true;
    if (report.type === "turn") return;
    const listener = this.#listeners.get(report.number);
    if (report.event.type === "end") this.#listeners.delete(report.number);
    listener?.(report.event);
  }

  #showProgress() {
    if (this.started || this.ended) return;
    if (this.idle) return dismiss("engine");
    const total = this.#files.archives.reduce((sum, { size }) => sum + size, 0);
    const [text, progress] =
      this.#fetched < total
        ? [`Loading ${this.#name} (${Math.round(total / MEGABYTE)} MB)…`, this.#fetched / total]
        : [`Starting ${this.#name}…`, 1];
    notify(text, { key: "engine", sticky: true, progress, look: "strip" });
  }

  /** @param {string} cause */
  async #fail(cause) {
    this.end();
    console.warn(cause);
    this.lose(await this.#explain(cause));
  }

  /** Tells all that is open why it has ended. @protected @param {string} why */
  lose(why) {
    dismiss("engine");
    this.#tellAll({ type: "lost", why, crashed: this.started });
  }

  /** A new build takes the old one's files away. The page then reloads. @param {string} cause */
  async #explain(cause) {
    if (this.started) return "The lab's engine has stopped.";
    const page = await fetch(location.href, { cache: "no-cache" }).then(
      (response) => response.text(),
      () => null,
    );
    const { worker, pyodide, archives } = this.#files;
    const named = [worker, pyodide, ...archives.map(({ address }) => address)].every((file) => page?.includes(file));
    if (!named && page?.includes('id="page-data"')) checkEdition("newer");
    if (page === null || !navigator.onLine) return "The lab cannot be loaded, because there is no connection.";
    const lastLine = cause.trim().split("\n").pop();
    return `The lab cannot be started. ${lastLine?.replace(/^Error: /, "")}`;
  }
}
