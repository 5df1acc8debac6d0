// Lays a race out for a slide of any size. The mazes and the curve are drawn by the page's own code.

import { Path } from "../../../../maze/canvas/path.js";
import { fill, stroke } from "../../../../maze/canvas/shapes.js";
import { sizeOf } from "../../../../maze/grid.js";
import { find } from "../../../../shared/dom.js";
import { whole } from "../../../../shared/format.js";
import { colour, dashOf, inTheme } from "../../../../shared/palette.js";
import { Sheet } from "../../../../shared/surface.js";
import { clamp } from "../../../../shared/values.js";
import { drawCurves, drawMark, extentOf, hasAnyCurve } from "../../canvas/curve.js";
import { Motion } from "../../canvas/motion.js";
import { drawScene, sceneOf } from "../../canvas/scene.js";
import { captionOf } from "../../caption-text.js";
import { marksOf } from "../../marks.js";
import { CHIPS, notesOn, settingsOnShow, statusOf, verdictOf } from "../../pane-text.js";
import { episodeName, labelOf, shownMaze, state } from "../../state.js";
import { legendOf } from "../../views/legend.js";
import { LEADING, linesOf, widthOf, write, writeIn } from "./text.js";

/** @import { Race } from "../../state.js" */
/** @import { Box, Style } from "./text.js" */

/** @typedef {{shows: string, width: number, height: number, theme: string, title: string}} Design */

// Every slide program has a font of these widths, so an SVG's text keeps its place.
const FAMILY = "Arial, Helvetica, sans-serif";
// A slide of this area is drawn pixel for pixel, with type of this size. Others are scaled.
const [USUAL_AREA, USUAL_REM] = [1280 * 720, 17];
// In rem: the room above and below a maze, the least width of a pane's words, and the gap between parts.
const [HEAD, FOOT, WORDS, GAP] = [2.8, 3, 21, 1.2];
// In rem. In less width, two texts cannot share a line.
const NARROW = 56;
/** @type {Record<string, Style>} */
const { TITLE, NAME, SMALL } = {
  TITLE: { size: 1.6, weight: 700 },
  NAME: { size: 1.2, weight: 700 },
  SMALL: { size: 0.8, tint: "faint" },
};
const MARK_NAMES = { goal: "first goal", route: "first route", shortest: "first shortest route", change: "a change" };

/**
 * Returns where each pane's cells lie.
 * @param {CanvasRenderingContext2D} context
 * @param {Design} design
 * @param {Race} race
 * @param {Race} [last] a film's last moment. It sets the axes and the layout, so that they stand still
 */
export function drawSlide(context, { shows, width, height, theme, title }, race, last = race) {
  const pixel = Math.sqrt((width * height) / USUAL_AREA);
  const rem = USUAL_REM * pixel;
  const sheet = Object.assign(new Sheet(context, { width, height }), { pixel, rem, family: FAMILY });
  const room = { x: GAP * rem, y: rem, width: width - 2 * GAP * rem, height: height - 1.6 * rem };
  return inTheme(theme, () => {
    context.fillStyle = colour("card");
    context.fillRect(0, 0, width, height);
    const titleHeight = Math.min(2, linesOf(sheet, title, room.width, TITLE).length) * LEADING * 1.6 * rem;
    if (title) writeIn(sheet, title, { ...cut(room, titleHeight + 0.5 * rem), height: titleHeight }, TITLE);
    drawFooter(sheet, race, room);

    const { panes, curve } = layoutOf(sheet, last, shows, room);
    if (curve) drawChart(sheet, untilNow(race), untilNow(last), curve);
    return panes.map((box, pane) => drawPane(sheet, race, pane, box));
  });
}

/** Takes a strip off the top of a box. @param {Box} box @param {number} height */
function cut(box, height) {
  const strip = { ...box, height };
  Object.assign(box, { y: box.y + height, height: box.height - height });
  return strip;
}

/** The race as if it had never gone further. @param {Race} race @returns {Race} */
export function untilNow(race) {
  const { frame } = race;
  const curves = race.curves.map((bins, pane) => bins.filter((bin) => bin.lastEpisode <= frame.panes[pane].episodes));
  return { ...race, curves, frame: { ...frame, furthest: frame.moment, furthest_time: frame.time } };
}

/**
 * Of all the ways to place the panes, with the curve below them or beside them, the one with the largest mazes.
 * @param {Sheet} sheet
 * @param {Race} race
 * @param {string} shows
 * @param {Box} room
 */
