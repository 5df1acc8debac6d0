// The playback controls, the layers, the seed, and adding a pane.

import { changed, find } from "../../../shared/dom.js";
import { field } from "../../../shared/ui/fields.js";
import { dismiss, notify } from "../../../shared/ui/notices.js";
import { mountPlayback } from "../../../shared/ui/playback.js";
import * as actions from "../actions.js";
import { isBusy, isRunning, runOnItsWay, send } from "../client.js";
import { addTextView, addView, learners, MOST_PANES, state } from "../state.js";

export function mountToolbar() {
  const showPlayback = mountPlayback({
    toggle: actions.togglePlay,
    step: () => send({ type: "step" }),
    back: () => send({ type: "step", back: true }),
    finish: () => send({ type: "episode" }),
    reset: actions.reset,
    setSpeed: (speed) => actions.setView({ speed }),
  });
  const onward = ["#play", "#step", "#finish"].map((selector) => find(selector, HTMLButtonElement));
  const [seed, add] = [find("#seed", HTMLInputElement), find("#add-pane", HTMLButtonElement)];
  const main = find("main", HTMLElement);
  const chosenSeed = () => (runOnItsWay()?.recipe ?? state.race?.opening)?.seed ?? "";
  const changeSeed = () => seed.checkValidity() && actions.restart(() => ({ seed: seed.valueAsNumber }));
  const showSeed = field(seed, chosenSeed, changeSeed);
  add.onclick = () =>
    actions.restart(({ panes }) => {
      const fresh = ["fabl-shortest", ...learners.keys()].find(
        (name) => learners.has(name) && !panes.some(({ learner }) => learner === name),
      );
      return { panes: [...panes, { learner: fresh ?? "fabl", settings: {} }].slice(0, MOST_PANES) };
    });

  addView((race) => {
    const finished = actions.isFinished(race);
    const label = finished && actions.canContinue(race) ? "Continue" : undefined;
    showPlayback({ playing: isRunning(), speed: state.view.speed, label });
    const waitsForMove = race.driver === "hand" && race.frame.time === race.frame.furthest_time;
    for (const control of onward) control.disabled = waitsForMove || (finished && !(label && control.id === "play"));
    add.disabled = race.panes.length >= MOST_PANES;
    showSeed();
    main.classList.toggle("loading", runOnItsWay() !== null && state.progress === null);
    main.ariaBusy = String(isBusy() || state.reading || state.draft !== null);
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
  addView(() => {
    if (!changed(form, state.view)) return;
    const view = new Map(Object.entries(state.view));
    for (const input of form.querySelectorAll("input"))
      input.checked = [true, input.value].includes(/** @type {string} */ (view.get(input.name)));
  });
}
