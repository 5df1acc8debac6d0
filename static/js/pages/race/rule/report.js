// What the lab says of a rule's code: its errors, its check, its notes and what it printed.

import { MOVES } from "../../../maze/grid.js";
import { button, changed, find, make } from "../../../shared/dom.js";
import { decimal } from "../../../shared/format.js";
import { formula } from "../../../shared/formula.js";
import { MY_RULE, shownRace } from "../state.js";
import { showMoment } from "./actions.js";
import { rule } from "./state.js";

/** @import { Verdict, WrongChoice, WrongUpdate } from "../../../shared/server.js" */

/** @typedef {{code: string, title: string, text: string, line: number | null}} Problem */

/**
 * Returns the line of `text` that is at fault, if one is known.
 * @param {HTMLElement} holder
 * @param {string} text the code in the editor
 */
export function showReport(holder, text) {
  const { loading, checking } = rule;
  const inRace = raceOutput();
  const failed = loading?.problem
    ? { code: loading.code, title: "The code could not run", text: loading.problem, line: loading.line }
    : inRace.problem;
  // The check has already said the same.
  const problem = failed?.code === checking?.code && failed?.text === checking?.verdict.hint ? null : failed;
  // Check clears `loading`, so it is the later of the two.
  const latest = loading ?? checking?.verdict;
  const isRaced = loading && !loading.problem;
  const printed = [latest?.printed.trimEnd(), isRaced && inRace.printed].filter(Boolean).join("\n");
  const isOld = (/** @type {{code: string} | null} */ result) => result !== null && result.code !== text;
  const notes = isOld(loading ?? checking) ? [] : (latest?.notes ?? []);

  // Each part is rebuilt alone: a rule may print at every step, and a button that is rebuilt loses its click.
  if (!holder.children.length) holder.append(make("div"), make("div"), make("div"), make("div", { ariaLive: "off" }));
  const [problemBox, notesBox, verdictBox, printedBox] = /** @type {HTMLElement[]} */ ([...holder.children]);
  if (changed(problemBox, [problem?.title, problem?.text, isOld(problem)])) {
    fill(
      problemBox,
      "bad",
      isOld(problem),
      problem && [heading(problem.title, isOld(problem)), make("pre", {}, problem.text)],
    );
    holder.scrollTop = 0;
  }
  if (changed(notesBox, notes))
    fill(
      notesBox,
      "warn",
      false,
      notes.map((note) => make("p", {}, note)),
    );
  if (changed(verdictBox, [checking?.verdict, isOld(checking)])) {
    const parts = checking && verdictParts(checking.verdict, isOld(checking), checking.run !== null);
    fill(verdictBox, checking?.verdict.passed ? "good" : "warn", isOld(checking), parts);
  }
  if (changed(printedBox, printed))
    fill(printedBox, "", false, printed ? [heading("It printed"), make("pre", {}, printed)] : []);
  holder.hidden = !(problem || notes.length || checking || printed);

  if (problem?.code === text) return problem.line;
  return checking?.code === text ? checking.verdict.line : null;
}

/** @returns {{problem: Problem | null, printed: string}} */
function raceOutput() {
  const race = shownRace();
  const panes = race?.frame.panes.filter((_, pane) => race.panes[pane].learner === MY_RULE) ?? [];
  const fault = panes.find(({ diagnosis }) => diagnosis?.kind === "failed")?.diagnosis;
  const code = race?.opening.code ?? "";
  return {
    problem: fault ? { code, title: fault.title, text: fault.text, line: fault.line ?? null } : null,
    printed: panes.find(({ printed }) => printed)?.printed ?? "",
  };
}

/**
 * @param {HTMLElement} box
 * @param {string} tone
 * @param {boolean} isOld
 * @param {Node[] | null} parts
 */
function fill(box, tone, isOld, parts) {
  Object.assign(box, { className: isOld ? "old" : tone, hidden: !parts?.length }).replaceChildren(...(parts ?? []));
}

/** @param {string} title */
function heading(title, isOld = false) {
  const age = isOld ? [make("span", { className: "chip" }, "Old: the code has changed")] : [];
  return make("header", {}, make("b", {}, title), ...age);
}

/**
 * @param {Verdict} verdict
 * @param {boolean} isOld
 * @param {boolean} hasMoment
 */
function verdictParts({ passed, label, summary, hint, first_difference: difference }, isOld, hasMoment) {
  if (passed) return [heading(`✓ Passed as ${label}`, isOld), make("p", {}, summary)];
  const top = heading(summary, isOld);
  if (hasMoment && !isOld) top.append(button("Show this moment", turnToMoment, "small"));
  const parts = [top, make("p", { className: "lead" }, hint ?? "")];
  // Without a moment, a failure came as the code was loaded, and there is no place to tell of.
  if (difference && (hasMoment || difference.kind !== "failure")) parts.push(make("p", {}, difference.situation));
  if (difference?.kind === "update") parts.push(sumsOf(difference));
  if (difference?.kind === "choice") parts.push(sharesOf(difference));
  return parts;
}

async function turnToMoment() {
  await showMoment();
  // On a phone the race is above the panel.
  find("#panes", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** @param {WrongUpdate} update */
function sumsOf({ entry, expected_formula, expected_sum, got_formula, got_sum }) {
  /** @type {(name: string, value: Node | string) => Node[]} */
  const row = (name, value) => [make("dt", {}, name), make("dd", {}, value)];
  return make(
    "dl",
    { className: "sums" },
    ...row("Value", entry),
    ...(expected_formula ? row("Our rule", formula(expected_formula)) : []),
    ...row("Ours", withResult(expected_sum, "right")),
    ...row("Yours", withResult(got_sum, "wrong")),
    ...(got_formula ? row("Your line", make("code", {}, got_formula)) : []),
  );
}

/**
 * @param {string} sum
 * @param {string} className
 */
function withResult(sum, className) {
  const [, working, result, stop] = /^(.*?)(\S+?)(\.?)$/s.exec(sum) ?? ["", "", sum, ""];
  return make("span", {}, working, make("b", { className }, result), stop);
}

/** @param {WrongChoice} choice */
function sharesOf({ values, expected, got }) {
  /** @type {(name: string, cells: string[]) => HTMLElement} */
  const row = (name, cells) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map((cell) => make("td", {}, cell)));
  const percent = (/** @type {number} */ share) => `${decimal(100 * share)}%`;
  const moves = MOVES.map(({ arrow, name }) => make("th", { scope: "col" }, `${arrow} ${name}`));
  const rows = [
    row(
      "Value",
      values.map((value) => (value === null ? "wall" : decimal(value, 12))),
    ),
    row("Should be chosen", expected.map(percent)),
    row("Yours chose it", got.map(percent)),
  ];
  return make(
    "table",
    {},
    make("thead", {}, make("tr", {}, make("th", { scope: "col" }, "Move"), ...moves)),
    make("tbody", {}, ...rows),
  );
}
