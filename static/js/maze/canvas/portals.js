// Portals: a ring on the entrance, a broken ring on the exit, and a bow from one to the other.

import { colour } from "../../shared/palette.js";
import { clamp } from "../../shared/values.js";
import { Path } from "./path.js";
import { disc, fill, stroke } from "./shapes.js";

/** @import { Sheet } from "../../shared/surface.js" */
/** @import { Geometry } from "./geometry.js" */

// More bows than this would hide the maze. The letters still tell which exit is whose.
const MOST_BOWS = 12;
const BOW_PARTS = 128;

/**
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {{cell: number, exit: number | null, closed?: boolean}[]} portals one that is being placed has no exit yet
 */
export function drawPortals({ context }, geometry, portals) {
  const { size, pixel } = geometry;
  const radius = Math.max(Math.min(0.4 * size, 0.47 * geometry.markSize), 3 * pixel);
  const width = clamp(radius / 9, pixel, 3 * pixel);
  /** @type {(path: Path, ink: string, width: number, dash?: number[]) => void} */
  const cased = (path, ink, width, dash) => {
    stroke(context, path, colour("unvisited"), width + 2 * pixel, { alpha: 0.75, dash });
    stroke(context, path, ink, width, { dash });
  };
  const piece = (2 * Math.PI * radius) / 12;
  for (const exit of new Set(portals.map(({ exit }) => exit))) {
    if (exit === null || !geometry.shows(exit)) continue;
    cased(disc(...geometry.centre(exit), radius), colour("portal"), width, [0.6 * piece, 0.4 * piece]);
  }
  for (const { cell, exit, closed } of portals) {
    const [from, ink] = [geometry.centre(cell), colour(closed ? "wall" : "portal")];
    if (geometry.shows(cell)) {
      fill(context, disc(...from, radius), ink, 0.16);
      cased(disc(...from, radius), ink, 1.7 * width);
    }
    if (exit === null || exit === cell || closed || portals.length > MOST_BOWS) continue;
    cased(bow(geometry, from, geometry.centre(exit), radius, 5 * width), ink, width);
  }
}

/**
 * An arrow from ring to ring. It bends towards the maze's middle, to pass beside the cells between and stay inside.
 * @param {Geometry} geometry
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} radius
 * @param {number} head its length
 */
function bow({ left, top, rows, cols, size }, [fromX, fromY], [toX, toY], radius, head) {
  const [across, down] = [toX - fromX, toY - fromY];
  const length = Math.hypot(across, down);
  const inwards = (left + (cols * size) / 2 - fromX) * -down + (top + (rows * size) / 2 - fromY) * across;
  const bend = ((inwards < 0 ? -1 : 1) * (Math.min(rows, cols) > 1 ? 2.2 : 1.4) * size) / length;
  const points = Array.from({ length: BOW_PARTS }, (_, part) => {
    const share = part / BOW_PARTS;
    const aside = bend * share * (1 - share);
    return [fromX + share * across - aside * down, fromY + share * down + aside * across];
  }).filter(([x, y]) => Math.min(Math.hypot(x - fromX, y - fromY), Math.hypot(x - toX, y - toY)) > 1.05 * radius);
  const path = new Path();
  if (points.length < 2) return path;
  for (const [x, y] of points) path.lineTo(x, y);
  const [[lastX, lastY], [x, y]] = points.slice(-2);
  for (const turn of [-0.5, 0.5]) {
    const angle = Math.atan2(lastY - y, lastX - x) + turn;
    path.moveTo(x, y);
    path.lineTo(x + head * Math.cos(angle), y + head * Math.sin(angle));
  }
  return path;
}
