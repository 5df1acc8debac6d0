// Draws the learning curves, which are also the timeline.

import { Path } from "../../../maze/canvas/path.js";
import { disc, fill, stroke } from "../../../maze/canvas/shapes.js";
import { MOVES } from "../../../maze/grid.js";
import { brief, significant, whole } from "../../../shared/format.js";
import { colour, dashOf } from "../../../shared/palette.js";
import { isWaiting, labelOf, learnerOf, state } from "../state.js";

/** @import { Sheet } from "../../../shared/surface.js" */
/** @import { Bin, Race } from "../state.js" */
/** @import { Mark } from "../marks.js" */

/** @typedef {{left: number, right: number, top: number, bottom: number, pixel: number, x: (value: number) => number, y: (value: number) => number}} Plot */

/** Where a bin lies on the axis in use. @param {Bin} bin */
function placeOf(bin) {
  return state.view.clock === "steps" ? bin.endTime : bin.lastEpisode;
}

/**
 * Whether the measure in use means anything for that pane.
 * @param {Race} race
 * @param {number} pane
 */
export function hasCurve(race, pane) {
  const [{ walks, predicts }, { measure }] = [learnerOf(race, pane), state.view];
  if (isWaiting(race, pane)) return false;
  if (measure === "route") return !predicts && !race.world.maze.rules.endless;
  if (measure !== "error") return walks;
  return predicts && (race.frame.panes[pane].error !== null || race.curves[pane].some(({ error }) => error));
}

/** @param {Race} race */
function whyNoCurve(race) {
  const [{ measure }, predicts] = [state.view, race.panes.some((_, pane) => learnerOf(race, pane).predicts)];
  const { endless } = race.world.maze.rules;
  if (measure === "error")
    return predicts
      ? "The exact values are not known, so there is no error."
      : "Only a learner that predicts has an error.";
  if (measure === "route")
    return endless ? "A task with no end has no route." : "A learner that predicts has no route.";
  const other = predicts ? "the error" : endless ? "" : "the length of the route";
  return `A planner does not walk.${other && ` Choose ${other} to see its curve.`}`;
}

/** @param {Race} race */
export function hasAnyCurve(race) {
  return race.panes.some((_, pane) => hasCurve(race, pane));
}

/** Whether it is in the middle of an episode or a sweep. @param {Race["frame"]["panes"][number]} pane */
export function isUnderWay({ ending, episode_steps }) {
  return ending === "goes-on" && episode_steps > 0;
}

/**
 * Where the race stands on the axis in use, how far it has ever got, and where the axis ends.
 * @param {Race} race
 */
export function extentOf({ frame, curves, earlierCurves }) {
  const bySteps = state.view.clock === "steps";
  const lastOf = (/** @type {Bin[]} */ bins) => (bins.length ? placeOf(bins[bins.length - 1]) : 0);
  const now = bySteps
    ? frame.time
    : Math.max(...frame.panes.map((pane) => pane.episodes + (isUnderWay(pane) ? 0.5 : 0)));
  const furthest = Math.max(now, bySteps ? frame.furthest_time : 0, ...curves.map(lastOf));
  return { now, furthest, end: Math.max(furthest, bySteps ? 100 : 10, ...(earlierCurves ?? []).map(lastOf)) };
}

/**
 * Returns the plot's place on the canvas.
 * @param {Sheet} surface
 * @param {Race} race
 * @param {Mark[]} marks
 * @param {Race} [last] the race that sets the axes
 */
