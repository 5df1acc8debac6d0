// The tabs, the maze, and the plain fields of a plan.

import { storedMaze } from "../editor/storage.js";
import { changed, find, setText } from "../shared/dom.js";
import { complain } from "../shared/notices.js";
import { addView, data, needsMaze, plan, run, showKind, state } from "./state.js";

/** @import { Value } from "../shared/settings-form.js" */
/** @import { Kind } from "./types.js" */

export function mountControls() {
  mountMaze();
  for (const holder of document.querySelectorAll("[data-field]")) mountField(/** @type {HTMLElement} */ (holder));
  const tabs = [...find("#kinds", HTMLElement).querySelectorAll("button")];
  for (const tab of tabs) {
    tab.onclick = () => {
      history.replaceState(null, "", `#${tab.value}`);
      followAddress();
    };
  }
  addEventListener("hashchange", followAddress);
  addView(() => {
    for (const tab of tabs) tab.ariaPressed = String(tab.value === state.kind);
    find("#setup", HTMLElement).hidden = state.kind === "paper";
    setText(find("#score-help", HTMLElement), data.scores[plan().score]?.help ?? "");
  });
}

/** The address names the tab, so that a lesson can link to one. */
export function followAddress() {
  const name = location.hash.slice(1);
  showKind(Object.hasOwn(state.plans, name) ? /** @type {Kind} */ (name) : "compare");
}

/** A list as people type it: "0.1, 0.5" or "on off". The server checks each value. @param {string} text */
export function valuesIn(text) {
  /** @type {Map<string, Value>} */
  const words = new Map(Object.entries({ on: true, true: true, off: false, false: false }));
  const parts = text.replaceAll("−", "-").match(/[^\s,;]+/g) ?? [];
  return parts.map((part) => words.get(part.toLowerCase()) ?? (Number.isFinite(Number(part)) ? Number(part) : part));
}

/** @param {Value[]} values */
export function typed(values) {
  return values.map((value) => (typeof value === "boolean" ? (value ? "on" : "off") : value)).join(", ");
}

function mountMaze() {
  const select = find("#maze", HTMLSelectElement);
  const current = storedMaze();
  if (current) {
    select.append(new Option(`From the race: ${current.name || "your maze"}`, ""));
    state.maze = current;
  }
  for (const [name, maze] of Object.entries(data.mazes)) {
    select.append(new Option(maze.name, name, false, maze === state.maze));
  }
  select.onchange = () => {
    state.maze = data.mazes[select.value] ?? current;
    run();
  };
  addView(() => {
    find("#maze-field", HTMLElement).hidden = !needsMaze();
  });
}

/** @param {HTMLElement} holder */
function mountField(holder) {
  const name = holder.dataset.field ?? "";
  addView(() => {
    holder.hidden = !(name in plan());
  });
  const control = /** @type {HTMLInputElement | null} */ (holder.querySelector("[name]"));
  if (!control) return;
  const show = () => {
    control.value = typed([plan()[name] ?? ""].flat());
  };
  control.onchange = () => {
    const label = control.labels?.[0].textContent?.trim();
    const values = valuesIn(control.value);
    if (!control.validity.valid) complain(`${label} must be a whole number, ${control.min} or more.`);
    else if (control.type === "text" && !(values.length && values.every((value) => typeof value === "number"))) {
      complain(`${label} must be numbers, with commas between them.`);
    } else {
      plan()[name] = control.type === "text" ? values : values[0];
      run();
    }
    show();
  };
  addView(() => changed(control, state.kind) && show());
}
