// A student's view is the lecturer's, except for the cell, the zoom and the diagnosis that the student has chosen.

import { WHOLE_MAZE } from "../../../../maze/canvas/geometry.js";
import { sizeOf } from "../../../../maze/grid.js";
import { same } from "../../../../shared/values.js";
import { state } from "../../state.js";
import { cellPoll } from "./cell-vote.js";

/** @import { View } from "../../../../shared/server.js" */

/** @typedef {Pick<View, "cell" | "why">} Inspected */

/** @type {Inspected} */
const NOTHING = { cell: null, why: null };

/** The lecturer's view, as it was last taken over. @type {View | null} */
let lecturers = null;
/** What this module last put in the inspector. Anything else there is the student's doing. */
let shown = NOTHING;
/** @type {Inspected | null} */
let own = null;
/** What the student has left open of the lecturer's inspection, until the lecturer picks another. @type {Inspected | null} */
let leftOpen = null;
/** What a cell's and a pane's numbers refer to. @type {unknown} */
let layout = null;

/** For the server. With no cell, it sends the lecturer's. */
export function ownInspection() {
  return own ?? NOTHING;
}

export function forgetOwnView() {
  [lecturers, own, leftOpen, layout] = [null, null, null, null];
  Object.assign(state, { camera: WHOLE_MAZE, consulted: null, cursor: null });
  inspect(NOTHING);
}

/** Call it after anything that the student may have done to the inspector. */
export function noteOwnView() {
  const now = { cell: state.view.cell, why: state.why };
  if (same(now, shown)) return;
  const hasClosed = now.cell === null || (now.cell === shown.cell && now.why === null);
  if (hasClosed && shown.cell === lecturers?.cell) [own, leftOpen] = [null, now];
  else own = now.cell === null ? null : now;
}

/** @param {View} view the lecturer's */
export function mirrorView(view) {
  const { cell, why, camera, consulted, ...layers } = view;
  const { race } = state;
  const layoutNow = race && [sizeOf(race.world.maze), race.panes.length];
  if (!same(layoutNow, layout)) forgetOwnView();
  const hasOwnZoom = state.camera.zoom > 1 && !same(state.camera, lecturers?.camera);
  if (!same(camera, lecturers?.camera) && !hasOwnZoom) state.camera = camera;
  if (consulted !== lecturers?.consulted) state.consulted = consulted;
  if (!same([cell, why], [lecturers?.cell, lecturers?.why])) leftOpen = null;
  [lecturers, layout] = [view, layoutNow];
  Object.assign(state.view, layers);
  // On a phone the inspector would cover the cells that are to be tapped.
  if (cellPoll()) own = null;
  inspect(own ?? (!race || cellPoll() ? NOTHING : (leftOpen ?? { cell, why })));
}

/** @param {Inspected} inspected */
function inspect(inspected) {
  shown = inspected;
  [state.view.cell, state.why] = [inspected.cell, inspected.why];
}
