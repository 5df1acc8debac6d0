// What the page says of each pane.

import { decimal, plural, significant, whole } from "../../shared/format.js";
import { isWaiting, learnerOf, state } from "./state.js";

/** @import { Lineup, Race } from "./state.js" */

const MAIN_SETTINGS = ["policy", "alpha", "gamma", "epsilon", "n", "bonus"];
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
  "no-end": ["Cannot learn"],
  collapsed: ["Collapsed"],
  diverged: ["Diverged"],
  unpainted: ["No arrows"],
  "no-exact-values": ["No exact values", "plain"],
  biased: ["Cut short"],
  unvisited: ["Cells missed", "plain"],
  converged: ["Converged", "good"],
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
function achievementOf(race, pane) {
  const [{ panes, standings }, { world }] = [race.frame, race];
  if (learnerOf(race, pane).predicts) return `error ${errorOf(race, pane) ?? "not known"}`;
  if (standings.measure === "return") {
    const result = standings.results[pane];
    if (!result) return "return not known";
    const mayFall = result.success && world.maze.rules.slip && world.maze.grid.some((row) => row.includes("H"));
    const how = panes[pane].aimless ? " at random" : "";
    if (mayFall) return `success ${result.success}${how}`;
    return result.value === "−∞" ? "the policy may never end" : `return ${result.value}${how}`;
  }
  const { route, fault } = panes[pane];
  if (!fault) return `route ${whole(route ?? 0)}`;
  if (fault === "loops" && learnerOf(race, pane).has_preferences) return "no route: likeliest moves loop";
  return fault === "unlearnt" && standings.results[pane] ? "no route now" : FAULTS[fault];
}

/**
 * A predictor's error, with the digits that the standings give it. Null if it is not known.
 * @param {Race} race
 * @param {number} pane
 */
export function errorOf({ frame: { panes, standings } }, pane) {
  const { error = null } = panes[pane];
  if (standings.measure === "error") return standings.results[pane];
  return error === null ? null : error >= 1000 && error < 1e9 ? whole(error) : significant(error, 3);
}

/**
 * The settings that a pane shows: its main ones, and any other that someone chose.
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
      const symbol = /^[\w']+( rate| ahead)? ([α-ωn])$/.exec(label)?.[2] ?? label.toLowerCase();
      const choice = setting.name === "policy" ? `${value} policy` : `${value}`;
      const text = kind === "switch" ? label : typeof value === "number" ? `${symbol} ${decimal(value, 4)}` : choice;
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
  const painted = maze.rewards.length || maze.noise || maze.portals?.some(([, [, reward]]) => reward);
  const leader = typeof race.driver === "number" ? race.panes[race.driver].settings : {};
  // The optimal policy depends on γ.
  const samePolicy =
    leader.policy === settings.policy && (settings.policy !== "optimal" || leader.gamma === settings.gamma);
  const others =
    rules.step_reward ||
    rules.bump_reward ||
    painted ||
    cells.includes("C") ||
    (rules.hole_reward && cells.includes("H"));
  return [
    learner.caveat,
    settings.backtrack &&
      race.driver === "own" &&
      "Its jumps back to flags do not count as steps, so compare steps, not episodes.",
    settings.backtrack && race.driver !== "own" && "BackTrack is off while panes share one walk.",
    learner.values === "confidence" && others && "It ignores every reward except the goal's.",
    learner.values === "confidence" && rules.goal_reward <= 0 && "It counts the goal as 1.",
    follows &&
      learner.on_policy &&
      !learner.predicts &&
      "Off-policy now: it learns the values of a walk that is not its own.",
    follows &&
      learner.walks &&
      learner.predicts &&
      !samePolicy &&
      "It learns the values of a walk that is not its own, but its error is against its own policy's values.",
    settings.start_anywhere && race.driver !== "own" && "A shared walk always begins at the start.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * What the truth layer finds. Empty while it is off.
 * @param {Race} race
 * @param {number} pane
 */
export function verdictOf(race, pane) {
  const { truth, largest_error, error } = race.frame.panes[pane];
  if (!state.view.truth) return "";
  if (largest_error !== undefined) {
    if (error === null) return "Its exact values are not known";
    const largest = largest_error && `largest error ${significant(largest_error.error, 2)} (dashed)`;
    return ["Labels, where they fit: exact values", largest].filter(Boolean).join(" · ");
  }
  if (!truth) return "";
  const { solved, gamma, arrows, wrong_arrows, final_actions, right_final_actions } = truth;
  if (!solved) return `No exact solution was found at γ ${gamma}.`;
  // Rounded down, so that 100% means all.
  const share = Math.floor((100 * right_final_actions) / final_actions);
  const showsFinal = learnerOf(race, pane).arrows === "final" || state.view.arrows === "final";
  const gammaMatters = !race.world.rewards_only_the_goal || gamma === 1;
  return [
    arrows
      ? `${whole(wrong_arrows)} of ${plural(arrows, "arrow")} wrong${gammaMatters ? ` at γ ${gamma}` : ""}`
      : "No arrows to judge",
    final_actions && showsFinal && `${share}% of final actions right`,
    truth.error !== null && `error against Q* ${decimal(truth.error, 2)} (RMS)`,
  ]
    .filter(Boolean)
    .join(" · ");
}
