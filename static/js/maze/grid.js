// Cells and moves. A cell's index is row * cols + col.

import { same } from "../shared/values.js";
import { LAYERS, pairsOf } from "./layers.js";

/** @import { Maze, Rules } from "../shared/server.js" */

/** In the order of the actions. */
export const MOVES = [
  { letter: "U", name: "up", arrow: "↑", key: "ArrowUp", rows: -1, cols: 0 },
  { letter: "R", name: "right", arrow: "→", key: "ArrowRight", rows: 0, cols: 1 },
  { letter: "D", name: "down", arrow: "↓", key: "ArrowDown", rows: 1, cols: 0 },
  { letter: "L", name: "left", arrow: "←", key: "ArrowLeft", rows: 0, cols: -1 },
];

/** The action of a move's letter, or of a wind's. @param {string} letters */
export function actionOf(letters) {
  return MOVES.findIndex(({ letter }) => letter === letters[0]);
}

/** The FABL paper's task. @type {Readonly<Rules>} */
export const PLAIN_RULES = { step_reward: 0, goal_reward: 1, hole_reward: 0, cliff_reward: -100, slip: 0, bump: false };

/** All of them, as the server writes them, so that equal rules are the `same`. @param {Partial<Rules>} rules @returns {Rules} */
export function fullRules({ bump_reward, endless, ...rules }) {
  return {
    ...PLAIN_RULES,
    ...rules,
    ...(typeof bump_reward === "number" && { bump_reward }),
    ...(endless && { endless }),
  };
}

/** @type {Record<string, string>} */
export const SYMBOL_NAMES = { ".": "open", "#": "wall", S: "start", G: "goal", H: "hole", C: "cliff" };

/** Whether the agent can stand on it. @param {string} symbol */
export function isGround(symbol) {
  return symbol === "." || symbol === "S";
}

/** The symbols that it must have to be raced. @param {Maze} maze */
export function neededEnds({ rules }) {
  return rules.endless ? ["S"] : ["S", "G"];
}

/** @param {Maze} maze */
export function sizeOf({ grid }) {
  return { rows: grid.length, cols: grid[0].length };
}

/**
 * @param {Maze} maze
 * @param {number} cell
 * @returns {[row: number, col: number]}
 */
export function placeOf({ grid }, cell) {
  return [Math.floor(cell / grid[0].length), cell % grid[0].length];
}

/**
 * @param {Maze} maze
 * @param {number} cell
 */
export function symbolAt(maze, cell) {
  const [row, col] = placeOf(maze, cell);
  return maze.grid[row]?.[col];
}

/** @param {Maze} maze */
export function startOf({ grid }) {
  return grid.join("").indexOf("S");
}

/**
 * The next cell that way, walls or not; null past the edge.
 * @param {Maze} maze
 * @param {number} cell
 * @param {number} action
 */
export function beside(maze, cell, action) {
  const [row, col] = placeOf(maze, cell);
  const { rows, cols } = MOVES[action];
  return maze.grid[row + rows]?.[col + cols] ? cell + rows * maze.grid[0].length + cols : null;
}

/**
 * For people, who count from 1.
 * @param {Maze} maze
 * @param {number} cell
 */
export function placeName(maze, cell) {
  const [row, col] = placeOf(maze, cell);
  return `row ${row + 1}, column ${col + 1}`;
}

/**
 * Whether a learner would meet the same world in both, whatever their names.
 * @param {Maze} one
 * @param {Maze} other
 */
export function sameMaze(one, other) {
  const sameRows = (/** @type {"grid" | "thin"} */ part) =>
    one[part].length === other[part].length && one[part].every((row, index) => row === other[part][index]);
  const sameLayers = () => LAYERS.every((layer) => same(pairsOf(one, layer), pairsOf(other, layer)));
  return sameRows("grid") && sameRows("thin") && same(one.rules, other.rules) && sameLayers();
}
