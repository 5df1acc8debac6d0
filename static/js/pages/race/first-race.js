// The race that the lab opens with. Its settings were chosen for its maze, so they do not go along to another.

import { sameMaze } from "../../maze/grid.js";
import { storedEntry } from "../../maze/library/store.js";
import { tabStore } from "../../shared/storage.js";
import { firstRace, isFileLearner, learners, MOST_PANES, offeredMazes, state } from "./state.js";

/** @import { Maze, Pane, Recipe, Settings } from "../../shared/server.js" */

const KEY = `fabl-chosen-1:${location.pathname}`;

/** The paper's three learners on a maze, and the first own one. @param {Maze} maze @returns {Recipe} */
export function defaultRecipe(maze) {
  const own = [...learners.keys()].filter(isFileLearner);
  const names = [...firstRace.panes.map(({ learner }) => learner), ...own].slice(0, MOST_PANES);
  return { maze, seed: 1, panes: names.map((learner) => ({ learner, settings: firstSettings(learner, maze) })) };
}

/**
 * A recipe does not say who chose a value, and the user may choose the very one that the first race has.
 * @param {string} learner
 * @param {Settings} settings
 */
export function noteChoice(learner, settings) {
  const choices = tabStore.read(KEY) ?? {};
  tabStore.write(KEY, { ...choices, [learner]: { ...choices[learner], ...settings } });
}

/**
 * A pane as it goes from one maze to another, with the settings that the user chose.
 * @param {Pane} pane
 * @param {Maze} from
 * @param {Maze} to
 * @returns {Pane}
 */
export function movedPane({ learner, settings }, from, to) {
  // The first maze may have been drawn on.
  const source = state.work.source ?? storedEntry(state.work.draft)?.source ?? "";
  const [given, choices] = [firstSettings(learner, offeredMazes[source] ?? from), tabStore.read(KEY)?.[learner] ?? {}];
  const chosen = Object.entries(settings).filter(([name, value]) => value !== given[name] || value === choices[name]);
  return { learner, settings: { ...firstSettings(learner, to), ...Object.fromEntries(chosen) } };
}

/**
 * @param {string} learner
 * @param {Maze} maze
 */
function firstSettings(learner, maze) {
  const pane = sameMaze(maze, firstRace.maze) ? firstRace.panes.find((pane) => pane.learner === learner) : null;
  return { ...pane?.settings };
}
