// Draws the maze itself: cells in their colours, walls, and the start, goals, holes and cliffs.

import { colour, rgb } from "../../shared/palette.js";
import { portalsOf } from "../features.js";
import { drawBadges } from "./badges.js";
import { drawFineWalls } from "./fine-walls.js";
import { Path } from "./path.js";
import { drawPortals } from "./portals.js";
import { pixelOf } from "./ramps.js";
import { DARK, disc, fill, LIGHT, stroke } from "./shapes.js";
import { drawWind } from "./wind.js";

/** @import { Maze } from "../../shared/server.js" */
/** @import { Sheet } from "../../shared/surface.js" */
/** @import { Geometry } from "./geometry.js" */
/** @import { Ramp } from "./ramps.js" */
/** @import { IsDark } from "./wind.js" */

/** @typedef {{symbols: Uint8Array, ends: number[], hazards: number[]}} Flat `hazards` are holes and cliffs */

const [OPEN, WALL, START, GOAL, HOLE] = new TextEncoder().encode(".#SGH");
// In smaller cells, of which there may be very many, holes, cliffs and thin walls are only pixels.
const SHAPES_FROM = 6;

/** @type {WeakMap<Maze, Flat>} */
const flats = new WeakMap();

/** @param {Maze} maze */
function flatOf(maze) {
  let flat = flats.get(maze);
  if (!flat) {
    flat = { symbols: new TextEncoder().encode(maze.grid.join("")), ends: [], hazards: [] };
    for (let cell = 0; cell < flat.symbols.length; cell++) {
      const symbol = flat.symbols[cell];
      if (symbol !== OPEN && symbol !== WALL)
        (symbol === START || symbol === GOAL ? flat.ends : flat.hazards).push(cell);
    }
    flats.set(maze, flat);
  }
  return flat;
}

/** A test of whether the agent can stand on a cell, and so whether anything learnt is drawn there. @param {Maze} maze */
export function groundOf(maze) {
  const { symbols } = flatOf(maze);
  return (/** @type {number} */ cell) => symbols[cell] === OPEN || symbols[cell] === START;
}

const buffer = document.createElement("canvas");
let image = new ImageData(1, 1);

/**
 * One pixel a cell, enlarged: the cost hardly grows with the maze.
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {Maze} maze
 * @param {Ramp} ramp
 * @param {ArrayLike<number>} [codes] a colour code a cell
 */
export function drawCells({ context }, { rows, cols, left, top, size, rim }, maze, ramp, codes) {
  if (image.width !== cols || image.height !== rows) {
    image = new ImageData(cols, rows);
    Object.assign(buffer, { width: cols, height: rows });
  }
  const [pixels, { symbols }, wall] = [new Uint32Array(image.data.buffer), flatOf(maze), pixelOf(rgb("wall"))];
  const colours = ramp.pixels;
  for (let cell = 0; cell < pixels.length; cell++) {
    const symbol = symbols[cell];
    pixels[cell] = symbol === WALL ? wall : colours[codes && (symbol === OPEN || symbol === START) ? codes[cell] : 0];
  }
  const [hole, cliff] = [pixelOf([5, 7, 12]), pixelOf([196, 82, 79])];
  if (size < SHAPES_FROM) for (const cell of flatOf(maze).hazards) pixels[cell] = symbols[cell] === HOLE ? hole : cliff;
  buffer.getContext("2d")?.putImageData(image, 0, 0);
  const outerWall = new Path();
  outerWall.roundRect(left - rim, top - rim, cols * size + 2 * rim, rows * size + 2 * rim, 1.5 * rim);
  fill(context, outerWall, colour("wall"));
  context.imageSmoothingEnabled = size < 2;
  context.drawImage(buffer, left, top, cols * size, rows * size);
}

/**
 * All that lies on the cells' colours and under what was learnt.
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {Maze} maze
 * @param {IsDark} [isDark]
 * @param {number} [rise] how far marks move up, to leave room for numbers
 */
