// The transport's end on a static site: the lab's own routes, in Web Workers.
// A worker hears nothing while it computes. So a job has one to itself, and is stopped by ending that worker.

import { Engine } from "./engine.js";
import { storeForOffline } from "./offline.js";
import { TRY_AGAIN_LATER, Unavailable } from "./unavailable.js";

/** @import { EngineFiles } from "../server.js" */
/** @import { End, Socket } from "./end.js" */

/** @param {EngineFiles} files @returns {End} */
export function workerEnd(files) {
  /** @type {Engine[]} */
  let engines = [];
  /** @type {Set<Engine>} */
  const atJobs = new Set();
  storeForOffline();

  /** @param {boolean} forJob */
  function engineFor(forJob) {
    engines = engines.filter((engine) => !engine.ended);
    const free = engines.find((engine) => !atJobs.has(engine) && (engine.idle || !forJob));
    return free ?? engines[engines.push(new Engine(files)) - 1];
  }

  return {
    canFallSilent: false,
    prepare: () => void engineFor(false),
    openSocket: (address) => openSocket(engineFor(false), address),
    async fetch(address, options, isJob) {
      const request = new Request(address, options);
      const body = new Uint8Array(await request.arrayBuffer());
      request.signal.throwIfAborted();
      const engine = engineFor(isJob);
      if (isJob) atJobs.add(engine);
      return exchange(engine, address, request, body, (cutShort) => {
        if (!isJob) return;
        atJobs.delete(engine);
        if (!cutShort || !engine.started) return;
        engine.end();
        engineFor(false);
      });
    },
  };
}

/**
 * @param {Engine} engine
 * @param {string} address
 * @param {Request} request
 * @param {Uint8Array} body
 * @param {(cutShort: boolean) => void} onOver
 * @returns {Promise<Response>}
 */
function exchange(engine, address, { method, headers, signal }, body, onOver) {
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
    }
    function abort() {
      line.close();
      finish(signal.reason);
      onOver(true);
    }
    const scope = { address, method, content_type: headers.get("Content-Type") ?? "" };
    const line = engine.open({ type: "http", ...scope }, (event) => {
      if (event.type === "http.response.start") {
        const sent = event.headers.map((pair) => pair.map((bytes) => new TextDecoder().decode(bytes)));
        resolve(new Response(reply, { status: event.status, headers: Object.fromEntries(sent) }));
      } else if (event.type === "http.response.body") {
        output.enqueue(event.body);
      } else {
        finish(event.type === "lost" ? new Unavailable(event.why) : undefined);
        onOver(false);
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
    if (event.type === "websocket.close") closed(event.code, event.reason);
    if (event.type === "lost") closed(TRY_AGAIN_LATER, event.why);
    if (event.type === "end") closed(TRY_AGAIN_LATER, "The lab's engine has met a fault.");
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
