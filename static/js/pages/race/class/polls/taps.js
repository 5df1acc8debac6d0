// A question about a cell, on its pane: one's own tap, the class's taps, and the right cells.
// Taps are discs, because values fill whole cells. Both size and colour grow with the votes.

import { disc, fill, outlines, stroke } from "../../../../maze/canvas/shapes.js";
import { colour } from "../../../../shared/palette.js";
import { same } from "../../../../shared/values.js";
import { live } from "../state.js";
import { myVote, pollsOnShow } from "./question.js";

/** @import { Scene } from "../../canvas/scene.js" */

// In CSS pixels: the least radius of the largest disc, and the smallest type.
const [LARGEST_DISC, SMALLEST_TYPE] = [12, 9];

/** @param {Scene} scene */
export function drawTaps(scene) {
  const [poll, { geometry, surface, frame, pane }] = [pollsOnShow().at(-1), scene];
  if (!poll || poll.pane !== pane || !same(poll.grid, [geometry.rows, geometry.cols])) return;
  const [counts, mine] = [live.room?.tallies[poll.id]?.counts, myVote(poll)];
  // The values step back until the race plays on.
  if (counts?.length && !poll.answer && frame.steps === poll.moment[pane]) {
    Object.assign(surface.context, { fillStyle: colour("card"), globalAlpha: 0.6 });
    surface.context.fillRect(0, 0, surface.canvas.width, surface.canvas.height);
    surface.context.globalAlpha = 1;
  }
  if (poll.answer) drawCased(scene, outlines(geometry, poll.answer), "good", Math.min(4, geometry.cssSize / 7));
  // One small cell is easily missed.
  if (poll.answer?.length === 1 && geometry.cssSize < 2 * LARGEST_DISC)
    drawCased(scene, disc(...geometry.centre(poll.answer[0]), (LARGEST_DISC + 2.5) * geometry.pixel), "good", 3);
  if (counts) drawCounts(scene, counts, poll.answer ?? []);
  if (mine === null) return;
  const ring = disc(...geometry.centre(mine), largestRadius(scene) + 2 * geometry.pixel);
  drawCased(scene, ring, "accent", 3);
}

/** @param {Scene} scene */
function largestRadius({ geometry: { size, pixel } }) {
  return Math.max(0.36 * size, LARGEST_DISC * pixel);
}

/**
 * @param {Scene} scene
 * @param {[number, number][]} counts
 * @param {number[]} right
 */
function drawCounts(scene, counts, right) {
  const [{ surface, geometry }, { context }, { pixel }] = [scene, scene.surface, scene.geometry];
  const most = Math.max(...counts.map(([, votes]) => votes));
  // Where discs overlap, the most tapped lies on top.
  for (const [cell, votes] of counts.toSorted(([, one], [, other]) => one - other)) {
    const [[x, y], share] = [geometry.centre(cell), votes / most];
    const radius = largestRadius(scene) * (0.55 + 0.45 * share);
    const [path, isHot] = [disc(x, y, radius), share > 0.5];
    // On small cells a disc hides its cell's outline.
    if (right.includes(cell) && radius > 0.42 * geometry.size)
      drawCased(scene, disc(x, y, radius + 2.5 * pixel), "good", 3);
    stroke(context, path, colour("card"), 3 * pixel);
    fill(context, path, colour(isHot ? "many-taps" : "few-taps"));
    stroke(context, path, colour("many-taps"), pixel);
    const type = radius * Math.min(1.4, 2.5 / String(votes).length);
    if (type < SMALLEST_TYPE * pixel) continue;
    surface.font(type, 700);
    Object.assign(context, { textAlign: "center", textBaseline: "middle", fillStyle: colour(isHot ? "card" : "ink") });
    context.fillText(String(votes), x, y + 0.06 * type);
  }
}

/**
 * @param {Scene} scene
 * @param {Path2D} path
 * @param {string} name of its colour
 * @param {number} width in CSS pixels
 */
function drawCased({ surface: { context }, geometry: { pixel } }, path, name, width) {
  const line = Math.max(2, width) * pixel;
  stroke(context, path, colour("card"), line + 2.5 * pixel);
  stroke(context, path, colour(name), line);
}
