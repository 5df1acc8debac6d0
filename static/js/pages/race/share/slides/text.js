// Words on a slide.

import { colour } from "../../../../shared/palette.js";

/** @import { Sheet } from "../../../../shared/surface.js" */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{size?: number, weight?: number, tint?: string, align?: CanvasTextAlign}} Style its size is in rem */

export const LEADING = 1.3;

/**
 * Writes one line, whose middle is at `y`. Returns its width.
 * @param {Sheet} sheet
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {Style} [style]
 * @param {number} [most] the width that it must fit, in smaller type if need be
 */
export function write(sheet, text, x, y, style = {}, most = sheet.canvas.width) {
  const width = widthOf(sheet, text, style);
  const { size = 1, weight = 400, tint = "ink", align = "left" } = style;
  if (width > most) sheet.font((size * sheet.rem * most) / width, weight);
  Object.assign(sheet.context, { fillStyle: colour(tint), textAlign: align, textBaseline: "middle" });
  sheet.context.fillText(text, x, y, most);
  return Math.min(width, most);
}

/**
 * @param {Sheet} sheet
 * @param {string} text
 * @param {Style} style
 */
export function widthOf(sheet, text, { size = 1, weight = 400 }) {
  sheet.font(size * sheet.rem, weight);
  return sheet.context.measureText(text).width;
}

/**
 * @param {Sheet} sheet
 * @param {string} text
 * @param {number} width
 * @param {Style} style
 */
export function linesOf(sheet, text, width, style) {
  /** @type {string[]} */
  const lines = [];
  // Some languages have no spaces.
  for (const word of text.match(/\S{1,20}\s*/gu) ?? []) {
    const fits = lines.length && widthOf(sheet, (lines.at(-1) + word).trim(), style) <= width;
    lines.push(fits ? lines.pop() + word : word);
  }
  return lines.map((line) => line.trim());
}

/**
 * Wraps text in a box, in smaller type if it must.
 * @param {Sheet} sheet
 * @param {string} text
 * @param {Box} box
 * @param {Style} style
 */
export function writeIn(sheet, text, box, style) {
  const { size = 1, align } = style;
  const [lines, step] = [linesOf(sheet, text, box.width, style), LEADING * size * sheet.rem];
  if (lines.length * step > box.height + 1) return void writeIn(sheet, text, box, { ...style, size: 0.92 * size });
  const x = box.x + (align === "center" ? box.width / 2 : 0);
  for (const [row, line] of lines.entries()) write(sheet, line, x, box.y + (row + 0.5) * step, style, box.width);
}
