// Fetches and unpacks the engine's archives, which fabl/site/engine.py describes.

import { handOver } from "./hand-over.js";

/** @typedef {Record<string, Uint8Array<ArrayBuffer>>} Files contents by path */

/**
 * @param {string[]} addresses
 * @param {boolean} forOffline whether a site's service worker should get them too
 * @param {(bytes: number) => void} onProgress is told how much has come in all
 * @returns {Promise<Files>}
 */
export async function fetchArchives(addresses, forOffline, onProgress) {
  let bytes = 0;
  const archives = addresses.map(async (address) => {
    const download = fetch(address);
    if (forOffline) handOver(address, download);
    const response = await download;
    if (!response.ok || !response.body) throw new Error(`The host answered ${response.status} for ${address}.`);
    const counter = new TransformStream({
      transform(part, output) {
        bytes += part.byteLength;
        onProgress(bytes);
        output.enqueue(part);
      },
    });
    const inflated = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return filesIn(await new Response(inflated).arrayBuffer());
  });
  return Object.assign({}, ...(await Promise.all(archives)));
}

/** @param {ArrayBuffer} archive */
function filesIn(archive) {
  let at = 4 + new DataView(archive).getUint32(0, true);
  /** @type {Files} */
  const files = {};
  for (const [path, size] of JSON.parse(new TextDecoder().decode(archive.slice(4, at)))) {
    files[path] = new Uint8Array(archive, at, size);
    at += size;
  }
  return files;
}
