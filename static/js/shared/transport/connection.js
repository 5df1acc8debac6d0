// The socket to a live session. It reconnects by itself, and sends again whatever was not answered.
// It follows the run: one with an allowed rule is on the end for rules, and any other is on the ordinary end.

import { dismiss, notify, showError } from "../ui/notices.js";
import { isAllowed, routeOf } from "./rules.js";
import { RESTING, retryDelay, TRY_AGAIN_LATER } from "./unavailable.js";
import { Unpacker } from "./wire.js";

/** @import { Compiling, Malformed, SessionFrame } from "../server.js" */
/** @import { Socket } from "./end.js" */

/** @typedef {Record<string, Uint8Array | Uint32Array | Float64Array>} Planes */
/** @template Sent @typedef {Sent & {planes: Planes[]}} Frame what the server sent, with its arrays unpacked */

// The server closes a socket with too many commands waiting, as there may be after an outage.
const MOST_IN_FLIGHT = 200;
// Seconds of silence after which the page asks for a sign of life, and after which it gives the socket up.
const [ASK_AFTER, GIVE_UP_AFTER] = [2, 7];
/** A page in a class has two connections. They share one notice, which stays while either needs it. @type {Set<object>} */
const needNotice = new Set();

/**
 * @template {Pick<SessionFrame, "answered" | "refusals">} Sent
 * @template {{type: string}} Command
 */
export class Connection {
  /** @type {Map<number, {command: Command, settle: (done: boolean) => void}>} */
  #unanswered = new Map();
  /** @type {Socket | undefined} */
  #socket;
  #lastId = 0;
  #lastSent = 0;
  #failures = 0;
  /** Frames up to this command only bring a new socket back to where the page stands. */
  #resumedAt = 0;
  #silentSeconds = 0;
  #patience = GIVE_UP_AFTER;
  /** Whether this socket has ever had all its commands answered. */
  #caughtUp = false;
  #route = routeOf(null);
  /** The `open` for which the socket last moved. @type {Command | undefined} */
  #movedFor;
  #retry = 0;
  #path;
  #resume;
  #onFrame;
  #onLost;
  #watch;
  /** It is called when the socket has been lost, and again after each try that fails. */
  onOutage = () => {};

  /**
   * @param {string} path relative, such as "ws/race"
   * @param {(moving: boolean) => Command[]} resume the commands that bring a new session to where the page stands.
   *   If `moving`, an `open` follows, so they must leave out the run
   * @param {(frame: Frame<Sent>, resuming: boolean) => void} onFrame
   * @param {(why: string) => void} [onLost] if given, it is told in place of reconnecting
   */
  constructor(path, resume, onFrame, onLost) {
    this.#path = path;
    this.#resume = resume;
    this.#onFrame = onFrame;
    this.#onLost = onLost;
    this.#connect();
    this.#watch = setInterval(() => this.#checkAlive(), 1000);
  }

