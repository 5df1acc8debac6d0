// A maze that can be drawn on. It always keeps one start, and at least one goal unless its task has no end.

import { isGround, sizeOf } from "../../../../maze/grid.js";
import { LAYERS, layersOf, withLayers } from "../../../../maze/layers.js";
import { clamp, same } from "../../../../shared/values.js";

/** @import { Layer } from "../../../../maze/layers.js" */
/** @import { Maze } from "../../../../shared/server.js" */

/** @typedef {[row: number, col: number]} Place in cells, with fractions: [0.5, 0.5] is the first cell's centre */
/** @typedef {"." | "#" | "H" | "C" | {layer: Layer, value: unknown}} Paint a symbol, or a value in a layer */
/** @typedef {[cell: number, side: number]} Edge the `RIGHT` side of a cell, or the one `BELOW` it */

export const [RIGHT, BELOW] = [1, 2];
const MOST_IN_A_LAYER = 5000;
/** @type {Record<Layer, string>} */
const TOO_MANY = {
  rewards: "rewards. For a reward everywhere, set the step reward under World",
  noise: "cells with noise",
  wind: "cells with wind",
  portals: "portals",
  policy: "cells with arrows",
};
/** These act on the moves that leave a cell, so they need one that the agent stands on. @type {Layer[]} */
const ON_GROUND = ["portals", "policy"];

const [OPEN, WALL, START, GOAL, ZERO] = new TextEncoder().encode(".#SG0");

export class Sketch {
  /** Why part of the drawing was left undone, if it was. */
  refusal = "";
  #maze;

  /** @param {Maze} maze */
  constructor(maze) {
    this.#maze = maze;
    const { rows, cols } = sizeOf(maze);
    this.rows = rows;
    this.cols = cols;
    this.cells = bytesOf(maze.grid);
    this.thin = maze.thin.length ? bytesOf(maze.thin) : new Uint8Array(rows * cols).fill(ZERO);
    /** @type {Record<Layer, Map<number, unknown>>} */
    this.layers = layersOf(maze);
    this.goals = maze.grid.join("").split("G").length - 1;
  }

