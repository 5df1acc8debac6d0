// Draws what a pane has learnt: wedges, routes and arrows. Detail follows the cells' size.

import { ARROWS_FROM } from "../../../maze/canvas/geometry.js";
import { Path } from "../../../maze/canvas/path.js";
import { addFacing, DARK, disc, fill, LIGHT, stroke } from "../../../maze/canvas/shapes.js";
import { startOf, symbolAt } from "../../../maze/grid.js";
import { colour } from "../../../shared/palette.js";
import { drawFinalArrow } from "./final-arrow.js";

/** @import { Scene } from "./scene.js" */

// The bits of an arrows byte, as in picture.py.
const [FINAL_SHIFT, FINAL_IS_FRESH, POLICY_IS_WRONG] = [3, 64, 128];

// biome-ignore format: a shape a line
const [WEDGE, TRIANGLE] = [
  [[0, 0], [0.5, -0.5], [0.5, 0.5]],
  [[0.19, 0], [-0.13, -0.17], [-0.13, 0.17]],
];

/** @param {Scene} scene */
export function drawWedges({ surface: { context }, geometry, planes, ramp, isGround }) {
  const seams = new Path();
  geometry.eachCell((cell, x, y) => {
    if (!isGround(cell) || !planes.heat[cell]) return;
    for (let action = 0; action < 4; action++) {
      context.beginPath();
      addFacing(context, WEDGE, action, x, y, geometry.size);
      context.fillStyle = ramp.css[planes.wedges[4 * cell + action]];
      context.fill();
      addFacing(seams, WEDGE.slice(0, 2), action, x, y, geometry.size);
    }
  });
  stroke(context, seams, colour("wall"), 1, { alpha: 0.4 });
}

/**
 * A line along a walk. It goes straight to where the wind sets the agent down, and is broken at a portal.
 * @param {Scene} scene
 * @param {ArrayLike<number>} cells
 */
function lineAlong({ geometry, joined }, cells) {
  const path = new Path();
  for (let index = 0; index < cells.length; index++) {
    const point = geometry.centre(cells[index]);
    if (!index || !joined(cells[index - 1], cells[index])) path.moveTo(...point);
    else path.lineTo(...point);
  }
  return path;
}

/** The greedy route, as a white band. @param {Scene} scene */
export function drawRoute(scene) {
  const [{ context }, { geometry, planes, isGround, wedges }] = [scene.surface, scene];
  const cells = [...planes.route];
  // A wall just drawn may lie on it, until the server has heard.
  if (!cells.slice(0, -1).every(isGround)) return;
  const [path, pixel] = [lineAlong(scene, cells), geometry.pixel];
  const width = Math.min(Math.max(0.2 * (wedges ? geometry.markSize : geometry.size), 1.6 * pixel), 12 * pixel);
  stroke(context, path, DARK, width + 2 * pixel, { alpha: 0.6 });
  stroke(context, path, LIGHT, width);
}

/** Following this episode's final actions from the start gives its walk with the loops erased. @param {Scene} scene */
export function drawLoopErasedWalk(scene) {
  const [{ context }, { arrows }, { geometry, maze, isGround, landing }] = [scene.surface, scene.planes, scene];
  const cells = new Set();
  for (let cell = /** @type {number | null} */ (startOf(maze)); cell !== null && !cells.has(cell); ) {
    const fresh = isGround(cell) && arrows[cell] & FINAL_IS_FRESH;
    if (isGround(cell) || symbolAt(maze, cell) === "G") cells.add(cell);
    cell = fresh ? landing(cell, ((arrows[cell] >> FINAL_SHIFT) & 7) - 1) : null;
  }
  const [path, width] = [lineAlong(scene, [...cells]), Math.max(0.62 * geometry.markSize, 2 * geometry.pixel)];
  if (geometry.cssSize >= ARROWS_FROM) return stroke(context, path, colour("final"), width, { alpha: 0.22 });
  // With no room for arrows, the walk must stand out by itself.
  stroke(context, path, colour("final-casing"), width + 2 * geometry.pixel);
  stroke(context, path, colour("final"), width);
}

/** @param {Scene} scene */
export function drawFinalActions({ surface, geometry, planes: { arrows }, hasArrow }) {
  geometry.eachCell((cell, x, y) => {
    const action = ((arrows[cell] >> FINAL_SHIFT) & 7) - 1;
    if (action < 0 || !hasArrow(cell)) return;
    drawFinalArrow(surface, geometry, action, Boolean(arrows[cell] & FINAL_IS_FRESH), x, y);
  });
}

