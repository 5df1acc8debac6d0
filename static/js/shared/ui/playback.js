// Play, step and speed: the controls of the `playback` macro, and their keys.

import { find, setText } from "../dom.js";
import { brief } from "../format.js";
import { bindKeys } from "./keys.js";

/** @typedef {number | null} Speed steps a second, or null for full speed */

/**
 * @typedef {object} PlaybackActions
 * @property {() => void} toggle
 * @property {() => unknown} step if it gives a promise, a key that is held down waits for that
 * @property {() => unknown} back
 * @property {() => unknown} finish the episode or the game
 * @property {() => void} reset
 * @property {(speed: Speed) => void} setSpeed
 */

/** @type {Speed[]} */
const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 125, 250, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 1e5, 1e6, null];

/**
 * Returns the function that shows the controls' state.
 * @param {PlaybackActions} actions
 */
export function mountPlayback(actions) {
  const [play, slider] = [find("#play", HTMLButtonElement), find("#speed", HTMLInputElement)];
  const [playLabel, speedLabel] = [find("#play-label", HTMLElement), find("#speed-label", HTMLElement)];
  /** @type {[string, string[], string, () => unknown][]} */
  const controls = [
    ["#play", [" ", "b"], "Play or pause", actions.toggle],
    ["#step", ["."], "One step", actions.step],
    ["#back", [","], "One step back", actions.back],
    ["#finish", ["e", "PageDown"], find("#finish", HTMLElement).title.replace(/ \(.*/, ""), actions.finish],
    ["#reset", ["r"], "Reset", actions.reset],
  ];
  for (const [selector, keys, description, action] of controls) {
    const control = find(selector, HTMLButtonElement);
    const repeats = selector !== "#play" && selector !== "#reset";
    control.toggleAttribute("data-repeats", repeats);
    let unanswered = 0;
    const act = async (held = false) => {
      // Every press counts, but a held key must not run ahead of the server.
      if (held && (unanswered || !repeats)) return;
      unanswered++;
      await action();
      unanswered--;
    };
    control.onclick = () => act();
    bindKeys(
      keys,
      description,
      ({ repeat }) => act(repeat),
      () => !control.disabled,
    );
  }

  Object.assign(slider, { min: 0, max: SPEEDS.length - 1 });
  slider.oninput = () => actions.setSpeed(SPEEDS[slider.valueAsNumber]);
  bindKeys(["-", "+"], "Slower or faster", ({ key }) => nudge(key === "-" ? -1 : 1));
  bindKeys(["="], "", () => nudge(1));
  /** @param {number} notches */
  function nudge(notches) {
    slider.stepUp(notches);
    actions.setSpeed(SPEEDS[slider.valueAsNumber]);
  }

  /** @param {{playing: boolean, speed: Speed, label?: string}} state */
  return ({ playing, speed, label }) => {
    play.classList.toggle("playing", playing);
    setText(playLabel, playing ? "Pause" : (label ?? "Play"));
    const text = speed ? `${brief(speed)} step${speed === 1 ? "" : "s"}/s` : "full speed";
    if (slider.ariaValueText === text) return;
    slider.valueAsNumber = SPEEDS.findIndex((notch) => notch === null || (speed !== null && notch >= speed));
    slider.ariaValueText = text;
    setText(speedLabel, text);
  };
}
