// The geometry of the frame that crops a picture. Everything is in the picture's pixels.

/** @typedef {number[]} Box left, top, right and bottom, so an even index is across and an odd one is down */
/** @typedef {number[]} Point across and down */

/**
 * The indices of the sides within `reach` of a point: two at a corner, one along a side, or none.
 * @param {Box} box
 * @param {Point} point
 * @param {number} reach
 */
export function sidesNear(box, point, reach) {
  if (point.some((at, axis) => at < box[axis] - reach || at > box[axis + 2] + reach)) return [];
  return point.flatMap((at, axis) => {
    const side = at < (box[axis] + box[axis + 2]) / 2 ? axis : axis + 2;
    return Math.abs(at - box[side]) <= reach ? [side] : [];
  });
}

/**
 * The box in whole pixels, inside the picture and never empty. A side that has passed its opposite swaps with it.
 * @param {Box} box
 * @param {Point} size of the picture
 * @returns {Box}
 */
export function tidied(box, size) {
  const [across, down] = size.map((most, axis) => {
    const ends = [box[axis], box[axis + 2]].map((at) => Math.max(0, Math.min(most, Math.round(at))));
    const low = Math.min(...ends, most - 1);
    return [low, Math.max(...ends, low + 1)];
  });
  return [across[0], down[0], across[1], down[1]];
}

/**
 * The box and some room around it, as far as the picture goes.
 * @param {Box} box
 * @param {Point} size of the picture
 */
export function surroundings(box, size) {
  const room = 0.12 * Math.max(box[2] - box[0], box[3] - box[1]);
  return tidied([box[0] - room, box[1] - room, box[2] + room, box[3] + room], size);
}

/** @param {Box} box */
export function areaOf([left, top, right, bottom]) {
  return (right - left) * (bottom - top);
}
