// The moments worth jumping to: each pane's firsts, and each change.

import { list } from "../../shared/format.js";
import { groupBy } from "../../shared/values.js";
import { isWaiting, labelOf, state } from "./state.js";

/** @import { Change } from "../../shared/server.js" */
/** @import { Race } from "./state.js" */

/**
 * @typedef {object} Mark
 * @property {"goal" | "route" | "shortest" | "change"} kind
 * @property {string} label
 * @property {number} time on the race's clock
 * @property {number} place on the axis in use
 * @property {string} style a colour's name
 */

// One stroke of the brush is many edits. Those this close together, as a share of the timeline, are one mark.
const ONE_STROKE = 0.02;

/** In order of time. @param {Race} race */
export function marksOf(race) {
  const bySteps = state.view.clock === "steps";
  /** @type {Mark[]} */
  const marks = [];
  const { panes } = race.frame;
  const goals = groupBy(
    [...panes.keys()].filter((pane) => panes[pane].firsts.goal && !isWaiting(race, pane)),
    (pane) => Number(panes[pane].firsts.goal?.[2]),
  );
  for (const [time, group] of goals) {
    const who = list(group.map((pane) => labelOf(race, pane)));
    const label = time === Math.min(...goals.keys()) ? "The first goal" : `${who}: first goal`;
    const place = bySteps ? time : Number(panes[group[0]].firsts.goal?.[0]);
    marks.push({ kind: "goal", time, style: "goal", label, place });
  }
  for (const [pane, { firsts }] of panes.entries()) {
    if (isWaiting(race, pane)) continue;
    for (const [kind, words] of /** @type {const} */ ([
      ["route", "first route"],
      ["shortest", "first shortest route"],
    ])) {
      const [episode, , time] = firsts[kind] ?? [];
      if (episode === undefined || time === undefined) continue;
      const label = `${labelOf(race, pane)}: ${words}`;
      marks.push({ kind, time, style: race.styles[pane].tint, label, place: bySteps ? time : episode });
    }
  }
  for (const [index, change] of race.changes.entries()) {
    const [time, next] = [race.changeTimes[index], race.changes[index + 1]];
    const goesOn =
      next?.kind === change.kind &&
      paneOf(next) === paneOf(change) &&
      race.changeTimes[index + 1] - time <= ONE_STROKE * race.frame.furthest_time;
    if (change.kind === "walk" || goesOn) continue;
    const place = bySteps
      ? time
      : Math.max(...race.curves.map((bins) => bins.findLast((bin) => bin.endTime <= time)?.lastEpisode ?? 0));
    marks.push({ kind: "change", label: describe(race, change), time, place, style: "ink" });
  }
  return marks.sort((one, other) => one.time - other.time);
}

/**
 * @param {Race} race
 * @param {Change} change
 */
function describe(race, change) {
  if (change.kind === "edit") return "The maze was edited";
  if (change.kind === "drive") {
    const { driver } = change;
    return driver === "own" ? "Each learner walks alone" : driver === "hand" ? "Driving by hand" : "One walk for all";
  }
  return `${labelOf(race, Number(paneOf(change)))}: ${change.kind === "tune" ? "settings changed" : "forgot its values"}`;
}

/** @param {Change} change */
function paneOf(change) {
  return "pane" in change ? change.pane : null;
}