  /** For good. Commands that still wait count as done, so that nothing waits for ever. */
  close() {
    clearInterval(this.#watch);
    this.#abandonSession();
  }

  /** Whether it has failed, and no frame has come since. */
  get lost() {
    return this.#failures > 0;
  }

  get busy() {
    return this.#unanswered.size > 0;
  }

  /** Whether the newest run is on its way to another end, whose session knows nothing of the one before. */
  get moving() {
    return this.waiting.some((command) => command === this.#movedFor);
  }

  /** The page's commands that no frame shows yet, the oldest first. */
  get waiting() {
    return [...this.#unanswered].flatMap(([id, { command }]) => (id > this.#resumedAt ? command : []));
  }

  /**
   * Resolves to true once a frame shows the command's effect, or to false if it was refused.
   * @param {Command} command
   * @returns {Promise<boolean>}
   */
  send(command) {
    if (command.type === "open" && routeOf(command).code !== this.#route.code) this.#moveFor(command);
    return new Promise((settle) => this.#post(command, settle));
  }

  /** What still waits was for the run that `open` replaces, or is repeated by `resume`. @param {Command} open */
  #moveFor(open) {
    this.#abandonSession();
    [this.#movedFor, this.#route, this.#failures] = [open, routeOf(open), 0];
    this.#connect();
  }

  #abandonSession() {
    this.#dropSocket();
    this.#withdrawNotice();
    for (const id of this.#unanswered.keys()) this.#settle(id, true);
  }

  /** The rule may no longer be allowed, or the `open` that had it may have been refused. */
  #connectAgain() {
    this.#route = routeOf([...this.#resume(this.moving), ...this.waiting].findLast(({ type }) => type === "open"));
    this.#connect();
  }

  /**
   * @param {Command} command
   * @param {(done: boolean) => void} settle
   */
  #post(command, settle) {
    this.#unanswered.set(++this.#lastId, { command, settle });
    this.#sendWaiting();
  }

  #sendWaiting() {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    for (const [index, [id, { command }]] of [...this.#unanswered].entries()) {
      if (id <= this.#lastSent || index >= MOST_IN_FLIGHT) continue;
      this.#socket.send(JSON.stringify({ ...command, id }));
      this.#lastSent = id;
    }
  }

  #connect() {
    const [socket, unpacker] = [this.#route.end.openSocket(this.#path, this.#route.code), new Unpacker()];
    this.#socket = socket;
    this.#silentSeconds = 0;
    this.#caughtUp = false;
    socket.onopen = () => {
      this.#silentSeconds = 0;
      const waiting = [...this.#unanswered].filter(([id]) => id > this.#resumedAt);
      const resuming = this.#resume(this.moving);
      this.#unanswered.clear();
      for (const command of resuming) this.#post(command, () => {});
      this.#resumedAt = this.#lastId;
      for (const [, { command, settle }] of waiting) this.#post(command, settle);
    };
    socket.onmessage = ({ data }) => {
      this.#silentSeconds = 0;
      if (data === "pong") return;
      if (typeof data === "string") return this.#hear(JSON.parse(data));
      const frame = unpacker.unpack(data);
      if (frame) this.#show(socket, frame);
    };
    socket.onclose = ({ code, reason }) =>
      code === RESTING ? this.#connectAgain() : this.#reconnect(code === TRY_AGAIN_LATER ? reason : "");
  }

  /** After sleep or lost Wi-Fi, a socket is dead for minutes before the browser closes it. */
  #checkAlive() {
    const socket = this.#socket;
    if (!socket || document.hidden || !this.#route.end.canFallSilent) return;
    const open = socket.readyState === WebSocket.OPEN;
    if (++this.#silentSeconds === ASK_AFTER && open) socket.send("ping");
    if (this.#silentSeconds < this.#patience) return;
    // A large maze on a slow link is silent too, and must get through in the end.
    if (open && !this.#caughtUp) this.#patience *= 2;
    this.#reconnect("");
  }

  #dropSocket() {
    clearTimeout(this.#retry);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
  }

  /** @param {string} refusal the server's words, if it has turned the page away */
  #reconnect(refusal) {
    this.#dropSocket();
    if (this.#onLost) {
      this.#withdrawNotice();
      return this.#onLost(refusal || "The server cannot be reached.");
    }
    // The page hears of a stopped rule from `onRuleStopped`.
    if (this.#route.code !== null && !isAllowed(this.#route.code)) return this.#connectAgain();
    const why = refusal ? `${refusal} Trying again…` : "There is no connection. Reconnecting…";
    this.#showNotice(`${why} Nothing is lost.`, true);
    this.#retry = setTimeout(() => this.#connectAgain(), retryDelay(200, this.#failures++));
    this.onOutage();
  }

  /** @param {string} text */
  #showNotice(text, problem = false) {
    needNotice.add(this);
    notify(text, { key: "connection", sticky: true, problem });
  }

  #withdrawNotice() {
    needNotice.delete(this);
    if (!needNotice.size) dismiss("connection");
  }

  /** @param {Compiling | Malformed} message */
  #hear(message) {
    if (message.type === "compiling") {
      this.#showNotice("Compiling. This takes a few seconds, and only the first time…");
    } else {
      showError(message.text);
      if (message.id !== null) this.#settle(message.id, false);
    }
  }

  /**
   * @param {Socket} socket
   * @param {Frame<Sent>} frame
   */
  #show(socket, frame) {
    this.#failures = 0;
    this.#withdrawNotice();
    this.#onFrame(frame, frame.answered < this.#resumedAt);
    for (const { id, text } of frame.refusals) {
      showError(text);
      this.#settle(id, false);
    }
    for (const id of this.#unanswered.keys()) if (id <= frame.answered) this.#settle(id, true);
    this.#caughtUp ||= !this.busy;
    this.#sendWaiting();
    // Acknowledging only when the frame is drawn keeps a slow page from building a backlog.
    requestAnimationFrame(() => socket.readyState === WebSocket.OPEN && socket.send("ack"));
  }

  /**
   * @param {number} id
   * @param {boolean} done
   */
  #settle(id, done) {
    this.#unanswered.get(id)?.settle(done);
    this.#unanswered.delete(id);
  }
}

/**
 * Wraps an async action so that one call runs at a time, and only the newest of those that waited runs next.
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => Promise<unknown>} action
 * @returns {(...values: Arguments) => void}
 */
export function newestOnly(action) {
  /** @type {Arguments | null} */
  let waiting = null;
  let running = false;
  return async (...values) => {
    waiting = values;
    if (running) return;
    running = true;
    while (waiting) {
      const next = waiting;
      waiting = null;
      await action(...next).catch(showError);
    }
    running = false;
  };
}
