// Changing the maze. What is drawn shows at once, and goes to the server as the difference from what it has.

import { newestOnly } from "../shared/connection.js";
import { makeChange, restart, setView } from "./actions.js";
import { redraw, state } from "./state.js";

/** @import { Change, Maze } from "./types.js" */

/** @type {Maze | null} the edit that the server should come to */
let wanted = null;
let loads = 0;

/**
 * Alters the maze under the learners, who keep what they learnt. Its size stays, and it needs a start and a goal.
 * @param {Maze} maze
 */
export function editMaze(maze) {
  // There is nothing yet to take a difference from.
  if (isLoading()) return void loadMaze(maze);
  wanted = maze;
  previewMaze(maze);
  sendWanted();
}

/** Shows a maze without telling the learners, until `editMaze` settles it. @param {Maze} maze */
export function previewMaze(maze) {
  state.draft = maze;
  redraw();
}

/**
 * Starts the race again on another maze.
 * @param {Maze} maze
 */
export async function loadMaze(maze) {
  wanted = null;
  Object.assign(state, { draft: null, cursor: null, camera: { zoom: 1, row: 0, col: 0 } });
  setView({ cell: null });
  loads++;
  const done = await restart(() => ({ maze }));
  loads--;
  return done;
}

/** Whether the maze on show is about to be replaced. */
export function isLoading() {
  return loads > 0;
}

const sendWanted = newestOnly(async () => {
  const [maze, { race }] = [wanted, state];
  // A draft that is gone was taken up by a restart.
  if (!maze || !race || !state.draft) return;
  const edit = difference(race.world.maze, maze);
  if (edit) await makeChange(edit);
  if (state.draft === maze) state.draft = null;
  redraw();
});

/**
 * @param {Maze} before
 * @param {Maze} after
 * @returns {Change | null}
 */
function difference(before, after) {
  const blank = before.grid.map((row) => "0".repeat(row.length));
  const cells = differingCells(before.grid, after.grid);
  const [oldThin, newThin] = [before, after].map(({ thin }) => (thin.length ? thin : blank));
  const thin = differingCells(oldThin, newThin).map(([cell, digit]) => [cell, Number(digit)]);
  const [oldRewards, newRewards] = [before, after].map((maze) => new Map(maze.rewards));
  const rewards = [...new Set([...oldRewards.keys(), ...newRewards.keys()])]
    .filter((cell) => oldRewards.get(cell) !== newRewards.get(cell))
    .map((cell) => [cell, newRewards.get(cell) ?? null]);
  const rules = JSON.stringify(before.rules) === JSON.stringify(after.rules) ? null : after.rules;
  return cells.length || thin.length || rewards.length || rules ? { kind: "edit", cells, thin, rewards, rules } : null;
}

/**
 * @param {string[]} before
 * @param {string[]} after
 */
function differingCells(before, after) {
  /** @type {[number, string][]} */
  const cells = [];
  for (const [row, text] of after.entries()) {
    for (let col = 0; text !== before[row] && col < text.length; col++) {
      if (text[col] !== before[row][col]) cells.push([row * text.length + col, text[col]]);
    }
  }
  return cells;
}
