// The question that the lab opens with. It stands in the place of the results, until the user has begun.

import { sameMaze } from "../../../maze/grid.js";
import { find, framed } from "../../../shared/dom.js";
import { tabStore } from "../../../shared/storage.js";
import { same } from "../../../shared/values.js";
import { togglePlay } from "../actions.js";
import { currentRun, isRunning } from "../client.js";
import { defaultRecipe } from "../first-race.js";
import { hasBegun, recipeNow } from "../runs.js";
import { addPageView, firstRace, state } from "../state.js";

const KEY = `fabl-begun-1:${location.pathname}`;
const welcome = find("#welcome", HTMLElement);

export function mountWelcome() {
  find("button", HTMLButtonElement, welcome).onclick = () => {
    togglePlay();
    find("#play", HTMLButtonElement).focus({ preventScroll: true });
  };
  addPageView(() => {
    // A look at a lesson does not begin one's own race, so Back finds the question again.
    if (state.visiting) welcome.hidden = true;
    if (!welcome.hidden && !isUntouched()) endWelcome();
  });
}

/** Call it as the user's own race opens, once its maze is known. */
export function offerWelcome() {
  welcome.hidden = framed || tabStore.read(KEY) || !sameMaze(state.work.maze, firstRace.maze);
}

export function endWelcome() {
  welcome.hidden = true;
  if (!framed) tabStore.write(KEY, true);
}

function isUntouched() {
  const run = currentRun();
  if (isRunning() || state.view.cell !== null || document.querySelector(".editing, .writing")) return false;
  if (!run) return true;
  if (hasBegun(run) || run.recipe.changes?.length) return false;
  const [now, first] = [recipeNow(run), defaultRecipe(firstRace.maze)];
  return sameMaze(now.maze, first.maze) && same([now.panes, now.seed], [first.panes, first.seed]);
}
