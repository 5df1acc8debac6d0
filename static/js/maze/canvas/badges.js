// The labels in a cell's top right corner: its reward, its portal's letter, and the strength of a strong wind.

import { decimal } from "../../shared/format.js";
import { portalsOf, signed, usualReward } from "../features.js";
import { symbolAt } from "../grid.js";
import { layersOf } from "../layers.js";
import { Path } from "./path.js";
import { fill, LIGHT } from "./shapes.js";

/** @import { Maze } from "../../shared/server.js" */
/** @import { Sheet } from "../../shared/surface.js" */
/** @import { Geometry } from "./geometry.js" */

/**
 * @typedef {object} Badge
 * @property {string[]} words
 * @property {string[]} [tight] its lines where the words do not fit in one; by default a word each
 * @property {string} ink
 * @property {boolean} [optional] whether it is left out where there is no room for words
 */

const [GAIN, LOSS, PORTAL, WIND] = ["#a8480a", "#14508f", "#6d2fb0", "#0b6a86"];
// In CSS pixels.
const WORDS_FROM = 20;
// More of the wind's bands than this are hard to count.
const MOST_COUNTED = 3;
// Words that would be squeezed to less than this share of their width do not fit.
const LEAST_SQUEEZE = 0.8;

/** @type {WeakMap<Maze, Map<number, Badge[]>>} */
const known = new WeakMap();

/** By cell. @param {Maze} maze */
export function badgesOf(maze) {
  /** @type {Map<number, Badge[]>} */
  const badges = known.get(maze) ?? new Map();
  if (known.has(maze)) return badges;
  known.set(maze, badges);
  /** @type {(cell: number, badge: Badge) => unknown} */
  const add = (cell, badge) => badges.set(cell, [...(badges.get(cell) ?? []), badge]);
  const [{ rewards, noise, wind }, portals] = [layersOf(maze), portalsOf(maze)];
  for (const cell of new Set([...rewards.keys(), ...noise.keys()])) {
    const [mean, deviation] = [rewards.get(cell) ?? usualReward(maze, cell), noise.get(cell)];
    const words = deviation ? [signed(mean), `± ${decimal(deviation, 2)}`] : [signed(mean)];
    add(cell, { words, ink: mean > 0 ? GAIN : LOSS });
  }
  for (const { cell, letter, reward } of portals)
    add(cell, {
      words: reward ? [letter, signed(reward)] : [letter],
      tight: [reward ? signed(reward) : letter],
      ink: PORTAL,
      optional: true,
    });
  for (const [exit, letter] of new Map(portals.map(({ exit, letter }) => [exit, letter])))
    add(exit, { words: [`${letter}′`], ink: PORTAL, optional: true });
  for (const [cell, { length }] of wind) {
    if (length > MOST_COUNTED && symbolAt(maze, cell) !== "#")
      add(cell, { words: [`×${length}`], ink: WIND, optional: true });
  }
  return badges;
}

/**
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {Maze} maze
 */
export function drawBadges(surface, geometry, maze) {
  const [{ context }, { size }, worded] = [surface, geometry, geometry.cssSize >= WORDS_FROM];
  const tallest = geometry.hasNumbers ? Math.max(0.18 * size, 12 * geometry.pixel) : 1.3 * surface.rem;
  const height = worded ? Math.min(0.42 * size, tallest) : size / 2;
  const widthOf = (/** @type {string} */ text) => Math.max(height, context.measureText(text).width + height / 3);
  // A gap keeps the badges of two neighbours from reading as one.
  const room = 0.92 * size;
  surface.font(0.8 * height, 700);
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  for (const [cell, badges] of badgesOf(maze)) {
    if (!geometry.shows(cell)) continue;
    let [right, top] = geometry.centre(cell).map((along, axis) => along + (axis ? -size : size) / 2);
    for (const { words, tight = words, ink, optional } of badges) {
      if (optional && !worded) continue;
      const lines = !worded ? [""] : LEAST_SQUEEZE * widthOf(words.join(" ")) <= room ? [words.join(" ")] : tight;
      const [width, shape] = [Math.min(room, Math.max(...lines.map(widthOf))), new Path()];
      shape.roundRect(right - width, top, width, lines.length * height, height / 4);
      fill(context, shape, ink);
      context.fillStyle = LIGHT;
      for (const text of lines) {
        context.fillText(text, right - width / 2, top + 0.55 * height, width - height / 6);
        top += height;
      }
    }
  }
}
