// The editor's own state, and the gesture that each tool begins. Their names and keys are in editor.html.

import * as gestures from "./gestures.js";
import { arrows, portal, windLanes } from "./layer-gestures.js";
import { thinWall } from "./thin-walls.js";

/** @import { Maze } from "../../../../shared/server.js" */
/** @import { Gesture } from "./gestures.js" */
/** @import { Paint, Place, Sketch } from "./sketch.js" */

export const editor = {
  open: false,
  tool: "brush",
  width: 1,
  solid: false,
  /** What lines, rectangles and fills are made of: a symbol, or the name of a tool that paints a layer. */
  material: "#",
  reward: 1,
  noise: 1,
  wind: "U",
  wholeLanes: false,
  portalReward: 0,
  addsArrows: false,
  /** @type {number | null} of a portal that waits for its exit */
  entrance: null,
  /** @type {Place | null} where the mouse is */
  hover: null,
};

/** With the editor shut, a drag draws the kind of wall that the maze has. @param {Maze} maze */
export function toolFor(maze) {
  return editor.open ? editor.tool : maze.thin.length ? "thin" : "brush";
}

/** How many cells wide a tool paints. @param {string} tool */
export function widthOf(tool) {
  return editor.open && ["brush", "eraser", "line", "hole", "cliff", "reward", "noise"].includes(tool)
    ? editor.width
    : 1;
}

/**
 * @param {string} tool
 * @param {Sketch} sketch
 * @param {Place} from
 * @returns {Gesture}
 */
export function gestureOf(tool, sketch, from) {
  const [cell, width] = [sketch.nearestCell(from), widthOf(tool)];
  if (carries(tool, sketch.symbol(cell), from)) return gestures.carry(sketch, cell);
  /** @type {Record<string, Paint>} */
  const paints = {
    reward: { layer: "rewards", value: editor.reward },
    noise: { layer: "noise", value: editor.noise },
    wind: { layer: "wind", value: editor.wind },
  };
  const material = paints[editor.material] ?? editor.material;
  /** @type {Record<string, () => Gesture>} */
  const starters = {
    brush: () => gestures.brush(sketch, from, "#", width),
    eraser: () => gestures.eraser(sketch, from, width),
    line: () => gestures.line(sketch, from, material, width),
    rectangle: () => gestures.rectangle(sketch, from, material, editor.solid),
    fill: () => gestures.fill(sketch, from, material),
    thin: () => (sketch.holds(cell, "#") && !editor.open ? starters.brush() : thinWall(sketch, from)),
    start: () => gestures.carry(sketch, sketch.cells.indexOf("S".charCodeAt(0))),
    goal: () => gestures.goal(sketch, from),
    hole: () => gestures.brush(sketch, from, "H", width),
    cliff: () => gestures.brush(sketch, from, "C", width),
    reward: () => gestures.brush(sketch, from, paints.reward, width),
    noise: () => gestures.brush(sketch, from, paints.noise, width),
    wind: () =>
      editor.wholeLanes ? windLanes(sketch, from, editor.wind) : gestures.brush(sketch, from, paints.wind, width),
    portal: () => portal(sketch, from, editor.portalReward, editor),
    arrows: () => arrows(sketch, from, editor.addsArrows),
  };
  return starters[tool]();
}

/**
 * Whether a press there picks up the start or a goal.
 * @param {string} tool
 * @param {string} symbol
 * @param {Place} place
 */
export function carries(tool, symbol, place) {
  if (symbol !== "S" && symbol !== "G") return false;
  if (tool === "thin") return place.every((along) => Math.abs((along % 1) - 0.5) < 0.3);
  return ["brush", "hole", "cliff"].includes(tool) || (tool === "goal" && symbol === "S");
}
