// Draws one pane, layer over layer.

import { ARROWS_FROM, Geometry, WEDGES_FROM } from "../../../maze/canvas/geometry.js";
import { drawCells, drawFloor, drawLandmarks, groundOf } from "../../../maze/canvas/maze.js";
import { rampOf } from "../../../maze/canvas/ramps.js";
import { LIGHT, outlines, stroke } from "../../../maze/canvas/shapes.js";
import { beside } from "../../../maze/grid.js";
import { colour } from "../../../shared/palette.js";
import { drawTaps } from "../class/polls/taps.js";
import { learnerOf, shownMaze, state } from "../state.js";
import { drawChances } from "./chances.js";
import * as learning from "./learning.js";
import { anyNumber, drawNumbers, letteringOf } from "./numbers.js";

/** @import { Ramp, RampName } from "../../../maze/canvas/ramps.js" */
/** @import { LearnerDescription, Maze, PaneFrame } from "../../../shared/server.js" */
/** @import { Sheet } from "../../../shared/surface.js" */
/** @import { Planes } from "../../../shared/transport/connection.js" */
/** @import { Race } from "../state.js" */
/** @import { Motion } from "./motion.js" */
/** @import { Lettering } from "./numbers.js" */

/**
 * @typedef {object} Scene
 * @property {number} pane
 * @property {Sheet} surface
 * @property {Geometry} geometry
 * @property {Maze} maze
 * @property {LearnerDescription} learner
 * @property {string} tint
 * @property {PaneFrame} frame
 * @property {Planes} planes
 * @property {Ramp} ramp
 * @property {ArrayLike<number>} codes each cell's place on the ramp
 * @property {(cell: number) => boolean} isGround
 * @property {(cell: number) => boolean} hasArrow not at a portal, where every move does the same
 * @property {(cell: number, action: number) => number | null} landing where a move leads, if no wall is in its way
 * @property {(from: number, to: number) => boolean} joined whether a step between them is a line, and not a jump
 * @property {Set<number>} onRoute the cells under the drawn route
 * @property {boolean} wedges whether they are drawn
 * @property {boolean} chances whether they are wanted
 * @property {boolean} centred whether each number has its cell to itself, with no agent and no arrows
 * @property {Lettering | null} lettering null if no numbers are drawn
 */

/** @type {((scene: Scene) => void)[]} */
const overlays = [];

/** Adds something to draw on every pane, under its numbers. @param {(scene: Scene) => void} draw */
export function addOverlay(draw) {
  overlays.push(draw);
}

/**
 * @param {Race} race
 * @param {number} pane
 * @returns {RampName}
 */
export function rampNameOf(race, pane) {
  const { fill } = state.view;
  if (fill === "visits") return race.planes[pane].visits ? "visits" : "none";
  if (fill === "none") return "none";
  if (race.frame.panes[pane].scale.signed) return "signed";
  return learnerOf(race, pane).values === "confidence" ? "confidence" : "value";
}

/**
 * @param {Race} race
 * @param {number} pane
 * @param {Sheet} surface
 * @returns {Scene}
 */
export function sceneOf(race, pane, surface) {
  const [maze, frame, planes, { view }] = [shownMaze(race), race.frame.panes[pane], race.planes[pane], state];
  const [geometry, rampName] = [
    new Geometry(maze, surface.canvas, state.camera, surface.pixel),
    rampNameOf(race, pane),
  ];
  const learner = learnerOf(race, pane);
  // A learner of state values has no value for a move.
  const wedges =
    view.fill === "wedges" && "wedges" in planes && learner.values !== "state" && geometry.cssSize >= WEDGES_FROM;
  const numbered = view.numbers && rampName !== "none" && (rampName === "visits" ? "counts" : "numbers") in planes;
  const lettering = numbered ? letteringOf(surface, geometry, wedges, rampName === "signed", "exact" in planes) : null;
  const chances = showsChances(race, pane);
  const centred = learner.predicts && !learner.walks && !chances;
  if (lettering) geometry.markSize = lettering.markSize;
  const [{ leaps, portals }, isGround] = [leapsOf(race.world), groundOf(maze)];
  return {
    ...{ pane, surface, geometry, maze, frame, planes, learner, wedges, lettering, chances, centred },
    tint: race.styles[pane].tint,
    ramp: rampOf(rampName),
    codes: rampName === "visits" ? planes.visits : planes.heat,
    isGround,
    hasArrow: (cell) => isGround(cell) && !portals.has(cell),
    landing: (cell, action) => leaps.get(cell)?.[action] ?? beside(maze, cell, action),
    joined: (from, to) => (leaps.get(from)?.includes(to) ? !portals.has(from) : geometry.touch(from, to)),
    onRoute: new Set(view.route && frame.route && geometry.cssSize >= ARROWS_FROM ? planes.route : []),
  };
}

