// Whole mazes: clearing, resizing and making new ones.

import { PLAIN_RULES, placeOf, sizeOf, startOf } from "../../../maze/grid.js";
import { Sketch } from "./drawing/sketch.js";

/** @import { Maze } from "../../../shared/server.js" */

/** Only the start and the goals stay. @param {Maze} maze @returns {Maze} */
export function cleared(maze) {
  return { ...maze, grid: maze.grid.map((row) => row.replace(/[^SG]/g, ".")), thin: [], rewards: [] };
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
 * @param {Maze} maze
 * @param {number} rows
 * @param {number} cols
 */
export function resized(maze, rows, cols) {
  /** @param {string[]} lines @param {string} filler */
  const fitted = (lines, filler) =>
    Array.from({ length: rows }, (_, row) => (lines[row] ?? "").slice(0, cols).padEnd(cols, filler));
  /** @type {[number, number][]} */
  const rewards = [];
  for (const [cell, reward] of maze.rewards) {
    const [row, col] = placeOf(maze, cell);
    if (row < rows && col < cols) rewards.push([row * cols + col, reward]);
  }
  // A thin wall along the new outer edge would part nothing.
  const thin = fitted(maze.thin, "0").map((line, row) => {
    const inner = row < rows - 1 ? line : line.replace(/[23]/g, (digit) => String(Number(digit) - 2));
    return inner.slice(0, -1) + (Number(inner.at(-1)) & 2);
  });
  const sketch = new Sketch({ ...maze, grid: fitted(maze.grid, "."), thin, rewards });
  for (const [symbol, cell] of Object.entries({ S: startOf(maze), G: maze.grid.join("").indexOf("G") })) {
    if (sketch.cells.includes(symbol.charCodeAt(0))) continue;
    const nearest = sketch.nearestCell(placeOf(maze, cell));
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
