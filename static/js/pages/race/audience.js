// What a link, a lesson or a class lets its audience do: a caption above the race, and fewer controls.

import { find, framed, setText } from "../../shared/dom.js";
import { restrictKeys } from "../../shared/ui/keys.js";
import { remember } from "./history.js";
import { addLineupView, redraw, state } from "./state.js";

/** @import { Controls } from "../../shared/server.js" */

export const audience = {
  /** @type {Controls | "lesson" | "class"} */
  controls: "all",
};

// Keys that cannot alter the run.
const ALWAYS = ["f", "?", "Escape", "Enter", "0"];
const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
const PLAYING = [...ALWAYS, " ", "b", "PageUp", "PageDown", "-", "+", "="];
const KEYS = {
  none: ALWAYS,
  class: [...ALWAYS, ..."12345"],
  playback: [...PLAYING, ...".,e[]"],
  lesson: [...PLAYING, ..."1234"],
};

export function isLocked() {
  return audience.controls !== "all";
}

/** @param {Partial<typeof audience> & {caption?: string}} [wanted] */
export function setAudience({ controls = "all", caption = "" } = {}) {
  [audience.controls, state.caption] = [controls, caption];
  const edit = find("#edit", HTMLButtonElement);
  if (isLocked() && edit.ariaPressed === "true") edit.click();
  document.body.dataset.controls = controls;
  document.body.classList.toggle("locked", isLocked());
  redraw();
}

export function mountAudience() {
  document.body.classList.toggle("framed", framed);
  find("#link-caption button", HTMLButtonElement).onclick = () => {
    remember();
    setAudience();
  };
  restrictKeys(allowsKey);
  const panes = find("#panes", HTMLElement);
  const [caption, words] = [find("#link-caption", HTMLElement), find("#link-caption p", HTMLElement)];
  addLineupView((race) => {
    caption.hidden = !state.caption;
    setText(words, state.caption);
    for (const control of panes.querySelectorAll(".learner, .tweaks button"))
      control.toggleAttribute("disabled", isLocked());
    document.body.classList.toggle("diagnosing", state.consulted !== null);
    document.body.classList.toggle("unstarted", "frame" in race ? race.frame.time === 0 : !race.begun.includes(true));
  });
}

/**
 * @param {string} key
 * @param {boolean} shifted
 */
function allowsKey(key, shifted) {
  if (audience.controls === "all") return true;
  const drives = state.race?.driver === "hand" && !["lesson", "class"].includes(audience.controls);
  return ARROWS.includes(key) ? !drives && !shifted : KEYS[audience.controls].includes(key);
}
