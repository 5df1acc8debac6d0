// The arrow of a final action. On the page each kind is drawn once and then copied, as outlining hundreds is slow.

import { Path } from "../../../maze/canvas/path.js";
import { addFacing, fill, stroke } from "../../../maze/canvas/shapes.js";
import { make } from "../../../shared/dom.js";
import { colour, onThemeChange } from "../../../shared/palette.js";

/** @import { Geometry } from "../../../maze/canvas/geometry.js" */
/** @import { Sheet } from "../../../shared/surface.js" */

// biome-ignore format: a shape a line
const [ARROW, BOLD_ARROW] = [
  [[0.36, 0], [0.04, -0.25], [0.04, -0.08], [-0.3, -0.08], [-0.3, 0.08], [0.04, 0.08], [0.04, 0.25]],
  [[0.42, 0], [-0.04, -0.36], [-0.04, -0.09], [-0.4, -0.09], [-0.4, 0.09], [-0.04, 0.09], [-0.04, 0.36]],
];
// In CSS pixels. In a smaller cell, or beside numbers, only a large head shows which way an arrow points.
const SLIM_FROM = 20;
// Enough for panes of two sizes. Zooming would otherwise pile them up.
const MOST_KEPT = 16;

/** @type {Map<number, HTMLCanvasElement>} */
const kept = new Map();
onThemeChange(() => kept.clear());

/**
 * This episode's arrows are solid. Earlier ones are smaller, and hollow.
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {number} action
 * @param {boolean} fresh
 * @param {number} x
 * @param {number} y
 */
export function drawFinalArrow({ context, pixel, live }, { markSize, hasNumbers }, action, fresh, x, y) {
  const side = Math.round(markSize);
  const bold = hasNumbers || side < SLIM_FROM * pixel;
  /** @type {(context: CanvasRenderingContext2D, x: number, y: number) => void} */
  const outline = (context, x, y) => {
    const [inside, outside] = fresh ? ["final", "final-casing"] : ["final-casing", "final"];
    const path = new Path();
    const [shape, hollowSize] = bold ? [BOLD_ARROW, 0.85] : [ARROW, 0.7];
    addFacing(path, shape, action, x, y, fresh ? side : hollowSize * side);
    path.closePath();
    const casing = Math.max(Math.min((hasNumbers ? 3 : 2) * pixel, side / 7), side / 15);
    stroke(context, path, colour(outside), casing);
    fill(context, path, colour(inside));
  };
  if (!live) return outline(context, x, y);
  const key = 16 * side + 8 * Number(hasNumbers) + 4 * Number(fresh) + action;
  let canvas = kept.get(key);
  if (!canvas) {
    canvas = make("canvas", { width: side, height: side });
    outline(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), side / 2, side / 2);
    if (kept.size === MOST_KEPT) kept.clear();
    kept.set(key, canvas);
  }
  context.drawImage(canvas, Math.round(x - side / 2), Math.round(y - side / 2));
}
