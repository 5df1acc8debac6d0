// The sentences that the page says about a race.

import { decimal, list, plural, whole } from "../shared/format.js";
import { groupBy } from "../shared/groups.js";
import { labelOf, learnerOf, state } from "./state.js";

/** @import { Race } from "./state.js" */
/** @import { Learner, PaneFrame, Verdict } from "./types.js" */

const FAULTS = { unlearnt: "no route yet", loops: "no route: the policy loops", falls: "no route: it leads to a hole" };
/** A diagnosis in a word or two. @type {Record<string, string>} */
export const CHIPS = {
  failed: "Error",
  unreachable: "No path",
  trapped: "Trapped",
  "cut-off": "Cut off",
  "never-found": "No goal yet",
  loops: "Stuck",
  "not-shortest": "Not shortest",
  converged: "Converged",
  stable: "Stable",
};
const UPDATES = {
  step: ["updates one cell", "update one cell"],
  backward: ["sweeps back along the walk", "sweep back along the walk"],
  "at-once": ["updates every visited cell at once", "update every visited cell at once"],
};

/**
 * The pane's first route, unless that lies ahead of a rewound race.
 * @param {PaneFrame} pane
 */
export function firstRoute({ firsts: { route }, steps }) {
  return route && route[1] <= steps ? { episodes: route[0], steps: route[1] } : null;
}

/**
 * @param {PaneFrame} pane
 * @param {Learner} learner
 */
export function statusOf(pane, learner) {
  const { episodes, episode_steps, ending, route, fault } = pane;
  const lack = fault === "unlearnt" && firstRoute(pane) ? "no route now" : fault && FAULTS[fault];
  const underWay = learner.walks ? ending === "goes-on" || ending === "not-begun" : episode_steps > 0 || !episodes;
  const number = episodes + Number(underWay);
  return `${learner.walks ? "episode" : "sweep"} ${whole(number)} · ${lack || `route ${route}`}`;
}

/**
 * What must be said of this pane here, for a comparison to be fair.
 * @param {Race} race
 * @param {number} pane
 */
export function notesOn(race, pane) {
  const [learner, { settings }, { maze }] = [learnerOf(race, pane), race.cast[pane], race.world];
  const [{ rules }, follows] = [maze, race.driver !== "own" && race.driver !== pane];
  const cells = maze.grid.join("");
  const others =
    rules.step_reward || maze.rewards.length || cells.includes("C") || (rules.hole_reward && cells.includes("H"));
  return [
    learner.caveat,
    settings.backtrack && race.driver === "own" && "Its jumps back to flags are free, so compare steps, not episodes.",
    settings.backtrack && race.driver !== "own" && "BackTrack rests while the walk is shared.",
    learner.values === "confidence" && others && "It ignores every reward but the goal's.",
    learner.values === "confidence" && rules.goal_reward <= 0 && "It counts the goal as 1.",
    follows && learner.on_policy && "Off-policy now: it learns the values of a walk that is not its own.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Verdict} verdict
 * @param {Learner} learner
 */
export function verdictOf({ solved, gamma, arrows, wrong_arrows, final_actions, right_final_actions, error }, learner) {
  if (!solved) return `No exact solution was found at γ ${gamma}.`;
  const share = Math.round((100 * right_final_actions) / final_actions);
  return [
    `${whole(wrong_arrows)} of ${plural(arrows, "arrow")} wrong`,
    final_actions &&
      learner.walks &&
      (learner.arrows === "final" || state.view.arrows === "final") &&
      `${share}% of final actions right`,
    error !== null && `error against Q* ${decimal(error, 2)} (RMS)`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** What to say when no diagnosis is on show. @param {Race} race */
export function storyOf(race) {
  const { panes, time } = race.frame;
  const [first, all] = [panes[0], ["", "It walks", "Both walk", "All three walk", "All four walk"][panes.length]];
  const walkers = panes.every((_, pane) => learnerOf(race, pane).walks);
  const together = walkers && panes.every(({ steps, cell }) => steps === first.steps && cell === first.cell);
  if (race.driver === "hand" && first.ending !== "goal")
    return "You are driving: use the arrow keys, or tap where to go. Every pane learns from your walk.";
  if (time === 0) return `${race.world.maze.note} Press Play. Drag on a maze to draw, or click a cell to inspect it.`;
  if (together && first.ending === "goal" && (first.goals === 1 || race.driver === "hand")) {
    return `${first.goals === 1 ? "The first goal" : "The goal"}. ${updatesAtGoal(race)}.`;
  }
  if (together && first.goals === 0 && race.driver === "own" && race.world.rewards_only_the_goal) {
    return `${all} ${panes.length > 1 ? "alike" : "at random"} until the first goal: with no reward yet, there is nothing to learn from.`;
  }
  const leader = typeof race.driver === "number" ? `All learn from the walk of ${labelOf(race, race.driver)}. ` : "";
  return leader + standings(race);
}

/** @param {Race} race */
function updatesAtGoal(race) {
  const kinds = groupBy(race.cast.keys(), (pane) => learnerOf(race, pane).timing);
  const parts = [...kinds].map(([timing, panes]) => {
    const spreads = timing === "step" && panes.some((pane) => learnerOf(race, pane).workings);
    const names = list(panes.map((pane) => labelOf(race, pane)));
    return `${names} ${spreads ? `learn${panes.length > 1 ? "" : "s"} from this step` : UPDATES[timing][Number(panes.length > 1)]}`;
  });
  return parts.join("; ");
}

/** @param {Race} race */
function standings(race) {
  // Episodes flatter BackTrack, whose branches are short, and mean nothing to a planner.
  const unit = race.cast.some(({ settings }, pane) => settings.backtrack || !learnerOf(race, pane).walks)
    ? "step"
    : "episode";
  const rows = race.frame.panes.map((pane, index) => ({
    label: labelOf(race, index),
    took: firstRoute(pane)?.[`${unit}s`] ?? 0,
  }));
  const routed = [
    ...groupBy(
      rows.filter(({ took }) => took),
      ({ took }) => took,
    ),
  ].sort(([one], [other]) => one - other);
  const found = routed.map(([took, group], index) => {
    const names = list(group.map(({ label }) => label));
    return index ? `${names} after ${whole(took)}` : `${names} had a route after ${plural(took, unit)}`;
  });
  const waiting = rows.filter(({ took }) => !took).map(({ label }) => label);
  if (!found.length)
    return "No route yet. A route appears once the best actions lead all the way from the start to the goal.";
  // Unedited, a route can come and go many times a second, and the caption would flicker.
  const edited = race.changes.some(({ kind }, index) => kind === "edit" && race.changeTimes[index] <= race.frame.time);
  const lost = rows
    .filter(({ took }, pane) => edited && took && race.frame.panes[pane].fault)
    .map(({ label }) => label);
  return `${found.join(", ")}.${lacking(waiting, "yet")}${lacking(lost, "now")}`;
}

/**
 * @param {string[]} labels
 * @param {string} when
 */
function lacking(labels, when) {
  return labels.length ? ` ${list(labels)} ${labels.length > 1 ? "have" : "has"} none ${when}.` : "";
}
