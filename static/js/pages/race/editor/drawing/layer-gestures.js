// The gestures of the wind, the portals and the painted arrows.

import { actionOf, isGround, MOVES } from "../../../../maze/grid.js";
import { freehand, sweep } from "./gestures.js";

/** @import { Gesture } from "./gestures.js" */
/** @import { Place, Sketch } from "./sketch.js" */

// In cells: a click this near to the middle is on no side.
const MIDDLE = 0.15;

/**
 * Paints each whole column or row that it touches, whichever lies along the wind. Begun on the same wind, it removes.
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {string} wind
 * @returns {Gesture}
 */
export function windLanes(sketch, from, wind) {
  const [{ rows, cols }, paint] = [sketch, /** @type {const} */ ({ layer: "wind", value: wind })];
  /** @param {number} cell */
  const laneOf = (cell) =>
    MOVES[actionOf(wind)].rows
      ? Array.from({ length: rows }, (_, row) => row * cols + (cell % cols))
      : Array.from({ length: cols }, (_, col) => cell - (cell % cols) + col);
  const removes = laneOf(sketch.nearestCell(from)).every(
    (cell) => sketch.holds(cell, paint) || sketch.holds(cell, "#"),
  );
  return freehand(sketch, from, { width: 1, joined: false }, (touched) => {
    for (const cell of laneOf(touched)) {
      if (removes) sketch.layers.wind.delete(cell);
      else sketch.paint(cell, paint);
    }
  });
}

/**
 * A drag goes from the entrance to the exit, and so do two clicks. A click on an entrance removes its portal.
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {number} reward
 * @param {{entrance: number | null}} waiting keeps the first of two clicks
 * @returns {Gesture}
 */
export function portal(sketch, from, reward, waiting) {
  const pressed = sketch.nearestCell(from);
  const [entrance, isFirst] = [waiting.entrance ?? pressed, waiting.entrance === null];
  let [exit, moved] = [pressed, false];
  return {
    move(place) {
      sketch.reset();
      exit = sketch.nearestCell(place);
      moved ||= exit !== pressed;
      if (exit !== entrance && !sketch.holds(exit, "#"))
        sketch.paint(entrance, { layer: "portals", value: [exit, reward] });
    },
    end() {
      waiting.entrance = null;
      if (!isGround(sketch.symbol(entrance))) sketch.refusal = "A portal's entrance must be an open cell or the start.";
      else if (sketch.holds(exit, "#")) sketch.refusal = "A portal cannot lead into a wall.";
      else if (isFirst && !moved && !sketch.layers.portals.delete(entrance)) waiting.entrance = entrance;
    },
  };
}

/**
 * A drag leaves an arrow in each cell that it goes out of. A click adds or removes the arrow on that side of the cell,
 * and in its middle it removes them all.
 * @param {Sketch} sketch
 * @param {Place} from
 * @param {boolean} adds whether a drag keeps the arrows that a cell has
 * @returns {Gesture}
 */
export function arrows(sketch, from, adds) {
  const [{ rows, cols }, first] = [sketch, sketch.nearestCell(from)];
  const arrowsAt = (/** @type {number} */ cell) => String(sketch.layers.policy.get(cell) ?? "");
  /** @type {(cell: number, letters: string) => void} */
  const set = (cell, letters) => {
    const value = MOVES.map(({ letter }) => (letters.includes(letter) ? letter : "")).join("");
    if (value) sketch.paint(cell, { layer: "policy", value });
    else sketch.layers.policy.delete(cell);
  };
  // With a cell more on each side, as a drag over the edge paints an arrow too.
  const framed = { rows: rows + 2, cols: cols + 2 };
  let [here, moved] = [from.map(Math.floor), false];
  return {
    live: true,
    move([row, col]) {
      sweep(framed, [here[0] + 1, here[1] + 1], [row + 1, col + 1], { width: 1, joined: true }, (framedCell) => {
        const next = [Math.floor(framedCell / framed.cols) - 1, (framedCell % framed.cols) - 1];
        const [left, letter] = [sketch.cellAt(here), letterOf(next[0] - here[0], next[1] - here[1])];
        if (left !== null && letter) set(left, adds ? arrowsAt(left) + letter : letter);
        [here, moved] = [next, moved || Boolean(letter)];
      });
    },
    end() {
      if (moved) return;
      const [side, old] = [letterOf((from[0] % 1) - 0.5, (from[1] % 1) - 0.5), arrowsAt(first)];
      set(first, !side ? "" : old.includes(side) ? old.replace(side, "") : old + side);
    },
  };
}

/** The move that is nearest to a direction, or "" if it is too short to have one. @param {number} down @param {number} across */
function letterOf(down, across) {
  if (Math.max(Math.abs(down), Math.abs(across)) < MIDDLE) return "";
  return Math.abs(down) > Math.abs(across) ? (down < 0 ? "U" : "D") : across < 0 ? "L" : "R";
}
