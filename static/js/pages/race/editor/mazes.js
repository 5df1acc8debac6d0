// Whole mazes: clearing, resizing and making new ones.

import { neededEnds, PLAIN_RULES, placeOf, sizeOf } from "../../../maze/grid.js";
import { pairsOf, withLayers } from "../../../maze/layers.js";
import { Sketch } from "./drawing/sketch.js";

/** @import { Maze } from "../../../shared/server.js" */

/** Only the start and the goals stay. @param {Maze} maze @returns {Maze} */
export function cleared(maze) {
  return { ...withLayers(maze, () => []), grid: maze.grid.map((row) => row.replace(/[^SG]/g, ".")), thin: [] };
}

/**
 * @param {number} rows
 * @param {number} cols
 * @returns {Maze}
 */
export function emptyMaze(rows, cols) {
  const cells = `S${".".repeat(rows * cols - 2)}G`;
  const grid = Array.from({ length: rows }, (_, row) => cells.slice(row * cols, (row + 1) * cols));
  return { grid, thin: [], rewards: [], rules: PLAIN_RULES, name: "New maze", note: "", settings: {} };
}

/**
 * Adds or cuts at the bottom and the right. The start, or the last goal, moves inside if it would be cut off.
 * A portal goes if either of its ends does.
 * @param {Maze} maze
 * @param {number} rows
 * @param {number} cols
 */
export function resized(maze, rows, cols) {
  /** @param {string[]} lines @param {string} filler */
  const fitted = (lines, filler) =>
    Array.from({ length: rows }, (_, row) => (lines[row] ?? "").slice(0, cols).padEnd(cols, filler));
  /** The cell's new index, or nothing if it is cut off. @param {number} cell */
  const moved = (cell) => {
    const [row, col] = placeOf(maze, cell);
    return row < rows && col < cols ? [row * cols + col] : [];
  };
  const portals = maze.portals?.flatMap(([cell, [exit, reward]]) =>
    moved(exit).map((to) => /** @type {[number, [number, number]]} */ ([cell, [to, reward]])),
  );
  const layered = withLayers(maze, (layer) =>
    pairsOf({ ...maze, portals }, layer).flatMap(([cell, value]) =>
      moved(cell).map((to) => /** @type {[number, unknown]} */ ([to, value])),
    ),
  );
  // A thin wall along the new outer edge would part nothing.
  const thin = fitted(maze.thin, "0").map((line, row) => {
    const inner = row < rows - 1 ? line : line.replace(/[23]/g, (digit) => String(Number(digit) - 2));
    return inner.slice(0, -1) + (Number(inner.at(-1)) & 2);
  });
  const sketch = new Sketch({ ...layered, grid: fitted(maze.grid, "."), thin });
  for (const symbol of neededEnds(maze)) {
    if (sketch.cells.includes(symbol.charCodeAt(0))) continue;
    const nearest = sketch.nearestCell(placeOf(maze, maze.grid.join("").indexOf(symbol)));
    const free = sketch.symbol(nearest) === "S" ? Math.abs(nearest - 1) : nearest;
    sketch.cells[free] = symbol.charCodeAt(0);
  }
  return sketch.toMaze();
}

/** @param {Maze} maze */
export function sizeInWords(maze) {
  const { rows, cols } = sizeOf(maze);
  return `${rows} × ${cols}`;
}
