// A pane's own legend: the learners' ranges differ by hundreds of powers of ten.

import { rampOf } from "../../../maze/canvas/ramps.js";
import { changed, make } from "../../../shared/dom.js";
import { brief, decimal } from "../../../shared/format.js";
import { rampNameOf } from "../canvas/scene.js";
import { learnerOf } from "../state.js";

/** @import { Race } from "../state.js" */

const EXPLANATIONS = {
  log: "Each cell's best Q value, on a log scale. “Tiny” values are too small for the scale, but they are not zero.",
  linear: "FABL's values are confidence in an action, not distance to the goal. The scale is linear.",
  signed: "Each cell's best Q value: blue below zero, orange above.",
  visits: "How often the agent has left each cell, on a log scale.",
  none: "",
};

/**
 * @param {HTMLElement} element
 * @param {Race} race
 * @param {number} pane
 */
export function showLegend(element, race, pane) {
  const [name, { scale, most_visits }] = [rampNameOf(race, pane), race.frame.panes[pane]];
  const { gradient } = rampOf(name);
  const ends = name === "visits" ? ["1", brief(most_visits ?? 1)] : [decimal(scale.low, 1), decimal(scale.high, 1)];
  const title = name === "visits" ? "visits" : learnerOf(race, pane).values === "confidence" ? "confidence" : "value";
  if (!changed(element, [gradient, ends, title])) return;
  /** @param {string} kind */
  const key = (kind) =>
    make("span", { className: "keyed" }, make("i", { className: "key", style: `background: var(--${kind})` }), kind);
  element.title =
    learnerOf(race, pane).values === "state" ? EXPLANATIONS[name].replace("best Q ", "") : EXPLANATIONS[name];
  element.replaceChildren();
  if (name === "none") return;
  element.append(
    make("span", { className: "name" }, title),
    make("span", {}, ends[0]),
    make("i", { className: "ramp", style: `background: ${gradient}` }),
    make("span", {}, ends[1]),
    ...(name === "log" ? [key("tiny")] : []),
    ...(name === "log" || name === "linear" ? [key("zero")] : []),
    key("unvisited"),
  );
}