function layoutOf(sheet, race, shows, room) {
  if (shows === "curve") return { panes: [], curve: room };
  const gap = GAP * sheet.rem;
  /** @param {Box} area */
  const bestIn = (area) =>
    race.panes
      .map((_, fewer) => gridOf(sheet, race, area, race.panes.length - fewer))
      .reduce((best, grid) => (grid.cell > best.cell ? grid : best));
  const centred = (/** @type {ReturnType<typeof gridOf>} */ { panes, height }) =>
    panes.map((box) => ({ ...box, y: box.y + (room.height - height) / 2 }));
  if (shows === "panes" || !hasAnyCurve(race)) return { panes: centred(bestIn(room)) };
  const [above, beside] = [bestIn({ ...room, height: 0.68 * room.height }), bestIn({ ...room, width: room.width / 2 })];
  // A curve is best when it is wide, so it moves aside only for much larger mazes.
  if (room.width > room.height && beside.cell > 1.25 * above.cell)
    return {
      panes: centred(beside),
      curve: { ...room, x: room.x + room.width / 2 + gap, width: room.width / 2 - gap },
    };
  cut(room, above.height + gap / 3);
  return { panes: above.panes, curve: room };
}

/**
 * @param {Sheet} sheet
 * @param {Race} race
 * @param {Box} area
 * @param {number} across panes in a row
 */
function gridOf(sheet, race, area, across) {
  const [{ rem }, { rows, cols }] = [sheet, sizeOf(shownMaze(race))];
  const [down, gap] = [Math.ceil(race.panes.length / across), GAP * rem];
  const [column, row] = [(area.width + gap) / across - gap, (area.height + gap) / down - gap];
  const least = Math.min(column, WORDS * rem);
  const lines = race.panes.map((_, pane) => linesOf(sheet, remarksOn(race, pane), least, SMALL).length);
  const remarks = Math.min(4, Math.max(...lines)) * LEADING * 0.8 * rem;
  const words = (HEAD + FOOT) * rem + remarks;
  const cell = Math.min(column / cols, (row - words) / rows);
  const zoomed = cell * state.camera.zoom;
  const [width, board] = [clamp(zoomed * cols, least, column), Math.max(rem, Math.min(zoomed * rows, row - words))];
  const height = board + words;
  const panes = race.panes.map((_, pane) => ({
    x: area.x + (pane % across) * (column + gap) + (column - width) / 2,
    y: area.y + Math.floor(pane / across) * (height + gap),
    ...{ width, height, board, remarks },
  }));
  return { cell, panes, height: down * (height + gap) - gap };
}

/** @param {Race} race @param {number} pane */
function remarksOn(race, pane) {
  const verdict = verdictOf(race, pane);
  return [verdict && `${verdict}.`, notesOn(race, pane)].filter(Boolean).join(" ");
}

/**
 * @param {Sheet} sheet
 * @param {Race} race
 * @param {number} pane
 * @param {Box & {board: number, remarks: number}} place
 */
function drawPane(sheet, race, pane, { board, remarks, ...box }) {
  const [{ context, rem }, { x, width }, { tint, dash }] = [sheet, box, race.styles[pane]];
  const [{ y: top }, swatch] = [cut(box, HEAD * rem), new Path()];
  swatch.moveTo(x + 0.1 * rem, top + 0.65 * rem);
  swatch.lineTo(x + 1.7 * rem, top + 0.65 * rem);
  stroke(context, swatch, colour(tint), 0.2 * rem, { dash: dashOf(dash, 0.2 * rem) });
  write(sheet, labelOf(race, pane), x + 2.2 * rem, top + 0.7 * rem, NAME, width - 2.2 * rem);
  const settings = settingsOnShow(race, pane).map(({ text }) => text);
  writeIn(sheet, settings.join(" · "), { x, y: top + 1.4 * rem, width, height: 1.4 * rem }, { ...SMALL, size: 0.9 });

  const geometry = within(sheet, cut(box, board), (part) => {
    const scene = sceneOf(race, pane, part);
    drawScene(scene, new Motion(), []);
    return scene.geometry;
  });

  const [{ y }, { diagnosis }] = [cut(box, FOOT * rem), race.frame.panes[pane]];
  const [chip = "", tone = "warn"] = diagnosis ? CHIPS[diagnosis.kind] : [];
  const chipStyle = /** @type {Style} */ ({ size: 0.85, weight: 700, align: "right" });
  const taken = write(sheet, chip, x + width, y + rem, { ...chipStyle, tint: tone === "plain" ? "faint" : tone });
  write(sheet, statusOf(race, pane), x, y + rem, {}, width - taken - 0.5 * rem);
  drawLegend(sheet, race, pane, { ...box, y: y + 2.3 * rem });
  if (remarks) writeIn(sheet, remarksOn(race, pane), { ...box, height: remarks }, SMALL);
  return geometry;
}

/**
 * @param {Sheet} sheet
 * @param {Race} race
 * @param {number} pane
 * @param {Box} line its `y` is its middle
 */
