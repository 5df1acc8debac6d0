// One cell in all panes at once: its values, its last update, and on request every update behind one value.

import { changed, find, fromTemplate, make, setText } from "../../shared/dom.js";
import { decimal, plural, whole } from "../../shared/format.js";
import { formula } from "../../shared/formula.js";
import { bindKeys } from "../../shared/keys.js";
import { swatch } from "../../shared/palette.js";
import { seek, setView, setWhy } from "../actions.js";
import { MOVES, placeName, SYMBOL_NAMES, symbolAt } from "../grid.js";
import { addCalmView, labelOf, learnerOf, shownMaze, state, tintOf } from "../state.js";

/** @import { Race } from "../state.js" */
/** @import { Inspection, Learner, Update } from "../types.js" */

export function mountInspector() {
  const [row, arena] = [find("#inspector", HTMLElement), find(".arena", HTMLElement)];
  bindKeys(
    ["Escape"],
    "Close the inspector",
    () => (state.why ? setWhy(null) : setView({ cell: null })),
    () => state.view.cell !== null,
  );
  addCalmView((race) => {
    const { cell } = state.view;
    row.hidden = cell === null;
    arena.classList.toggle("inspecting", cell !== null);
    arena.classList.toggle("asking", state.why !== null);
    if (cell === null) return;
    if (
      changed(
        row,
        race.cast.map((_, pane) => labelOf(race, pane)),
      )
    )
      row.replaceChildren(...race.cast.map((_, pane) => newCard(race, pane)));
    for (const [pane, { inspection }] of race.frame.panes.entries()) {
      if (inspection) showCard(row.children[pane], race, pane, cell, inspection);
    }
  });
  mountWhy();
}

/** A phone shows one card at a time. Call it after `redraw`, which makes the cards. @param {number} pane */
export function turnToCard(pane) {
  requestAnimationFrame(() => {
    const row = find("#inspector", HTMLElement);
    row.scrollLeft = (row.scrollWidth * pane) / row.children.length;
  });
}

/**
 * @param {Race} race
 * @param {number} pane
 */
function newCard(race, pane) {
  const close = Object.assign(fromTemplate("#inspector-close"), { onclick: () => setView({ cell: null }) });
  const values = MOVES.map((_, action) => {
    const onclick = () => setWhy(state.why?.pane === pane && state.why.action === action ? null : { pane, action });
    return make("button", { type: "button", title: "Why this value?", onclick }, make("span"), make("small"));
  });
  const mark = swatch(learnerOf(race, pane).colour, tintOf(race, pane));
  const who = make("span", { className: "who" }, `· ${labelOf(race, pane)}`);
  return make(
    "div",
    { className: "card", role: "group", ariaLabel: `${labelOf(race, pane)} at this cell` },
    make("header", {}, mark, make("b"), who, make("span", { className: "hint" }), close),
    make("div", { className: "values" }, ...values),
    make("div", { className: "update" }),
  );
}

/**
 * @param {Element} card
 * @param {Race} race
 * @param {number} pane
 * @param {number} cell
 * @param {Inspection} inspection
 */
