// The picture on show as a saved run, and back. The Python twin is fabl/lab/saved.py.

import { openRun, setWhy } from "../race/actions.js";
import { runOf } from "../race/client.js";
import { redraw, state } from "../race/state.js";

/** @import { Race } from "../race/state.js" */
/** @import { Run, View } from "../race/types.js" */

/** @typedef {"all" | "playback" | "none"} Controls */
/** @typedef {View & Pick<typeof state, "why" | "camera" | "consulted">} SavedView */
/** @typedef {Run & {format: "fabl-run", version: 1, view: SavedView, caption?: string, controls?: Controls}} SavedRun */

/**
 * @param {Race} race
 * @returns {SavedRun}
 */
export function savedRun(race) {
  const { view, why, camera, consulted } = state;
  return { format: "fabl-run", version: 1, ...runOf(race), view: { ...view, why, camera: { ...camera }, consulted } };
}

/**
 * Resolves to whether the server took it.
 * @param {SavedRun} saved
 */
export async function showRun({ recipe, moment, furthest, view: { why, camera, consulted, ...layers } }) {
  state.camera = { ...camera };
  const opened = await openRun({ recipe, moment, furthest }, layers);
  if (opened && why) setWhy(why);
  if (opened) state.consulted = consulted;
  redraw();
  return opened;
}
