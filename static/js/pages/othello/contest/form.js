// Race: the form that sets a contest.

import { find } from "../../../shared/dom.js";
import { field } from "../../../shared/ui/fields.js";
import { showError } from "../../../shared/ui/notices.js";
import { same } from "../../../shared/values.js";
import { catalogue, usualContest } from "../catalogue.js";
import { mountMenus } from "../forms.js";
import { addView, state } from "../state.js";
import { mountRacing } from "./running.js";
import { Standings } from "./standings.js";

export function mountRace() {
  const [form, start] = [find("#contest", HTMLFormElement), find("#start-race", HTMLButtonElement)];
  const standings = new Standings(find("#race-part", HTMLElement));
  const { job, replace } = mountRacing("race");
  const change = mountMenus(form, "contest", "race", usualContest);
  const accepted = mountSeeds(form, change);
  const isOld = () => state.race !== null && !same(state.race.contest, state.contest);

  form.onsubmit = () => {
    // Enter in the box of seeds submits too, and must not start a race that was not asked for.
    if (!accepted() || start.hidden) return;
    const focused = document.activeElement === start;
    replace({ contest: state.contest });
    // Cancel and Start take each other's place, and the focus goes along.
    if (focused) job.cancelButton.focus();
  };
  const revert = find("#old-settings", HTMLButtonElement);
  revert.onclick = () => {
    change(state.race?.contest ?? {});
    start.focus({ preventScroll: true });
  };
  addView(() => {
    if (state.part !== "race") return;
    revert.hidden = !isOld();
    const wasHidden = start.hidden;
    start.hidden = state.race?.status === "running" && !isOld();
    const focusIsLost = document.activeElement === document.body || document.activeElement === job.cancelButton;
    if (wasHidden && !start.hidden && focusIsLost) start.focus({ preventScroll: true });
    standings.show(state.race, state.contest);
  });
}

/**
 * Returns a function that says whether the number just typed was accepted.
 * @param {HTMLFormElement} form
 * @param {(changes: {seeds: number}) => void} change
 */
function mountSeeds(form, change) {
  const seeds = find("[name=seeds]", HTMLInputElement, form);
  let refused = false;
  const changeSeeds = () => {
    if (seeds.validity.valid) return change({ seeds: seeds.valueAsNumber });
    showError(`On this board, Seeds must be a whole number from 1 to ${seeds.max}.`);
    refused = true;
    setTimeout(() => {
      refused = false;
    });
  };
  addView(() => {
    seeds.max = `${catalogue.race_seeds[state.contest.size]}`;
  });
  addView(field(seeds, () => state.contest.seeds, changeSeeds));
  return () => !refused;
}
