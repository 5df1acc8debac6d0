// Requests to the lab's routes, and saving what comes back.

import { make } from "../dom.js";
import { checkEdition } from "./edition.js";
import { end } from "./end.js";
import { routeOf } from "./rules.js";
import { Unavailable } from "./unavailable.js";

/** @import { Api } from "../server.js" */

/** @type {Record<number, string>} by status, for a reply that brings no words of ours */
const REFUSALS = {
  403: "The server refuses requests from this address. Ask whoever started it.",
  404: "The lab does not know this request. Reload the page.",
  413: "That is too large to send.",
};

/**
 * POSTs a Blob as it is, or anything else as JSON; with no body, GETs. Throws an Error that is fit to show.
 * @template {keyof Api} Path
 * @param {Path} path
 * @param {Api[Path]["body"]} [body]
 * @param {AbortSignal} [signal]
 * @param {boolean} [isJob] for `runJob`
 * @returns {Promise<Omit<Response, "json"> & {json(): Promise<Api[Path]["reply"]>}>}
 */
export async function request(path, body, signal, isJob = false) {
  /** @type {RequestInit} */
  const options =
    body instanceof Blob
      ? { method: "POST", body }
      : { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const route = routeOf(body);
  const response = await route.end.fetch(path, { ...(body === undefined ? {} : options), signal }, isJob, route.code);
  if (!checkEdition(response.headers.get("Fabl-Edition")))
    throw new Unavailable("The lab has been upgraded. This page is reloading.");
  if (response.ok) return response;
  const reply = await response.json().catch(() => ({}));
  if ([502, 503, 504].includes(response.status))
    throw new Unavailable(reply.error ?? "The server is offline or busy. Try again in a moment.");
  throw new Error(reply.error ?? REFUSALS[response.status] ?? "This failed, because of a fault in the lab.");
}

/** For a page that is sure to make a request soon. */
export function expectRequests() {
  end.prepare();
}

/** @param {string} table */
export function csvFile(table) {
  // Excel reads UTF-8 only after this mark, which some other readers trip on.
  return new Blob([/\P{ASCII}/u.test(table) ? "\ufeff" : "", table], { type: "text/csv" });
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

/**
 * Downloads a file under a name made from a title's words, and returns that name.
 * @param {Blob} file
 * @param {string} title
 * @param {string} suffix
 */
export function saveFile(file, title, suffix) {
  const name = (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["untitled"]).join("-") + suffix;
  download(file, name);
  return name;
}
