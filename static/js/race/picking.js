// What a click, or Enter at the keyboard's cursor, does to a cell when it is not drawing.

import { find, setText } from "../shared/dom.js";
import { setView } from "./actions.js";
import { beside, MOVES, placeName, SYMBOL_NAMES, startOf, symbolAt } from "./grid.js";
import { redraw, shownMaze, state } from "./state.js";
import { isDriving, walkTowards } from "./views/drive.js";
import { turnToCard } from "./views/inspector.js";

/** @import { Maze } from "./types.js" */
/** @import { PaneView } from "./views/panes.js" */

/**
 * @param {number} cell
 * @param {number} pane
 */
export function pickCell(cell, pane) {
  if (state.race && isDriving()) return walkTowards(state.race, cell);
  setView({ cell: state.view.cell === cell ? null : cell });
  turnToCard(pane);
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
  announce(`${placeName(maze, cell)}: ${SYMBOL_NAMES[symbolAt(maze, cell)]}`);
  if (state.view.cell !== null) setView({ cell });
  redraw();
  return cell;
}

/** The arrow keys move a cursor over the maze in focus, and Enter inspects. @param {PaneView} view */
export function attachCursor({ canvas }) {
  canvas.onblur = canvas.onfocus = redraw;
  canvas.addEventListener("keydown", (event) => {
    if (!state.race || event.defaultPrevented) return;
    const [maze, action] = [shownMaze(state.race), MOVES.findIndex(({ key }) => key === event.key)];
    if (event.key === "Enter") {
      const cell = isDriving() ? state.race.frame.panes[0].cell : cursorIn(maze);
      setView({ cell: state.view.cell === cell ? null : cell });
    } else if (action >= 0 && !isDriving()) {
      moveCursor(maze, action);
    } else {
      return;
    }
    event.preventDefault();
  });
}
