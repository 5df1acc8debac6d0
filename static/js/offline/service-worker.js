// Stores a static site in the browser, so that it works offline. fabl/site/offline.py puts it at the site's root.
// A site has one cache, in which a file's key holds its hash. So a new build adds only what has changed, and the old
// build stays whole until the new one is. It imports nothing, since older browsers allow no module here.

/** Each file's SHA-256, by its path. The build fills this in. @type {Record<string, string>} */
const HASHES = {};
/** How long the host has to send a page, before the stored one is shown. */
const PATIENCE_MS = 2000;

const worker = /** @type {ServiceWorkerScope} */ (/** @type {unknown} */ (self));
const ROOT = worker.registration.scope;
/** Of the cache, and of the lock that an engine holds while it loads. See engine/hand-over.js. */
const NAME = `fabl-site ${ROOT}`;
const FILES = new Map(Object.entries(HASHES).map(([path, hash]) => [new URL(path, ROOT).href, hash]));

worker.addEventListener("install", (event) => event.waitUntil(storeAll().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim().then(dropOtherBuilds)));
// Each page sends one, because any other program on this origin can empty the cache.
worker.addEventListener("message", (event) => event.waitUntil(storeAll().catch(console.warn)));
worker.addEventListener("fetch", (event) => {
  const answer = event.request.method === "GET" && answerTo(event.request);
  if (answer) event.respondWith(answer);
});

/** Gives nothing for an address that is not this build's. @param {Request} request */
function answerTo(request) {
  const url = new URL(request.url);
  const address = url.origin + url.pathname.replace(/\/$/, "/index.html");
  const hash = FILES.get(address);
  if (!hash) {
    const asFolder = async () => Response.redirect(`${address}/${url.search}`);
    return FILES.has(`${address}/index.html`) ? fromHost(request, asFolder) : undefined;
  }
  const stored = () => caches.match(keyOf(address), { cacheName: NAME }).catch(() => undefined);
  const version = request.mode === "navigate" ? null : url.searchParams.get("v");
  if (version && !hash.startsWith(version)) return undefined;
  const namesItsContent = version || address.startsWith(`${ROOT}engine/`);
  return namesItsContent ? stored().then((found) => found ?? fetch(request)) : fromHost(request, stored);
}

/**
 * The host comes first, so that a link to a new build's lesson opens at once.
 * @param {Request} request
 * @param {() => Promise<Response | undefined>} stored
 */
async function fromHost(request, stored) {
  const asked = fetch(request, { cache: "no-cache" }).then(async (response) => {
    if (response.headers.has("Fabl-Edition")) await makeWayForServer();
    await response.clone().arrayBuffer(); // a host may also hang half way
    return response;
  });
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([asked.catch(() => undefined), late]);
  const failed =
    !response || (!response.headers.has("Fabl-Edition") && (response.status === 404 || response.status >= 500));
  return (failed && (await stored())) || asked;
}

/** `fabl serve` now has the site's address. */
async function makeWayForServer() {
  await caches.delete(NAME);
  await worker.registration.unregister();
}

/** One file at a time, and only while no page is loading its engine. It fails if the host lacks any of them. */
async function storeAll() {
  const cache = await caches.open(NAME);
  const held = new Set((await cache.keys()).map(({ url }) => url));
  const missing = [...FILES.keys()].filter((address) => !held.has(keyOf(address)));
  for (const address of missing) {
    await navigator.locks.request(NAME, () => {});
    await cache.put(keyOf(address), await soundCopyOf(address, cache));
    await cache.delete(address);
  }
  // The address without its last slash is out of a service worker's reach, but a browser remembers where it leads.
  if (missing.length) fetch(ROOT.slice(0, -1)).catch(() => {});
}

/** @param {string} address @param {Cache} cache */
async function soundCopyOf(address, cache) {
  const hash = FILES.get(address) ?? "";
  // As the pages name it, so that what they have loaded is not downloaded again.
  const named = /\.(css|svg|bundle\.js|min\.js)$/.test(address) ? `${address}?v=${hash.slice(0, 12)}` : address;
  const sources = [
    () => cache.match(address),
    () => fetch(named, { cache: "force-cache" }),
    () => fetch(named, { cache: "reload" }),
  ];
  for (const source of sources) {
    const response = await source();
    if (!response?.ok) continue;
    const content = await response.arrayBuffer();
    const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
    if ((await hashOf(content)) === hash) return new Response(content, { headers });
  }
  throw new Error(`The site is not stored for offline use, because the host lacks this build's ${address}.`);
}

async function dropOtherBuilds() {
  const cache = await caches.open(NAME);
  const ours = new Set([...FILES.keys()].map(keyOf));
  await Promise.all((await cache.keys()).filter(({ url }) => !ours.has(url)).map((key) => cache.delete(key)));
}

/** @param {string} address */
function keyOf(address) {
  return `${address}?sha256=${FILES.get(address)}`;
}

/** @param {ArrayBuffer} content */
async function hashOf(content) {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", content));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
