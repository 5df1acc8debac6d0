// The forms that set up a race and a training. Each change can be undone.

import { field } from "../../shared/ui/fields.js";
import { same } from "../../shared/values.js";
import { addView, state, undoablePiece, update } from "./state.js";

/**
 * Joins each menu to the value of its name. Returns a function that changes values.
 * @param {HTMLFormElement} form
 * @param {"contest" | "regimen"} piece of the state
 * @param {string} part where it is shown
 * @param {(size: number) => object} usual another board brings its own usual values
 */
export function mountMenus(form, piece, part, usual) {
  const remember = undoablePiece(piece, part, () => null);
  /** @param {object} changes */
  const change = (changes) => {
    const next = { ...state[piece], ...changes };
    if (same(next, state[piece])) return;
    remember(next);
    update({ [piece]: next });
  };
  for (const menu of form.querySelectorAll("select")) {
    const { name } = menu;
    /** @param {string} text */
    const choose = (text) => change(name === "size" ? usual(Number(text)) : { [name]: Number(text) || text });
    addView(field(menu, () => Reflect.get(state[piece], name) ?? "", choose));
  }
  return change;
}
