// The race's standings: what a first route took, what each policy achieves, or each predictor's error.

import { changed, find, make } from "../../../shared/dom.js";
import { brief, significant, whole } from "../../../shared/format.js";
import { swatch } from "../../../shared/palette.js";
import { errorOf } from "../pane-text.js";
import { addLineupView, episodeName, isWaiting, labelOf, learnerOf, state } from "../state.js";

/** @import { PolicyResult } from "../../../shared/server.js" */
/** @import { Race } from "../state.js" */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {string} detail
 * @property {string} help
 * @property {[figure: string, remark?: string][]} cells one for each pane
 * @property {boolean} [decides] whether the race is won by it
 */

export function mountScoreboard() {
  const table = find("#scoreboard", HTMLTableElement);
  addLineupView((race, withWords) => {
    if (!withWords) return;
    const [columns, winners] = "frame" in race ? [columnsOf(race), race.frame.standings.winners] : [[], []];
    const predictors = race.panes.filter((_, pane) => learnerOf(race, pane).predicts).length;
    const rivals = race.panes.length - predictors || predictors;
    const rows = race.panes.map((_, pane) => ({
      label: labelOf(race, pane),
      style: race.styles[pane],
      wins: rivals > 1 && winners.includes(pane),
    }));
    if (!changed(table, [columns, rows])) return;
    const headings = columns.map(({ name, detail, help }) =>
      make("th", { scope: "col", title: help }, name, make("small", {}, detail)),
    );
    const lines = rows.map(({ label, style, wins }, pane) => {
      const figures = columns.map(({ cells, decides }) => {
        const [figure, remark] = cells[pane];
        return make(
          "td",
          { className: wins && decides ? "best" : "" },
          figure,
          make("small", {}, remark ? ` ${remark}` : ""),
        );
      });
      const name = make("span", { className: "group" }, swatch(style), label);
      return make("tr", {}, make("th", { scope: "row" }, name), ...figures);
    });
    table.replaceChildren(
      make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "Learner"), ...headings)),
      make("tbody", {}, ...lines),
    );
  });
}

/** @param {Race} race @returns {Column[]} */
function columnsOf(race) {
  const [{ panes }, shortest] = [race.frame, race.world.analysis.shortest_steps];
  const [{ slip, endless }, learners] = [race.world.maze.rules, panes.map((_, pane) => learnerOf(race, pane))];
  const [columns, onlyPredicts] = [resultsOf(race), race.frame.standings.measure === "error"];
  if (learners.some(({ predicts }) => predicts)) {
    columns.push({
      name: "Error",
      detail: "of V (RMS)",
      help: "The root mean square of the gaps between its values and the exact values of the policy that it predicts",
      cells: learners.map(({ predicts }, pane) => [predicts ? (errorOf(race, pane) ?? "?") : "–"]),
      decides: onlyPredicts,
    });
  }
  if (onlyPredicts) {
    columns.unshift({
      name: episodesHeading(race),
      detail: "so far",
      help: "Finished episodes. For a learner that does not walk, these are sweeps",
      cells: panes.map(({ episodes }) => [whole(episodes)]),
    });
  }
  if (state.view.measure === "total") {
    columns.push({
      name: "Reward",
      detail: "so far",
      help: "All that it has earned, with no discount, including random moves",
      cells: panes.map(({ total_reward }, pane) => [learners[pane].walks ? figureOf(total_reward) : "–"]),
    });
  }
  // With planning or traces, steps no longer show how much work was done.
  if (learners.some(({ plans, workings }) => plans || workings)) {
    columns.push({
      name: "Updates",
      detail: "so far",
      help: "Values written so far, planning and traces included",
      cells: panes.map(({ updates }) => [brief(updates)]),
    });
  }
  if (!slip && !endless && !onlyPredicts) {
    columns.push({
      name: "Route",
      detail: shortest ? `shortest path ${whole(shortest)}` : "no path",
      help: "The number of steps in its route now",
      cells: panes.map(({ route }) =>
        route && shortest ? [whole(route), route === shortest ? "shortest" : `+${whole(route - shortest)}`] : ["–"],
      ),
    });
  }
  for (const { cells } of columns) for (const pane of cells.keys()) if (isWaiting(race, pane)) cells[pane] = ["–"];
  return columns;
}

/** @param {Race} race */
function episodesHeading(race) {
  return episodeName(race) === "sweep" ? "Sweeps" : "Episodes";
}

/** @param {number} reward */
function figureOf(reward) {
  if (Math.abs(reward) >= 1e6) return brief(reward);
  return Math.abs(reward) < 100 ? significant(Number(reward.toFixed(9)), 3) : whole(reward).replace("-", "−");
}

/** @param {Race} race @returns {Column[]} */
function resultsOf(race) {
  const { panes, standings } = race.frame;
  if (standings.measure === "error") return [];
  if (standings.measure === "steps-to-route") {
    return /** @type {const} */ (["episodes", "steps"]).map((unit) => ({
      name: unit === "steps" ? "Steps" : episodesHeading(race),
      detail: "to a route",
      help: `The ${unit} that it needed to find a route, counted to the end of that episode`,
      cells: standings.results.map((result) => [result ? whole(result[unit]) : "–"]),
      decides: unit === "steps",
    }));
  }
  const { results, gamma, best } = standings;
  /** @param {(result: PolicyResult, pane: number) => Column["cells"][number]} cellOf @returns {Column["cells"]} */
  const cells = (cellOf) =>
    results.map((result, pane) =>
      panes[pane].steps === 0 || learnerOf(race, pane).predicts ? ["–"] : result ? cellOf(result, pane) : ["?"],
    );
  const byChances = panes.some((_, pane) => learnerOf(race, pane).has_preferences)
    ? " A learner with a chance for each move is judged by those chances."
    : "";
  const success = {
    name: "Success",
    detail: "of its policy",
    help: `The exact chance that its best moves reach a goal, with no exploring and no step limit.${byChances}`,
    cells: cells(({ success }) => [success ?? "–"]),
  };
  return [
    ...(race.world.maze.rules.endless ? [] : [success]),
    {
      name: "Return",
      detail: `at γ ${gamma}`,
      help: `The exact mean return of its best moves, with no exploring. Until it has learnt something, those are random moves.${byChances}${best ? ` The best possible is ${best}.` : ""}`,
      cells: cells(({ value, optimal }, pane) => [value, optimal ? "optimal" : panes[pane].aimless ? "random" : ""]),
      decides: true,
    },
  ];
}