function drawLegend(sheet, race, pane, { x, y, width }) {
  const legend = legendOf(race, pane);
  if (!legend) return;
  const [{ context, rem }, { subject, kind, labels, bars, keys }] = [sheet, legend];
  const name = `${subject} ${kind}`;
  // In em. The type shrinks until the bars have some room.
  const words = [name, ...labels, ...keys.map(([, label]) => label)].map((word) => widthOf(sheet, word, {}) / rem);
  const taken = words.reduce((sum, word) => sum + word, 0.4 + 0.8 * bars.length + 1.7 * keys.length);
  const em = Math.min(0.8 * rem, width / (taken + 5));
  const [style, length] = [{ ...SMALL, size: em / rem }, Math.min(12 * em, width - taken * em) / bars.length];
  x += write(sheet, name, x, y, style) + 0.4 * em;
  for (const [index, label] of labels.entries()) {
    x += write(sheet, label, x, y, style);
    if (!bars[index]) break;
    const gradient = context.createLinearGradient(x + 0.4 * em, 0, x + 0.4 * em + length, 0);
    for (const [stop, shade] of bars[index].entries()) gradient.addColorStop(stop / (bars[index].length - 1), shade);
    context.fillStyle = gradient;
    context.fillRect(x + 0.4 * em, y - 0.35 * em, length, 0.7 * em);
    x += length + 0.8 * em;
  }
  for (const [tint, label] of keys) {
    const square = new Path();
    square.roundRect(x + 0.6 * em, y - 0.4 * em, 0.8 * em, 0.8 * em, 0.15 * em);
    fill(context, square, colour(tint));
    stroke(context, square, colour("edge"), sheet.pixel);
    x += 1.7 * em + write(sheet, label, x + 1.7 * em, y, style);
  }
}

/**
 * @param {Sheet} sheet
 * @param {Race} race
 * @param {Race} last
 * @param {Box} box
 */
function drawChart(sheet, race, last, box) {
  const [{ rem }, { x, width }] = [sheet, box];
  const [measure, clock] = ["#measure", "#clock"].map((menu) => find(menu, HTMLSelectElement).selectedOptions[0].text);
  const marksUntil = (/** @type {Race} */ race) =>
    marksOf(race).filter(({ time, place }) => time <= race.frame.time && place <= extentOf(race).now);
  let y = cut(box, 1.6 * rem).y + 0.7 * rem;
  write(sheet, `${measure}, against ${clock}`, x, y, { weight: 700 }, width);
  if (width < NARROW * rem) y = cut(box, 1.3 * rem).y + 0.4 * rem;
  let right = x + width;
  for (const [kind, name] of Object.entries(MARK_NAMES).reverse()) {
    if (!marksUntil(last).some((mark) => mark.kind === kind)) continue;
    right -= write(sheet, name, right, y, { ...SMALL, align: "right" }) + 1.8 * rem;
    drawMark(sheet, { kind, style: kind === "goal" ? "goal" : "faint" }, right + 1.2 * rem, y, [
      y - rem / 2,
      y + rem / 2,
    ]);
  }
  within(sheet, box, (part) => drawCurves(part, race, marksUntil(race), last));
}

/**
 * Says how the race stands, and which race it is. It takes its room off the bottom of the box.
 * @param {Sheet} sheet
 * @param {Race} race
 * @param {Box} room
 */
function drawFooter(sheet, race, room) {
  const [{ time }, { rem }, { x, width }] = [race.frame, sheet, room];
  const [y, isNarrow] = [room.y + room.height - 0.6 * rem, width < NARROW * rem];
  write(sheet, factsOf(race), x + width, y, { ...SMALL, size: 0.9, align: "right" }, isNarrow ? width : 0.32 * width);
  room.height -= (isNarrow ? 4.4 : 1.8) * rem;
  const size = isNarrow ? { width, height: 2.6 * rem } : { width: 0.67 * width, height: 1.7 * rem };
  // The page's other captions speak of its controls.
  const caption = race.driver === "hand" ? "A person chooses the moves." : captionOf(race);
  if (time) writeIn(sheet, caption, { x, y: room.y + room.height + 0.55 * rem, ...size }, {});
}

/** @param {Race} race */
function factsOf(race) {
  const { name } = shownMaze(race);
  const isEdited = race.changes.some(
    ({ kind }, index) => kind === "edit" && race.changeTimes[index] <= race.frame.time,
  );
  return [
    isEdited && !name.includes("(edited)") ? `${name || "Maze"} (edited)` : name,
    `seed ${race.opening.seed}`,
    `${unitName(race)} ${whole(placeNow(race))}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What the timeline counts. @param {Race} race */
export function unitName(race) {
  return state.view.clock === "steps" ? "step" : episodeName(race);
}

/** The step or the episode that the race has come to. @param {Race} race */
export function placeNow(race) {
  return Math.ceil(extentOf(race).now);
}

/**
 * Gives a part of the slide to code that expects a canvas of its own.
 * @template Result
 * @param {Sheet} sheet
 * @param {Box} box
 * @param {(part: Sheet) => Result} draw
 */
function within(sheet, box, draw) {
  const [{ context }, edge] = [sheet, new Path()];
  const [x, y, width, height] = [box.x, box.y, box.width, box.height].map(Math.round);
  edge.roundRect(0, 0, width, height);
  context.save();
  context.translate(x, y);
  context.clip(edge);
  const result = draw(Object.assign(new Sheet(context, sheet.canvas), sheet, { canvas: { width, height } }));
  context.restore();
  return result;
}
