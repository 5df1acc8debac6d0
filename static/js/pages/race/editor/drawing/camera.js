// Zooming and panning. All panes share one camera.

import { Geometry, WHOLE_MAZE } from "../../../../maze/canvas/geometry.js";
import { clamp } from "../../../../shared/values.js";
import { redraw, shownMaze, state } from "../../state.js";

/** @import { PaneView } from "../../views/panes.js" */
/** @import { Place } from "./sketch.js" */

const LARGEST_CELL = 150;

/**
 * Where the cells lie now, which a camera moved since the last frame may have changed.
 * @param {PaneView} view
 * @param {typeof state.camera} [camera]
 */
export function geometryOf({ canvas, geometry }, camera = state.camera) {
  return state.race && geometry && new Geometry(shownMaze(state.race), canvas, camera);
}

/**
 * Brings a place in the maze under a point on the canvas.
 * @param {PaneView} view
 * @param {Place} place
 * @param {number[]} point
 * @param {number} [zoom]
 */
export function hold(view, [row, col], [x, y], zoom = state.camera.zoom) {
  const camera = { zoom: clamp(zoom, 1, mostZoom(view)), row: 0, col: 0 };
  const geometry = geometryOf(view, camera);
  if (!geometry) return;
  camera.row = clamp(row + (view.canvas.height / 2 - y) / geometry.size, 0, geometry.rows);
  camera.col = clamp(col + (view.canvas.width / 2 - x) / geometry.size, 0, geometry.cols);
  state.camera = camera;
  redraw();
}

/**
 * @param {PaneView} view
 * @param {number} factor
 * @param {[number, number]} [point] it stays where it is; by default the middle
 */
export function zoomBy(view, factor, point = [view.canvas.width / 2, view.canvas.height / 2]) {
  const place = geometryOf(view)?.placeAt(point);
  if (place) hold(view, place, point, state.camera.zoom * factor);
}

export function zoomToFit() {
  state.camera = WHOLE_MAZE;
  redraw();
}

/** @param {PaneView} view */
export function mostZoom(view) {
  return Math.max(1, LARGEST_CELL / (geometryOf(view, WHOLE_MAZE)?.cssSize ?? LARGEST_CELL));
}

/**
 * Pans just enough to keep a cell clear of the canvas's edges.
 * @param {PaneView} view
 * @param {number} cell
 */
export function reveal(view, cell) {
  const geometry = geometryOf(view);
  if (!geometry || state.camera.zoom === 1) return;
  const [[x, y], { width, height }] = [geometry.centre(cell), view.canvas];
  const margin = Math.min(1.5 * geometry.size, width / 2, height / 2);
  hold(view, geometry.placeAt([x, y]), [clamp(x, margin, width - margin), clamp(y, margin, height - margin)]);
}