export function drawFloor(surface, geometry, maze, isDark = () => null, rise = 0) {
  drawWind(surface, geometry, maze, isDark, rise);
  drawEdges(surface, geometry, maze);
  drawPortals(surface, geometry.raised(rise), portalsOf(maze));
}

/**
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {Maze} maze
 */
function drawEdges(surface, geometry, maze) {
  const { context } = surface;
  const { rows, cols, left, top, size, cssSize } = geometry;
  if (cssSize >= 12) {
    // In the walls' own colour, the grid shows only between open cells.
    Object.assign(context, { fillStyle: colour("wall"), globalAlpha: 0.28 });
    for (let col = geometry.firstCol + 1; col < geometry.endCol; col++)
      context.fillRect(left + col * size, top, 1, rows * size);
    for (let row = geometry.firstRow + 1; row < geometry.endRow; row++)
      context.fillRect(left, top + row * size, cols * size, 1);
    context.globalAlpha = 1;
  }
  if (!maze.thin.length) return;
  const [digits, half] = [maze.thin.join(""), size / 2];
  if (size < SHAPES_FROM) return drawFineWalls(surface, geometry, digits);
  const width = 2 * Math.max(1, Math.round(size / 18));
  context.fillStyle = colour("thin-wall");
  geometry.eachCell((cell, x, y) => {
    const walls = digits.charCodeAt(cell);
    if (walls & 1) context.fillRect(x + half - width / 2, y - half - width / 2, width, size + width);
    if (walls & 2) context.fillRect(x - half - width / 2, y + half - width / 2, size + width, width);
  });
}

/**
 * Start and goal differ in shape, and stay visible however small the cells are.
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {Maze} maze
 */
export function drawLandmarks(surface, geometry, maze) {
  const { context } = surface;
  const { size, cssSize } = geometry;
  const { symbols, ends, hazards } = flatOf(maze);
  const [reach, line] = [Math.max(size, 12 * geometry.pixel), Math.max(geometry.pixel, size / 26)];
  for (const cell of size < SHAPES_FROM ? ends : hazards.concat(ends)) {
    const [x, y] = geometry.centre(cell);
    if (x < -size || y < -size || x > surface.canvas.width + size || y > surface.canvas.height + size) continue;
    const symbol = String.fromCharCode(symbols[cell]);
    if (symbol === "G") {
      const shape = star(x, y + 0.03 * reach, 0.44 * reach);
      fill(context, shape, colour("goal"));
      stroke(context, shape, "#6b4a00", line);
    } else if (symbol === "S") {
      // It keeps to the edge of a cell that has numbers in it.
      const [shape, width] = [new Path(), geometry.hasNumbers ? Math.min(line, 1.5 * geometry.pixel) : 2 * line];
      const half = geometry.hasNumbers ? 0.5 - width / size : 0.41;
      shape.roundRect(x - half * reach, y - half * reach, 2 * half * reach, 2 * half * reach, reach / 7);
      stroke(context, shape, LIGHT, 2 * width);
      stroke(context, shape, DARK, width);
    } else if (symbol === "H") {
      fill(context, disc(x, y, 0.38 * size), "#05070c");
      if (cssSize >= 8) stroke(context, disc(x, y, 0.38 * size), colour("wall"), 1.5 * line);
    } else {
      drawCliff(context, x - size / 2, y - size / 2, size);
    }
  }
  drawBadges(surface, geometry, maze);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} left
 * @param {number} top
 * @param {number} size
 */
function drawCliff(context, left, top, size) {
  context.fillStyle = "#3a1519";
  context.fillRect(left, top, size, size);
  const teeth = new Path();
  teeth.moveTo(left, top + size);
  for (let point = 1; point <= 6; point++) teeth.lineTo(left + (size * point) / 6, top + size * (point % 2 ? 0.45 : 1));
  fill(context, teeth, "#c4524f");
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function star(x, y, radius) {
  const path = new Path();
  for (let point = 0; point < 10; point++) {
    const [angle, reach] = [(point * Math.PI) / 5, point % 2 ? 0.48 * radius : radius];
    path.lineTo(x + reach * Math.sin(angle), y - reach * Math.cos(angle));
  }
  path.closePath();
  return path;
}
