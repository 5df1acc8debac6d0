// A menu or a box that shows the page's state, and nothing else.

import { changed } from "../dom.js";
import { showError } from "./notices.js";

/**
 * Returns the control's view. A value that `onChange` does not take into the state is put back.
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {() => string | number} current
 * @param {(value: string) => void} onChange
 */
export function field(control, current, onChange) {
  let typing = false;
  const show = () => {
    const value = String(current());
    if (changed(show, value)) typing = false;
    if (!typing && control.value !== value) control.value = value;
  };
  // On Back and on reload, a browser would put in what it remembers.
  control.setAttribute("autocomplete", "off");
  control.oninput = () => {
    typing = true;
  };
  control.onblur = () => {
    typing = false;
  };
  control.onchange = () => {
    typing = false;
    onChange(control.value);
    show();
  };
  return show;
}

/** Says what is wrong with a box in our words, in place of the browser's bubble. `checkValidity` leads here too. */
export function mountFieldErrors() {
  /** @param {Event} event */
  const onInvalid = (event) => {
    if (!(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    showError(errorOf(event.target));
  };
  addEventListener("invalid", onInvalid, true);
}

/** @param {HTMLInputElement} box */
function errorOf({ labels, ariaLabel, type, step, min, max, value, validity }) {
  const words = labels?.[0] && document.createTreeWalker(labels[0], NodeFilter.SHOW_TEXT, hasWords).nextNode();
  const name = words?.textContent?.trim() ?? ariaLabel;
  if (type !== "number") return `${name} cannot be empty.`;
  const figure = (/** @type {string} */ text) => Number(text).toLocaleString("en", { maximumSignificantDigits: 15 });
  const range = max ? ` from ${figure(min)} to ${figure(max)}` : `, ${figure(min)} or more`;
  const came = value ? figure(value) : validity.badInput ? "not a number" : "empty";
  return `${name} must be ${step === "any" ? "a number" : "a whole number"}${range}, but it is ${came}.`;
}

/** @param {Node} text */
function hasWords({ textContent }) {
  return textContent?.trim() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP;
}
