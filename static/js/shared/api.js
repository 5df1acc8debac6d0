// Requests to our own server, and saving what comes back.

import { make } from "./dom.js";

/** The server is away or full, so the same request may succeed later. */
export class Unavailable extends Error {}

/**
 * POSTs a Blob as it is, or anything else as JSON; with no body, GETs. Throws an Error that is fit to show.
 * @param {string} path relative, such as "api/mazes"
 * @param {unknown} [body]
 * @param {AbortSignal} [signal]
 */
export async function request(path, body, signal) {
  /** @type {RequestInit} */
  const options =
    body instanceof Blob
      ? { method: "POST", body }
      : { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, { ...(body === undefined ? {} : options), signal }).catch((error) => {
    throw signal?.aborted ? error : new Unavailable("The server cannot be reached. Is fabl still running?");
  });
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({}));
  const fallback = response.status === 413 ? "That is too large to send." : `The server answered ${response.status}.`;
  throw new ([502, 503, 504].includes(response.status) ? Unavailable : Error)(reply.error ?? fallback, {
    cause: reply,
  });
}

/**
 * @param {Blob} blob
 * @param {string} filename
 */
export function download(blob, filename) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
