// Drawing with the keyboard's cursor.

import { beside, MOVES, placeOf } from "../race/grid.js";
import { isLoading } from "../race/maze-actions.js";
import { announce, cursorIn, moveCursor } from "../race/picking.js";
import { redraw, state } from "../race/state.js";
import { isDriving } from "../race/views/drive.js";
import { reveal } from "./camera.js";
import { Sketch } from "./sketch.js";
import { Stroke } from "./stroke.js";
import { editor, toolFor } from "./tools.js";
import { commit, mazeInHand } from "./work.js";

/** @import { Maze } from "../race/types.js" */
/** @import { PaneView } from "../race/views/panes.js" */
/** @import { Place } from "./sketch.js" */

const LEAP = 10;

/** @type {{stroke: Stroke, until: "Shift" | "Enter"} | null} */
let held = null;

/** Shift with the arrows is a drag, and in the editor Enter is a click. @param {PaneView} view */
export function attachKeyboard(view) {
  const { canvas } = view;
  canvas.addEventListener("keydown", (event) => {
    if (event.altKey || isLoading() || (isDriving() && !editor.open)) return;
    if (held?.stroke !== Stroke.current) held = null;
    if (Stroke.current && !held) return;
    const action = MOVES.findIndex(({ key }) => key === event.key);
    if (action >= 0) pressArrow(view, action, event);
    else if (event.key === "Enter" && editor.open) event.repeat || pressEnter();
    else return;
    event.preventDefault();
  });
  canvas.addEventListener("keyup", ({ key }) => key === "Shift" && held?.until === key && release());
  canvas.addEventListener("blur", () => (held?.until === "Shift" ? release() : held && drop()));
  canvas.addEventListener("focus", () => {
    editor.pane = view.pane;
    if (editor.open && canvas.matches(":focus-visible")) state.cursor = cursorIn(mazeInHand());
  });
}

/**
 * @param {PaneView} view
 * @param {number} action
 * @param {KeyboardEvent} event
 */
function pressArrow(view, action, { shiftKey, ctrlKey, metaKey }) {
  const maze = mazeInHand();
  const [tool, here] = [toolFor(maze), cursorIn(maze)];
  editor.hover = null;
  if (shiftKey && tool === "thin") return toggleThinWall(maze, here, action);
  if (shiftKey && !held && tool !== "pan") held = { stroke: new Stroke(tool, centreOf(maze, here)), until: "Shift" };
  const cell = moveCursor(maze, action, ctrlKey || metaKey || tool === "pan" ? LEAP : 1);
  held?.stroke.move([centreOf(maze, cell)]);
  reveal(view, cell);
}

function pressEnter() {
  if (held) return release();
  const maze = mazeInHand();
  const [tool, here] = [editor.tool, cursorIn(maze)];
  state.cursor = here;
  if (tool === "pan") return redraw();
  if (tool === "thin") return announce("Hold Shift and press the arrow for the side to wall or open.");
  held = { stroke: new Stroke(tool, centreOf(maze, here)), until: "Enter" };
  if (tool === "line" || tool === "rectangle") announce("Move to the other end, then press Enter.");
  else release();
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
  commit(maze, sketch.toMaze());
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