function showCard(card, race, pane, cell, { q, best_q, visits, final, last_update, watched_since }) {
  const [maze, learner] = [shownMaze(race), learnerOf(race, pane)];
  const [symbol, place] = [symbolAt(maze, cell), placeName(maze, cell)];
  const facts = [
    symbol !== "." && SYMBOL_NAMES[symbol],
    learner.walks && q.some((value) => value !== null) && plural(visits, "visit"),
    learner.walks && final !== null && `final action ${MOVES[final].arrow}`,
  ];
  setText(find("b", HTMLElement, card), place[0].toUpperCase() + place.slice(1));
  setText(find("header .hint", HTMLElement, card), facts.filter(Boolean).join(" · "));

  const legal = q.filter((value) => value !== null);
  const best = legal.length === 1 || new Set(legal).size > 1 ? Math.max(...legal) : Number.NaN;
  for (const [action, control] of card.querySelectorAll(/** @type {"button"} */ (".values button")).entries()) {
    const [value, truth] = [q[action], best_q?.[action] ?? null];
    setText(control.children[0], `${MOVES[action].arrow} ${value === null ? "–" : decimal(value)}`);
    setText(control.children[1], value === null ? "no move" : truth === null ? "why?" : `Q* ${decimal(truth)}`);
    control.disabled = value === null;
    control.classList.toggle("best", value === best && value !== 0);
    control.ariaPressed = String(state.why?.pane === pane && state.why.action === action);
  }

  const box = find(".update", HTMLElement, card);
  if (!changed(box, [last_update, watched_since, symbol])) return;
  if (last_update) {
    const heading = `Last change: ${MOVES[last_update.action].name}, at step ${whole(last_update.step)}. ${remarkOn(learner, last_update)}`;
    const { symbols } = learner.formulas[last_update.formula];
    box.replaceChildren(make("p", { className: "hint" }, heading), formula(symbols), workedOut(learner, last_update));
    return;
  }
  const quiet = watched_since
    ? `No update has changed these values since step ${whole(watched_since)}.`
    : "No update has changed these values yet.";
  const reason = legal.length
    ? quiet
    : symbol === "#"
      ? "A wall has no values."
      : "The agent never moves on from here, so it has no values.";
  box.replaceChildren(make("p", { className: "hint" }, reason));
}

/**
 * @param {string} template
 * @param {Update} update
 * @param {(value: number) => string} write
 */
function filledIn(template, update, write) {
  return template.replace(/{(\w+)}/g, (_, name) => write(update[/** @type {keyof Update} */ (name)]));
}

/**
 * @param {Learner} learner
 * @param {Update} update
 */
function remarkOn(learner, update) {
  const remark = filledIn(learner.formulas[update.formula].remark, update, (value) =>
    Number.isInteger(value) ? whole(value) : decimal(value),
  );
  const change = update.new - update.old;
  const hidden = change !== 0 && decimal(update.new, 4) === decimal(update.old, 4);
  return hidden ? `${remark} It ${change > 0 ? "rose" : "fell"} by only ${decimal(Math.abs(change), 1)}.` : remark;
}

/**
 * The formula with the real numbers in it.
 * @param {Learner} learner
 * @param {Update} update
 */
function workedOut(learner, update) {
  const write = (/** @type {number} */ value) => (value < 0 ? `(${decimal(value, 4)})` : decimal(value, 4));
  return formula(filledIn(learner.formulas[update.formula].numbers, update, write), decimal(update.new, 4));
}

function mountWhy() {
  const panel = find("#why", HTMLElement);
  const [title, hint, list] = ["title", "hint", "list"].map((part) => find(`#why-${part}`, HTMLElement));
  find("#why-close", HTMLButtonElement).onclick = () => setWhy(null);
  addCalmView((race) => {
    const { why } = state;
    const inspection = why && race.frame.panes[why.pane]?.inspection;
    panel.hidden = !why;
    if (!why || !inspection?.updates) return;
    const { updates, all_listed, q } = inspection;
    const learner = learnerOf(race, why.pane);
    setText(
      title,
      `${labelOf(race, why.pane)}: why is “${MOVES[why.action].name}” worth ${decimal(q[why.action] ?? 0)}?`,
    );
    const count = all_listed ? plural(updates.length, "update") : `The latest ${plural(updates.length, "update")}`;
    setText(
      hint,
      updates.length
        ? `${count} made it, newest first. Pick one to go back to it.`
        : "No update has changed it from its starting value.",
    );
    if (!changed(list, [why, updates.length, updates[0]])) return;
    list.replaceChildren(
      ...updates.map((update) => {
        const when = make("span", { className: "hint" }, `Step ${whole(update.step)}. ${remarkOn(learner, update)}`);
        const onclick = () => seek(update.step, why.pane);
        return make(
          "li",
          {},
          make("button", { type: "button", className: "quiet", onclick }, when, workedOut(learner, update)),
        );
      }),
    );
  });
}
