// A maze on a canvas of its own, with nothing learnt on it: a thumbnail or a preview.

import { Geometry, WHOLE_MAZE } from "./geometry.js";
import { drawCells, drawFloor, drawLandmarks } from "./maze.js";
import { rampOf } from "./ramps.js";

/** @import { Maze } from "../../shared/server.js" */
/** @import { Surface } from "../../shared/surface.js" */

/**
 * Returns where the cells lie, or null if the canvas is not on show.
 * @param {Surface} surface
 * @param {Maze} maze
 */
export function drawThumbnail(surface, maze, camera = WHOLE_MAZE) {
  if (!surface.begin()) return null;
  const geometry = new Geometry(maze, surface.canvas, camera);
  drawCells(surface, geometry, maze, rampOf("none"));
  drawFloor(surface, geometry, maze);
  drawLandmarks(surface, geometry, maze);
  return geometry;
}
