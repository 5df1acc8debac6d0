// The race that the lab opens with. Its settings were chosen for its maze, so they do not go along to another.

import { sameMaze, sizeOf } from "../../maze/grid.js";
import { same } from "../../shared/values.js";
import { firstRace, learners, MOST_PANES } from "./state.js";

/** @import { Maze, Pane, Recipe } from "../../shared/server.js" */

/** The paper's three learners on a maze, and the first own one. @param {Maze} maze @returns {Recipe} */
export function defaultRecipe(maze) {
  const own = [...learners.values()].filter(({ own }) => own).map(({ name }) => name);
  const names = [...firstRace.panes.map(({ learner }) => learner), ...own].slice(0, MOST_PANES);
  return { maze, seed: 1, panes: names.map((learner) => ({ learner, settings: firstSettings(learner, maze) })) };
}

/**
 * A pane as it goes from one maze to another, with the settings that the user chose.
 * @param {Pane} pane
 * @param {Maze} from
 * @param {Maze} to
 * @returns {Pane}
 */
export function movedPane({ learner, settings }, from, to) {
  // The first maze may have been drawn on, but that keeps its size.
  const given = same(sizeOf(from), sizeOf(firstRace.maze)) ? firstSettings(learner, firstRace.maze) : {};
  const chosen = Object.entries(settings).filter(([name, value]) => value !== given[name]);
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
