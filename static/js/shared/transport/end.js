// Where requests and sockets go: to the server or, on a static site, to Web Workers. Only the transport imports this.

import { pageData } from "../dom.js";
import { Engine } from "./engine.js";
import { storeForOffline } from "./offline.js";
import { Unavailable } from "./unavailable.js";
import { workerEnd } from "./worker-end.js";

/**
 * @typedef {object} Socket what the pages use of a WebSocket
 * @property {number} readyState
 * @property {((event: Event) => void) | null} onopen
 * @property {((event: MessageEvent) => void) | null} onmessage
 * @property {((event: CloseEvent) => void) | null} onclose
 * @property {(text: string) => void} send
 * @property {() => void} close
 */

/**
 * @typedef {object} End `code` is the rule that is to run, and only the end in rules.js is given one
 * @property {(address: string, options: RequestInit, isJob: boolean, code?: string | null) => Promise<Response>} fetch
 * @property {(address: string, code?: string | null) => Socket} openSocket
 * @property {() => void} prepare makes it ready to answer at once
 * @property {boolean} canFallSilent whether it can be lost without a word. If not, silence means that it is busy
 */

/** @type {End} */
const serverEnd = {
  canFallSilent: true,
  prepare() {},
  fetch: (address, options) =>
    fetch(address, options).catch((error) => {
      throw options.signal?.aborted ? error : new Unavailable("The server cannot be reached. Is fabl still running?");
    }),
  openSocket(address) {
    const url = new URL(address, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    return Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
  },
};

const { engine } = pageData();
export const end = engine ? workerEnd(() => new Engine(engine)) : serverEnd;
if (engine) storeForOffline();
