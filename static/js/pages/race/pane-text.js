// What the page says of each pane.

import { decimal, plural, whole } from "../../shared/format.js";
import { isWaiting, learnerOf, state } from "./state.js";

/** @import { Accuracy } from "../../shared/server.js" */
/** @import { Lineup, Race } from "./state.js" */

const MAIN_SETTINGS = ["alpha", "gamma", "epsilon"];
const FAULTS = {
  unlearnt: "no route yet",
  loops: "no route: the policy loops",
  falls: "no route: it leads to a hole",
  ties: "no route: best moves tie",
};
/** A diagnosis in a word or two, and its tone. @type {Record<string, [words: string, tone?: "good" | "plain"]>} */
export const CHIPS = {
  waiting: ["Waiting"],
  failed: ["Error"],
  unreachable: ["No path"],
  trapped: ["Trapped"],
  "cut-off": ["Cut off"],
  "never-found": ["No goal yet"],
  loops: ["Loops"],
  "not-shortest": ["Not shortest"],
  shortest: ["Shortest route", "good"],
  "not-optimal": ["Not optimal", "plain"],
  "optimal-at-own-gamma": ["Optimal at its γ", "good"],
  optimal: ["Optimal", "good"],
};

/**
 * @param {Race} race
 * @param {number} pane
 */
export function statusOf(race, pane) {
  if (isWaiting(race, pane)) return "its code is not running";
  const [{ episodes, episode_steps, ending }, { walks }] = [race.frame.panes[pane], learnerOf(race, pane)];
  const underWay = walks ? ending === "goes-on" || ending === "not-begun" : episode_steps > 0 || !episodes;
  return `${walks ? "episode" : "sweep"} ${whole(episodes + Number(underWay))} · ${achievementOf(race, pane)}`;
}

/**
 * @param {Race} race
 * @param {number} pane
 */
function achievementOf({ frame: { panes, standings }, world }, pane) {
  if (standings.measure === "return") {
    const result = standings.results[pane];
    if (!result) return "return not known";
    const mayFall = world.maze.rules.slip && world.maze.grid.some((row) => row.includes("H"));
    const how = panes[pane].aimless ? " at random" : "";
    if (mayFall) return `success ${result.success}${how}`;
    return result.value === "−∞" ? "the policy may never end" : `return ${result.value}${how}`;
  }
  const { route, fault } = panes[pane];
  if (!fault) return `route ${whole(route ?? 0)}`;
  return fault === "unlearnt" && standings.results[pane] ? "no route now" : FAULTS[fault];
}

/**
 * The settings that a pane shows: its α, γ and ε, and any other that someone chose.
 * @param {Lineup} race
 * @param {number} pane
 */
export function settingsOnShow(race, pane) {
  const [learner, { settings }] = [learnerOf(race, pane), race.panes[pane]];
  // Twins show the same settings, or one that is shown for only one of them would seem to differ.
  const chosen = race.panes.flatMap((other) => (other.learner === learner.name && other.chosen) || []);
  return learner.settings
    .filter(({ name }) => [...MAIN_SETTINGS, ...chosen].includes(name) && settings[name] !== false)
    .filter(({ needs }) => !needs || settings[needs[0]] === needs[1])
    .map((setting) => {
      const [{ label, kind }, value] = [setting, settings[setting.name]];
      const symbol = /^\w+( rate)? ([α-ω])$/.exec(label)?.[2] ?? label.toLowerCase();
      const text =
        kind === "switch" ? label : typeof value === "number" ? `${symbol} ${decimal(value, 4)}` : `${value}`;
      return { setting, text };
    });
}

/**
 * What must be said of this pane here, for a comparison to be fair.
 * @param {Lineup} race
 * @param {number} pane
 */
export function notesOn(race, pane) {
  const [learner, { settings }, { maze }] = [learnerOf(race, pane), race.panes[pane], race.world];
  const [{ rules }, follows] = [maze, race.driver !== "own" && race.driver !== pane];
  const cells = maze.grid.join("");
  const others =
    rules.step_reward || maze.rewards.length || cells.includes("C") || (rules.hole_reward && cells.includes("H"));
  return [
    learner.caveat,
    settings.backtrack &&
      race.driver === "own" &&
      "Its jumps back to flags do not count as steps, so compare steps, not episodes.",
    settings.backtrack && race.driver !== "own" && "BackTrack is off while panes share one walk.",
    learner.values === "confidence" && others && "It ignores every reward except the goal's.",
    learner.values === "confidence" && rules.goal_reward <= 0 && "It counts the goal as 1.",
    follows && learner.on_policy && "Off-policy now: it learns the values of a walk that is not its own.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Race} race
 * @param {number} pane
 * @param {Accuracy} verdict
 */
export function verdictOf(
  race,
  pane,
  { solved, gamma, arrows, wrong_arrows, final_actions, right_final_actions, error },
) {
  if (!solved) return `No exact solution was found at γ ${gamma}.`;
  // Rounded down, so that 100% means all.
  const share = Math.floor((100 * right_final_actions) / final_actions);
  const showsFinal = learnerOf(race, pane).arrows === "final" || state.view.arrows === "final";
  const gammaMatters = !race.world.rewards_only_the_goal || gamma === 1;
  return [
    `${whole(wrong_arrows)} of ${plural(arrows, "arrow")} wrong${gammaMatters ? ` at γ ${gamma}` : ""}`,
    final_actions && showsFinal && `${share}% of final actions right`,
    error !== null && `error against Q* ${decimal(error, 2)} (RMS)`,
  ]
    .filter(Boolean)
    .join(" · ");
}