/**
 * Plain triangles, dark or light to suit the cell.
 * @param {Scene} scene
 * @param {boolean} onlyWrong
 */
export function drawPolicy(
  { surface: { context }, geometry, planes, ramp, codes, hasArrow, onRoute, wedges },
  onlyWrong,
) {
  const [dark, light, wrong] = [new Path(), new Path(), new Path()];
  const size = geometry.markSize * (geometry.cssSize < 20 || geometry.hasNumbers ? 1.35 : 1);
  geometry.eachCell((cell, x, y) => {
    const [action, isWrong] = [(planes.arrows[cell] & 7) - 1, planes.arrows[cell] & POLICY_IS_WRONG];
    if (action < 0 || !hasArrow(cell) || (onlyWrong && !isWrong)) return;
    const path = isWrong ? wrong : ramp.dark[codes[cell]] && !onRoute.has(cell) ? light : dark;
    addFacing(path, TRIANGLE, action, x, y, isWrong ? 1.3 * size : size);
    if (isWrong || wedges) path.closePath();
  });
  if (wedges) {
    // A triangle lies on four colours at once.
    stroke(context, dark, LIGHT, size / 20);
    stroke(context, light, DARK, size / 20);
  }
  fill(context, dark, DARK, 0.9);
  fill(context, light, LIGHT, 0.9);
  stroke(context, wrong, LIGHT, Math.max(2, size / 12));
  fill(context, wrong, "#e01b24");
}

/** @param {Scene} scene */
export function drawBestRoute(scene) {
  const [{ context }, { geometry, planes }] = [scene.surface, scene];
  // Off-centre, so that it shows beside the learner's own route.
  const [shift, width] = [0.27 * geometry.markSize, Math.max(1.5 * geometry.pixel, geometry.markSize / 15)];
  const path = new Path();
  path.addPath(lineAlong(scene, planes.best_route), new DOMMatrix().translate(shift, shift));
  stroke(context, path, LIGHT, 1.9 * width, { alpha: 0.9 });
  stroke(context, path, DARK, width, { dash: [2.2 * width, 1.5 * width] });
}

/** Traces or planning updates, as rings. @param {Scene} scene */
export function drawWorkings({ surface: { context }, geometry, planes, isGround }) {
  const rings = new Path();
  geometry.eachCell((cell, x, y) => {
    const strength = planes.workings[cell] / 255;
    if (strength && isGround(cell)) rings.addPath(disc(x, y, geometry.markSize * (0.08 + 0.34 * Math.sqrt(strength))));
  });
  const width = Math.max(1, geometry.markSize / 18);
  if (geometry.cssSize >= ARROWS_FROM) stroke(context, rings, LIGHT, 2 * width, { alpha: 0.7 });
  stroke(context, rings, "#f0590c", width);
}

/**
 * Their round corners tell them apart where they share an edge.
 * @param {Scene} scene
 * @param {[top: number, left: number, side: number][]} tiles
 */
export function drawTiles({ surface: { context }, geometry: { left, top, rows, cols, size, pixel } }, tiles) {
  const [edges, width] = [new Path(), Math.min(Math.max(pixel, size / 16), 2.5 * pixel)];
  for (const [row, col, side] of tiles) {
    const [x, y] = [left + Math.max(0, col) * size, top + Math.max(0, row) * size];
    const [right, bottom] = [left + Math.min(cols, col + side) * size, top + Math.min(rows, row + side) * size];
    edges.roundRect(x, y, right - x, bottom - y, size / 4);
  }
  // Dark on light shows on every colour of every scale.
  stroke(context, edges, LIGHT, width + 2 * pixel);
  stroke(context, edges, DARK, width);
}

/** BackTrack's flags. @param {Scene} scene */
export function drawFlags({ surface: { context }, geometry, planes, isGround }) {
  const [cloth, poles, size] = [new Path(), new Path(), geometry.markSize];
  geometry.eachCell((cell, x, y) => {
    if (!planes.flags[cell] || !isGround(cell)) return;
    const [left, top] = [x - 0.36 * size, y - 0.42 * size];
    poles.moveTo(left, top);
    poles.lineTo(left, top + 0.5 * size);
    cloth.moveTo(left, top);
    cloth.lineTo(left + 0.36 * size, top + 0.14 * size);
    cloth.lineTo(left, top + 0.28 * size);
  });
  fill(context, cloth, "#f0590c");
  stroke(context, poles, colour("ink"), Math.max(0.6, size / 30));
}
