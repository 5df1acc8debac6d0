// What the maze's shape says, in words and on the maze: its shortest path, its routes, and the cells out of reach.

import { pixelOf } from "../../../maze/canvas/ramps.js";
import { stroke } from "../../../maze/canvas/shapes.js";
import { sizeOf } from "../../../maze/grid.js";
import { find, make, setText } from "../../../shared/dom.js";
import { plural } from "../../../shared/format.js";
import { colour, rgb } from "../../../shared/palette.js";
import { request } from "../../../shared/transport/api.js";
import { newestOnly } from "../../../shared/transport/connection.js";
import { redraw, state } from "../state.js";

/** @import { Geometry } from "../../../maze/canvas/geometry.js" */
/** @import { Analysis, Maze, MazeFacts } from "../../../shared/server.js" */
/** @import { Race } from "../state.js" */

// Between analyses of a stroke, so that the pointer comes first.
const REST_MS = 100;
// In smaller cells the path is only pixels: a line with hundreds of bends is slow to draw.
const LINE_FROM = 4;

// Keeps a sixth of a pixel's opacity.
const WASH = 0x2cffffff;

const ROUTES = {
  none: ["No route", "Walls or holes block every way from the start to a goal."],
  one: ["One route", "Every other way is a dead end, so FABL cannot learn a longer route."],
  several: ["Several routes", "FABL may learn one that is not the shortest."],
  endless: ["No route to find", "Learners try to earn as much reward as they can."],
};
// Wind and portals make moves with no way back.
const ONE_WAY_ROUTES = {
  ...ROUTES,
  none: ["No route", "With these walls, winds and portals, no moves lead from the start to a goal."],
  one: ["One route", "Every other way is a dead end, or leads back."],
};

/** @type {{analysis: Analysis, world: MazeFacts | undefined} | null} of a drawing that `world` does not have yet */
let previewed = null;

export const analysePreview = newestOnly(async (/** @type {Maze} */ maze) => {
  if (!state.draft) return;
  const world = state.race?.world;
  // The page already says so when the server is away, and the stroke is analysed when it comes back.
  const analysis = await analyse(maze).catch(() => null);
  previewed = analysis && state.draft && { analysis, world };
  redraw();
  await new Promise((resume) => setTimeout(resume, REST_MS));
});

/** @param {Maze} maze @returns {Promise<Analysis>} */
export async function analyse(maze) {
  return (await request("api/mazes/analyse", maze)).json();
}

/** @param {Race} race */
export function analysisOf({ world }) {
  if (!state.draft || previewed?.world !== world) previewed = null;
  return previewed?.analysis ?? world.analysis;
}

/** @param {Maze} maze @param {Analysis} analysis */
export function showAnalysis({ rules: { endless }, wind, portals }, { shortest_steps: steps, routes, unreachable }) {
  const [card, kind] = [find("#analysis", HTMLElement), endless ? /** @type {const} */ ("endless") : routes];
  const [title, meaning] = (wind || portals ? ONE_WAY_ROUTES : ROUTES)[kind];
  const texts = {
    path: endless ? "A task with no end" : steps === null ? "No path" : `Shortest path: ${plural(steps, "step")}`,
    routes: title,
    meaning,
    reach: unreachable.length ? `${plural(unreachable.length, "cell")} cannot be reached` : "Every cell can be reached",
  };
  for (const [name, text] of Object.entries(texts)) setText(find(`[data-says=${name}]`, HTMLElement, card), text);
  Object.assign(card.dataset, { routes: kind, reach: unreachable.length ? "part" : "all" });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Geometry} geometry
 * @param {Maze} maze
 * @param {Analysis} analysis
 * @param {boolean} [faint] so as not to hide what was learnt
 */
