// The tabs, the maze, and the plain fields of a plan.

import { storedMaze } from "../../maze/library/store.js";
import { changed, find, setText } from "../../shared/dom.js";
import { field } from "../../shared/ui/fields.js";
import { showError } from "../../shared/ui/notices.js";
import { same } from "../../shared/values.js";
import { changePlan, kindInAddress, setMaze, showKind } from "./actions.js";
import { typed, valuesIn } from "./plan-text.js";
import { addView, data, FIRST_MAZE, needsMaze, plan, state } from "./state.js";

/** @import { Kind } from "./state.js" */

// In the Maze menu. No bundled maze has a colon in its name.
const [RACE, EARLIER] = ["race:now", "race:earlier"];

export function mountControls() {
  mountMaze();
  for (const holder of document.querySelectorAll("[data-field]")) mountField(/** @type {HTMLElement} */ (holder));
  const tabs = [...find("#kinds", HTMLElement).querySelectorAll("button")];
  for (const tab of tabs) tab.onclick = () => tab.value === state.kind || showKind(/** @type {Kind} */ (tab.value));
  addEventListener("hashchange", () => showKind(kindInAddress()));
  addView(() => {
    for (const tab of tabs) tab.ariaPressed = String(tab.value === state.kind);
    find("#setup", HTMLElement).hidden = state.kind === "paper";
    const { score } = plan();
    setText(find("#score-help", HTMLElement), (score && data.scores[score]?.help) ?? "");
  });
}

function mountMaze() {
  const [select, current] = [find("#maze", HTMLSelectElement), storedMaze()];
  // Mazes may be large, so they are compared only when the chosen one changes.
  let [compared, earlier] = [/** @type {unknown} */ (null), false];
  addView(() => {
    const { raceMaze } = state;
    find("#maze-field", HTMLElement).hidden = !needsMaze();
    if (raceMaze !== compared) [compared, earlier] = [raceMaze, raceMaze !== null && !same(raceMaze, current)];
    if (!changed(select, earlier && raceMaze?.name)) return;
    select.replaceChildren(
      ...(current ? [new Option(`From the race: ${current.name || "your maze"}`, RACE)] : []),
      ...(earlier ? [new Option(`From an earlier race: ${raceMaze?.name || "your maze"}`, EARLIER)] : []),
      ...Object.entries(data.mazes).map(([name, maze]) => new Option(maze.name, name)),
    );
  });
  const chosen = () => (state.raceMaze ? (earlier ? EARLIER : RACE) : (state.choice?.bundled ?? FIRST_MAZE));
  addView(field(select, chosen, (name) => name === EARLIER || setMaze(name === RACE && current ? current : name)));
}

/** @param {HTMLElement} holder */
function mountField(holder) {
  const name = holder.dataset.field ?? "";
  addView(() => {
    holder.hidden = !(name in plan());
  });
  const control = /** @type {HTMLInputElement | null} */ (holder.querySelector("[name]"));
  if (!control) return;
  /** @param {string} text */
  const change = (text) => {
    const label = control.labels?.[0].textContent?.trim();
    const values = valuesIn(text);
    if (!control.checkValidity()) return;
    if (control.type === "text" && !(values.length && values.every((value) => typeof value === "number"))) {
      showError(`${label} must be numbers, with commas between them.`);
    } else changePlan({ [name]: control.type === "text" ? values : values[0] });
  };
  addView(field(control, () => typed([Reflect.get(plan(), name) ?? ""].flat()), change));
}
