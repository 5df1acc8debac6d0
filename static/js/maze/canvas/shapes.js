// The small shapes that the layers share.

import { MOVES } from "../grid.js";
import { Path } from "./path.js";

/** @import { Geometry } from "./geometry.js" */

export const [DARK, LIGHT] = ["#161b28", "#ffffff"];

/**
 * Adds a polygon to a path. Its points are in cells, [forward, sideways], and it faces the way of `action`.
 * @param {CanvasPath} path
 * @param {number[][]} points
 * @param {number} action
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
export function addFacing(path, points, action, x, y, size) {
  const { rows, cols } = MOVES[action];
  for (let index = 0; index < points.length; index++) {
    const [forward, sideways] = points[index];
    const [px, py] = [x + (forward * cols - sideways * rows) * size, y + (forward * rows + sideways * cols) * size];
    if (index) path.lineTo(px, py);
    else path.moveTo(px, py);
  }
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function disc(x, y, radius) {
  const path = new Path();
  path.circle(x, y, radius);
  return path;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {string} style
 * @param {number} width
 * @param {{alpha?: number, dash?: number[]}} [options]
 */
export function stroke(context, path, style, width, { alpha = 1, dash = [] } = {}) {
  Object.assign(context, { strokeStyle: style, lineWidth: width, globalAlpha: alpha, lineJoin: "round" });
  context.lineCap = dash.length ? "butt" : "round";
  context.setLineDash(dash);
  context.stroke(path);
  context.setLineDash([]);
  context.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {string} style
 * @param {number} [alpha]
 */
export function fill(context, path, style, alpha = 1) {
  Object.assign(context, { fillStyle: style, globalAlpha: alpha });
  context.fill(path);
  context.globalAlpha = 1;
}

/**
 * An outline just inside each of the cells, or clear of their numbers, and never too small to see.
 * @param {Geometry} geometry
 * @param {Iterable<number>} cells
 */
export function outlines(geometry, cells) {
  const [path, side] = [new Path(), Math.max((geometry.hasNumbers ? 1 : 0.9) * geometry.size, 4 * geometry.pixel)];
  for (const cell of cells) {
    const [x, y] = geometry.centre(cell);
    path.roundRect(x - side / 2, y - side / 2, side, side, side / 8);
  }
  return path;
}
