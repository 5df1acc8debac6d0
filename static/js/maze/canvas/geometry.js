// Where a maze's cells lie on a canvas, in device pixels.

import { sizeOf } from "../grid.js";

/** @import { Maze } from "../../shared/server.js" */

// The least size of a cell, in CSS pixels, for each kind of detail.
export const [ARROWS_FROM, WEDGES_FROM] = [11, 24];

/** The camera that shows all of a maze. @type {Readonly<{zoom: number, row: number, col: number}>} */
export const WHOLE_MAZE = { zoom: 1, row: 0, col: 0 };

export class Geometry {
  /**
   * @param {Maze} maze
   * @param {{width: number, height: number}} canvas
   * @param {{zoom: number, row: number, col: number}} [camera] its centre is in cells, and ignored where all fits
   * @param {number} [pixel] device pixels in a CSS pixel
   */
  constructor(maze, { width, height }, camera = WHOLE_MAZE, pixel = devicePixelRatio) {
    const { rows, cols } = sizeOf(maze);
    this.rows = rows;
    this.cols = cols;
    this.pixel = pixel;
    /** The width of the outer wall. */
    this.rim = Math.round(2 * pixel);
    // On tiny cells the agent, the start and the goal are larger than a cell, and need room at the edge.
    const margin = Math.min(width / cols, height / rows) < 5 * pixel ? 3.5 * this.rim : this.rim;
    const fitted = Math.min((width - 2 * margin) / cols, (height - 2 * margin) / rows, 150 * pixel);
    const exact = fitted * camera.zoom;
    /** Whole pixels keep the edges sharp, unless that would waste much of the canvas. */
    this.size = exact >= 6 ? Math.floor(exact) : exact;
    /** Arrows and the agent are drawn as for a cell of this size. It is less where they share the cell with numbers. */
    this.markSize = this.size;
    /** What decides the level of detail. */
    this.cssSize = this.size / pixel;
    this.left = this.#offset(width, cols, camera.col);
    this.top = this.#offset(height, rows, camera.row);
    this.firstRow = Math.max(0, Math.floor(-this.top / this.size));
    this.firstCol = Math.max(0, Math.floor(-this.left / this.size));
    this.endRow = Math.min(rows, Math.ceil((height - this.top) / this.size));
    this.endCol = Math.min(cols, Math.ceil((width - this.left) / this.size));
  }

  /**
   * @param {number} room
   * @param {number} cells
   * @param {number} centre
   */
  #offset(room, cells, centre) {
    const spare = room - cells * this.size;
    if (spare >= 2 * this.rim - 1) return Math.round(spare / 2);
    return Math.round(Math.min(this.rim, Math.max(spare - this.rim, room / 2 - centre * this.size)));
  }

  get hasNumbers() {
    return this.markSize < this.size;
  }

  /** The same cells, higher up. @param {number} pixels @returns {Geometry} */
  raised(pixels) {
    return Object.assign(Object.create(this), { top: this.top - pixels });
  }

  /** @param {number} cell @returns {[x: number, y: number]} */
  centre(cell) {
    return [
      this.left + ((cell % this.cols) + 0.5) * this.size,
      this.top + (Math.floor(cell / this.cols) + 0.5) * this.size,
    ];
  }

  /**
   * A point in cells, with fractions. It may lie outside the maze.
   * @param {[number, number]} point
   * @returns {[row: number, col: number]}
   */
  placeAt([x, y]) {
    return [(y - this.top) / this.size, (x - this.left) / this.size];
  }

  /** @param {[number, number]} point */
  cellAt(point) {
    const [row, col] = this.placeAt(point).map(Math.floor);
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols ? row * this.cols + col : null;
  }

  /** Whether any of it is on the canvas. @param {number} cell */
  shows(cell) {
    const [row, col] = [Math.floor(cell / this.cols), cell % this.cols];
    return row >= this.firstRow && row < this.endRow && col >= this.firstCol && col < this.endCol;
  }

  /** Calls back for each cell on show, with its centre. @param {(cell: number, x: number, y: number) => void} visit */
  eachCell(visit) {
    for (let row = this.firstRow; row < this.endRow; row++) {
      const y = this.top + (row + 0.5) * this.size;
      for (let col = this.firstCol; col < this.endCol; col++)
        visit(row * this.cols + col, this.left + (col + 0.5) * this.size, y);
    }
  }

  /** @param {number} one @param {number} other */
  touch(one, other) {
    const gap = Math.abs(one - other);
    return gap === this.cols || (gap === 1 && Math.max(one, other) % this.cols !== 0);
  }
}
