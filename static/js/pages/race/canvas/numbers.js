// Writes values and counts in the cells, with as many digits as fit.

import { badgesOf } from "../../../maze/canvas/badges.js";
import { MOVES } from "../../../maze/grid.js";
import { brief, significant, whole } from "../../../shared/format.js";
import { colour } from "../../../shared/palette.js";

/** @import { Geometry } from "../../../maze/canvas/geometry.js" */
/** @import { Block } from "../../../shared/server.js" */
/** @import { Sheet } from "../../../shared/surface.js" */
/** @import { Scene } from "./scene.js" */

/**
 * How a pane's numbers are set. Lengths are in device pixels.
 * @typedef {object} Lettering
 * @property {number} font its size
 * @property {number} room the width that a number may take
 * @property {number} digits the most significant digits
 * @property {boolean} terse whether −0.5 is written -.5
 * @property {boolean} labels whether each number has its exact value below it
 * @property {number} markSize what is left for the arrow and the agent
 * @property {number} markRise how far they move up
 */

// In CSS pixels: the smallest type, and the cell that it needs with an arrow above it.
const [SMALLEST_TYPE, SMALLEST_CELL] = [9, 28];
// In CSS pixels: the cell that has room for an exact value too.
const EXACT_FROM = 40;
// In cells: the width of a wedge's number, which leaves the middle to the arrow.
const SIDE_ROOM = 0.34;
// A long number is set smaller, down to this share of the others, before it loses a digit.
const LEAST_SHRINK = 0.8;
const WEIGHT = 500;
// Colour codes, as in picture.py.
const [UNVISITED, ZERO] = [0, 1];
// In a larger maze, a field of zeros would hide the few values that matter.
const MOST_CELLS_WITH_ZEROS = 36;

/**
 * The cells on show whose numbers the server should send. Panes share a camera, but may differ in size.
 * @param {(Geometry | null)[]} geometries
 * @returns {Block | null}
 */
export function numberedCells(geometries) {
  const roomy = geometries.flatMap((geometry) => (geometry && geometry.cssSize >= SMALLEST_CELL ? [geometry] : []));
  if (!roomy.length) return null;
  return {
    rows: [Math.min(...roomy.map((one) => one.firstRow)), Math.max(...roomy.map((one) => one.endRow))],
    cols: [Math.min(...roomy.map((one) => one.firstCol)), Math.max(...roomy.map((one) => one.endCol))],
  };
}

/**
 * The fullest style whose sample fits in legible type, or null if none does. It does not depend on the values, so
 * that numbers do not come and go during a race.
 * @param {Sheet} surface
 * @param {Geometry} geometry
 * @param {boolean} wedges
 * @param {boolean} signed
 * @param {boolean} exact whether there are exact values to show
 * @returns {Lettering | null}
 */
export function letteringOf(surface, { size, cssSize, pixel }, wedges, signed, exact) {
  if (cssSize < SMALLEST_CELL) return null;
  const [room, minus] = [wedges ? SIDE_ROOM * size : 0.84 * size, signed ? "−" : ""];
  const largest = Math.min(size * (wedges ? 0.16 : 0.33), 8 * pixel + size / 8);
  surface.font(largest, WEIGHT);
  const styles = [
    { sample: `${minus}0.000`, least: 12, digits: 3, terse: false },
    { sample: `${minus}0.00`, least: 10, digits: 2, terse: false },
    { sample: "-.00", least: SMALLEST_TYPE, digits: 2, terse: true },
  ];
  for (const { sample, least, ...style } of styles) {
    // Rounded down to a quarter of a pixel, or the sample itself could miss by a hair.
    const font = Math.floor(4 * largest * Math.min(1, room / surface.context.measureText(sample).width)) / 4;
    if (font < least * pixel) continue;
    const labels = exact && cssSize >= EXACT_FROM;
    const markRise = wedges ? 0 : Math.round((labels ? font : font / 2) + pixel);
    const markSize = wedges ? SIDE_ROOM * size : Math.min(0.7 * size, size - 2 * markRise);
    return { font, room, ...style, labels, markRise, markSize };
  }
  return null;
}

/** Whether there is a number for the agent and the arrows to make way for. @param {Scene} scene */
export function anyNumber({ geometry, planes, codes }) {
  if (geometry.rows * geometry.cols <= MOST_CELLS_WITH_ZEROS || planes.exact) return true;
  const written = (/** @type {number} */ number) => number !== 0 && Number.isFinite(number);
  return planes.numbered.some((cell) => codes[cell] > ZERO) || (planes.numbers ?? planes.counts).some(written);
}

/**
 * Each number lies on a patch of its own cell's colour, so that nothing runs through it.
 * @param {Scene} scene
 * @param {Lettering} lettering
 */
