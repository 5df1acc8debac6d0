// Drawing and inspecting with the keyboard's cursor.

import { beside, MOVES, placeOf } from "../../../../maze/grid.js";
import { bindKeys, focusIsByKeyboard } from "../../../../shared/ui/keys.js";
import { audience } from "../../audience.js";
import { cellPoll, voteFor } from "../../class/student/cell-vote.js";
import { isLoading } from "../../maze-actions.js";
import { announce, cursorIn, moveCursor, pickCell } from "../../picking.js";
import { redraw, state } from "../../state.js";
import { isDriving } from "../../views/drive.js";
import { paneViews } from "../../views/panes.js";
import { beginEdit, commit, currentMaze } from "../work.js";
import { reveal } from "./camera.js";
import { Sketch } from "./sketch.js";
import { Stroke } from "./stroke.js";
import { editor, toolFor } from "./tools.js";

/** @import { Maze } from "../../../../shared/server.js" */
/** @import { PaneView } from "../../views/panes.js" */
/** @import { Place } from "./sketch.js" */

const LEAP = 10;

/** @type {{stroke: Stroke, until: "Shift" | "Enter"} | null} */
let held = null;

/** The arrows move a cursor over the maze in focus. With Shift that is a drag, and Enter is a click. */
export function mountCursor() {
  const inFocus = () => paneViews.find(({ canvas }) => canvas === document.activeElement);
  const isFree = () => {
    if (held?.stroke !== Stroke.current) held = null;
    return inFocus() !== undefined && !isLoading() && (!Stroke.current || held !== null);
  };
  // The arrows also drive, and turn a lesson's pages. Whoever clicked a cell there still wants that.
  const hasArrows = () => editor.open || (!isDriving() && (audience.controls !== "lesson" || focusIsByKeyboard()));
  for (const [action, { key }] of MOVES.entries()) {
    const press = (/** @type {KeyboardEvent} */ event) =>
      pressArrow(/** @type {PaneView} */ (inFocus()), action, event);
    bindKeys([key, `Ctrl+${key}`, `Ctrl+Shift+${key}`], "", press, () => isFree() && hasArrows());
  }
  bindKeys(["Enter"], "", ({ repeat }) => repeat || (editor.open ? pressEnter() : inspect()), isFree);
}

/** @param {PaneView} view */
export function attachKeyboard(view) {
  const { canvas } = view;
  canvas.addEventListener("keyup", ({ key }) => key === "Shift" && held?.until === key && release());
  canvas.addEventListener("blur", () => {
    if (held?.until === "Shift") release();
    else if (held) drop();
    redraw();
  });
  canvas.addEventListener("focus", () => {
    state.pane = view.pane;
    if (editor.open && canvas.matches(":focus-visible")) state.cursor = cursorIn(currentMaze());
    redraw();
  });
}

function inspect() {
  if (cellPoll()) return voteFor(cursorIn(currentMaze()));
  const agent = isDriving() && state.race?.frame.panes[0];
  pickCell(agent ? agent.cell : cursorIn(currentMaze()), state.pane);
}

/**
 * @param {PaneView} view
 * @param {number} action
 * @param {KeyboardEvent} event
 */
function pressArrow(view, action, { shiftKey, ctrlKey, metaKey }) {
  const maze = currentMaze();
  const [tool, here] = [toolFor(maze), cursorIn(maze)];
  editor.hover = null;
  if (shiftKey && tool === "thin") return toggleThinWall(maze, here, action);
  if (shiftKey && !held && tool !== "pan") held = { stroke: new Stroke(tool, centreOf(maze, here)), until: "Shift" };
  const cell = moveCursor(maze, action, ctrlKey || metaKey || tool === "pan" ? LEAP : 1);
  const [[row, col], { rows, cols }] = [centreOf(maze, cell), MOVES[action]];
  // An arrow may point over the edge, where the cursor cannot go.
  if (tool === "arrows" && cell === here) held?.stroke.move([[row + rows, col + cols]]);
  else held?.stroke.move([[row, col]]);
  reveal(view, cell);
}

function pressEnter() {
  if (held) return release();
  const maze = currentMaze();
  const [tool, here] = [editor.tool, cursorIn(maze)];
  state.cursor = here;
  if (tool === "pan") return redraw();
  if (tool === "thin") return announce("Hold Shift and press an arrow key to add or remove the wall on that side.");
  held = { stroke: new Stroke(tool, centreOf(maze, here)), until: "Enter" };
  if (tool === "line" || tool === "rectangle") announce("Move to the other end, then press Enter.");
  else release();
  if (editor.entrance !== null) announce("Move to the portal's exit, then press Enter.");
}

function release() {
  if (held?.stroke === Stroke.current) announce(held.stroke.finish() ? "Drawn." : "Nothing changed.");
  held = null;
}

function drop() {
  if (held?.stroke === Stroke.current) held.stroke.cancel();
  held = null;
}

/**
 * @param {Maze} maze
 * @param {number} cell
 * @param {number} action
 */
function toggleThinWall(maze, cell, action) {
  const [sketch, other] = [new Sketch(maze), beside(maze, cell, action)];
  state.cursor = cell;
  if (other === null) return announce("The outer edge is always a wall.");
  const edge = sketch.edgeBetween(cell, other);
  sketch.setThin(edge, !sketch.hasThin(edge));
  commit(beginEdit(), sketch.toMaze());
  announce(`The way ${MOVES[action].name} is ${sketch.hasThin(edge) ? "walled" : "open"}.`);
}

/**
 * @param {Maze} maze
 * @param {number} cell
 * @returns {Place}
 */
function centreOf(maze, cell) {
  const [row, col] = placeOf(maze, cell);
  return [row + 0.5, col + 0.5];
}
