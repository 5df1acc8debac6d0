// Tells whose maze a newly opened run is on: the user's own, or one that came with a link, a file or a lesson.

import { defaultRecipe, openRun } from "../race/actions.js";
import { bundledMazes, shownMaze, state } from "../race/state.js";
import { sameMaze } from "./mazes.js";
import { Sketch } from "./sketch.js";
import { claimCurrent, storedEntries } from "./storage.js";
import { ownWork, takeUp } from "./work.js";

/** @import { Race } from "../race/state.js" */
/** @import { Maze, Rules, Run } from "../race/types.js" */

/** @typedef {{cells?: [number, string][], thin?: number[][], rewards?: [number, number | null][], rules?: Rules | null}} Edit */

export function watchOpenings() {
  addEventListener("run-opened", (event) => {
    const { run, done } = /** @type {CustomEvent<{run: Run, done: boolean}>} */ (event).detail;
    if (done && state.race) settleOwner(state.race);
    // A stored maze that the server refuses would leave the page empty for good.
    else if (run.recipe.maze === ownWork.maze && run.recipe.maze !== bundledMazes.loops)
      openRun({ recipe: defaultRecipe(bundledMazes.loops) });
  });
}

/** @param {Race} race */
function settleOwner(race) {
  // A link or a lesson is in the address while it opens. The tab's own run, back after a reload, is not.
  const [visiting, latest, maze] = [location.hash.length > 1, latestMaze(race), shownMaze(race)];
  if (!visiting && sameMaze(latest, ownWork.maze)) {
    claimCurrent(ownWork);
    return takeUp(ownWork);
  }
  const draft = !visiting && storedEntries().find((entry) => entry.draft && sameMaze(entry.maze, latest));
  const source = Object.keys(bundledMazes).find((name) => sameMaze(bundledMazes[name], maze));
  takeUp(draft && !source ? { maze: draft.maze, draft: draft.id, borrowed: true } : { maze, source, borrowed: true });
}

/** The maze after all the run's edits, however far it is rewound. @param {Race} race @returns {Maze} */
function latestMaze({ opening, changes }) {
  const sketch = new Sketch(opening.maze);
  let { rules } = opening.maze;
  for (const edit of /** @type {Edit[]} */ (changes)) {
    for (const [cell, symbol] of edit.cells ?? []) sketch.cells[cell] = symbol.charCodeAt(0);
    for (const [cell, walls] of edit.thin ?? []) sketch.thin[cell] = String(walls).charCodeAt(0);
    for (const [cell, reward] of edit.rewards ?? []) {
      if (reward === null) sketch.rewards.delete(cell);
      else sketch.rewards.set(cell, reward);
    }
    rules = edit.rules ?? rules;
  }
  return { ...sketch.toMaze(), rules };
}
