// Has a static site stored for offline use. The other side is offline/service-worker.js.

/** By then, a page that needs its engine is loading it, and the service worker waits for that. */
const DELAY_MS = 1000;

/** The site works without it: plain http has no service worker, and a browser may refuse one. */
export function storeForOffline() {
  if (!("serviceWorker" in navigator)) return;
  const register = async () => {
    await navigator.serviceWorker.register("service-worker.js");
    navigator.serviceWorker.controller?.postMessage("check");
  };
  addEventListener("load", () => setTimeout(() => register().catch(console.warn), DELAY_MS));
  addEventListener("click", downloadFromStore);
}

/** Chromium passes the service worker by when it downloads a link's file. @param {MouseEvent} event */
async function downloadFromStore(event) {
  const link = /** @type {Element} */ (event.target).closest("a[download]:not([href^='blob:'])");
  if (!(link instanceof HTMLAnchorElement && navigator.serviceWorker.controller)) return;
  event.preventDefault();
  const file = await (await fetch(link.href)).blob();
  link.download = decodeURIComponent(link.pathname.replace(/.*\//, ""));
  link.href = URL.createObjectURL(file);
  link.click();
}
