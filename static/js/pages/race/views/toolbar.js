// The playback controls, the layers, the seed, and adding a pane.

import { changed, find } from "../../../shared/dom.js";
import { field } from "../../../shared/ui/fields.js";
import { dismiss, notify } from "../../../shared/ui/notices.js";
import { mountPlayback } from "../../../shared/ui/playback.js";
import * as actions from "../actions.js";
import { isFollowing } from "../class/state.js";
import { isBusy, isRunning, runOnItsWay, send } from "../client.js";
import { addPageView, addTextView, learners, MOST_PANES, shownRace, state } from "../state.js";

/** @import { RaceCommand } from "../../../shared/server.js" */

export function mountToolbar() {
  // The keys work even while the buttons are inert.
  const move = (/** @type {RaceCommand} */ command) => actions.hasNoRunYet() || send(command);
  const showPlayback = mountPlayback({
    toggle: actions.togglePlay,
    step: () => move({ type: "step" }),
    back: () => move({ type: "step", back: true }),
    finish: () => move({ type: "episode" }),
    reset: actions.reset,
    setSpeed: (speed) => actions.setView({ speed }),
  });
  const onward = ["#play", "#step", "#finish"].map((selector) => find(selector, HTMLButtonElement));
  const [seed, add] = [find("#seed", HTMLInputElement), find("#add-pane", HTMLButtonElement)];
  const partsOf = (/** @type {string} */ selector) => document.querySelectorAll(/** @type {"div"} */ (selector));
  const needRun = partsOf("#back, #step, #finish, #reset, .speed, #maze-controls, #race-controls");
  const needRace = partsOf("#share, #drive-button, .arena, #inspector, .results");
  const main = find("main", HTMLElement);
  const chosenSeed = () => (runOnItsWay()?.recipe ?? state.race?.opening)?.seed ?? "";
  const changeSeed = () => seed.checkValidity() && actions.restart(() => ({ seed: seed.valueAsNumber }));
  const showSeed = field(seed, chosenSeed, changeSeed);
  add.onclick = () =>
    actions.restart(({ panes }) => {
      const fresh = ["fabl-shortest", ...learners.keys()].find(
        (name) => learners.has(name) && !learners.get(name)?.own && !panes.some(({ learner }) => learner === name),
      );
      return { panes: [...panes, { learner: fresh ?? "fabl", settings: {} }].slice(0, MOST_PANES) };
    });

  addPageView(() => {
    const race = shownRace();
    const finished = race !== null && actions.isFinished(race);
    const label = finished && actions.canContinue(race) ? "Continue" : undefined;
    showPlayback({ playing: isRunning(), speed: state.view.speed, label });
    const waitsForMove = race?.driver === "hand" && race.frame.time === race.frame.furthest_time;
    for (const control of onward) control.disabled = waitsForMove || (finished && !(label && control.id === "play"));
    add.disabled = ((race ?? state.outline)?.panes.length ?? 0) >= MOST_PANES;
    for (const part of needRun) part.inert = actions.hasNoRunYet();
    for (const part of needRace) part.inert = state.waiting;
    showSeed();
    main.classList.toggle("waiting", state.waiting);
    main.classList.toggle("loading", !state.waiting && runOnItsWay() !== null && state.progress === null);
    // A student may wait long for a race, and must be told why.
    main.ariaBusy = String((state.waiting && !isFollowing()) || isBusy() || state.reading || state.draft !== null);
  });
  addTextView(showProgress);
  mountLayers();
}

function showProgress() {
  if (state.progress === null) return dismiss("progress");
  const text = state.progress ? `Replaying the run… ${Math.floor(100 * state.progress)}%` : "Still walking…";
  notify(text, { key: "progress", sticky: true, offer: { label: "Cancel", run: actions.cancelReplay } });
}

function mountLayers() {
  const form = find("#layers", HTMLFormElement);
  form.oninput = ({ target }) => {
    if (target instanceof HTMLInputElement)
      actions.setView({ [target.name]: target.type === "radio" ? target.value : target.checked });
  };
  addPageView(() => {
    if (!changed(form, state.view)) return;
    const view = new Map(Object.entries(state.view));
    for (const input of form.querySelectorAll("input"))
      input.checked = [true, input.value].includes(/** @type {string} */ (view.get(input.name)));
  });
}
