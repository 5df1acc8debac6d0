// The race and its drawing, as steps of the undo history.

import { list, whole } from "../../shared/format.js";
import { undoable } from "../../shared/ui/undo.js";
import { currentRun } from "./client.js";
import { hasBegun, isRewound, mazeNow } from "./runs.js";
import { learners, state } from "./state.js";

/** @import { DraftChange, Work } from "../../maze/library/store.js" */
/** @import { SavedRun } from "../../shared/server.js" */

/**
 * @typedef {object} Kept
 * @property {Work} work
 * @property {SavedRun} [saved] without it, only the maze goes back, and the learners keep what they learnt
 * @property {DraftChange} [draft] what takes the library's draft back with it
 */
/** @typedef {import("../../shared/ui/undo.js").Snapshot<Kept>} Snapshot */

/** @type {ReturnType<typeof undoable<Kept>>} */
let addStep;

/**
 * @param {(like: Kept) => Snapshot | null} capture
 * @param {(kept: Kept) => unknown} restore
 */
export function mountHistory(capture, restore) {
  addStep = undoable("race", capture, restore);
}

/**
 * Call it before discarding. It returns a function that takes the step back. A lesson's race is not the user's to lose.
 * @param {Snapshot | null} [snapshot]
 * @param {string} [notice]
 */
export function remember(snapshot = raceSnapshot(), notice = undefined) {
  return addStep(state.visiting ? null : snapshot, notice);
}

/** The picture on show, or on its way. @returns {SavedRun | null} */
export function savedRun(run = currentRun()) {
  const { view, why, camera, consulted, caption } = state;
  const shown = { ...view, why, camera: { ...camera }, consulted };
  return run && { format: "fabl-run", version: 1, ...run, view: shown, caption };
}

/** @returns {Snapshot | null} */
export function raceSnapshot(saved = savedRun()) {
  if (!saved) return null;
  const { recipe, moment, furthest, caption } = saved;
  const names = recipe.panes.map(({ learner }) => learners.get(learner)?.label ?? learner);
  const steps = whole(Math.max(0, ...(furthest ?? moment ?? [])));
  const label = `${state.work.maze.name || "Unnamed maze"}: ${list(names)}, seed ${recipe.seed}, to step ${steps}`;
  return { state: { work: state.work, saved }, label, minor: !hasBegun(saved) && !caption };
}

/** What an edit discards: the maze as it is now and, if the race stands rewound, its future. @returns {Snapshot | null} */
export function drawingSnapshot() {
  const run = currentRun();
  if (!run || isRewound(run)) return raceSnapshot();
  const { name, note } = state.work.maze;
  return { state: { work: { ...state.work, maze: { ...mazeNow(run), name, note } } }, label: "", minor: true };
}
