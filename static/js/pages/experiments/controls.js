// The tabs, the maze, and the plain fields of a plan.

import { storedMaze } from "../../maze/library/store.js";
import { changed, find, make, replaced, setText } from "../../shared/dom.js";
import { field } from "../../shared/ui/fields.js";
import { showError } from "../../shared/ui/notices.js";
import { same } from "../../shared/values.js";
import { changePlan, kindInAddress, setMaze, showKind } from "./actions.js";
import { typed, valuesIn } from "./plan-text.js";
import { addView, data, FIRST_MAZE, learnerOf, needsMaze, plan, state } from "./state.js";

/** @import { Maze } from "../../shared/server.js" */
/** @import { Kind } from "./state.js" */

// In the Maze menu. No other maze has a colon in its id.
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
    const { score, learner } = plan();
    for (const option of learner ? find("#score", HTMLSelectElement).options : []) {
      const suits = learner && data.scores[option.value].predicts === learnerOf(learner).predicts;
      // Safari shows a hidden option.
      option.hidden = option.disabled = !suits;
    }
    setText(find("#score-help", HTMLElement), (score && data.scores[score]?.help) ?? "");
  });
}

function mountMaze() {
  const [select, current] = [find("#maze", HTMLSelectElement), storedMaze()];
  let chosen = FIRST_MAZE;
  /** The option that stands for the chosen maze. */
  const optionNow = () => {
    const { raceMaze, choice } = state;
    if (!raceMaze) return choice?.bundled ?? FIRST_MAZE;
    const offered = choice?.followsRace ? { [RACE]: current } : data.course_mazes;
    return Object.entries(offered).find(([, maze]) => same(maze, raceMaze))?.[0] ?? EARLIER;
  };
  addView(() => {
    const { raceMaze, choice } = state;
    find("#maze-field", HTMLElement).hidden = !needsMaze();
    // Mazes may be large, so they are compared only when the chosen one changes.
    if (replaced(select, [raceMaze, choice])) chosen = optionNow();
    const origin = choice?.followsRace ? "From an earlier race" : "Earlier in this course";
    const earlier = chosen === EARLIER && `${origin}: ${raceMaze?.name || "your maze"}`;
    if (!changed(select, earlier)) return;
    select.replaceChildren(
      ...groupOf("This course", data.course_mazes),
      ...(current ? [new Option(`From the race: ${current.name || "your maze"}`, RACE)] : []),
      ...(earlier ? [new Option(earlier, EARLIER)] : []),
      ...groupOf("Bundled", data.mazes),
    );
  });
  const choose = (/** @type {string} */ id) => id === EARLIER || setMaze(id === RACE && current ? current : id);
  addView(field(select, () => chosen, choose));
}

/**
 * @param {string} label
 * @param {Record<string, Maze>} mazes
 */
function groupOf(label, mazes) {
  const options = Object.entries(mazes).map(([id, { name }]) => new Option(name, id));
  return options.length ? [make("optgroup", { label }, ...options)] : [];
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
