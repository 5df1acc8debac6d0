// Drawing on the panes, and the menu of mazes.

import { placeOf, symbolAt } from "../race/grid.js";
import { editMaze, loadMaze } from "../race/maze-actions.js";
import { pickCell } from "../race/picking.js";
import { bundledMazes, shownMaze, state } from "../race/state.js";
import { onNewPane } from "../race/views/panes.js";
import { find } from "../shared/dom.js";

/** @import { Maze } from "../race/types.js" */
/** @import { PaneView } from "../race/views/panes.js" */

/** The maze that the page opens on. */
export function openingMaze() {
  return bundledMazes.loops;
}

export function mountEditor() {
  const menu = find("#maze", HTMLSelectElement);
  menu.append(...Object.entries(bundledMazes).map(([name, maze]) => new Option(maze.name || name, name)));
  menu.onchange = () => loadMaze(bundledMazes[menu.value]);
  onNewPane(attachBrush);
}

/**
 * @param {Maze} maze
 * @param {number} cell
 * @param {string} symbol
 */
function withCell(maze, cell, symbol) {
  const [row, col] = placeOf(maze, cell);
  return { ...maze, grid: maze.grid.with(row, [...maze.grid[row]].with(col, symbol).join("")) };
}

/** A drag from the start or a goal moves it; from a wall it erases; from anywhere else it paints. @param {PaneView} view */
function attachBrush(view) {
  /** @param {PointerEvent} event */
  const cellOf = (event) => view.geometry?.cellAt(view.surface.pointOf(event)) ?? null;
  view.canvas.onpointerdown = (press) => {
    const first = cellOf(press);
    if (first === null || !state.race) return;
    const before = shownMaze(state.race);
    const held = symbolAt(before, first);
    let [maze, last] = [before, first];
    view.canvas.setPointerCapture(press.pointerId);
    view.canvas.onpointermove = (move) => {
      const cell = cellOf(move);
      if (cell === null || cell === last) return;
      if ("SG".includes(held)) {
        if (!"SG".includes(symbolAt(before, cell)) || cell === first)
          maze = withCell(withCell(before, first, "."), cell, held);
      } else {
        const [[fromRow, fromCol], [toRow, toCol]] = [placeOf(maze, last), placeOf(maze, cell)];
        const length = Math.max(Math.abs(toRow - fromRow), Math.abs(toCol - fromCol));
        for (let part = 0; part <= length; part++) {
          const [row, col] = [
            fromRow + ((toRow - fromRow) * part) / length,
            fromCol + ((toCol - fromCol) * part) / length,
          ].map(Math.round);
          if (!"SG".includes(maze.grid[row][col]))
            maze = withCell(maze, row * maze.grid[0].length + col, held === "#" ? "." : "#");
        }
      }
      last = cell;
      editMaze(maze);
    };
    view.canvas.onlostpointercapture = () => {
      view.canvas.onpointermove = null;
      if (maze === before) pickCell(first);
    };
  };
}