export function drawCurves(surface, race, marks, last = race) {
  const { context, canvas, rem } = surface;
  const [{ now, furthest }, { end }, slim] = [extentOf(race), extentOf(last), canvas.height < 4 * rem];
  const labels = race.panes.map((_, pane) => labelOf(race, pane));
  const shortest = ["steps", "route"].includes(state.view.measure) && race.world.analysis.shortest_steps;
  surface.font(0.86 * rem, 600);
  const widths = [...labels, shortest ? `shortest ${whole(shortest)}` : ""].map(
    (text) => context.measureText(text).width,
  );
  const room = slim ? 0 : Math.min(canvas.width / 3.5, Math.max(...widths));
  const [left, right, top, bottom] = [
    2.7 * rem,
    canvas.width - room - 0.9 * rem,
    0.55 * rem,
    canvas.height - 1.25 * rem,
  ];
  const { share, ticks } = verticalAxis(last, slim ? 0 : Math.min(10, (bottom - top) / (1.25 * rem)));
  /** @type {Plot} */
  const plot = {
    left,
    right,
    top,
    bottom,
    pixel: surface.pixel,
    x: (at) => left + ((right - left) * at) / end,
    y: (value) => bottom - (bottom - top) * share(value),
  };

  drawAxes(surface, plot, ticks, evenTicks(0, end, (right - left) / (5.5 * rem)).filter(Number.isInteger));
  /** @type {{text: string, style: string, y: number}[]} */
  const tags = [];
  if (shortest) {
    context.fillStyle = colour("faint");
    context.fillRect(left, Math.round(plot.y(shortest)), right - left, plot.pixel);
    tags.push({ text: `shortest ${whole(shortest)}`, style: colour("faint"), y: plot.y(shortest) + 1 });
  }
  // Learners often walk alike, and a solid line would hide a dashed one beneath it.
  const isDashed = (/** @type {number} */ pane) => Number(dashOf(race.styles[pane].dash, 1).length > 0);
  for (const [pane, bins] of [...race.curves.entries()].sort(([one], [other]) => isDashed(one) - isDashed(other))) {
    if (!hasCurve(race, pane)) continue;
    const { tint, dash } = race.styles[pane];
    const style = colour(tint);
    const width = (slim ? 0.09 : 0.14) * rem;
    if (race.earlierCurves?.[pane])
      stroke(context, trace(plot, race.earlierCurves[pane], originOf(race, pane), null).line, style, 0.7 * width, {
        alpha: 0.28,
      });
    const { line, band, lastY, underWay } = trace(plot, bins, originOf(race, pane), openEpisode(race, pane));
    fill(context, band, style, 0.13);
    stroke(context, line, style, width, { dash: dashOf(dash, width) });
    stroke(context, underWay, style, width / 2, { alpha: 0.55 });
    if (lastY !== null) tags.push({ text: labels[pane], style, y: lastY });
  }
  if (!hasAnyCurve(race) && race.panes.some((_, pane) => !isWaiting(race, pane))) {
    Object.assign(context, { fillStyle: colour("faint"), textAlign: "center", textBaseline: "middle" });
    context.fillText(whyNoCurve(race), (left + right) / 2, (top + bottom) / 2, right - left);
  }
  if (now < furthest) {
    Object.assign(context, { fillStyle: colour("card"), globalAlpha: 0.62 });
    context.fillRect(plot.x(now), 0, right + 2 - plot.x(now), bottom);
    context.globalAlpha = 1;
  }
  for (const mark of marks) drawMark(surface, mark, plot.x(mark.place), bottom, [top, bottom]);
  if (furthest && surface.live) {
    context.fillStyle = colour("accent");
    context.fillRect(plot.x(now) - 0.06 * rem, top, 0.12 * rem, bottom - top);
    fill(context, disc(plot.x(now), top, 0.32 * rem), colour("accent"));
  }
  if (!slim) drawTags(surface, plot, tags);
  return plot;
}

/**
 * The measure before the first step, if it has one.
 * @param {Race} race
 * @param {number} pane
 */
function originOf({ frame }, pane) {
  const { measure } = state.view;
  return measure === "total" ? 0 : measure === "error" ? (frame.panes[pane].first_error ?? null) : null;
}

/**
 * The measure since the last episode's end, as a point.
 * @param {Race} race
 * @param {number} pane
 * @returns {[number, number] | null}
 */
function openEpisode({ frame, curves }, pane) {
  const { steps, time, ending, episodes, episode_steps, diagnosis, total_reward, error = null } = frame.panes[pane];
  const [{ measure, clock }, last] = [state.view, curves[pane].at(-1)];
  if (diagnosis?.kind === "failed") return null;
  // After a run by episodes, this pane may be behind the race's clock.
  const place = clock === "steps" ? time : episodes + 0.5;
  if (measure === "steps") return ending !== "goes-on" || steps < frame.furthest[pane] ? null : [place, episode_steps];
  const value = measure === "total" ? total_reward : measure === "error" ? error : null;
  if (value === null || episodes < (last?.lastEpisode ?? 0)) return null;
  // The steps since the last episode's end may be those of one that a change broke off.
  const isBeyond = clock === "steps" ? time > (last?.endTime ?? 0) : isUnderWay(frame.panes[pane]);
  return isBeyond ? [place, value] : null;
}

