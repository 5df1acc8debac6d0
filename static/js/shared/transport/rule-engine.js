// A sealed engine for students' rules, with a watchdog. Python stops an endless loop by itself, but it cannot
// interrupt one long call, such as `10**10**10`.

import { Engine } from "./engine.js";

/** @import { Report, Scope } from "../../engine/messages.js" */
/** @import { EngineFiles } from "../server.js" */
/** @import { Heard } from "./engine.js" */

// In ticks of a second, and not by the clock, which also runs while a laptop sleeps or a hidden tab is held back.
const [SILENT_TICKS, UNUSED_TICKS] = [8, 300];
const HUNG = `The rule was stopped, because it did not answer for ${SILENT_TICKS} seconds. Look for a calculation that never ends.`;
const CRASHED = "The rule has crashed Python. It may use too much memory, or call itself too deeply.";
const BYSTANDER = "Python had to be stopped, because of another rule.";

export class RuleEngine extends Engine {
  /** What the worker has not let go of, by number. @type {Map<number, {code: string, isRequest: boolean}>} */
  #lines = new Map();
  /** The number of the last line that has reached Python. */
  #opened = 0;
  #silentTicks = 0;
  #unusedTicks = 0;
  #watch = setInterval(() => this.#tick(), 1000);
  /** @type {Set<string>} */
  #blamed = new Set();
  #onStopped;

  /** @param {EngineFiles} files @param {(code: string, why: string) => void} onStopped */
  constructor(files, onStopped) {
    super(files, true);
    this.#onStopped = onStopped;
  }

  /** @param {Scope} scope @param {(event: Heard) => void} listener @param {string} code */
  open(scope, listener, code) {
    this.post({ type: "allow", code });
    const line = super.open(scope, (event) => {
      const isBystander = event.type === "lost" && event.crashed && !this.#blamed.has(code);
      listener(isBystander ? { ...event, why: BYSTANDER } : event);
    });
    this.#lines.set(line.number, { code, isRequest: scope.type === "http" });
    this.#unusedTicks = 0;
    return line;
  }

  end() {
    clearInterval(this.#watch);
    super.end();
  }

  /** @protected @param {Report} report */
  hear(report) {
    this.#silentTicks = 0;
    if (report.type === "turn") this.#opened = report.opened;
    if (report.type === "event" && report.event.type === "end") this.#lines.delete(report.number);
    super.hear(report);
  }

  /** @protected @param {string} why */
  lose(why) {
    if (this.started) this.#stop(CRASHED);
    else super.lose(why);
  }

  #tick() {
    this.#unusedTicks = this.idle ? this.#unusedTicks + 1 : 0;
    if (this.#unusedTicks > UNUSED_TICKS) this.end();
    else if (this.started && ++this.#silentTicks > SILENT_TICKS) this.#stop(HUNG);
    else this.post({ type: "ping" });
  }

  /** @param {string} why */
  #stop(why) {
    this.end();
    const begun = [...this.#lines].flatMap(([number, line]) => (number <= this.#opened ? line : []));
    // A socket is open while it does nothing, and a request is not. If a socket was the cause, it will be again.
    const requests = begun.filter(({ isRequest }) => isRequest);
    this.#blamed = new Set((requests.length ? requests : begun).map(({ code }) => code));
    for (const code of this.#blamed) this.#onStopped(code, why);
    super.lose(why);
  }
}
