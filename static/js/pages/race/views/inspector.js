// One cell in all panes at once: its values, its last update, and on request every update behind one value.

import { featuresAt } from "../../../maze/features.js";
import { MOVES, placeName, SYMBOL_NAMES, symbolAt } from "../../../maze/grid.js";
import { changed, find, fromTemplate, make, setText } from "../../../shared/dom.js";
import { decimal, plural, significant, whole } from "../../../shared/format.js";
import { formula } from "../../../shared/formula.js";
import { swatch } from "../../../shared/palette.js";
import { USUAL_DIGITS, workedOut } from "../../../shared/sums.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { seek, setView, setWhy } from "../actions.js";
import { isFollowing } from "../class/state.js";
import { addLineupView, addTextView, labelOf, learnerOf, state } from "../state.js";

/** @import { Inspection, LearnerDescription } from "../../../shared/server.js" */
/** @import { Lineup, Race } from "../state.js" */

// In place of a move: the cell's own value, V.
const OWN_VALUE = -1;

export function mountInspector() {
  const [row, arena] = [find("#inspector", HTMLElement), find(".arena", HTMLElement)];
  const why = find("#why", HTMLElement);
  bindKeys(
    ["Escape"],
    "Close the inspector",
    () => (state.why ? setWhy(null) : setView({ cell: null })),
    () => state.view.cell !== null,
  );
  addLineupView((race, withWords) => {
    if (!withWords) return;
    const { cell } = state.view;
    row.hidden = cell === null;
    arena.classList.toggle("inspecting", cell !== null);
    arena.classList.toggle("asking", state.why !== null);
    why.hidden = !state.why;
    if (changed(arena, [cell === null, state.closeUp && state.pane]) && state.closeUp) turnToCard(state.pane);
    if (cell === null) return;
    const names = race.panes.map((_, pane) => labelOf(race, pane));
    if (changed(row, [names, race.styles])) row.replaceChildren(...race.panes.map((_, pane) => newCard(race, pane)));
    if (!("frame" in race)) return;
    for (const [pane, { inspection }] of race.frame.panes.entries()) {
      if (inspection) showCard(row.children[pane], race, pane, inspection);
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
 * @param {Lineup} race
 * @param {number} pane
 */
function newCard(race, pane) {
  const close = Object.assign(fromTemplate("#inspector-close"), { onclick: () => setView({ cell: null }) });
  const learner = learnerOf(race, pane);
  const values = questionsOf(learner).map((action) => {
    const onclick = () => setWhy(isAsked(learner, pane, action) ? null : { pane, action });
    return make("button", { type: "button", title: "Why this value?", onclick }, make("span"), make("small"));
  });
  const mark = swatch(race.styles[pane]);
  const who = make("span", { className: "who" }, `· ${labelOf(race, pane)}`);
  return make(
    "div",
    { className: "card", role: "group", ariaLabel: `${labelOf(race, pane)} at this cell` },
    make("header", {}, mark, make("b"), who, make("span", { className: "hint" }), close),
    make("div", { className: "values" }, ...values, ...(learner.predicts ? [make("p", { className: "given" })] : [])),
    make("div", { className: "update" }),
  );
}

/**
 * All of a card is drawn from one frame, so it names the last cell until the answer for a new one has come.
 * @param {Element} card
 * @param {Race} race
 * @param {number} pane
 * @param {Inspection} inspection
 */
function showCard(card, race, pane, inspection) {
  const { cell, q, best_q, details, visits, final, last_update } = inspection;
  const [{ maze }, learner] = [race.world, learnerOf(race, pane)];
  const [symbol, place] = [symbolAt(maze, cell), placeName(maze, cell)];
  const facts = [
    symbol !== "." && SYMBOL_NAMES[symbol],
    ...featuresAt(maze, cell),
    learner.walks && q.some((value) => value !== null) && plural(visits, "visit"),
    learner.walks &&
      !hasOneValue(learner) &&
      final !== null &&
      q[final] !== null &&
      `final action ${MOVES[final].arrow}`,
  ];
  setText(find("b", HTMLElement, card), place[0].toUpperCase() + place.slice(1));
  setText(find("header .hint", HTMLElement, card), facts.filter(Boolean).join(" · "));

  const legal = q.filter((value) => value !== null);
  const best = legal.length === 1 || new Set(legal).size > 1 ? Math.max(...legal) : Number.NaN;
  for (const [index, control] of card.querySelectorAll(/** @type {"button"} */ (".values button")).entries()) {
    const action = questionsOf(learner)[index];
    const [value, truth] = [shownValue(learner, inspection, action), best_q?.[action] ?? null];
    const chance = details.preferences && details.chances[action];
    const [figure, remark] =
      value === null
        ? ["–", action === OWN_VALUE ? "no value" : "no move"]
        : typeof chance === "number"
          ? [percent(chance), `h ${decimal(value, 2)}`]
          : [decimal(value), truth === null ? "why?" : `Q* ${decimal(truth)}`];
    setText(control.children[0], `${MOVES[action]?.arrow ?? "V"} ${figure}`);
    setText(control.children[1], remark);
    control.disabled = value === null;
    control.classList.toggle("best", !hasOneValue(learner) && value === best && value !== 0);
    control.ariaPressed = String(isAsked(learner, pane, action));
  }
  if (learner.predicts) setText(find(".given", HTMLElement, card), legal.length ? givenIn(details) : "");

  const box = find(".update", HTMLElement, card);
  const update = legal.length ? last_update : null;
  const noValues =
    symbol === "#" ? "A wall has no values." : "The agent never moves from this cell, so it has no values.";
  const reason = update
    ? ""
    : legal.length
      ? whyNone(inspection, hasOneValue(learner) ? "this value" : "these values")
      : noValues;
  if (!changed(box, [update, reason, learner.formulas])) return;
  if (!update) return box.replaceChildren(make("p", { className: "hint" }, reason));
  const [remark, sum] = explained(learner, update);
  const move = update.action !== OWN_VALUE ? ` ${MOVES[update.action].name},` : learner.has_preferences ? " V," : "";
  const heading = `Last change:${move} at step ${whole(update.step)}. ${remark}`;
  box.replaceChildren(
    make("p", { className: "hint" }, heading),
    formula(learner.formulas[update.formula].symbols),
    sum,
  );
}

/** Whether it keeps one value for a cell, and not one for each move. @param {LearnerDescription} learner */
function hasOneValue(learner) {
  return learner.values === "state";
}

/** What can be asked about: V, each move's number, or both. @param {LearnerDescription} learner */
function questionsOf(learner) {
  const moves = [...MOVES.keys()];
  return hasOneValue(learner) ? [OWN_VALUE, ...(learner.has_preferences ? moves : [])] : moves;
}

/**
 * Of a learner that has nothing but V, a question about any move is about V.
 * @param {LearnerDescription} learner
 * @param {number} action
 */
function meant(learner, action) {
  return hasOneValue(learner) && !learner.has_preferences ? OWN_VALUE : action;
}

/**
 * @param {LearnerDescription} learner
 * @param {number} pane
 * @param {number} action
 */
function isAsked(learner, pane, action) {
  return state.why?.pane === pane && meant(learner, state.why.action) === action;
}

/**
 * V, or a move's Q value or preference. Null if there is none.
 * @param {LearnerDescription} learner
 * @param {Inspection} inspection
 * @param {number} action
 */
function shownValue(learner, { q, details }, action) {
  if (action !== OWN_VALUE) return (details.preferences ?? q)[action];
  return hasOneValue(learner) ? (q.find((value) => value !== null) ?? null) : null;
}

/** Only certainty is 100%, and only no chance is 0%. @param {number} chance */
function percent(chance) {
  const rounded = Math.round(100 * chance);
  return rounded === 0 && chance > 0 ? "<1%" : rounded === 100 && chance < 1 ? ">99%" : `${rounded}%`;
}

/** A predictor's exact value and its policy, on a line each. @param {Inspection["details"]} details */
function givenIn({ exact: [exact], chances }) {
  const moves = chances.flatMap((chance, action) => (chance ? [`${MOVES[action].arrow}\u00a0${percent(chance)}`] : []));
  return `Exact value: ${exact === null ? "not known" : decimal(exact)}\nPolicy: ${moves.join("  ")}`;
}

/**
 * Why there is no update to show.
 * @param {Inspection} inspection
 * @param {string} what
 */
function whyNone({ known_since, forgotten_at, note }, what) {
  if (note) return note;
  const forgot = forgotten_at === null ? "" : `All values were forgotten at step ${whole(forgotten_at)}. `;
  const since = known_since === forgotten_at ? "since" : known_since ? `since step ${whole(known_since)}` : "yet";
  return `${forgot}No update has changed ${what} ${since}.`;
}

/**
 * A few words on an update, and its formula with the real numbers in it.
 * @param {LearnerDescription} learner
 * @param {Record<string, number>} update
 * @returns {[string, Element]}
 */
function explained(learner, update) {
  const { numbers, remark } = learner.formulas[update.formula];
  const { sum, result, exact } = workedOut(numbers, update, update.new);
  const change = update.new - update.old;
  const remarks = [
    remark.replace(/{(\w+)}/g, (_, name) => {
      const value = update[name];
      return Number.isSafeInteger(value) ? whole(value).replace("-", "−") : significant(value, USUAL_DIGITS);
    }),
    result === significant(update.old, USUAL_DIGITS) &&
      `The updated value ${change > 0 ? "rose" : "fell"} by only ${decimal(Math.abs(change), 1)}.`,
    !exact && "The computer cannot hold the exact result.",
  ];
  return [remarks.filter(Boolean).join(" "), formula(sum, result, exact ? "=" : "≈")];
}

function mountWhy() {
  const [title, hint, list] = ["title", "hint", "list"].map((part) => find(`#why-${part}`, HTMLElement));
  find("#why-close", HTMLButtonElement).onclick = () => setWhy(null);
  addTextView((race) => {
    const { why } = state;
    const inspection = why && race.frame.panes[why.pane]?.inspection;
    if (!why || !inspection?.updates || inspection.action === null) return;
    const { cell, updates, all_listed, forgotten_at } = inspection;
    const learner = learnerOf(race, why.pane);
    const action = meant(learner, inspection.action);
    const [value, move] = [shownValue(learner, inspection, action), `“${MOVES[action]?.name}”`];
    const [subject, absent] =
      action === OWN_VALUE ? ["this cell", "has no value"] : [move, "is not a possible move here"];
    const what = learner.has_preferences && action !== OWN_VALUE ? `the preference h for ${move}` : `${subject} worth`;
    const question = value === null ? `${subject} ${absent}` : `why is ${what} ${decimal(value)}?`;
    setText(title, `${labelOf(race, why.pane)}: ${question}`);
    const count = plural(updates.length, "update");
    const since = forgotten_at === null ? "" : ` since it was forgotten at step ${whole(forgotten_at)}`;
    const order = updates.length > 1 ? ", newest first" : "";
    const listed = `${all_listed ? `It comes from ${count}${since}` : `Its latest ${count}`}${order}.`;
    const disabled = isFollowing();
    const use = disabled ? "" : " Pick one to go back to it.";
    setText(hint, updates.length ? listed + use : whyNone(inspection, "it"));
    if (!changed(list, [why.pane, cell, learner.formulas, updates, disabled])) return;
    list.replaceChildren(
      ...updates.map((update) => {
        const [remark, sum] = explained(learner, update);
        const when = make("span", { className: "hint" }, `Step ${whole(update.step)}. ${remark}`);
        const onclick = () => seek(update.step, why.pane);
        return make("li", {}, make("button", { type: "button", className: "quiet", onclick, disabled }, when, sum));
      }),
    );
  });
}
