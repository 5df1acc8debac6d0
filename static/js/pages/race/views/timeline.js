// The learning curve, and the ways to travel along it.

import { find, setText } from "../../../shared/dom.js";
import { decimal, whole } from "../../../shared/format.js";
import { Surface } from "../../../shared/surface.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { menuItem } from "../../../shared/ui/popovers.js";
import { seek, setView } from "../actions.js";
import { drawCurves, extentOf, hasCurve, isUnderWay } from "../canvas/curve.js";
import { isFollowing } from "../class/state.js";
import { isBusy } from "../client.js";
import { marksOf } from "../marks.js";
import { addPageView, addTextView, episodeName, labelOf, learnerOf, redraw, state } from "../state.js";

/** @import { Layers, Race } from "../state.js" */

const SNAP_PIXELS = 5;

export function mountTimeline() {
  const [slider, label] = [find("#timeline", HTMLInputElement), find("#timeline-label", HTMLElement)];
  const [measure, clock] = [find("#measure", HTMLSelectElement), find("#clock", HTMLSelectElement)];
  const routeOption = find("[value=route]", HTMLOptionElement, measure);
  const errorOption = find("[value=error]", HTMLOptionElement, measure);
  const episodesOption = find("[value=episodes]", HTMLOptionElement, clock);
  const routeLabel = routeOption.text;
  const surface = new Surface(find("#curve", HTMLCanvasElement), redraw);
  measure.onchange = () => setView({ measure: /** @type {Layers["measure"]} */ (measure.value) });
  clock.onchange = () => setView({ clock: /** @type {Layers["clock"]} */ (clock.value) });

  let dragging = false;
  slider.onpointerdown = () => {
    dragging = true;
  };
  for (const ending of ["pointerup", "pointercancel"]) {
    addEventListener(ending, () => {
      dragging = false;
    });
  }
  slider.oninput = () => {
    const [to, near] = [slider.valueAsNumber, (SNAP_PIXELS * Number(slider.max)) / slider.offsetWidth];
    const marks = dragging && state.race && state.view.clock === "steps" ? marksOf(state.race) : [];
    seek(marks.find(({ place }) => Math.abs(place - to) <= near)?.time ?? to, state.view.clock);
  };
  mountJumps();

  addPageView(() => {
    if (measure.value !== state.view.measure) measure.value = state.view.measure;
    if (clock.value !== state.view.clock) clock.value = state.view.clock;
    measure.disabled = clock.disabled = isFollowing();
    // Until it is first cleared, the canvas is black.
    if (state.waiting) surface.begin();
  });
  addTextView((race) => {
    const [{ now, furthest }, { time, furthest_time }] = [extentOf(race), race.frame];
    setText(routeOption, race.world.maze.rules.slip ? "Length of the route, if no move slips" : routeLabel);
    const units = new Set(race.panes.map((_, pane) => (learnerOf(race, pane).walks ? "episodes" : "sweeps")));
    setText(episodesOption, [...units].sort().join(" or "));
    errorOption.disabled = !race.panes.some((_, pane) => learnerOf(race, pane).predicts);
    const text =
      time < furthest_time ? `rewound to step ${whole(time)} of ${whole(furthest_time)}` : `step ${whole(time)}`;
    setText(label, text);
    slider.ariaValueText = text;
    if (!dragging) slider.max = String(Math.ceil(furthest));
    if (!dragging && !isBusy()) slider.valueAsNumber = Math.floor(now);
    if (!state.playing) surface.canvas.ariaLabel = describeCurves(race, measure.selectedOptions[0].text);
    if (!surface.begin()) return;
    const plot = drawCurves(surface, race, marksOf(race));
    const [left, width] = [plot.left, plot.x(Math.ceil(furthest)) - plot.left].map(
      (size) => `${size / devicePixelRatio}px`,
    );
    Object.assign(slider.style, { left, width });
  });
}

function mountJumps() {
  const list = find("#marks", HTMLElement);
  /** @param {Race} race */
  const stopsOf = (race) => [
    { label: "The beginning", time: 0 },
    ...marksOf(race),
    { label: "The furthest step", time: race.frame.furthest_time },
  ];
  list.addEventListener("opening", () => {
    if (!state.race) return;
    list.replaceChildren(
      ...stopsOf(state.race).map(({ label, time }) =>
        menuItem(label, `step ${whole(time)}`, () => seek(time, "steps")),
      ),
    );
  });
  bindKeys(["[", "]"], "Jump to the previous or the next mark on the curve", ({ key }) => {
    if (!state.race) return;
    const [stops, now] = [stopsOf(state.race), state.race.frame.time];
    const stop = key === "[" ? stops.findLast(({ time }) => time < now) : stops.find(({ time }) => time > now);
    if (stop) seek(stop.time, "steps");
  });
  bindKeys(["PageUp"], "Go back to the end of the previous episode", () => {
    const ends = state.race?.frame.panes.map((pane) => pane.episodes - Number(!isUnderWay(pane)));
    if (ends) seek(Math.max(0, Math.min(...ends)), "episodes");
  });
}

/**
 * @param {Race} race
 * @param {string} title
 */
function describeCurves(race, title) {
  const { measure } = state.view;
  const lines = race.curves.map((bins, pane) => {
    const [label, drawn] = [labelOf(race, pane), hasCurve(race, pane) ? bins.filter((bin) => bin[measure]) : []];
    const ends = [drawn[0], drawn.at(-1)].map(
      (bin) => bin && `${decimal(Number(bin[measure]?.[1]), 6)} at ${episodeName(race)} ${whole(bin.lastEpisode)}`,
    );
    return drawn.length ? `${label} went from ${ends.join(" to ")}` : `${label} has no curve`;
  });
  return `Learning curves. ${title}. ${lines.join(". ")}.`;
}
