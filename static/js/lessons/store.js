// The lessons that were written in this browser. Each has a key of its own, and each change starts from what is stored,
// so two tabs never undo each other's work.

import { browserStore, tabStore } from "../shared/storage.js";
import { dismiss, notify } from "../shared/ui/notices.js";

/** @import { Draft } from "../shared/server.js" */

/**
 * What this tab does with its own lessons.
 * @typedef {object} Desk
 * @property {string | null} [writing] the lesson that is open beside the race
 * @property {string | null} [step] the step whose boxes are on show
 * @property {boolean} [shows] whether the race is yet to go to the lesson's first moment
 * @property {{id: string, fragment: string, shares: boolean}} [opened] the last one that was opened as students see it
 */

const VERSION = 1;
const [ENTRY, DESK] = ["fabl-lesson:", "fabl-lesson-desk-1"];
const REFUSALS = { full: "This browser's storage is full", off: "This browser's storage is switched off" };

/** What the browser would not store. @type {Map<string, Draft>} */
const unstored = new Map();
/** @type {Desk} */
export const desk = tabStore.read(DESK) ?? {};

/** @param {Desk} changes */
export function setDesk(changes) {
  tabStore.write(DESK, Object.assign(desk, changes));
  dispatchEvent(new Event("lessons-changed"));
}

/** The last one that was changed comes first. */
export function ownLessons() {
  const ids = browserStore.keys().flatMap((key) => (key.startsWith(ENTRY) ? key.slice(ENTRY.length) : []));
  return ids.flatMap((id) => recordOf(id) ?? []).sort((one, other) => other.time - one.time);
}

/** @param {string} id */
export function ownLesson(id) {
  return unstored.get(id) ?? recordOf(id)?.lesson ?? null;
}

/**
 * Returns whether the browser took it.
 * @param {string} id
 * @param {Draft | null} lesson null to remove it
 */
export function storeLesson(id, lesson) {
  const refusal = browserStore.write(ENTRY + id, lesson && { version: VERSION, time: Date.now(), lesson });
  if (refusal && lesson) {
    unstored.set(id, lesson);
    const text = `${REFUSALS[refusal]}, so it cannot keep this lesson. Download the lesson before you leave the page.`;
    notify(text, { key: ENTRY, problem: true, sticky: true });
  } else if (unstored.delete(id)) dismiss(ENTRY);
  dispatchEvent(new Event("lessons-changed"));
  return !refusal;
}

/** In this tab or in another. @param {() => void} listener */
export function onLessonsChange(listener) {
  for (const type of ["lessons-changed", "pageshow"]) addEventListener(type, listener);
  addEventListener("storage", ({ key }) => (key?.startsWith(ENTRY) ?? true) && listener());
}

/** @param {Draft} lesson */
export function titleOf({ title }) {
  return title.trim() || "Untitled lesson";
}

/**
 * Null for what is damaged or from a later release. Such a record is left where it is.
 * @param {string} id
 * @returns {{id: string, time: number, lesson: Draft} | null}
 */
function recordOf(id) {
  const { version, time, lesson } = browserStore.read(ENTRY + id) ?? {};
  const whole = typeof lesson?.title === "string" && Array.isArray(lesson.steps);
  return version === VERSION && whole ? { id, time, lesson } : null;
}

addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
