// The transport's end in the browser: the lab's own routes, in Web Workers.
// A worker gets no message while it computes, so a job has one to itself. All that it can do meanwhile is fetch. So a
// job comes with a lease: an address that the page revokes to stop it. If the job still goes on, its worker is ended.

import { onLongUnseen } from "./sight.js";
import { RESTING, TRY_AGAIN_LATER, Unavailable } from "./unavailable.js";

/** @import { End, Socket } from "./end.js" */
/** @import { Engine, Heard } from "./engine.js" */

/** @typedef {{address: string, code?: string | null, lease?: string}} Target */

// About what it costs to start another engine.
const STOP_WITHIN_MS = 3000;
const FAULT = "The lab's engine has met a fault.";

/** @param {() => Engine} newEngine @returns {End} */
export function workerEnd(newEngine) {
  /** @type {Engine[]} */
  let engines = [];
  /** @type {Set<Engine>} */
  const atJobs = new Set();
  /** The jobs that are no longer wanted. The next one waits for their engines. @type {Promise<unknown>} */
  let stopping = Promise.resolve();

  /** @param {boolean} forJob */
  function engineFor(forJob) {
    engines = engines.filter((engine) => !engine.ended);
    const free = engines.find((engine) => !atJobs.has(engine) && (engine.idle || !forJob));
    return free ?? engines[engines.push(newEngine()) - 1];
  }

  /** One engine is kept for the next job. @param {Engine} engine */
  function release(engine) {
    atJobs.delete(engine);
    if (engine.ended) return;
    for (const other of engines) if (other !== engine && other.idle && !atJobs.has(other)) other.end();
  }

  /** @param {Target} target @param {Request} request @param {Uint8Array} body */
  function startJob(target, request, body) {
    const [engine, lease] = [engineFor(true), URL.createObjectURL(new Blob())];
    atJobs.add(engine);
    return exchange(engine, { ...target, lease }, request, body, (closed) => {
      URL.revokeObjectURL(lease);
      const released = endIfLate(engine, closed).then(() => release(engine));
      stopping = Promise.all([stopping, released]).then(() => {});
    });
  }

  onLongUnseen(() => {
    for (const engine of engines) if (!atJobs.has(engine)) engine.rest();
  });

  return {
    canFallSilent: false,
    prepare: () => void engineFor(false),
    openSocket: (address, code) => openSocket(engineFor(false), address, code),
    async fetch(address, options, isJob, code) {
      const request = new Request(address, options);
      const body = new Uint8Array(await request.arrayBuffer());
      if (isJob) await stopping;
      request.signal.throwIfAborted();
      const target = { address, code };
      return isJob ? startJob(target, request, body) : exchange(engineFor(false), target, request, body);
    },
  };
}

/** @param {Engine} engine @param {Promise<void>} closed @returns {Promise<void>} */
function endIfLate(engine, closed) {
  return new Promise((resolve) => {
    const alarm = setTimeout(() => resolve(engine.end()), STOP_WITHIN_MS);
    closed.then(() => resolve(clearTimeout(alarm)));
  });
}

/**
 * @param {Engine} engine
 * @param {Target} target
 * @param {Request} request
 * @param {Uint8Array} body
 * @param {(closed: Promise<void>) => void} [onOver]
 * @returns {Promise<Response>}
 */
function exchange(engine, { code, ...target }, { method, headers, signal }, body, onOver) {
  return new Promise((resolve, reject) => {
    /** @type {ReadableStreamDefaultController<Uint8Array>} */
    let output;
    const reply = new ReadableStream({
      start(controller) {
        output = controller;
      },
    });
    /** @param {unknown} [error] */
    function finish(error) {
      signal.removeEventListener("abort", abort);
      if (error) output.error(error);
      else output.close();
      reject(error);
      const closed = line.close();
      onOver?.(closed);
    }
    const abort = () => finish(signal.reason);
    /** @param {Heard} event */
    function hear(event) {
      if (event.type === "http.response.start") {
        const sent = event.headers.map((pair) => pair.map((bytes) => new TextDecoder().decode(bytes)));
        resolve(new Response(reply, { status: event.status, headers: Object.fromEntries(sent) }));
      } else if (event.type === "http.response.body") {
        output.enqueue(event.body);
      } else if (event.type === "lost" && event.crashed) {
        // It is not tried again, because it may be the cause, and would then stop every engine.
        finish(new Error(code ? event.why : `${event.why} This may be too much for a browser.`));
      } else {
        finish(
          event.type === "end" ? undefined : new Unavailable(event.type === "lost" ? event.why : "The lab is at rest."),
        );
      }
    }
    const scope = { ...target, method, content_type: headers.get("Content-Type") ?? "" };
    const line = engine.open({ type: "http", ...scope }, hear, code);
    signal.addEventListener("abort", abort);
    line.send({ type: "http.request", body });
  });
}

/** @param {Engine} engine @param {string} address @param {string | null} [rule] its code @returns {Socket} */
function openSocket(engine, address, rule) {
  /** @type {(code: number, reason: string) => void} */
  const closed = (code, reason) => {
    socket.close();
    socket.onclose?.(new CloseEvent("close", { code, reason }));
  };
  /** @param {Heard} event */
  function hear(event) {
    if (event.type === "websocket.accept") {
      socket.readyState = WebSocket.OPEN;
      socket.onopen?.(new Event("open"));
    }
    if (event.type === "websocket.send")
      socket.onmessage?.(new MessageEvent("message", { data: event.text ?? event.bytes?.buffer }));
    if (event.type === "websocket.close") closed(TRY_AGAIN_LATER, event.reason || FAULT);
    if (event.type === "resting") closed(RESTING, "");
    if (event.type === "lost") closed(TRY_AGAIN_LATER, event.why);
    if (event.type === "end") closed(TRY_AGAIN_LATER, FAULT);
  }
  const line = engine.open({ type: "websocket", address }, hear, rule);
  /** @type {Socket & {readyState: number}} */
  const socket = {
    readyState: WebSocket.CONNECTING,
    onopen: null,
    onmessage: null,
    onclose: null,
    send: (text) => line.send({ type: "websocket.receive", text }),
    close() {
      socket.readyState = WebSocket.CLOSED;
      line.close();
    },
  };
  line.send({ type: "websocket.connect" });
  return socket;
}
