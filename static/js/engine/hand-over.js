// Hands the engine's archives to offline/service-worker.js, which checks and keeps them. It could not count on the
// browser's own cache for so large a file, and would download it a second time.

const NAME = `fabl-site ${new URL("../../", import.meta.url)}`;

/**
 * Call it as the download begins. The service worker fetches nothing more until it ends.
 * @param {string} address
 * @param {Promise<Response>} download
 */
export function handOver(address, download) {
  if (!isSecureContext) return;
  const copy = download.then((response) => response.clone());
  const keep = async () => {
    const [cache, response] = await Promise.all([caches.open(NAME), copy]);
    if (response.ok && !(await cache.match(address, { ignoreSearch: true }))) await cache.put(address, response);
    else response.body?.cancel();
  };
  // The lab works without it, as where a browser allows no storage.
  Promise.all([copy, navigator.locks.request(NAME, { mode: "shared" }, keep)]).catch(() => {});
}
