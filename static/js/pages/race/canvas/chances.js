// Draws a policy's chances: an arrow for each move, longer for a likelier one.

import { Path } from "../../../maze/canvas/path.js";
import { addFacing, DARK, fill, LIGHT, stroke } from "../../../maze/canvas/shapes.js";

/** @import { Scene } from "./scene.js" */

// In cells: the arrow of a certain move. Its length goes with the root of the chance, so that small ones still show.
const LONGEST = 0.52;
const LEAST_CHANCE = 0.02;
// The bits of an arrows byte that name a best move, as in picture.py. They are 0 where all moves are alike.
const BEST_MOVE = 7;

/** Thin and of the cell's own contrast, so unlike the pink final actions. @param {Scene} scene */
export function drawChances({ surface: { context }, geometry, planes, ramp, codes, hasArrow, onRoute }) {
  // In a very large maze, only the numbered cells have chances.
  const isWhole = planes.chances.length === 4 * geometry.rows * geometry.cols;
  const places = isWhole ? null : new Map([...planes.numbered].map((cell, place) => [cell, place]));
  const [dark, light, faintDark, faintLight, cased] = Array.from({ length: 5 }, () => new Path());
  const size = Math.min((geometry.hasNumbers ? 1.15 : 0.95) * geometry.markSize, 80 * geometry.pixel);
  geometry.eachCell((cell, x, y) => {
    const place = places ? places.get(cell) : cell;
    if (place === undefined || !hasArrow(cell)) return;
    const paths = planes.arrows[cell] & BEST_MOVE ? [dark, light] : [faintDark, faintLight];
    const path = onRoute.has(cell) ? cased : paths[Number(ramp.dark[codes[cell]])];
    for (let action = 0; action < 4; action++) {
      const chance = planes.chances[4 * place + action] / 255;
      if (chance < LEAST_CHANCE) continue;
      addFacing(path, arrow(LONGEST * Math.sqrt(chance), (0.5 * geometry.pixel) / size), action, x, y, size);
      path.closePath();
    }
  });
  // These lie partly on the white route, and partly on their cell.
  stroke(context, cased, LIGHT, Math.max(2 * geometry.pixel, size / 16));
  fill(context, cased, DARK);
  fill(context, faintDark, DARK, 0.3);
  fill(context, faintLight, LIGHT, 0.4);
  fill(context, dark, DARK, 0.9);
  fill(context, light, LIGHT, 0.95);
}

/**
 * @param {number} length
 * @param {number} thinnest the least half of the shaft's width
 */
function arrow(length, thinnest) {
  const [head, shaft] = [0.45 * length, Math.max(thinnest, 0.1 * length)];
  // biome-ignore format: one side a line
  return [
    [0, shaft], [length - head, shaft], [length - head, 0.7 * head], [length, 0],
    [length - head, -0.7 * head], [length - head, -shaft], [0, -shaft],
  ];
}
