// The address that Share hands out: on the lab's site if it has one, and otherwise on this server.

import { pageData } from "../../../shared/dom.js";
import { request } from "../../../shared/transport/api.js";
import { lessonRuns } from "../lessons/player.js";
import { currentText } from "../rule/text.js";
import { isFileLearner, siteUrl } from "../state.js";

/** @import { SavedRun } from "../../../shared/server.js" */

/**
 * @typedef {object} Handout
 * @property {string} url empty if there is none
 * @property {string | null} image its QR code
 * @property {string[]} notes what the dialog must say of it
 */

const LONGEST_LINK = 8000;
const onLoopback = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
const here = location.origin + location.pathname;
/** Where other devices find this server. @type {string | null} */
const publicBase = onLoopback ? pageData().join_url : here;

/** A class is on this server, so its address never leads to the site. @param {string} code */
export function joinAddress(code) {
  return { url: new URL(`join/${code}`, publicBase ?? here).href, isLocal: !publicBase };
}

/** Null if the address is too long for one. @param {string} url */
export async function qrCodeOf(url) {
  return (await (await request("api/links/qr", { url })).json()).image;
}

/** @param {SavedRun} run */
export async function runHandout(run) {
  const { fragment } = await (await request("api/links", run)).json();
  const [handout, { code }] = [await handoutOf(fragment, [run], "long-run"), run.recipe];
  if (typeof code === "string") handout.notes.push("has-code", ...(code === currentText() ? [] : ["older-code"]));
  return handout;
}

/** @param {string} fragment of the lesson on show @returns {Promise<Handout>} */
export async function lessonHandout(fragment) {
  const runs = lessonRuns();
  const named = await handoutOf(fragment, runs, "long-lesson");
  if (!named.notes.includes("site") || !/^lesson=course(\/|%2f)/i.test(fragment)) return named;
  // The site may lack this lesson of the course. The link carries it, unless that would cost the class its QR code.
  const file = await (await request("api/lessons/file", { fragment })).blob();
  const packed = await (await request("api/files/read", file)).json();
  const whole = await handoutOf(packed.fragment, runs, "long-lesson");
  return whole.image ? whole : { ...named, notes: [...named.notes, "site-needs-lesson"] };
}

/**
 * @param {string} fragment
 * @param {SavedRun[]} runs all that it shows
 * @param {string} tooLong the note for that
 * @returns {Promise<Handout>}
 */
async function handoutOf(fragment, runs, tooLong) {
  if (fragment.length > LONGEST_LINK) return { url: "", image: null, notes: [tooLong] };
  const needsServer = runs.some(({ recipe }) => recipe.panes.some(({ learner }) => isFileLearner(learner)));
  const base = (!needsServer && siteUrl) || publicBase;
  const url = `${base ?? here}#${fragment}`;
  const image = await qrCodeOf(url);
  const reach = !base ? "local" : image ? "code" : "no-code";
  return { url, image, notes: siteUrl ? [reach, needsServer ? "not-on-site" : "site"] : [reach] };
}
