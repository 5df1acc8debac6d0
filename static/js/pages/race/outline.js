// The race before its first frame: the maze and the learners, from the recipe that is on its way.

import { replaced } from "../../shared/dom.js";
import { currentRun, runOnItsWay } from "./client.js";
import { driverNow, recipeNow } from "./runs.js";
import { addPageView, learners, state } from "./state.js";

/** @import { LineStyle, Pane } from "../../shared/server.js" */
/** @import { Run } from "./runs.js" */
/** @import { Outline } from "./state.js" */

/** Call it before any other view is added. */
export function mountOutline() {
  addPageView(() => {
    if (!state.waiting) return;
    // A race that is about to give way to another is not shown, even for a moment.
    if (state.race && !state.reading && (!runOnItsWay() || state.progress !== null)) state.waiting = false;
    const run = state.reading ? state.awaitedLesson : state.waiting ? currentRun() : null;
    if (replaced(mountOutline, [run?.recipe])) state.outline = run ? outlineOf(run) : null;
  });
}

/** Null if the server will refuse the run, for lack of a learner. @param {Run} run @returns {Outline | null} */
function outlineOf(run) {
  const [{ maze, panes }, given] = [recipeNow(run), run.recipe.panes];
  if (!panes.every(({ learner }) => learners.has(learner))) return null;
  return {
    world: { maze },
    panes: panes.map(({ learner, settings }, pane) => ({
      learner,
      settings: { ...defaultsOf(learner), ...given[pane].settings, ...settings },
      chosen: Object.keys(settings),
    })),
    styles: panes.map((pane) => styleOf(pane, panes)),
    driver: driverNow(run),
    begun: run.moment?.map(Boolean) ?? [],
    settingsGuessed: !given.every(({ chosen }) => chosen),
  };
}

/** The server fits them to the maze, so these only keep the room. @param {string} learner */
function defaultsOf(learner) {
  return Object.fromEntries((learners.get(learner)?.settings ?? []).map((setting) => [setting.name, setting.default]));
}

/**
 * Grey, unless the learner has a colour of its own. The server hands out the others.
 * @param {Pane} pane
 * @param {Pane[]} panes
 * @returns {LineStyle}
 */
function styleOf({ learner }, panes) {
  const fixed = learners.get(learner)?.colour ?? null;
  const hasTwin = panes.filter((other) => other.learner === learner).length > 1;
  return fixed === null || hasTwin ? { tint: "line", dash: 0 } : { tint: `learner-${fixed}`, dash: fixed };
}
