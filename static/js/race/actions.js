// Everything that a person can do to the race.

import { newestOnly } from "../shared/connection.js";
import { dismiss, notify } from "../shared/notices.js";
import { lookCommand, paceCommand, runOf, send } from "./client.js";
import { DEFAULT_VIEW, learners, redraw, shownMaze, state } from "./state.js";

/** @import { Settings } from "../shared/settings-form.js" */
/** @import { Race } from "./state.js" */
/** @import { Change, Maze, Pane, Recipe, Run, View } from "./types.js" */

export const MOST_PANES = 4;
export const MOST_EPISODES = 1e6;

/** The paper's three learners on a maze, and the first own one. @param {Maze} maze @returns {Recipe} */
export function defaultRecipe(maze) {
  const own = [...learners.values()].filter((row) => row.own).map(({ name }) => name);
  const names = ["q-learning", "monte-carlo", "fabl", ...own].slice(0, MOST_PANES);
  return { maze, seed: 1, panes: names.map((learner) => ({ learner, settings: {} })) };
}

/**
 * Shows a whole run, paused at its moment. If the server refuses it, the race on show stays.
 * @param {Run} run
 * @param {Partial<View>} [view]
 */
export async function openRun(run, view = {}) {
  send({ type: "pause" });
  Object.assign(state, { why: null, consulted: null, cursor: null });
  setView({ ...DEFAULT_VIEW, ...view });
  const done = await open(run);
  // The editor must know whose maze is on show.
  dispatchEvent(new CustomEvent("run-opened", { detail: { run, done } }));
  return done;
}

/** The recipe of an opening that has not been answered yet, so that quick changes build on each other. @type {Recipe | null} */
let opening = null;

/** @param {Run} run */
async function open(run) {
  dismiss("removed");
  opening = run.recipe;
  const draft = state.draft;
  const done = await send({ type: "open", ...run });
  if (opening === run.recipe) opening = null;
  if (done && state.draft === draft) state.draft = null;
  return done;
}

/** The maze, learners and seed as they now stand, with only the settings that someone chose. @param {Race} race */
export function currentRecipe(race) {
  const { maze, panes, seed } = opening ?? { maze: shownMaze(race), panes: race.cast, seed: race.opening.seed };
  return { maze, seed, panes: panes.map(withoutDefaults) };
}

/** @param {Pane} pane @returns {Pane} */
function withoutDefaults({ learner, settings, chosen }) {
  return {
    learner,
    settings: Object.fromEntries(Object.entries(settings).filter(([name]) => chosen?.includes(name) ?? true)),
  };
}

/**
 * Starts again from nothing, with the maze and settings as they now stand.
 * @param {(recipe: Recipe) => Partial<Recipe>} [alter]
 */
export async function restart(alter = () => ({})) {
  const { race } = state;
  if (!race) return false;
  const current = currentRecipe(race);
  const recipe = { ...current, ...alter(current) };
  const samePanes = recipe.panes.every(({ learner }, pane) => learner === race.cast[pane]?.learner);
  if (race.driver === "hand" || (race.driver !== "own" && samePanes && race.driver < recipe.panes.length)) {
    recipe.changes = [{ kind: "drive", driver: race.driver, at: recipe.panes.map(() => 0) }];
  }
  if (!samePanes || recipe.panes.length !== race.cast.length) setWhy(null);
  state.consulted = null;
  return open({ recipe });
}

export function reset() {
  send({ type: "pause" });
  return restart();
}

/**
 * Restarts with one pane altered.
 * @param {number} pane
 * @param {(pane: Pane) => Pane} alter
 */
export function replacePane(pane, alter) {
  return restart(({ panes }) => ({ panes: panes.with(pane, alter(panes[pane])) }));
}

/** Restarts without one pane. A cross does not look as if it would end the run, so this can be undone. @param {number} pane */
export async function removePane(pane) {
  const before = state.race && runOf(state.race);
  const done = await restart(({ panes }) => ({ panes: panes.length > 1 ? panes.toSpliced(pane, 1) : panes }));
  if (!done || !before?.furthest?.some(Boolean)) return;
  const offer = { label: "Bring it back", run: () => openRun(before, state.view) };
  notify("The race has started again without that pane.", { key: "removed", offer });
}

/**
 * Changes settings in mid-run, or restarts if one of them cannot change.
 * @param {number} pane
 * @param {Settings} settings
 * @param {boolean} restarts
 */
export function tune(pane, settings, restarts) {
  if (!restarts) return makeChange({ kind: "tune", pane, settings });
  return replacePane(pane, (old) => ({ ...old, settings: { ...old.settings, ...settings } }));
}

/** @param {Change} change */
export function makeChange(change) {
  return send({ type: "change", change });
}

/** @param {Race} race */
export function isFinished(race) {
  return race.frame.panes.every((pane) => pane.finished);
}

/** Whether moving the finish line would let a pane go on. @param {Race} race */
export function canContinue({ frame }) {
  return frame.finish < MOST_EPISODES && frame.panes.some((pane) => pane.episodes >= frame.finish);
}

export function togglePlay() {
  if (state.progress !== null) send({ type: "cancel" });
  else if (!state.playing && state.race && isFinished(state.race)) send({ type: "continue" });
  send({ type: state.playing || state.progress !== null ? "pause" : "play" });
}

/** While a key repeats or a pointer drags, only the newest request waits. */
export const step = newestOnly((/** @type {boolean} */ back) => send({ type: "step", back }));
export const finishEpisode = newestOnly(() => send({ type: "episode" }));
export const seek = newestOnly((/** @type {number} */ to, /** @type {"steps" | "episodes" | number} */ axis) =>
  send({ type: "seek", axis, to }),
);

/** @param {Partial<View>} changes */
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
