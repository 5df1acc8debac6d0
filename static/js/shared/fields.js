// A menu or a box that shows the page's state, and nothing else.

import { changed } from "./dom.js";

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
