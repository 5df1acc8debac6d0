// The page's keyboard shortcuts. Each is listed in the help dialog as it is bound.

import { find, make } from "./dom.js";

/** @typedef {{keys: string[], run: (event: KeyboardEvent) => unknown, when: () => boolean}} Binding */

/** @type {Binding[]} */
const bindings = [];
/** @type {Record<string, string>} */
const NAMES = { " ": "Space", Escape: "Esc", ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓", ArrowLeft: "←" };

/**
 * The latest binding whose `when` holds gets the key.
 * @param {string[]} keys values of KeyboardEvent.key, letters in lower case; "Ctrl+z" also matches Command
 * @param {string} description empty to leave it out of the list
 * @param {Binding["run"]} run
 * @param {Binding["when"]} [when]
 */
export function bindKeys(keys, description, run, when = () => true) {
  bindings.unshift({ keys, run, when });
  if (description) listKeys(keys, description);
}

/**
 * @param {string[]} keys
 * @param {string} description
 */
export function listKeys(keys, description) {
  const caps = keys.flatMap((key) => [
    make("kbd", {}, NAMES[key] ?? key.replace(/\b[a-z]$/, (letter) => letter.toUpperCase())),
    " ",
  ]);
  find("#keys", HTMLElement).append(make("div", {}, make("dt", {}, ...caps), make("dd", {}, description)));
}

/** Whether the control in focus needs this key for itself. @param {KeyboardEvent} event */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, textarea, input:not([type=range], [type=checkbox], [type=radio])")) return true;
  if (key === "Escape") return document.querySelector(":popover-open") !== null;
  if (/^(Arrow|Home|End)/.test(key)) return target.matches("input, select");
  // A control that was only clicked keeps the focus, and Space should still play.
  const pressable = target.matches("button, a, summary, select, input:not([type=range])");
  return key === "Enter" ? pressable : key === " " && pressable && target !== clicked;
}

/** @type {Element | null} */
let clicked = null;
addEventListener("pointerdown", ({ target }) => {
  clicked = target instanceof Element ? target.closest("button, select") : null;
});
addEventListener("focusin", ({ target }) => {
  if (target !== clicked) clicked = null;
});

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.altKey || isTaken(event)) return;
  const plain = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${plain}` : plain;
  const binding = bindings.find(({ keys, when }) => keys.includes(key) && when());
  if (!binding) return;
  event.preventDefault();
  binding.run(event);
});
