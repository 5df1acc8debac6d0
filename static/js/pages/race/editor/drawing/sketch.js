// A maze that can be drawn on. It always keeps one start and at least one goal.

import { sizeOf } from "../../../../maze/grid.js";
import { clamp } from "../../../../shared/values.js";

/** @import { Maze } from "../../../../shared/server.js" */

/** @typedef {[row: number, col: number]} Place in cells, with fractions: [0.5, 0.5] is the first cell's centre */
/** @typedef {"." | "#" | "H" | "C" | number} Paint a symbol, or a reward */
/** @typedef {[cell: number, side: number]} Edge the `RIGHT` side of a cell, or the one `BELOW` it */

export const [RIGHT, BELOW] = [1, 2];
const MOST_REWARDS = 5000;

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
    this.rewards = new Map(maze.rewards);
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
      ...this.#maze,
      grid: rowsOf(this.cells, this.cols),
      thin: thin.some((row) => /[^0]/.test(row)) ? thin : [],
      rewards: [...this.rewards].sort(([one], [other]) => one - other),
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
    return typeof paint === "number" ? this.rewards.get(cell) === paint : this.symbol(cell) === paint;
  }

  /**
   * Paint passes round the start and the goals, and a reward does not stick to a wall.
   * @param {number} cell
   * @param {Paint} paint
   */
  paint(cell, paint) {
    if (typeof paint !== "number") {
      if (this.isEnd(cell)) return;
      this.cells[cell] = paint.charCodeAt(0);
      if (paint === "#" || paint === ".") this.rewards.delete(cell);
    } else if (this.rewards.size >= MOST_REWARDS && !this.rewards.has(cell)) {
      this.refusal = "The editor paints up to 5,000 rewards. For a reward everywhere, set the step reward under World.";
    } else if (this.cells[cell] !== WALL) {
      this.rewards.set(cell, paint);
    }
  }

  /** Empties a cell of all but the start and the last goal. @param {number} cell */
  erase(cell) {
    this.rewards.delete(cell);
    if (this.cells[cell] === START) return;
    if (this.cells[cell] === GOAL) {
      if (this.goals === 1) return;
      this.goals--;
    }
    this.cells[cell] = OPEN;
  }

  /** @param {number} cell */
  addGoal(cell) {
    if (this.isEnd(cell)) return;
    this.cells[cell] = GOAL;
    this.goals++;
  }

  /**
   * Moves the start, or a goal with its reward. A wall gives way.
   * @param {number} from
   * @param {number} to
   */
  moveEnd(from, to) {
    if (this.isEnd(to)) return;
    const reward = this.cells[from] === GOAL ? this.rewards.get(from) : undefined;
    [this.cells[to], this.cells[from]] = [this.cells[from], OPEN];
    if (reward === undefined) return;
    this.rewards.delete(from);
    this.rewards.set(to, reward);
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

  /** The cells like this one that join it. Thin walls part them. @param {number} first */
  regionOf(first) {
    const { cols, cells } = this;
    const [region, seen] = [[first], new Uint8Array(cells.length)];
    const kindOf = (/** @type {number} */ cell) => (this.isEnd(cell) ? OPEN : cells[cell]);
    const [kind, reward] = [kindOf(first), this.rewards.get(first)];
    seen[first] = 1;
    for (const cell of region) {
      const col = cell % cols;
      for (const other of [cell - cols, cell + cols, col ? cell - 1 : -1, col < cols - 1 ? cell + 1 : -1]) {
        if (other < 0 || other >= cells.length || seen[other]) continue;
        if (kindOf(other) !== kind || this.rewards.get(other) !== reward) continue;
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