export function drawNumbers(scene, lettering) {
  const { surface, geometry, maze, planes, ramp, codes, wedges, isGround, centred } = scene;
  const [{ context }, { size, pixel }, { font, room }] = [surface, geometry, lettering];
  surface.font(font, WEIGHT);
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  const widthOf = measurer(context);
  const inkOn = (/** @type {number} */ code) =>
    code === UNVISITED ? colour("faint") : ramp.dark[code] ? "#fff" : "#000";
  const smallest = Math.max(SMALLEST_TYPE * pixel, LEAST_SHRINK * font);
  const badged = badgesOf(maze);
  const zeros = geometry.rows * geometry.cols <= MOST_CELLS_WITH_ZEROS;
  // A thin wall lies on the edge of a cell.
  const margin = Math.max(2 * pixel, maze.thin.length ? size / 18 : 0);
  const [fromMiddle, sideRoom] = [size / 2 - margin - font / 2, room + 2 * pixel - margin];

  /** An exact value has no code, and is written on a label. @type {(forms: Iterable<string[]>, code: number | null, x: number, y: number, width: number) => void} */
  const write = (forms, code, x, y, width) => {
    for (const lines of forms) {
      const widest = Math.max(...lines.map(widthOf));
      const type = Math.min(font, Math.floor((4 * font * width) / widest) / 4);
      if (type < smallest) continue;
      const [across, down] = [Math.min(width, widest + font / 2), lines.length * type];
      context.fillStyle = code === null ? colour("ink") : ramp.css[code];
      context.fillRect(x - across / 2, y - down / 2, across, down);
      // Setting a font costs more than writing in it.
      if (type < font) surface.font(type, WEIGHT);
      context.fillStyle = code === null ? colour("card") : inkOn(code);
      for (const [line, text] of lines.entries()) context.fillText(text, x, y - down / 2 + (line + 0.56) * type);
      if (type < font) surface.font(font, WEIGHT);
      return;
    }
  };

  for (const [index, cell] of planes.numbered.entries()) {
    if (!isGround(cell)) continue;
    const [[x, y], values] = [geometry.centre(cell), planes.numbers?.subarray(4 * index, 4 * index + 4)];
    if (!wedges) {
      const number = values ? Math.max(...values) : planes.counts[index];
      const forms = values ? valueForms(number, lettering, false) : countForms(number);
      const [lowest, line] = [y + fromMiddle, lettering.labels ? font + pixel : 0];
      const down = centred ? y - line / 2 : lowest - line;
      if (number || zeros || codes[cell] > ZERO || line) write(forms, codes[cell], x, down, room);
      if (line) write(valueForms(planes.exact[index], lettering, false), null, x, down + line, room);
      continue;
    }
    for (const [action, { rows, cols }] of MOVES.entries()) {
      // A badge takes the top right corner.
      const aside = rows < 0 && badged.has(cell) ? -1 : cols;
      const [across, width] = aside ? [aside * ((size - sideRoom) / 2 - margin), sideRoom] : [0, 0.6 * size];
      const forms = valueForms(values[action], lettering, cols !== 0);
      write(forms, planes.wedges[4 * cell + action], x + across, y + rows * fromMiddle, width);
    }
  }
}

/**
 * Ways to write a value, as lines, from the fullest to the shortest. Only zero reads as 0.
 * @param {number} value
 * @param {Lettering} lettering
 * @param {boolean} tall whether there is room for a second line
 */
function* valueForms(value, { digits, terse }, tall) {
  if (!Number.isFinite(value)) return;
  /** @param {string} text */
  const tight = (text) => text.replaceAll("−", "-").replace(/^(-?)0\./, "$1.");
  for (let kept = digits; kept > 0; kept--) {
    const text = significant(value, kept);
    // A hyphen takes half the room of a minus sign.
    yield [terse || text.includes("e") ? tight(text) : text];
  }
  const power = tight(value.toExponential(0).replace("+", ""));
  yield* [[tight(significant(value, 1))], [power]];
  if (tall) yield power.split(/(?=e)/);
  yield [Math.abs(value) < 0.01 ? "≈0" : "…"];
}

/** @param {number} count */
function countForms(count) {
  return [[whole(count)], [brief(count)], [brief(Number(count.toPrecision(2)))], [brief(Number(count.toPrecision(1)))]];
}

/**
 * Measures each shape of number once, taking every digit to be as wide as a 0.
 * @param {CanvasRenderingContext2D} context
 */
function measurer(context) {
  /** @type {Record<string, number>} */
  const widths = {};
  return (/** @type {string} */ text) => {
    const shape = text.replace(/\d/g, "0");
    widths[shape] ??= context.measureText(shape).width;
    return widths[shape];
  };
}
