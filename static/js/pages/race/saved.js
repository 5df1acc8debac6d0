// Showing a saved run.

import { openRun, setWhy } from "./actions.js";
import { state } from "./state.js";

/** @import { SavedRun } from "../../shared/server.js" */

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