  /** Takes back all that was drawn. */
  reset() {
    Object.assign(this, new Sketch(this.#maze));
  }

  /** @returns {Maze} */
  toMaze() {
    const thin = rowsOf(this.thin, this.cols);
    return {
      ...withLayers(this.#maze, (layer) => this.layers[layer]),
      grid: rowsOf(this.cells, this.cols),
      thin: thin.some((row) => /[^0]/.test(row)) ? thin : [],
    };
  }

  /** Null outside the maze. @param {number[]} place */
  cellAt([row, col]) {
    const inside = row >= 0 && row < this.rows && col >= 0 && col < this.cols;
    return inside ? Math.floor(row) * this.cols + Math.floor(col) : null;
  }

  /** @param {number[]} place */
  nearestCell([row, col]) {
    return clamp(Math.floor(row), 0, this.rows - 1) * this.cols + clamp(Math.floor(col), 0, this.cols - 1);
  }

  /** @param {number} cell */
  symbol(cell) {
    return String.fromCharCode(this.cells[cell]);
  }

  /** Whether it is the start or a goal. @param {number} cell */
  isEnd(cell) {
    return this.cells[cell] === START || this.cells[cell] === GOAL;
  }

  /**
   * @param {number} cell
   * @param {Paint} paint
   */
  holds(cell, paint) {
    return typeof paint === "string"
      ? this.symbol(cell) === paint
      : same(this.layers[paint.layer].get(cell), paint.value);
  }

  /**
   * A symbol passes round the start and the goals, and nothing sticks to a wall.
   * @param {number} cell
   * @param {Paint} paint
   */
  paint(cell, paint) {
    if (typeof paint === "string") return this.#setSymbol(cell, paint);
    const { layer, value } = paint;
    if (this.layers[layer].size >= MOST_IN_A_LAYER && !this.layers[layer].has(cell)) {
      this.refusal = `The editor paints up to 5,000 ${TOO_MANY[layer]}.`;
    } else if (ON_GROUND.includes(layer) ? isGround(this.symbol(cell)) : this.cells[cell] !== WALL) {
      this.layers[layer].set(cell, value);
    }
  }

  /**
   * The wind stays, so that a wall which comes and goes leaves no gap in it.
   * @param {number} cell
   * @param {string} symbol
   */
  #setSymbol(cell, symbol) {
    if (this.isEnd(cell)) return;
    this.cells[cell] = symbol.charCodeAt(0);
    if (symbol === "S") return;
    const lost = symbol === "#" || symbol === "." ? LAYERS.filter((layer) => layer !== "wind") : ON_GROUND;
    for (const layer of lost) this.layers[layer].delete(cell);
  }

  /** Whether a goal may go. */
  get hasSpareGoal() {
    return this.goals > 1 || Boolean(this.#maze.rules.endless);
  }

  /** Empties a cell of all but the start and a goal that is needed. @param {number} cell */
  erase(cell) {
    for (const layer of LAYERS) this.layers[layer].delete(cell);
    if (!this.isEnd(cell)) this.cells[cell] = OPEN;
    else if (this.cells[cell] === GOAL && this.hasSpareGoal) this.removeGoal(cell);
  }

  /** @param {number} cell */
  removeGoal(cell) {
    this.cells[cell] = OPEN;
    this.#setSymbol(cell, ".");
    this.goals--;
  }

  /** @param {number} cell */
  addGoal(cell) {
    if (this.isEnd(cell)) return;
    this.#setSymbol(cell, "G");
    this.goals++;
  }

  /**
   * Moves the start, or a goal with its reward and noise. A wall gives way.
   * @param {number} from
   * @param {number} to
   */
  moveEnd(from, to) {
    if (this.isEnd(to)) return;
    const symbol = this.symbol(from);
    this.#setSymbol(to, symbol);
    this.cells[from] = OPEN;
    for (const values of symbol === "G" ? [this.layers.rewards, this.layers.noise] : []) {
      if (values.has(from)) values.set(to, values.get(from));
      values.delete(from);
    }
  }

  /** The edge between two cells that touch. @param {number} one @param {number} other @returns {Edge} */
  edgeBetween(one, other) {
    return [Math.min(one, other), Math.abs(one - other) === this.cols ? BELOW : RIGHT];
  }

  /** @param {Edge} edge */
  hasThin([cell, side]) {
    return (this.thin[cell] & side) !== 0;
  }

  /**
   * @param {Edge} edge
   * @param {boolean} wall
   */
  setThin([cell, side], wall) {
    this.thin[cell] = wall ? this.thin[cell] | side : this.thin[cell] & ~side;
  }

  /**
   * The cells that join this one, and are like it in kind and in reward. Thin walls part them.
   * @param {number} first
   * @param {Layer} [layer] in which they must be alike too
   */
  regionOf(first, layer = "rewards") {
    const { cols, cells } = this;
    const [region, seen] = [[first], new Uint8Array(cells.length)];
    const kindOf = (/** @type {number} */ cell) => (this.isEnd(cell) ? OPEN : cells[cell]);
    const [kind, layers] = [kindOf(first), [this.layers.rewards, this.layers[layer]]];
    seen[first] = 1;
    for (const cell of region) {
      const col = cell % cols;
      for (const other of [cell - cols, cell + cols, col ? cell - 1 : -1, col < cols - 1 ? cell + 1 : -1]) {
        if (other < 0 || other >= cells.length || seen[other]) continue;
        if (kindOf(other) !== kind || layers.some((values) => values.get(other) !== values.get(first))) continue;
        if (this.hasThin(this.edgeBetween(cell, other))) continue;
        seen[other] = 1;
        region.push(other);
      }
    }
    return region;
  }
}

/** @param {string[]} rows */
function bytesOf(rows) {
  return new TextEncoder().encode(rows.join(""));
}

/**
 * @param {Uint8Array} bytes
 * @param {number} cols
 */
function rowsOf(bytes, cols) {
  const text = new TextDecoder().decode(bytes);
  return Array.from({ length: bytes.length / cols }, (_, row) => text.slice(row * cols, (row + 1) * cols));
}
