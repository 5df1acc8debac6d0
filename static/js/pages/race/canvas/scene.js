// Draws one pane, layer over layer.

import { ARROWS_FROM, Geometry, NUMBERS_FROM, WEDGES_FROM } from "../../../maze/canvas/geometry.js";
import { drawCells, drawEdges, drawLandmarks, groundOf } from "../../../maze/canvas/maze.js";
import { rampOf } from "../../../maze/canvas/ramps.js";
import { LIGHT, outlines, stroke } from "../../../maze/canvas/shapes.js";
import { colour } from "../../../shared/palette.js";
import { learnerOf, shownMaze, state } from "../state.js";
import * as learning from "./learning.js";

/** @import { Ramp, RampName } from "../../../maze/canvas/ramps.js" */
/** @import { LearnerDescription, Maze, PaneFrame } from "../../../shared/server.js" */
/** @import { Sheet } from "../../../shared/surface.js" */
/** @import { Planes } from "../../../shared/transport/connection.js" */
/** @import { Race } from "../state.js" */
/** @import { Motion } from "./motion.js" */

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
 * @property {Set<number>} onRoute the cells under the drawn route
 * @property {boolean} wedges whether they are drawn
 * @property {boolean} numbers whether they are drawn
 */

/** @type {((scene: Scene) => void)[]} */
const overlays = [];

/** Adds something to draw on top of every pane. @param {(scene: Scene) => void} draw */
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
  return fill === "none" ? "none" : race.frame.panes[pane].scale.kind;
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
  const showsValues = view.fill === "heat" || view.fill === "wedges";
  return {
    ...{ pane, surface, geometry, maze, frame, planes },
    learner: learnerOf(race, pane),
    tint: race.styles[pane].tint,
    ramp: rampOf(rampName),
    codes: rampName === "visits" ? planes.visits : planes.heat,
    isGround: groundOf(maze),
    onRoute: new Set(view.route && frame.route && geometry.cssSize >= ARROWS_FROM ? planes.route : []),
    wedges: view.fill === "wedges" && "wedges" in planes && geometry.cssSize >= WEDGES_FROM,
    numbers: showsValues && "numbers" in planes && geometry.cssSize >= NUMBERS_FROM,
  };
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
  if (surface.live) motion.notice(scene);

  drawCells(surface, geometry, maze, scene.ramp, scene.codes);
  if (scene.wedges) learning.drawWedges(scene);
  motion.drawUpdates(scene);
  drawEdges(surface, geometry, maze);
  if (arrows === "final" && learner.walks) learning.drawLoopErasedWalk(scene);
  if (view.route && frame.route) learning.drawRoute(scene);
  if (view.truth && planes.best_route) learning.drawBestRoute(scene);
  if (view.trail && learner.walks && arrows !== "final") motion.drawTrail(scene);
  if (view.workings && planes.workings) learning.drawWorkings(scene);
  if (detailed && arrows === "final") learning.drawFinalActions(scene);
  if (detailed && (arrows === "policy" || view.truth)) learning.drawPolicy(scene, arrows !== "policy");
  if (planes.flags) learning.drawFlags(scene);
  drawLandmarks(surface, geometry, maze);
  motion.drawJump(scene);
  motion.drawAgent(scene);
  if (scene.numbers) learning.drawNumbers(scene);

  if (!surface.live) return;
  outline(scene, troubled, "#e01b24");
  if (view.cell !== null) outline(scene, [view.cell], colour("accent"));
  if (state.cursor !== null && Object.is(document.activeElement, surface.canvas))
    outline(scene, [state.cursor], "#161b28", true);
  for (const draw of overlays) draw(scene);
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
