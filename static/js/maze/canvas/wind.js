// Wind, as pale bands across the floor: one for each cell that it pushes. They are too wide to be taken for arrows.

import { colour } from "../../shared/palette.js";
import { actionOf, symbolAt } from "../grid.js";
import { Path } from "./path.js";
import { addFacing, fill, LIGHT } from "./shapes.js";

/** @import { Maze } from "../../shared/server.js" */
/** @import { Sheet } from "../../shared/surface.js" */
/** @import { Geometry } from "./geometry.js" */

// In CSS pixels. A smaller cell is only tinted.
const BANDS_FROM = 7;

// On a cell that has a colour of its own, which may well be blue.
const ON_PALE = "#082f55";

/** @typedef {(cell: number) => boolean | null} IsDark whether a cell's own colour is dark; null if it has none */

/**
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {Maze} maze
 * @param {IsDark} isDark
 * @param {number} rise how far the middle moves up, to leave room for a number below
 */
export function drawWind({ context }, geometry, maze, isDark, rise) {
  if (!maze.wind) return;
  const [onPlain, onDark, onPale, { size }] = [new Path(), new Path(), new Path(), geometry];
  for (const [cell, wind] of maze.wind) {
    if (!geometry.shows(cell) || symbolAt(maze, cell) === "#") continue;
    const [[x, y], dark] = [geometry.centre(cell), isDark(cell)];
    const path = dark === null ? onPlain : dark ? onDark : onPale;
    if (geometry.cssSize < BANDS_FROM) path.roundRect(x - size / 2, y - size / 2, size, size);
    else
      for (const band of bandsOf(wind, 1 - (2 * rise) / size)) addFacing(path, band, actionOf(wind), x, y - rise, size);
  }
  fill(context, onPlain, colour("wind"), 0.45);
  fill(context, onDark, LIGHT, 0.36);
  fill(context, onPale, ON_PALE, 0.28);
}

/** Polygons for `addFacing`. @param {string} wind @param {number} height the share of the cell that they may take */
function bandsOf(wind, height) {
  const [count, [length, breadth]] = [wind.length, "UD".includes(wind[0]) ? [height, 1] : [1, height]];
  const [sweep, half] = [0.22 * length, 0.45 * breadth];
  const pitch = Math.min(0.22, (0.68 * length) / count);
  return Array.from({ length: count }, (_, band) => {
    const middle = pitch * (band - (count - 1) / 2) + sweep / 2;
    const [tip, notch] = [middle + 0.27 * pitch, middle - 0.27 * pitch];
    // biome-ignore format: a shape a line
    return [[tip, 0], [tip - sweep, half], [notch - sweep, half], [notch, 0], [notch - sweep, -half], [tip - sweep, -half]];
  });
}
