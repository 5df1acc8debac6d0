// What a link or a lesson lets its audience do: a caption above the race, and fewer controls.

import { setView } from "../race/actions.js";
import { addView, redraw, state } from "../race/state.js";
import { paneViews } from "../race/views/panes.js";
import { find, setText } from "../shared/dom.js";

/** @import { Controls } from "./saved.js" */

export const audience = {
  /** @type {Controls | "lesson"} */
  controls: "all",
  caption: "",
};
export const framed = window.top !== window;

// Keys that cannot alter the run.
const ALWAYS = ["f", "?", "Escape", "Enter", "0"];
const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];
const PLAYING = [...ALWAYS, " ", "b", "PageUp", "PageDown", "-", "+", "="];
const KEYS = { none: ALWAYS, playback: [...PLAYING, ...".,e[]"], lesson: [...PLAYING, ..."1234"] };

export function isLocked() {
  return audience.controls !== "all";
}

/** @param {Partial<typeof audience>} [wanted] */
export function setAudience({ controls = "all", caption = "" } = {}) {
  Object.assign(audience, { controls, caption });
  const edit = find("#edit", HTMLButtonElement);
  if (isLocked() && edit.ariaPressed === "true") edit.click();
  document.body.dataset.controls = controls;
  document.body.classList.toggle("locked", isLocked());
  find("#link-caption", HTMLElement).hidden = !caption;
  setText(find("#link-caption p", HTMLElement), caption);
  redraw();
}

export function mountAudience() {
  document.body.classList.toggle("framed", framed);
  find("#link-caption button", HTMLButtonElement).onclick = () => setAudience();
  addEventListener("keydown", guardKeys, true);
  const panes = find("#panes", HTMLElement);
  panes.addEventListener("pointerdown", (event) => isGuarded(event) && event.stopPropagation(), true);
  panes.addEventListener("click", (event) => isGuarded(event) && inspect(event));
  addView((race) => {
    for (const { element } of paneViews) find("select.learner", HTMLSelectElement, element).disabled = isLocked();
    document.body.classList.toggle("consulting", state.consulted !== null);
    document.body.classList.toggle("unstarted", race.frame.time === 0);
  });
}

/** @param {Event} event */
function isGuarded({ target }) {
  return isLocked() && target instanceof HTMLCanvasElement;
}

/** @param {MouseEvent} event */
function inspect(event) {
  const view = paneViews.find(({ canvas }) => canvas === event.target);
  const cell = view?.geometry?.cellAt(view.surface.pointOf(event)) ?? null;
  setView({ cell: cell === state.view.cell ? null : cell });
}

/** @param {KeyboardEvent} event */
function guardKeys(event) {
  if (audience.controls === "all") return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const drives = state.race?.driver === "hand" && audience.controls !== "lesson";
  const allowed = ARROWS.includes(key) ? !drives && !event.shiftKey : KEYS[audience.controls].includes(key);
  if (!allowed) event.stopPropagation();
}
