// The race's standings: what a first route took, or where moves slip or cost, what each policy achieves.

import { changed, find, make } from "../../../shared/dom.js";
import { brief, whole } from "../../../shared/format.js";
import { swatch } from "../../../shared/palette.js";
import { addLineupView, isWaiting, labelOf, learnerOf } from "../state.js";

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
    const rows = race.panes.map((_, pane) => ({
      label: labelOf(race, pane),
      style: race.styles[pane],
      wins: race.panes.length > 1 && winners.includes(pane),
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
  const columns = resultsOf(race);
  // With planning or traces, steps no longer show how much work was done.
  if (panes.some((_, pane) => learnerOf(race, pane).plans || learnerOf(race, pane).workings)) {
    columns.push({
      name: "Updates",
      detail: "so far",
      help: "Q values written so far, planning and traces included",
      cells: panes.map(({ updates }) => [brief(updates)]),
    });
  }
  if (!race.world.maze.rules.slip) {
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

/** @param {Race} race @returns {Column[]} */
function resultsOf({ frame: { panes, standings } }) {
  if (standings.measure === "steps-to-route") {
    return /** @type {const} */ (["episodes", "steps"]).map((unit) => ({
      name: unit === "steps" ? "Steps" : "Episodes",
      detail: "to a route",
      help: `The ${unit} that it needed to find a route, counted to the end of that episode`,
      cells: standings.results.map((result) => [result ? whole(result[unit]) : "–"]),
      decides: unit === "steps",
    }));
  }
  const { results, gamma, best } = standings;
  /** @param {(result: PolicyResult, pane: number) => Column["cells"][number]} cellOf @returns {Column["cells"]} */
  const cells = (cellOf) =>
    results.map((result, pane) => (panes[pane].steps === 0 ? ["–"] : result ? cellOf(result, pane) : ["?"]));
  return [
    {
      name: "Success",
      detail: "of its policy",
      help: "The exact chance that its best moves reach a goal, with no exploring and no step limit",
      cells: cells(({ success }) => [success]),
    },
    {
      name: "Return",
      detail: `at γ ${gamma}`,
      help: `The exact mean return of its best moves, with no exploring. Until it has learnt something, those are random moves.${best ? ` The best possible is ${best}.` : ""}`,
      cells: cells(({ value, optimal }, pane) => [value, optimal ? "optimal" : panes[pane].aimless ? "random" : ""]),
      decides: true,
    },
  ];
}
