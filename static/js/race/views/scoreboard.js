// Steps and episodes to a first route, and the route against the shortest.

import { changed, find, make, setText } from "../../shared/dom.js";
import { brief, whole } from "../../shared/format.js";
import { swatch } from "../../shared/palette.js";
import { addCalmView, labelOf, learnerOf, tintOf } from "../state.js";
import { firstRoute } from "../words.js";

export function mountScoreboard() {
  const table = find("#scoreboard", HTMLTableElement);
  const [body, heading] = [table.tBodies[0], find("#shortest", HTMLElement)];
  addCalmView((race) => {
    const shortest = race.world.analysis.shortest_steps;
    const shortIsBest = race.world.rewards_only_the_goal;
    const firsts = race.frame.panes.map(firstRoute);
    const fewest = Math.min(...firsts.map((first) => first?.steps ?? Infinity));
    const planning = race.cast.some((_, pane) => learnerOf(race, pane).plans || !learnerOf(race, pane).walks);
    setText(heading, shortest ? `shortest path ${shortest}` : "no path");
    const rows = race.frame.panes.map(({ route, updates }, pane) => ({
      label: labelOf(race, pane),
      first: firsts[pane],
      updates: planning ? brief(updates) : "",
      route,
    }));
    if (!changed(body, [rows, shortest, shortIsBest])) return;
    table.classList.toggle("planning", planning);
    body.replaceChildren(
      ...rows.map(({ label, first, updates, route }, pane) => {
        const name = make(
          "span",
          { className: "group" },
          swatch(learnerOf(race, pane).colour, tintOf(race, pane)),
          label,
        );
        const excess =
          route && shortest ? make("small", {}, route === shortest ? " shortest" : ` +${route - shortest}`) : "";
        return make(
          "tr",
          {},
          make("th", { scope: "row" }, name),
          make("td", {}, first ? whole(first.episodes) : "–"),
          make(
            "td",
            { className: first?.steps === fewest && rows.length > 1 ? "best" : "" },
            first ? whole(first.steps) : "–",
          ),
          make("td", { className: "updates" }, updates),
          make(
            "td",
            { className: route && route === shortest && shortIsBest ? "best" : "" },
            route ? whole(route) : "–",
            excess,
          ),
        );
      }),
    );
  });
}
