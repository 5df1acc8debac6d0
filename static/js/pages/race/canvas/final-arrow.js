// The arrow of a final action. Each kind is drawn once and then copied, as outlining hundreds of them is slow.

import { addFacing, fill, stroke } from "../../../maze/canvas/shapes.js";
import { make } from "../../../shared/dom.js";
import { colour, onThemeChange } from "../../../shared/palette.js";

// biome-ignore format: a shape a line
const [ARROW, BOLD_ARROW] = [
  [[0.36, 0], [0.04, -0.25], [0.04, -0.08], [-0.3, -0.08], [-0.3, 0.08], [0.04, 0.08], [0.04, 0.25]],
  [[0.42, 0], [-0.04, -0.36], [-0.04, -0.09], [-0.4, -0.09], [-0.4, 0.09], [-0.04, 0.09], [-0.04, 0.36]],
];
// In CSS pixels. In a smaller cell, only a large head shows which way an arrow points.
const SLIM_FROM = 20;
// Enough for panes of two sizes. Zooming would otherwise pile them up.
const MOST_KEPT = 16;

/** @type {Map<number, HTMLCanvasElement>} */
const kept = new Map();
onThemeChange(() => kept.clear());

/**
 * This episode's arrows are solid. Earlier ones are smaller, and hollow.
 * @param {number} action
 * @param {boolean} fresh
 * @param {number} side of the square picture, in whole device pixels
 */
export function finalArrow(action, fresh, side) {
  const key = 8 * side + 4 * Number(fresh) + action;
  let canvas = kept.get(key);
  if (canvas) return canvas;
  canvas = make("canvas", { width: side, height: side });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [inside, outside] = fresh ? ["final", "final-casing"] : ["final-casing", "final"];
  const path = new Path2D();
  const [shape, hollowSize] = side < SLIM_FROM * devicePixelRatio ? [BOLD_ARROW, 0.8] : [ARROW, 0.7];
  addFacing(path, shape, action, side / 2, side / 2, fresh ? side : hollowSize * side);
  path.closePath();
  stroke(context, path, colour(outside), Math.max(Math.min(2 * devicePixelRatio, side / 7), side / 15));
  fill(context, path, colour(inside));
  if (kept.size === MOST_KEPT) kept.clear();
  kept.set(key, canvas);
  return canvas;
}
