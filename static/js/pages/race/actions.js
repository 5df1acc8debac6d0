// Everything that a person can do to the race.

import { newestOnly } from "../../shared/transport/connection.js";
import { showError } from "../../shared/ui/notices.js";
import { currentRun, isRunning, lookCommand, paceCommand, runOnItsWay, send } from "./client.js";
import { noteChoice } from "./first-race.js";
import { raceSnapshot, remember } from "./history.js";
import { ownCode } from "./rule/state.js";
import { driverNow, isRewound, recipeNow } from "./runs.js";
import { DEFAULT_VIEW, isFileLearner, learners, redraw, state, usesMyRule, usualMeasure } from "./state.js";

/** @import { Change, Pane, Recipe, Settings } from "../../shared/server.js" */
/** @import { Snapshot } from "./history.js" */
/** @import { Run } from "./runs.js" */
/** @import { Layers, Race } from "./state.js" */

const MOST_EPISODES = 1e6;

/**
 * Shows a whole run, paused at its moment. If the server refuses it, the race on show stays.
 * @param {Run} run
 * @param {Partial<Layers>} [view]
 */
export function openRun(run, view = {}) {
  send({ type: "pause" });
  const before = currentRun();
  Object.assign(state, { why: null, consulted: null, cursor: null, draft: null });
  setView({ ...DEFAULT_VIEW, measure: usualMeasure(run.recipe), ...view });
  // The editor must know whose maze is on show.
  dispatchEvent(new CustomEvent("run-opening", { detail: run }));
  const opening = open(run, before);
  if (state.playAsked) send({ type: "play" });
  state.playAsked = false;
  return opening;
}

/**
 * @param {Run} run
 * @param {Run | null} before
 */
async function open(run, before) {
  const draft = state.draft;
  const done = await send({ type: "open", ...run });
  if (state.draft === draft) state.draft = null;
  // The refused one may have cut a replay short, or failed in its own.
  if (!done && before && !runOnItsWay()) send({ type: "open", ...before });
  return done;
}

/**
 * Starts again from nothing, with the maze and settings as they now stand.
 * @param {(recipe: Recipe) => Partial<Recipe>} alter
 * @param {Snapshot | null} [discarded]
 * @param {string} [notice] offers to bring the old race back
 */
export async function restart(alter, discarded = raceSnapshot(), notice = undefined) {
  const run = currentRun();
  if (!run) return false;
  const [current, driver] = [recipeNow(run), driverNow(run)];
  const recipe = { ...current, ...alter(current) };
  if (!canRaceTogether(recipe)) return false;
  recipe.code = usesMyRule(recipe) ? (recipe.code ?? ownCode()) : null;
  const samePanes = recipe.panes.every(({ learner }, pane) => learner === current.panes[pane]?.learner);
  if (driver === "hand" || (driver !== "own" && samePanes && driver < recipe.panes.length)) {
    recipe.changes ??= [{ kind: "drive", driver, at: recipe.panes.map(() => 0) }];
  }
  const takeBack = remember(discarded, discarded?.minor ? undefined : notice);
  if (!samePanes || recipe.panes.length !== current.panes.length) setWhy(null);
  state.consulted = null;
  const { measure } = state.view;
  suitMeasure(current, recipe);
  const done = await open({ recipe }, run);
  if (!done) {
    takeBack();
    setView({ measure });
  }
  return done;
}

/**
 * Shows another curve, if a change has made this another kind of race.
 * @param {Parameters<typeof usualMeasure>[0]} before
 * @param {Parameters<typeof usualMeasure>[0]} after
 */
export function suitMeasure(before, after) {
  if (usualMeasure(before) !== usualMeasure(after)) setView({ measure: usualMeasure(after) });
}

/** If not, it says why. @param {Recipe} recipe */
export function canRaceTogether(recipe) {
  const file = usesMyRule(recipe) && recipe.panes.find(({ learner }) => isFileLearner(learner));
  if (!file) return true;
  const name = learners.get(file.learner)?.label;
  showError(`“My own rule” runs in your browser and ${name} runs on the server, so one race cannot have both.`);
  return false;
}

export function reset() {
  send({ type: "pause" });
  return restart(() => ({}));
}

/**
 * Restarts with one pane altered.
 * @param {number} pane
 * @param {(pane: Pane) => Pane} alter
 */
export function replacePane(pane, alter) {
  return restart(({ panes, styles }) => {
    const altered = alter(panes[pane]);
    const isNew = altered.learner !== panes[pane].learner;
    return {
      panes: panes.with(pane, altered),
      styles: styles?.map((style, index) => (isNew && index === pane ? null : style)),
    };
  });
}

/** Restarts without one pane. @param {number} pane */
export function removePane(pane) {
  /** @param {Recipe} recipe */
  const without = ({ panes, styles }) =>
    panes.length > 1 ? { panes: panes.toSpliced(pane, 1), styles: styles?.toSpliced(pane, 1) } : {};
  // A cross does not look as if it would end the run.
  return restart(without, raceSnapshot(), "The race has started again without that pane.");
}

/**
 * Changes settings in mid-run, or restarts if one of them cannot change.
 * @param {number} pane
 * @param {Settings} settings
 * @param {boolean} restarts
 */
export function tune(pane, settings, restarts) {
  if (state.race) noteChoice(state.race.panes[pane].learner, settings);
  if (!restarts) return makeChange({ kind: "tune", pane, settings });
  return replacePane(pane, (old) => ({ ...old, settings: { ...old.settings, ...settings } }));
}

/** Any change but an edit, which belongs to the editor. @param {Change} change */
export async function makeChange(change) {
  const [run, snapshot] = [currentRun(), change.kind === "tune" ? raceSnapshot() : null];
  const discards = change.kind === "forget" || (run && isRewound(run));
  const takeBack = remember(discards ? raceSnapshot() : snapshot && { ...snapshot, minor: true });
  const done = await send({ type: "change", change });
  if (!done) takeBack();
  return done;
}

/** @param {Race} race */
export function isFinished(race) {
  return race.frame.panes.every((pane) => pane.finished);
}

/** Whether moving the finish line would let a pane go on. @param {Race} race */
export function canContinue({ frame }) {
  return frame.finish < MOST_EPISODES && frame.panes.some((pane) => pane.episodes >= frame.finish);
}

/** Whether the page's first link or lesson is still being read. */
export function hasNoRunYet() {
  return state.waiting && state.reading;
}

export function togglePlay() {
  const running = isRunning();
  if (hasNoRunYet()) {
    state.playAsked = !running;
    return redraw();
  }
  if (!running && state.race && isFinished(state.race)) send({ type: "continue" });
  send({ type: running ? "pause" : "play" });
}

/** Stops a replay where it is. That leaves only the run's beginning, so the whole is put away first. */
export function cancelReplay() {
  remember(raceSnapshot(), state.progress ? "The replay was stopped before its end." : undefined);
  send({ type: "cancel" });
}

/** While a pointer drags, only the newest request waits. */
export const seek = newestOnly((/** @type {number} */ to, /** @type {"steps" | "episodes" | number} */ axis) =>
  send({ type: "seek", axis, to }),
);

/** @param {Partial<Layers>} changes */
export function setView(changes) {
  Object.assign(state.view, changes);
  if (state.view.cell === null) state.why = null;
  send(paceCommand());
  send(lookCommand());
  redraw();
}

/** @param {typeof state.why} why */
export function setWhy(why) {
  state.why = why;
  setView({});
}
