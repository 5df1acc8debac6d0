// Changing the maze. What is drawn shows at once, and goes to the server as the difference from what it has.

import { WHOLE_MAZE } from "../../maze/canvas/geometry.js";
import { sameMaze } from "../../maze/grid.js";
import { newestOnly } from "../../shared/transport/connection.js";
import { restart, setView, suitMeasure } from "./actions.js";
import { currentRun, paceCommand, runOnItsWay, send } from "./client.js";
import { movedPane } from "./first-race.js";
import { raceSnapshot } from "./history.js";
import { difference, mazeNow, withMaze } from "./runs.js";
import { redraw, shownMaze, state } from "./state.js";

/** @import { Maze } from "../../shared/server.js" */

/** @type {Maze | null} the edit that the server should come to */
let wanted = null;

/**
 * Alters the maze under the learners, who keep what they learnt. Its size stays, and it needs its `neededEnds`.
 * @param {Maze} maze
 */
export function editMaze(maze) {
  const run = isLoading() && currentRun();
  // The picture is of another maze, so the edit goes into the run that is on its way.
  if (run) return void send({ type: "open", ...withMaze(run, maze) });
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
 * @param {import("./history.js").Snapshot | null} [discarded]
 */
export function loadMaze(maze, discarded = raceSnapshot()) {
  Object.assign(state, { draft: null, cursor: null, camera: WHOLE_MAZE });
  setView({ cell: null });
  return restart((old) => ({ maze, panes: old.panes.map((pane) => movedPane(pane, old.maze, maze)) }), discarded);
}

/** Whether the maze on show is about to be replaced. */
export function isLoading() {
  const run = runOnItsWay();
  return run !== null && !(state.race && (state.draft || sameMaze(mazeNow(run), shownMaze(state.race))));
}

const sendWanted = newestOnly(async () => {
  const [maze, { race }, run] = [wanted, state, runOnItsWay()];
  // A draft that is gone was taken up by a restart.
  if (!maze || !race || !state.draft) return;
  const change = difference(run ? mazeNow(run) : race.world.maze, maze);
  suitMeasure({ maze: race.world.maze, panes: race.panes }, { maze, panes: race.panes });
  // Even with nothing to change, the draft must stay until the server's maze is the same.
  await send(change ? { type: "change", change } : paceCommand());
  if (state.draft === maze) state.draft = null;
  redraw();
});
