// Tells whose maze a newly opened run is on: the user's own, or one that came with a link, a file or a lesson.

import { sameMaze } from "../../../maze/grid.js";
import { claimCurrent, storedCurrent, storedEntries } from "../../../maze/library/store.js";
import { latestMaze, mazeNow } from "../runs.js";
import { bundledMazes, offeredMazes, redraw, state } from "../state.js";

/** @import { Work } from "../../../maze/library/store.js" */
/** @import { Run } from "../runs.js" */

/** The user's current maze, or else the first bundled one. @returns {Work} */
export function ownWork() {
  return storedCurrent() ?? { maze: bundledMazes.loops, source: "loops" };
}

export function watchOpenings() {
  state.work = ownWork();
  addEventListener("run-opening", (event) => {
    state.work = workOf(/** @type {CustomEvent<Run>} */ (event).detail);
    if (!state.work.borrowed) claimCurrent(state.work);
    redraw();
  });
}

/** @param {Run} run @returns {Work} */
function workOf(run) {
  const maze = latestMaze(run);
  // After a rewind, the user may have saved the earlier maze that is on show.
  const isOfRun = (/** @type {Work} */ work) => [maze, mazeNow(run)].some((other) => sameMaze(work.maze, other));
  const own = !state.visiting && [state.work, ownWork()].find(isOfRun);
  if (own) return own;
  const alike = Object.keys(offeredMazes).filter((id) => sameMaze(offeredMazes[id], maze));
  const source = alike.find((id) => offeredMazes[id].name === maze.name) ?? alike.at(0);
  const entry = !source && !state.visiting && storedEntries().find((entry) => sameMaze(entry.maze, maze));
  if (!entry) return { maze, source, borrowed: true };
  return { maze: entry.maze, borrowed: true, ...(entry.draft ? { draft: entry.id } : { source: entry.id }) };
}
