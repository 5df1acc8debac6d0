// Picking a cell to inspect, by a click or with the keyboard's cursor.

import { cellInWords } from "../../maze/features.js";
import { beside, startOf, symbolAt } from "../../maze/grid.js";
import { find, setText } from "../../shared/dom.js";
import { setView } from "./actions.js";
import { isFollowing } from "./class/state.js";
import { redraw, state } from "./state.js";
import { turnToCard } from "./views/inspector.js";

/** @import { Maze } from "../../shared/server.js" */

/**
 * @param {number} cell
 * @param {number} pane
 */
export function pickCell(cell, pane) {
  setView({ cell: state.view.cell === cell ? null : cell });
  turnToCard(pane);
  // Below a class's words, a phone has no room for both the maze and the inspector.
  if (isFollowing() && state.view.cell !== null)
    requestAnimationFrame(() => find(".arena", HTMLElement).scrollIntoView({ block: "nearest" }));
}

/** Says something to screen readers alone. @param {string} text */
export function announce(text) {
  setText(find("#spoken", HTMLElement), text);
}

/** @param {Maze} maze */
export function cursorIn(maze) {
  const cell = state.cursor ?? state.view.cell;
  return cell !== null && symbolAt(maze, cell) ? cell : startOf(maze);
}

/**
 * Moves the keyboard's cursor, and says what is there.
 * @param {Maze} maze
 * @param {number} action
 * @param {number} [cells]
 */
export function moveCursor(maze, action, cells = 1) {
  let cell = cursorIn(maze);
  for (let step = 0; step < cells; step++) cell = beside(maze, cell, action) ?? cell;
  state.cursor = cell;
  announce(cellInWords(maze, cell));
  if (state.view.cell !== null) setView({ cell });
  redraw();
  return cell;
}
