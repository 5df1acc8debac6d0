// What both the Lessons page and the Race page do with one's own lessons.

import { newId } from "../shared/storage.js";
import { request, saveFile } from "../shared/transport/api.js";
import { notifyIfSlow } from "../shared/ui/notices.js";
import { setDesk, storeLesson, titleOf } from "./store.js";

/** @import { Draft } from "../shared/server.js" */

/** The lesson cannot be used until its author mends it. */
export class Mistake extends Error {}

/** Each step's text and mistake, and the lesson's link if it has no mistake. @param {Draft} lesson */
export async function checkLesson(lesson) {
  return (await request("api/lessons/check", lesson)).json();
}

/** Makes a lesson of one's own from any lesson's link. @param {string} fragment */
export async function copyLesson(fragment) {
  const [id, lesson] = [newId(), await (await request("api/lessons/copy", { fragment })).json()];
  return { id, stored: storeLesson(id, lesson) };
}

/**
 * Shows it as students see it.
 * @param {string} id
 * @param {Draft} lesson
 * @param {boolean} shares whether the Share dialog opens too
 */
export async function openLesson(id, lesson, shares) {
  const fragment = await fragmentOf(lesson);
  setDesk({ opened: { id, fragment, shares } });
  location.assign(`${location.pathname.endsWith("/") ? "" : "./"}#${fragment}`);
}

/** @param {Draft} lesson */
export async function downloadLesson(lesson) {
  const file = await (await request("api/lessons/file", { fragment: await fragmentOf(lesson) })).blob();
  saveFile(new Blob([file], { type: "application/toml" }), titleOf(lesson), ".fabl.toml");
}

/** @param {Draft} lesson */
async function fragmentOf(lesson) {
  const { fragment, mistake } = await notifyIfSlow(checkLesson(lesson), "Checking the lesson…");
  if (!fragment) throw new Mistake(mistake ?? "");
  return fragment;
}
