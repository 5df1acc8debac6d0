// What a press and a drag do to a sketch. Pointer, touch and keyboard all come through here.

import { clamp } from "../../../../shared/values.js";
import { rubThinWalls } from "./thin-walls.js";

/** @import { Paint, Place, Sketch } from "./sketch.js" */

/**
 * @typedef {object} Gesture
 * @property {(place: Place) => void} move first called with the place of the press
 * @property {() => void} [end]
 * @property {boolean} [live] whether it only adds to what it did, so that the learners can meet it as it goes
 */

/** @typedef {{width: number, joined: boolean}} Tip a `joined` stroke has no diagonal steps, so the agent can walk it */

/**
 * A brush of one cell that begins on its own paint takes it away.
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {Paint} paint
 * @param {number} width
 * @returns {Gesture}
 */
export function brush(sketch, from, paint, width) {
  const removes = width === 1 && sketch.holds(sketch.nearestCell(from), paint);
  return freehand(sketch, from, { width, joined: removes }, (cell) => {
    if (!removes) sketch.paint(cell, paint);
    else if (typeof paint !== "string") sketch.layers[paint.layer].delete(cell);
    else if (sketch.holds(cell, paint)) sketch.paint(cell, ".");
  });
}

/**
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {number} width
 * @returns {Gesture}
 */
export function eraser(sketch, from, width) {
  const cells = freehand(sketch, from, { width, joined: true }, (cell) => sketch.erase(cell));
  let last = from;
  return {
    live: true,
    move(place) {
      cells.move(place);
      rubThinWalls(sketch, last, place, width);
      last = place;
    },
  };
}

/**
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {Tip} tip
 * @param {(cell: number) => void} apply
 * @returns {Gesture}
 */
export function freehand(sketch, from, tip, apply) {
  let last = from;
  return {
    live: true,
    move(place) {
      sweep(sketch, last, place, tip, apply);
      last = place;
    },
  };
}

/**
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {Paint} paint
 * @param {number} width
 * @returns {Gesture}
 */
export function line(sketch, from, paint, width) {
  return {
    move(place) {
      sketch.reset();
      sweep(sketch, from, place, { width, joined: paint === "." }, (cell) => sketch.paint(cell, paint));
    },
  };
}

/**
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {Paint} paint
 * @param {boolean} solid
 * @returns {Gesture}
 */
export function rectangle(sketch, from, paint, solid) {
  return {
    move(place) {
      sketch.reset();
      const [[top, bottom], [left, right]] = [sketch.rows, sketch.cols].map((count, axis) =>
        [from, place].map((corner) => clamp(Math.floor(corner[axis]), 0, count - 1)).sort((a, b) => a - b),
      );
      for (let row = top; row <= bottom; row++) {
        const stride = solid || row === top || row === bottom ? 1 : Math.max(1, right - left);
        for (let col = left; col <= right; col += stride) sketch.paint(row * sketch.cols + col, paint);
      }
    },
  };
}

/**
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {Paint} paint
 * @returns {Gesture}
 */
export function fill(sketch, from, paint) {
  const layer = typeof paint === "string" ? undefined : paint.layer;
  for (const cell of sketch.regionOf(sketch.nearestCell(from), layer)) sketch.paint(cell, paint);
  return { move() {} };
}

/**
 * Carries the start or a goal. Only the wall on which it is put down gives way.
 * @param {Sketch} sketch
 * @param {number} end its cell
 * @returns {Gesture}
 */
export function carry(sketch, end) {
  let resting = end;
  return {
    move(place) {
      sketch.reset();
      const cell = sketch.nearestCell(place);
      if (cell === end || !sketch.isEnd(cell)) resting = cell;
      sketch.moveEnd(end, resting);
    },
  };
}

/**
 * Adds a goal. A goal that is there already is moved by a drag, and removed by a click.
 * @param {Sketch} sketch
 * @param {Place} from
 * @returns {Gesture}
 */
export function goal(sketch, from) {
  const first = sketch.nearestCell(from);
  if (sketch.symbol(first) !== "G") {
    return {
      move(place) {
        sketch.reset();
        sketch.addGoal(sketch.nearestCell(place));
      },
    };
  }
  const carried = carry(sketch, first);
  let moved = false;
  return {
    move(place) {
      moved ||= sketch.nearestCell(place) !== first;
      carried.move(place);
    },
    end() {
      if (moved) return;
      if (sketch.hasSpareGoal) sketch.removeGoal(first);
      else sketch.refusal = "A maze needs a goal. Drag this one to move it, add another, or choose No end under World.";
    },
  };
}

/**
 * Visits the cells under a square brush that goes straight from one place to another, however far apart.
 * @param {{rows: number, cols: number}} size
 * @param {Place} from
 * @param {Place} to
 * @param {Tip} tip
 * @param {(cell: number) => void} visit
 */
export function sweep({ rows, cols }, from, to, { width, joined }, visit) {
  const [[fromRow, fromCol], [toRow, toCol]] = [from, to].map((place) => cornerOfBrush(place, width));
  const [down, across] = [Math.abs(toRow - fromRow), Math.abs(toCol - fromCol)];
  const length = joined ? down + across : Math.max(down, across);
  for (let part = 0; part <= length; part++) {
    const share = part / (length || 1);
    const fallen = Math.round(down * share);
    const top = fromRow + Math.sign(toRow - fromRow) * fallen;
    const left = fromCol + Math.sign(toCol - fromCol) * (joined ? part - fallen : Math.round(across * share));
    for (let row = Math.max(0, top); row < Math.min(rows, top + width); row++) {
      for (let col = Math.max(0, left); col < Math.min(cols, left + width); col++) visit(row * cols + col);
    }
  }
}

/**
 * The top-left cell under a brush.
 * @param {Place} place
 * @param {number} width
 */
export function cornerOfBrush(place, width) {
  return place.map((along) => Math.floor(along - (width - 1) / 2));
}