export function drawAnalysis(context, geometry, maze, analysis, faint = false) {
  const { left, top, size, rows, cols } = geometry;
  const tiny = geometry.cssSize < LINE_FROM && analysis.path.length > 200;
  const { route, mask } = shapesOf(analysis, maze, tiny);
  if (mask) {
    context.imageSmoothingEnabled = size < 2;
    context.drawImage(mask, left, top, cols * size, rows * size);
    if (geometry.cssSize >= 12) hatch(context, geometry, analysis.unreachable);
  }
  if (!route) return;
  const [path, width] = [new Path2D(), Math.min(5 * devicePixelRatio, Math.max(1.5 * devicePixelRatio, size / 8))];
  path.addPath(route, { a: size, d: size, e: left, f: top });
  const dash = faint && geometry.cssSize >= 12 ? [0.3 * size, 0.7 * size] : [];
  // The dashes fall on the edges between cells, clear of the arrows.
  context.lineDashOffset = dash.length ? 0.15 * size : 0;
  if (geometry.cssSize >= 6) stroke(context, path, colour("unvisited"), width + 2 * devicePixelRatio, { dash });
  stroke(context, path, colour("good"), width, { dash });
  context.lineDashOffset = 0;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Geometry} geometry
 * @param {number[]} cells
 */
function hatch(context, geometry, cells) {
  const [lines, half, { width, height }] = [new Path2D(), geometry.size / 2, context.canvas];
  for (const cell of cells) {
    const [x, y] = geometry.centre(cell);
    if (x < -half || y < -half || x > width + half || y > height + half) continue;
    for (const [across, down] of [
      [0, 0],
      [-half / 2, -half / 2],
      [half / 2, half / 2],
    ]) {
      const reach = across ? half / 2 : half;
      lines.moveTo(x + across - reach, y + down + reach);
      lines.lineTo(x + across + reach, y + down - reach);
    }
  }
  stroke(context, lines, colour("bad"), devicePixelRatio, { alpha: 0.4 });
}

/** @type {WeakMap<Analysis, {tint: string, route: Path2D | null, mask: HTMLCanvasElement | null}>} */
const shapes = new WeakMap();

/**
 * Made once, in cells, so that a frame costs the same however long the path is.
 * @param {Analysis} analysis
 * @param {Maze} maze
 * @param {boolean} tiny
 */
function shapesOf(analysis, maze, tiny) {
  const [known, tint] = [shapes.get(analysis), colour("bad")];
  if (known?.tint === tint && !known.route === tiny) return known;
  const [{ path, unreachable }, { rows, cols }] = [analysis, sizeOf(maze)];
  const made = {
    tint,
    route: tiny ? null : routeOf(path, maze),
    mask: maskOf(unreachable, tiny ? path : [], rows, cols),
  };
  shapes.set(analysis, made);
  return made;
}

/**
 * It stops short of the start and the goal, to leave them in view. It breaks at a portal, which has a line of its own.
 * @param {number[]} cells
 * @param {Maze} maze
 */
function routeOf(cells, maze) {
  const [route, portals, { cols }] = [new Path2D(), new Map(maze.portals), sizeOf(maze)];
  for (const [index, cell] of cells.entries()) {
    const [last, next] = [cells[index - 1], cells[index + 1]];
    const [arrives, leaves] = [portals.get(last)?.[0] === cell, portals.has(cell) && portals.get(cell)?.[0] === next];
    const straight = cell - last === next - cell && (cell % cols) - (last % cols) === (next % cols) - (cell % cols);
    if (straight && !arrives && !leaves) continue;
    const towards = last === undefined && !leaves ? next : next === undefined && !arrives ? last : cell;
    const [x, y] = [(cell % cols) + (towards % cols), Math.floor(cell / cols) + Math.floor(towards / cols)];
    if (arrives) route.moveTo(x / 2 + 0.5, y / 2 + 0.5);
    else route.lineTo(x / 2 + 0.5, y / 2 + 0.5);
  }
  return route;
}

/**
 * @param {number[]} unreachable
 * @param {number[]} path
 * @param {number} rows
 * @param {number} cols
 */
function maskOf(unreachable, path, rows, cols) {
  if (!unreachable.length && !path.length) return null;
  const [canvas, image] = [make("canvas", { width: cols, height: rows }), new ImageData(cols, rows)];
  const [pixels, wash, ink] = [new Uint32Array(image.data.buffer), pixelOf(rgb("bad")) & WASH, pixelOf(rgb("good"))];
  for (const cell of unreachable) pixels[cell] = wash;
  for (const cell of path) pixels[cell] = ink;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}