/**
 * @param {Race} race
 * @param {number} mostTicks
 */
function verticalAxis(race, mostTicks) {
  const { measure } = state.view;
  const anchor = ["steps", "route"].includes(measure) ? (race.world.analysis.shortest_steps ?? 10) : 0;
  let [low, high] = [anchor, anchor];
  for (const bins of [race.curves, race.earlierCurves ?? []].flatMap((all) =>
    all.filter((_, pane) => race.panes[pane] && hasCurve(race, pane)),
  )) {
    for (const bin of bins) {
      const spread = bin[measure];
      if (!spread) continue;
      low = Math.min(low, spread[0]);
      high = Math.max(high, spread[2]);
    }
  }
  for (const pane of race.panes.keys()) {
    const ends =
      hasCurve(race, pane) && measure !== "steps" ? [originOf(race, pane), openEpisode(race, pane)?.[1]] : [];
    for (const value of ends) [low, high] = [Math.min(low, value ?? low), Math.max(high, value ?? high)];
  }
  if (measure === "error") {
    const head = 1.06 * high || 1;
    return {
      ticks: mostTicks ? evenTicks(0, head, mostTicks) : [],
      share: (/** @type {number} */ value) => value / head,
    };
  }
  if (measure === "steps") {
    high = Math.max(
      high,
      10 * low,
      ...race.frame.panes.map(({ episode_steps }, pane) => (hasCurve(race, pane) ? episode_steps : 0)),
    );
    const [foot, head] = [Math.log10(low) - 0.12, Math.log10(high) + 0.05];
    const every = Math.ceil((head - foot) / mostTicks);
    const powers = Array.from({ length: 10 }, (_, power) => power).filter((power) => power >= foot && power <= head);
    // One label alone would not show the scale.
    const levels =
      powers.length === 1 && mostTicks >= 2 * (head - foot)
        ? [0.3, 1, 3]
            .map((factor) => factor * 10 ** powers[0])
            .filter((tick) => tick >= 10 ** foot && tick <= 10 ** head)
        : powers.filter((_, index) => index % every === 0).map((power) => 10 ** power);
    const ticks = mostTicks ? levels : [];
    return { ticks, share: (/** @type {number} */ value) => Math.max(0, (Math.log10(value) - foot) / (head - foot)) };
  }
  if (measure === "reward" && low < -1000 && high <= 0) {
    // A few early episodes can cost thousands, and would flatten all the rest.
    const span = Math.log1p(-low);
    const ticks = mostTicks ? [0, -10, -100, -1e3, -1e4, -1e5].filter((tick) => tick >= low) : [];
    return { ticks, share: (/** @type {number} */ value) => 1 - Math.log1p(-value) / span };
  }
  const margin = Math.max((high - low) / 12, measure === "route" || high === low ? 1 : 0.05);
  const share = (/** @type {number} */ value) => (value - low + margin) / (high - low + 2 * margin);
  const ticks = mostTicks ? evenTicks(low - margin, high + margin, mostTicks) : [];
  return { share, ticks: measure === "route" ? ticks.filter(Number.isInteger) : ticks };
}

/**
 * Round numbers between two bounds.
 * @param {number} low
 * @param {number} high
 * @param {number} most
 */
function evenTicks(low, high, most) {
  const rough = (high - low) / Math.max(1, most);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const gap = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, index) => (first + index) * gap + 0);
}

/**
 * @param {Sheet} surface
 * @param {Plot} plot
 * @param {number[]} upTicks
 * @param {number[]} alongTicks
 */
function drawAxes(surface, { left, right, bottom, pixel, x, y }, upTicks, alongTicks) {
  const { context, rem } = surface;
  surface.font(0.8 * rem);
  context.fillStyle = colour("line");
  for (const level of [...upTicks.map(y), bottom]) context.fillRect(left, Math.round(level), right - left, pixel);
  Object.assign(context, { fillStyle: colour("faint"), textAlign: "right", textBaseline: "middle" });
  const label = (/** @type {number} */ tick) =>
    Math.abs(tick) < 1e-3 || Math.abs(tick) >= 1e15 ? significant(tick, 2) : brief(tick);
  for (const tick of upTicks) context.fillText(label(tick), left - 0.4 * rem, y(tick));
  context.textAlign = "center";
  for (const tick of alongTicks) {
    // The last one keeps clear of the labels at the lines' ends.
    const furthest = right + 0.3 * rem - context.measureText(brief(tick)).width / 2;
    context.fillText(brief(tick), Math.min(x(tick), furthest), bottom + 0.8 * rem);
  }
}

