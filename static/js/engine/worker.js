// The browser's engine: the lab's Python, run by Pyodide. The other sides are shared/transport/engine.js in the
// page, and fabl/site/browser/host.py.

import { fetchArchives } from "./archives.js";
import { fetcherOf } from "./fetch-at-once.js";
import { decodePicture } from "./pictures.js";
import { seal } from "./seal.js";

/** @import { Answer, Call, Report, Start } from "./messages.js" */

const FOLDER = "/lab";

// Sealing takes these from the global scope.
const { postMessage, setTimeout, clearTimeout, MessageChannel } = globalThis;

/** @type {(report: Report) => void} */
const report = (message) => postMessage(message);
/** What has come for Python since the last turn. @type {(Call | Answer)[]} */
const calls = [];
let wake = () => {};

self.onmessage = (/** @type {MessageEvent<Start>} */ { data: start }) => {
  self.onmessage = ({ data }) => pass(data);
  startHost(start).then(serve).catch(fail);
};

/** @param {Call | Answer} call */
function pass(call) {
  calls.push(call);
  wake();
}

/** @param {unknown} error */
function fail(error) {
  report({ type: "failed", cause: String(error) });
}

/** @param {Start} start */
async function startHost({ archives, pyodide: scripts, edition, extras, sealed }) {
  const [files, { loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    fetchArchives(archives, !sealed, (bytes) => report({ type: "fetched", bytes })),
    import(`${scripts}pyodide.js`),
    import(`${scripts}pyodide.asm.js`),
  ]);
  // Pyodide fetches its own files, and would wait for ever for WebAssembly that this browser cannot run.
  if (!WebAssembly.validate(files["pyodide/pyodide.asm.wasm"])) throw new Error("Its WebAssembly is too old.");
  globalThis.fetch = async (address) =>
    new Response(files[`pyodide/${String(address).split("/").pop()}`], {
      headers: { "Content-Type": "application/wasm" },
    });
  // Above 2 GiB, Pyodide hands over the wrong bytes. So Python must run out of memory before that.
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > 2 ** 31) throw new RangeError("The memory is full.");
    return grow.call(this, pages);
  };
  const env = { FABL_EDITION: edition, PYTHONPATH: FOLDER, PYTHONDONTWRITEBYTECODE: "1" };
  const fsInit = async (/** @type {any} */ disk) => {
    for (const [path, content] of Object.entries(files).filter(([path]) => path.startsWith("lab/"))) {
      disk.mkdirTree(`/${path.slice(0, path.lastIndexOf("/"))}`);
      disk.writeFile(`/${path}`, content.slice(), { canOwn: true });
    }
  };
  const pyodide = await loadPyodide({ indexURL: scripts, createPyodideModule, env, fsInit });
  // Pyodide keeps its options, and would so keep the archives.
  for (const path in files) delete files[path];
  /** @type {(number: number, event: any) => void} */
  const post = (number, event) =>
    report({ type: "event", number, event: event.toJs({ dict_converter: Object.fromEntries }) });
  const Host = pyodide.pyimport("fabl.site.browser.start").import_host();
  const fetchAtOnce = fetcherOf(Object.values(extras));
  const fetchExtra = (/** @type {string} */ address) => pyodide.toPy(fetchAtOnce(address));
  /** @type {(number: number, file: any, ...how: [number, number, number, number]) => void} */
  const decode = (number, file, ...how) =>
    void decodePicture(file.toJs(), ...how).then((picture) => pass({ type: "picture", number, picture }));
  const host = Host(FOLDER, post, pyodide.toPy(extras), fetchExtra, decode);
  if (sealed) {
    // The lab seeds it for every rule. Later, a slow download would pass for a rule that hangs.
    pyodide.pyimport("numpy.random");
    seal();
  }
  return { host, toPython: pyodide.toPy, sealed };
}

/** @param {{host: any, toPython: (value: unknown) => any, sealed: boolean}} engine */
async function serve({ host, toPython, sealed }) {
  let opened = 0;
  // A timer waits for at least 4 ms, and a message does not.
  const soon = new MessageChannel();
  soon.port1.onmessage = () => wake();
  for (;;) {
    for (const call of calls) if (call.type === "open") opened = call.number;
    if (sealed && calls.length) report({ type: "turn", opened });
    const asked = toPython(calls.splice(0));
    const seconds = host.take_turn(asked);
    asked.destroy();
    if (!seconds) soon.port2.postMessage(null);
    const timer = seconds ? setTimeout(() => wake(), 1000 * Math.min(seconds, 3600)) : undefined;
    await new Promise((resume) => {
      wake = () => resume(null);
    });
    clearTimeout(timer);
  }
}
