// The one owner of the keyboard. A control keeps a key only while it is typed in, or if the keyboard led to it.

import "./clicks.js";
import { find, make } from "../dom.js";
import { dismissProblem } from "./notices.js";
import { openPopover } from "./popovers.js";

/** @typedef {{keys: string[], run: (event: KeyboardEvent) => unknown, when: () => boolean}} Binding */

/** @type {Binding[]} */
const bindings = [];
/** @type {Record<string, string>} */
const NAMES = { " ": "Space", Escape: "Esc", ArrowUp: "↑", ArrowRight: "→", ArrowDown: "↓", ArrowLeft: "←" };
const FIELD = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
const UNDO_KEY = /^Ctrl\+(Shift\+)?[zy]$/;
const PRESSABLE = "button, a, summary, select, input:not([type=range])";

/** The rows of the help dialog, with their keys. @type {Map<HTMLElement, string[]>} */
const listed = new Map();
/** @type {(key: string, shifted: boolean) => boolean} */
let isAllowed = () => true;
let byKeyboard = true;
/** Of the field in focus: nothing typed yet, typed but not taken up, or closed with Enter. */
let typing = /** @type {"ready" | "under-way" | "entered"} */ ("ready");

/**
 * The latest binding whose `when` holds gets the key.
 * @param {string[]} keys values of KeyboardEvent.key, letters in lower case; "Ctrl+z" also matches Command
 * @param {string} description empty to leave it out of the help dialog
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
  const row = make("div", {}, make("dt", {}, ...caps), make("dd", {}, description));
  listed.set(find("#keys", HTMLElement).appendChild(row), keys);
}

/** Leaves out of the help what `restrictKeys` refuses. */
export function showUsableKeys() {
  for (const [row, keys] of listed) row.hidden = !keys.some((key) => isAllowed(key, keys.includes("Shift")));
}

/** No binding gets a key that `test` refuses. @param {typeof isAllowed} test */
export function restrictKeys(test) {
  isAllowed = test;
}

/** Whether the focus was last moved by Tab, and not by a click. */
export function focusIsByKeyboard() {
  return byKeyboard;
}

/**
 * @param {HTMLElement} control
 * @param {string} key
 */
function keepsKey(control, key) {
  if (control.isContentEditable) return true;
  if (control.closest("dialog")) return !(control.closest("[data-undoes]") && UNDO_KEY.test(key));
  if (key === "Escape") return openPopover() !== null || (control.matches(FIELD) && typing === "under-way");
  if (control.matches(FIELD)) return fieldKeepsKey(control.matches("[type=number]"), key);
  if (!byKeyboard) return false;
  if (/^(Arrow|Home|End)/.test(key)) return control.matches("input, select");
  return (key === "Enter" || key === " ") && control.matches(PRESSABLE);
}

/**
 * @param {boolean} numeric
 * @param {string} key
 */
function fieldKeepsKey(numeric, key) {
  if (UNDO_KEY.test(key)) return typing === "under-way";
  if (key.startsWith("Page") || (numeric && key === " ")) return false;
  return !numeric || typing !== "entered" || /^(\d|Enter)$/.test(key);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const control = event.target instanceof HTMLElement ? event.target : document.body;
  // Filling a form from the browser's memory sends a key event with no key.
  const plain = event.key?.length === 1 ? event.key.toLowerCase() : (event.key ?? "");
  const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${plain}` : plain;
  byKeyboard ||= plain === "Tab";
  if (event.defaultPrevented || event.altKey) return;
  if (keepsKey(control, key)) {
    if (key === "Enter" && control.matches(FIELD)) typing = "entered";
    return;
  }
  if (key === "Ctrl+a" && typing === "entered") typing = "ready";
  const binding = isAllowed(key, event.shiftKey) && bindings.find(({ keys, when }) => keys.includes(key) && when());
  // With nothing else to do, Space would press a clicked button again, and a letter would pick from a clicked menu.
  const stray = !byKeyboard && key.length === 1 && control.matches(PRESSABLE) && !control.matches(FIELD);
  if (!binding && !stray) return;
  event.preventDefault();
  dismissProblem();
  // A field's last value is taken up first, and some browsers press a button as the key comes up.
  if (typing === "under-way" || (!byKeyboard && control.matches(PRESSABLE))) control.blur();
  if (binding) binding.run(event);
}

addEventListener("keydown", onKey);
for (const [type, next] of /** @type {const} */ ([
  ["pointerdown", "ready"],
  ["focusout", "ready"],
  ["input", "under-way"],
  ["change", "ready"],
])) {
  /** @param {Event} event */
  const note = ({ target }) => {
    byKeyboard &&= type !== "pointerdown";
    // Enter comes before the change that it makes.
    if (target instanceof Element && target.matches(FIELD) && !(type === "change" && typing === "entered"))
      typing = next;
  };
  addEventListener(type, note, true);
}