/**
 * Bins that fall within a few pixels merge into one point and a band, so a dense curve stays legible and cheap.
 * @param {Plot} plot
 * @param {Bin[]} bins
 * @param {number | null} origin
 * @param {[number, number] | null} open
 */
function trace(plot, bins, origin, open) {
  const { measure } = state.view;
  const [line, band, underWay, grain] = [new Path(), new Path(), new Path(), 5 * plot.pixel];
  /** @type {[number, number] | null} */
  let last = origin === null ? null : [plot.left, plot.y(origin)];
  if (last) line.moveTo(...last);
  for (let first = 0, next = 0; first < bins.length; first = next) {
    const column = Math.floor(plot.x(placeOf(bins[first])) / grain);
    let [least, sum, most, count] = [Infinity, 0, -Infinity, 0];
    for (; next < bins.length && Math.floor(plot.x(placeOf(bins[next])) / grain) === column; next++) {
      const spread = bins[next][measure];
      if (!spread) continue;
      least = Math.min(least, spread[0]);
      most = Math.max(most, spread[2]);
      sum += spread[1];
      count++;
    }
    const [x, y] = [
      plot.x(placeOf(bins[next - 1])),
      plot.y(measure === "total" ? bins[next - 1].total[1] : sum / count),
    ];
    if (count && last) line.lineTo(x, y);
    else if (count) {
      line.addPath(disc(x, y, plot.pixel));
      line.moveTo(x, y);
    }
    if (most > least && measure !== "total")
      band.roundRect(column * grain, plot.y(most), grain, plot.y(least) - plot.y(most));
    last = count ? [x, y] : null;
  }
  if (open && measure !== "steps") {
    // These are as true now as at an episode's end.
    const point = /** @type {[number, number]} */ ([plot.x(open[0]), plot.y(open[1])]);
    if (!last) line.moveTo(...point);
    line.lineTo(...point);
    last = point;
  } else if (open && (!last || plot.y(open[1]) < last[1])) {
    underWay.moveTo(...(last ?? [plot.left, plot.bottom]));
    last = [plot.x(open[0]), plot.y(open[1])];
    underWay.lineTo(...last);
  }
  return { line, band, underWay, lastY: last?.[1] ?? null };
}

/**
 * @param {Sheet} surface
 * @param {{kind: string, style: string}} mark
 * @param {number} x
 * @param {number} y
 * @param {[top: number, bottom: number]} span of a change's line
 */
export function drawMark({ context, rem, pixel }, { kind, style }, x, y, span) {
  const [shape, reach] = [new Path(), 0.3 * rem];
  if (kind === "change") {
    for (const end of span) shape.lineTo(x, end);
    return stroke(context, shape, colour("ink"), pixel, { alpha: 0.6, dash: [0.2 * rem, 0.2 * rem] });
  }
  if (kind === "goal") shape.circle(x, y, 0.8 * reach);
  else for (const { rows, cols } of MOVES) shape.lineTo(x + cols * reach, y + rows * reach);
  shape.closePath();
  fill(context, shape, colour(kind === "route" ? "card" : style));
  stroke(context, shape, colour(kind === "goal" ? "faint" : style), 1.3 * pixel);
}

/**
 * Labels at the lines' ends, moved apart where they would overlap.
 * @param {Sheet} surface
 * @param {Plot} plot
 * @param {{text: string, style: string, y: number}[]} tags
 */
function drawTags(surface, { right, top, bottom }, tags) {
  const { context, canvas, rem } = surface;
  const gap = 1.02 * rem;
  tags.sort((one, other) => one.y - other.y);
  surface.font(0.86 * rem, 600);
  Object.assign(context, { textAlign: "left", textBaseline: "middle" });
  let above = -Infinity;
  for (const [index, { text, style, y }] of tags.entries()) {
    above = Math.max(above + gap, top, Math.min(y, bottom + 0.4 * rem - gap * (tags.length - 1 - index)));
    context.fillStyle = style;
    context.fillText(text, right + 0.6 * rem, above, canvas.width - right - 0.6 * rem);
  }
}
