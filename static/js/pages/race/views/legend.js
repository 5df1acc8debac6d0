// What a pane's colours mean. Each pane has its own legend: the learners' ranges differ by hundreds of powers of ten.

import { rampOf } from "../../../maze/canvas/ramps.js";
import { changed, make } from "../../../shared/dom.js";
import { brief, significant } from "../../../shared/format.js";
import { rampNameOf, showsChances } from "../canvas/scene.js";
import { learnerOf, state } from "../state.js";

/** @import { LearnerDescription } from "../../../shared/server.js" */
/** @import { Race } from "../state.js" */

/**
 * @typedef {object} Legend
 * @property {string} subject
 * @property {string} kind of scale, in brackets
 * @property {string[]} labels from the lowest value to the highest
 * @property {string[][]} bars the colours between each two labels
 * @property {[colour: string, label: string][]} keys the plainest come last
 * @property {string} explanation
 */

/**
 * @param {Race} race
 * @param {number} pane
 * @returns {Legend | null}
 */
export function legendOf(race, pane) {
  const [ramp, learner, frame] = [rampNameOf(race, pane), learnerOf(race, pane), race.frame.panes[pane]];
  if (ramp === "none") return null;
  const [ofVisits, { stops }] = [ramp === "visits", rampOf(ramp)];
  const scale = (ofVisits && frame.visits_scale) || frame.scale;
  const { log, signed, shared, clipped } = scale;
  const [low, high] = [scale.low, scale.high].map((end) =>
    end >= 1000 && end < 1e9 ? brief(end) : significant(end, 1),
  );
  const subject = ofVisits ? "visits" : { confidence: "confidence", state: "value V", return: "value" }[learner.values];
  const [middle, plain] = [(stops.length - 1) / 2, ofVisits || signed ? [] : log ? ["tiny", "zero"] : ["zero"]];
  const notes = [
    ofVisits ? "How often the agent has left each cell." : valuesOf(learner),
    log ? "The scale is logarithmic." : "The scale is linear.",
    signed && `Blue is below zero and orange is above.${log ? ` Grey is from −${low} to ${low}.` : ""}`,
    plain.includes("tiny") && "“Tiny” values are too small for the scale, but they are not zero.",
    shared && `All panes that show ${subject.startsWith("value") ? "values" : subject} share this scale.`,
    showsChances(race, pane) && "The arrows are its policy. A longer arrow is a likelier move.",
  ];
  return {
    subject,
    kind: `(${shared ? "shared " : ""}${log ? "log" : "linear"})`,
    labels: signed ? [`${clipped ? "≤ " : ""}−${high}`, log ? `±${low}` : "0", high] : [low, high],
    bars: signed ? [stops.slice(0, middle + 1), stops.slice(middle)] : [stops],
    keys: [
      ...plain.map((key) => /** @type {[string, string]} */ ([key, key])),
      ["unvisited", learner.walks ? "unvisited" : "unchecked"],
    ],
    explanation: notes.filter(Boolean).join(" "),
  };
}

/** @param {LearnerDescription} learner */
function valuesOf({ values }) {
  if (values === "state") return "Each cell's value V: the return that it expects from there.";
  const what =
    state.view.fill === "wedges" ? "Each move's Q value, or in small cells the best one." : "Each cell's best Q value.";
  return values === "confidence"
    ? `${what} Here it is confidence in a move, so it cannot be compared with a return.`
    : what;
}

/**
 * @param {HTMLElement} element
 * @param {Race} race
 * @param {number} pane
 */
export function showLegend(element, race, pane) {
  const legend = legendOf(race, pane);
  if (!changed(element, legend)) return;
  element.title = legend?.explanation ?? "";
  if (!legend) return element.replaceChildren();
  const scale = legend.labels.flatMap((label, index) => [
    ...(index
      ? [make("i", { className: "ramp", style: `background: linear-gradient(to right, ${legend.bars[index - 1]})` })]
      : []),
    make("span", {}, label),
  ]);
  const keys = legend.keys.map(([tint, label]) =>
    make("span", { className: "keyed" }, make("i", { className: "key", style: `background: var(--${tint})` }), label),
  );
  const kind = make("span", { className: "kind" }, ` ${legend.kind}`);
  const name = make("span", { className: "name" }, legend.subject, kind);
  element.replaceChildren(make("span", { className: "scale" }, name, ...scale), ...keys);
}
