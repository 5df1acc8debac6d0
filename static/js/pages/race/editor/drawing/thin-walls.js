// Drawing the walls between cells.

import { clamp } from "../../../../shared/values.js";
import { BELOW, RIGHT } from "./sketch.js";

/** @import { Gesture } from "./gestures.js" */
/** @import { Edge, Place, Sketch } from "./sketch.js" */

// In cells. The pen leaves a corner only when the pointer is this far from it, so a shaky hand draws straight.
const PULL = 0.75;
const NEAR = 0.25;

/**
 * The inner edge nearest to a place, and how far off it is.
 * @param {{rows: number, cols: number}} size
 * @param {Place} place
 * @returns {{edge: Edge, gap: number} | null}
 */
export function nearestEdge({ rows, cols }, [row, col]) {
  const [lineRow, lineCol] = [clamp(Math.round(row), 1, rows - 1), clamp(Math.round(col), 1, cols - 1)];
  const [across, down] = [cols > 1 ? Math.abs(col - lineCol) : Infinity, rows > 1 ? Math.abs(row - lineRow) : Infinity];
  if (row < 0 || row >= rows || col < 0 || col >= cols) return null;
  return across <= down
    ? { edge: [Math.floor(row) * cols + lineCol - 1, RIGHT], gap: across }
    : { edge: [(lineRow - 1) * cols + Math.floor(col), BELOW], gap: down };
}

/**
 * A drag that begins on a thin wall rubs out those it meets, and any other draws along the grid's lines.
 * A click sets or removes the nearest wall.
 * @param {Sketch} sketch
 * @param {Place} from
 * @returns {Gesture}
 */
export function thinWall(sketch, from) {
  const pressed = nearestEdge(sketch, from);
  const wasWall = pressed !== null && sketch.hasThin(pressed.edge);
  // From a wall's end one means to carry it on.
  const atCorner = from.every((along) => Math.abs(along - Math.round(along)) < NEAR);
  const rubs = wasWall && pressed.gap < NEAR && !atCorner;
  /** @type {number[] | null} */
  let pen = null;
  let last = from;
  return {
    live: true,
    move(place) {
      if (!pen && Math.hypot(place[0] - from[0], place[1] - from[1]) < 0.4) return;
      pen ??= firstCorner(sketch, from, place);
      if (rubs) rubThinWalls(sketch, last, place, 1);
      else pull(sketch, pen, place);
      last = place;
      if (rubs) sketch.setThin(pressed.edge, false);
    },
    end() {
      if (!pen && pressed) sketch.setThin(pressed.edge, !wasWall);
      else if (pen && !rubs) pull(sketch, pen, last, true);
    },
  };
}

/**
 * The corner behind the press, so that the edge on which a drag begins is drawn too. The outer edge needs no wall.
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {Place} towards
 */
function firstCorner({ rows, cols }, from, towards) {
  const heading = from.map((along, axis) => towards[axis] - along);
  const main = Number(Math.abs(heading[1]) > Math.abs(heading[0]));
  return from.map((along, axis) =>
    axis === main
      ? Math.round(along - NEAR * Math.sign(heading[axis]))
      : clamp(Math.round(along), 1, [rows, cols][axis] - 1),
  );
}

/**
 * Walks the pen from corner to corner after the pointer, and leaves walls behind it.
 * @param {Sketch} sketch
 * @param {number[]} pen
 * @param {Place} place
 * @param {boolean} [released] then the edge on which the pointer lies is drawn too
 */
function pull(sketch, pen, place, released = false) {
  const { rows, cols } = sketch;
  for (;;) {
    const gaps = [clamp(place[0], 0, rows) - pen[0], clamp(place[1], 0, cols) - pen[1]];
    const axis = Number(Math.abs(gaps[1]) > Math.abs(gaps[0]));
    const onLine = Math.abs(gaps[1 - axis]) < NEAR;
    if (Math.abs(gaps[axis]) < (released && onLine ? NEAR : PULL)) return;
    const [row, col] = pen.with(axis, pen[axis] + Math.min(0, Math.sign(gaps[axis])));
    if (axis === 0 && col > 0 && col < cols) sketch.setThin([row * cols + col - 1, RIGHT], true);
    if (axis === 1 && row > 0 && row < rows) sketch.setThin([(row - 1) * cols + col, BELOW], true);
    pen[axis] += Math.sign(gaps[axis]);
    if (released) return;
  }
}

/**
 * Removes the thin walls that a straight move follows or crosses, but not those whose ends it only brushes.
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {Place} to
 * @param {number} width
 */
export function rubThinWalls(sketch, from, to, width) {
  const reach = (width - 1) / 2 + NEAR;
  const parts = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / reach) || 1;
  for (let part = 0; part <= parts; part++) {
    const place = from.map((along, axis) => along + ((to[axis] - along) * part) / parts);
    for (const side of [RIGHT, BELOW]) {
      const [along, across] = side === RIGHT ? place : place.toReversed();
      for (let line = Math.ceil(across - reach); line <= across + reach; line++) {
        for (let at = Math.ceil(along - 0.5 - reach); at <= along - 0.5 + reach; at++) {
          const cell = sketch.cellAt(side === RIGHT ? [at, line - 1] : [line - 1, at]);
          if (cell !== null) sketch.setThin([cell, side], false);
        }
      }
    }
  }
}
