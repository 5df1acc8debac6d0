// Run and Check. Only these two allow a text to run, and only because the user pressed them.

import { storeRule } from "../../../shared/rule-store.js";
import { stash, unstash } from "../../../shared/storage.js";
import { request } from "../../../shared/transport/api.js";
import { allowRule, isAllowed, onRuleStopped } from "../../../shared/transport/rules.js";
import { showError } from "../../../shared/ui/notices.js";
import { canRaceTogether, restart } from "../actions.js";
import { audience, isLocked } from "../audience.js";
import { currentRun, send } from "../client.js";
import { raceSnapshot, remember, savedRun } from "../history.js";
import { driverNow, hasBegun, recipeNow } from "../runs.js";
import { showRun } from "../saved.js";
import { isWaiting, learners, redraw, state } from "../state.js";
import { claim, exerciseOf, rule, setRule } from "./state.js";
import { checkSize, currentText } from "./text.js";

/** @import { SavedRun } from "../../../shared/server.js" */

/** What the engine is busy with. @type {{doing: "run" | "check" | null}} */
export const work = { doing: null };

/** Resolves to whether the code is in the race. */
export function run() {
  return withCode("run", async (code) => {
    const [{ slot }, before] = [rule, savedRun()];
    if (!before || !canRaceTogether(before.recipe)) return false;
    const isLinks = code === before.recipe.code && code === rule.links[slot];
    // Once only, but a Check before it does not count.
    const stays = isLocked() || (isLinks && hasBegun(before) && isUnrun());
    allowRule(code);
    const loading = await (await request("api/rule/load", { code })).json();
    if (slot !== rule.slot) return false;
    setRule({ loading: { ...loading, code } });
    if (loading.problem || typeof currentRun()?.recipe.code !== "string") return false;
    const opened = await (stays ? showRun(before) : raceAfresh(claim(code)));
    // It may have hung, and been stopped, before the race could answer.
    if (!isAllowed(code)) return false;
    if (opened && (!stays || (!hasBegun(before) && audience.controls === "playback"))) send({ type: "play" });
    return opened;
  });
}

export function check() {
  return withCode("check", async (code) => {
    const { slot, task } = rule;
    allowRule(code);
    const checking = await (await request("api/rule/check", { code, name: task })).json();
    if (checking.verdict.passed && exerciseOf(slot)?.name === task) storeRule(slot, { passed: true });
    if (slot === rule.slot) setRule({ checking: { ...checking, code }, loading: null });
    return true;
  });
}

/** Opens the moment at which the checked rule first went wrong. */
export function showMoment() {
  const [moment, before] = [rule.checking?.run, savedRun()];
  if (!moment?.recipe.code || !before) return;
  const stashed = (isDetour() && rule.detour?.stashed) || stash(before);
  remember(raceSnapshot());
  setRule({ detour: { maze: moment.recipe.maze.grid.join(), stashed } });
  claim(moment.recipe.code);
  state.caption = moment.caption ?? "";
  // The list of updates takes room from the mazes. It is needed only where one step changes several of a cell's values.
  const ours = moment.recipe.panes.length > 1 ? learners.get(moment.recipe.panes[0].learner) : undefined;
  const isOneUpdate = ours?.timing === "step" && (ours.values !== "state" || ours.predicts);
  return showRun({ ...moment, view: { ...moment.view, why: isOneUpdate ? null : moment.view.why } });
}

/** Whether the race on show is a check's. */
export function isDetour() {
  return rule.detour !== null && currentRun()?.recipe.maze.grid.join() === rule.detour.maze;
}

/** Whether the race has code that has not run in it. */
export function isUnrun() {
  const { race } = state;
  return race?.panes.some((_, pane) => isWaiting(race, pane)) ?? false;
}

/** @param {string} code */
async function raceAfresh(code) {
  /** @type {SavedRun | undefined} */
  const usual = rule.detour && isDetour() ? await unstash(rule.detour.stashed) : undefined;
  const now = currentRun();
  // Nobody plays a race that is driven by hand.
  if (!usual) return restart(() => ({ code, ...(now && driverNow(now) === "hand" && { changes: [] }) }));
  remember();
  state.caption = usual.caption ?? "";
  return showRun({ ...usual, recipe: { ...recipeNow(usual), code }, moment: null, furthest: null });
}

/**
 * @param {"run" | "check"} doing
 * @param {(code: string) => Promise<boolean>} use
 */
async function withCode(doing, use) {
  if (work.doing) return false;
  const code = currentText();
  work.doing = doing;
  redraw();
  try {
    checkSize(code);
    return await use(code);
  } catch (error) {
    // The panel already says why the engine was ended.
    if (isAllowed(code) || rule.loading?.code !== code || !rule.loading.problem) showError(error);
    return false;
  } finally {
    work.doing = null;
    redraw();
  }
}

onRuleStopped((code, why) => {
  // Only the panel says why the pane now waits.
  setRule({ open: true, loading: { code, problem: why, line: null, notes: [], printed: "" } });
  if (code === currentRun()?.recipe.code) send({ type: "pause" });
});
