// The changes that an author makes to the lesson that is open beside the race.

import { desk, ownLesson, setDesk, storeLesson, titleOf } from "../../../lessons/store.js";
import { newId } from "../../../shared/storage.js";
import { showError } from "../../../shared/ui/notices.js";
import { undoable } from "../../../shared/ui/undo.js";
import { isRunning, send } from "../client.js";
import { raceSnapshot, remember, savedRun } from "../history.js";
import { showRun } from "../saved.js";
import { state, usesMyRule } from "../state.js";

/** @import { Draft, DraftStep } from "../../../shared/server.js" */

/** @typedef {{lessonId: string, id: string, place: number, step?: DraftStep}} KeptStep without a step, it was absent */

const MOST_STEPS = 40;
// With the server away, a pause is never answered.
const PAUSE_MS = 1000;

const rememberStep = undoable("lesson step", ({ lessonId, id }) => snapshotOf(lessonId, id), restore);

/** A new lesson is stored only once it has something in it. @returns {Draft} */
export function currentDraft(id = desk.writing ?? "") {
  return ownLesson(id) ?? { title: "", summary: "", topic: "", steps: [] };
}

/** @param {(lesson: Draft) => unknown} alter */
export function change(alter, id = desk.writing ?? "") {
  const lesson = currentDraft(id);
  alter(lesson);
  storeLesson(id, lesson);
}

/**
 * @param {string} id
 * @param {Partial<DraftStep>} changes
 */
export function changeStep(id, changes) {
  change(({ steps }) => Object.assign(steps.find((step) => step.id === id) ?? {}, changes));
}

/** Starts a lesson, if none is open. Resolves to whether there is a new step. */
export async function addMoment() {
  const [id, run] = [newId(), await momentOnShow()];
  if (!run) return false;
  if (!desk.writing) setDesk({ writing: newId() });
  if (currentDraft().steps.length >= MOST_STEPS) {
    showError(`A lesson can have at most ${MOST_STEPS} steps.`);
    return false;
  }
  change(({ steps }) => steps.push({ id, text: "", watch: "", choices: [], answer: null, seconds: 4, run }));
  setDesk({ step: id });
  return true;
}

/** @param {string} id */
export async function replaceMoment(id) {
  const run = await momentOnShow();
  if (!run) return;
  rememberStep(snapshotOf(desk.writing ?? "", id), "This step now shows the race as it stands.");
  changeStep(id, { run, origin: null, keys: null });
}

/**
 * @param {DraftStep} step
 * @param {string} [notice] offers to bring the old race back
 */
export function showMoment({ run }, notice = undefined) {
  const old = raceSnapshot();
  remember(old, old?.minor ? undefined : notice);
  showRun({ ...run, view: { ...run.view, speed: state.view.speed } });
}

/**
 * @param {string} id
 * @param {number} by
 */
export function moveStep(id, by) {
  change(({ steps }) => {
    const place = steps.findIndex((step) => step.id === id);
    if (steps[place] && steps[place + by]) steps.splice(place + by, 0, ...steps.splice(place, 1));
  });
}

/** @param {string} id */
export function deleteStep(id) {
  const snapshot = snapshotOf(desk.writing ?? "", id);
  rememberStep(snapshot, `Step ${snapshot.state.place + 1} is deleted.`);
  restore({ ...snapshot.state, step: undefined });
}

async function momentOnShow() {
  if (isRunning()) await Promise.race([send({ type: "pause" }), new Promise((done) => setTimeout(done, PAUSE_MS))]);
  const run = savedRun();
  if (!run || !usesMyRule(run.recipe)) return structuredClone(run);
  showError("A lesson cannot have “My own rule” in it. Choose another learner, or share this race as a link.");
  return null;
}

/**
 * Only one step goes back, so what was typed in the others since then stays.
 * @param {string} lessonId
 * @param {string} id
 * @returns {import("../../../shared/ui/undo.js").Snapshot<KeptStep>}
 */
function snapshotOf(lessonId, id) {
  const lesson = currentDraft(lessonId);
  const place = lesson.steps.findIndex((step) => step.id === id);
  const step = structuredClone(lesson.steps[place]);
  return { state: { lessonId, id, place, step }, label: `Step ${place + 1} of “${titleOf(lesson)}”`, minor: !step };
}

/** @param {KeptStep} kept */
function restore({ lessonId, id, place, step }) {
  change(({ steps }) => {
    const now = steps.findIndex((other) => other.id === id);
    steps.splice(now < 0 ? place : now, now < 0 ? 0 : 1, ...(step ? [step] : []));
  }, lessonId);
  if (step) setDesk({ writing: lessonId, step: id });
}
