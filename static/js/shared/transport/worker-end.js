// The transport's end on a static site: the lab's own routes, in Web Workers.
// A worker gets no message while it computes, so a job has one to itself. All that it can do meanwhile is fetch. So a
// job comes with a lease: an address that the page revokes to stop it. If the job still goes on, its worker is ended.

import { Engine } from "./engine.js";
import { storeForOffline } from "./offline.js";
import { onLongUnseen } from "./sight.js";
import { RESTING, TRY_AGAIN_LATER, Unavailable } from "./unavailable.js";

/** @import { EngineFiles } from "../server.js" */
/** @import { End, Socket } from "./end.js" */

// About what it costs to start another engine.
const STOP_WITHIN_MS = 3000;
const FAULT = "The lab's engine has met a fault.";

/** @param {EngineFiles} files @returns {End} */
export function workerEnd(files) {
  /** @type {Engine[]} */
  let engines = [];
  /** @type {Set<Engine>} */
  const atJobs = new Set();
  /** The jobs that are no longer wanted. The next one waits for their engines. @type {Promise<unknown>} */
  let stopping = Promise.resolve();
  storeForOffline();

  /** @param {boolean} forJob */
  function engineFor(forJob) {
    engines = engines.filter((engine) => !engine.ended);
    const free = engines.find((engine) => !atJobs.has(engine) && (engine.idle || !forJob));
    return free ?? engines[engines.push(new Engine(files)) - 1];
  }

  /** One engine is kept for the next job. @param {Engine} engine */
  function release(engine) {
    atJobs.delete(engine);
    if (engine.ended) return;
    for (const other of engines) if (other !== engine && other.idle && !atJobs.has(other)) other.end();
  }

  /** @param {string} address @param {Request} request @param {Uint8Array} body */
  function startJob(address, request, body) {
    const [engine, lease] = [engineFor(true), URL.createObjectURL(new Blob())];
    atJobs.add(engine);
    return exchange(engine, { address, lease }, request, body, (closed) => {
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
    openSocket: (address) => openSocket(engineFor(false), address),
    async fetch(address, options, isJob) {
      const request = new Request(address, options);
      const body = new Uint8Array(await request.arrayBuffer());
      if (isJob) await stopping;
      request.signal.throwIfAborted();
      return isJob ? startJob(address, request, body) : exchange(engineFor(false), { address }, request, body);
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
 * @param {{address: string, lease?: string}} target
 * @param {Request} request
 * @param {Uint8Array} body
 * @param {(closed: Promise<void>) => void} [onOver]
 * @returns {Promise<Response>}
 */
function exchange(engine, target, { method, headers, signal }, body, onOver) {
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
    const scope = { ...target, method, content_type: headers.get("Content-Type") ?? "" };
    const line = engine.open({ type: "http", ...scope }, (event) => {
      if (event.type === "http.response.start") {
        const sent = event.headers.map((pair) => pair.map((bytes) => new TextDecoder().decode(bytes)));
        resolve(new Response(reply, { status: event.status, headers: Object.fromEntries(sent) }));
      } else if (event.type === "http.response.body") {
        output.enqueue(event.body);
      } else if (event.type === "lost" && event.crashed) {
        // It is not tried again, because it may be the cause, and would then stop every engine.
        finish(new Error(`${event.why} This may be too much for a browser.`));
      } else {
        finish(
          event.type === "end" ? undefined : new Unavailable(event.type === "lost" ? event.why : "The lab is at rest."),
        );
      }
    });
    signal.addEventListener("abort", abort);
    line.send({ type: "http.request", body });
  });
}

/** @param {Engine} engine @param {string} address @returns {Socket} */
function openSocket(engine, address) {
  /** @type {(code: number, reason: string) => void} */
  const closed = (code, reason) => {
    socket.close();
    socket.onclose?.(new CloseEvent("close", { code, reason }));
  };
  const line = engine.open({ type: "websocket", address }, (event) => {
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
  });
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