/** @type {WeakMap<Race["world"], {leaps: Map<number, number[]>, portals: Set<number>}>} */
const knownLeaps = new WeakMap();

/** The cells with wind or a portal. @param {Race["world"]} world */
function leapsOf(world) {
  let known = knownLeaps.get(world);
  if (!known) {
    const leaps = new Map(world.leaps);
    const open = (world.maze.portals ?? []).filter(([cell, [exit]]) => leaps.get(cell)?.every((to) => to === exit));
    known = { leaps, portals: new Set(open.map(([cell]) => cell)) };
    knownLeaps.set(world, known);
  }
  return known;
}

/**
 * Whether its arrows are its policy's chances. A random policy has nothing to show, unless its arrows are asked for.
 * @param {Race} race
 * @param {number} pane
 */
export function showsChances(race, pane) {
  const { arrows } = state.view;
  const wanted = arrows === "policy" || (arrows === "auto" && race.panes[pane].settings.policy !== "random");
  return wanted && "chances" in race.planes[pane];
}

/**
 * @param {Scene} scene
 * @param {Motion} motion
 * @param {number[]} troubled the cells that the diagnosis on show points at
 */
export function drawScene(scene, motion, troubled) {
  const { surface, geometry, maze, frame, planes, learner } = scene;
  const { view } = state;
  const arrows = view.arrows === "auto" ? learner.arrows : view.arrows;
  const detailed = geometry.cssSize >= ARROWS_FROM;
  const rise = scene.lettering && !scene.centred && anyNumber(scene) ? scene.lettering.markRise : 0;
  const marks = rise ? { ...scene, geometry: geometry.raised(rise) } : scene;
  const isDark = (/** @type {number} */ cell) =>
    scene.isGround(cell) && scene.codes?.[cell] ? scene.ramp.dark[scene.codes[cell]] : null;
  if (surface.live) motion.notice(scene);

  drawCells(surface, geometry, maze, scene.ramp, scene.codes);
  if (scene.wedges) learning.drawWedges(scene);
  motion.drawUpdates(scene);
  drawFloor(surface, geometry, maze, isDark, rise);
  if (arrows === "final" && learner.walks) learning.drawLoopErasedWalk(marks);
  if (view.route && frame.route) learning.drawRoute(marks);
  if (view.truth && planes.best_route) learning.drawBestRoute(marks);
  if (view.trail && learner.walks && arrows !== "final") motion.drawTrail(marks);
  // An inspected cell's tiles are not those of the last update.
  if (view.workings && planes.workings && !(frame.tiles && frame.inspection)) learning.drawWorkings(marks);
  if (detailed && arrows === "final") learning.drawFinalActions(marks);
  if (detailed && scene.chances) drawChances(marks);
  const triangles = arrows === "policy" && !planes.chances && !learner.predicts;
  if (detailed && (triangles || view.truth)) learning.drawPolicy(marks, !triangles);
  if (planes.flags) learning.drawFlags(marks);
  drawLandmarks(surface, geometry, maze);
  motion.drawJump(marks);
  motion.drawAgent(learner.walks ? marks : scene);

  if (surface.live) for (const draw of overlays) draw(scene);
  if (scene.lettering) drawNumbers(scene, scene.lettering);
  if (view.workings && frame.tiles) learning.drawTiles(scene, frame.tiles);
  if (view.truth && frame.largest_error) outline(scene, [frame.largest_error.cell], "#e01b24", true);
  if (!surface.live) return;
  drawTaps(scene);
  outline(scene, troubled, "#e01b24");
  if (view.cell !== null) outline(scene, [view.cell], colour("accent"));
  if (state.cursor !== null && Object.is(document.activeElement, surface.canvas))
    outline(scene, [state.cursor], "#161b28", true);
}

/**
 * @param {Scene} scene
 * @param {number[]} cells
 * @param {string} style
 * @param {boolean} [dashed]
 */
function outline({ surface: { context }, geometry }, cells, style, dashed = false) {
  const [path, width] = [outlines(geometry, cells), Math.min(3, Math.max(1.5, geometry.cssSize / 12)) * geometry.pixel];
  stroke(context, path, LIGHT, width + 2 * geometry.pixel);
  stroke(context, path, style, width, { dash: dashed ? [2 * width, width] : [] });
}
