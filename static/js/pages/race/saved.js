// Showing a saved run. The Python twin is fabl/lab/saved.py.

import { openRun, setWhy } from "./actions.js";
import { state } from "./state.js";

/** @import { Run, View } from "../../shared/types/race.js" */

/** @typedef {"all" | "playback" | "none"} Controls */
/** @typedef {View & Pick<typeof state, "why" | "camera" | "consulted">} SavedView */
/** @typedef {Run & {format: "fabl-run", version: 1, view: SavedView, caption?: string, controls?: Controls}} SavedRun */

/**
 * Resolves to whether the server took it.
 * @param {SavedRun} saved
 */
export function showRun({ recipe, moment, furthest, view: { why, camera, consulted, ...layers } }) {
  state.camera = { ...camera };
  const opening = openRun({ recipe, moment, furthest }, layers);
  // At once, so that a reload in mid-replay keeps them.
  state.consulted = consulted;
  if (why) setWhy(why);
  return opening;
}
