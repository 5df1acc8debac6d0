// What a click, or Enter at the keyboard's cursor, does to a cell when it is not drawing.

import { find, setText } from "../shared/dom.js";
import { setView } from "./actions.js";
import { beside, MOVES, placeName, SYMBOL_NAMES, startOf, symbolAt } from "./grid.js";
import { redraw, shownMaze, state } from "./state.js";
import { isDriving, walkTowards } from "./views/drive.js";

/** @import { PaneView } from "./views/panes.js" */

/** @param {number} cell */
export function pickCell(cell) {
  if (state.race && isDriving()) walkTowards(state.race, cell);
  else setView({ cell: state.view.cell === cell ? null : cell });
}

/** Says something to screen readers alone. @param {string} text */
export function announce(text) {
  setText(find("#spoken", HTMLElement), text);
}

/** The arrow keys move a cursor over the maze in focus, and Enter inspects. @param {PaneView} view */
export function attachCursor({ canvas }) {
  canvas.onblur = canvas.onfocus = redraw;
  canvas.addEventListener("keydown", (event) => {
    if (!state.race || event.defaultPrevented) return;
    const [maze, action] = [shownMaze(state.race), MOVES.findIndex(({ key }) => key === event.key)];
    const here = state.cursor ?? state.view.cell ?? startOf(maze);
    if (event.key === "Enter") {
      const cell = isDriving() ? state.race.frame.panes[0].cell : here;
      setView({ cell: state.view.cell === cell ? null : cell });
    } else if (action >= 0 && !isDriving()) {
      state.cursor = beside(maze, here, action) ?? here;
      announce(`${placeName(maze, state.cursor)}: ${SYMBOL_NAMES[symbolAt(maze, state.cursor)]}`);
      if (state.view.cell !== null) setView({ cell: state.cursor });
      redraw();
    } else {
      return;
    }
    event.preventDefault();
  });
}
