// A static site's engine: the lab's Python, run by Pyodide. The other sides are shared/transport/engine.js in the
// page, and fabl/site/browser/host.py.

import { fetchArchives } from "./archives.js";
import { decodePicture } from "./pictures.js";

/** @import { Answer, Call, Report, Start } from "./messages.js" */

const FOLDER = "/lab";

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
async function startHost({ archives, pyodide: scripts, edition, extras }) {
  const [files, { loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    fetchArchives(archives, (bytes) => report({ type: "fetched", bytes })),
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
  const fetchExtra = (/** @type {string} */ address) => pyodide.toPy(fetchAtOnce(address));
  /** @type {(number: number, file: any, ...how: [number, number, number, number]) => void} */
  const decode = (number, file, ...how) =>
    void decodePicture(file.toJs(), ...how).then((picture) => pass({ type: "picture", number, picture }));
  return { host: Host(FOLDER, post, pyodide.toPy(extras), fetchExtra, decode), toPython: pyodide.toPy };
}

/** Python cannot wait for a promise. @param {string} address */
function fetchAtOnce(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}

/** @param {{host: any, toPython: (value: unknown) => any}} engine */
async function serve({ host, toPython }) {
  // A timer waits for at least 4 ms, and a message does not.
  const soon = new MessageChannel();
  soon.port1.onmessage = () => wake();
  for (;;) {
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
