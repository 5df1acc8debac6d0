// Shows a race of the four methods: its curves, table and verdicts.

import { changed, find, make, replaced, setText } from "../../../shared/dom.js";
import { drawFigure } from "../../../shared/figure.js";
import { plural, whole } from "../../../shared/format.js";
import { swatch } from "../../../shared/palette.js";
import { showError } from "../../../shared/ui/notices.js";
import { same } from "../../../shared/values.js";
import { catalogue, contestText, percent } from "../catalogue.js";

/** @import { Contest, ContestResults } from "../../../shared/server.js" */
/** @import { Race } from "../state.js" */

const SOLVED = {
  columns: [
    ["Moves to win", "median"],
    ["Charged", "median"],
  ],
  note: "“To win” means that White wins whatever Black plays. “Charged” also counts the moves from the start to each flag.",
};
const SCORED = {
  columns: [
    ["Score", "mean"],
    ["Range", "of seeds"],
  ],
  note: "The score counts a win as 1 and a draw as ½, against a player that prefers corners and edges. No method is tuned for this race.",
};

export class Standings {
  #root;

  /** @param {HTMLElement} part holds the `standings` macro */
  constructor(part) {
    this.#root = find(".standings", HTMLElement, part);
    for (const [method, [tint, dash]] of Object.entries(catalogue.looks)) {
      this.#find(`[data-method="${method}"] th`).prepend(swatch({ tint: `learner-${tint}`, dash }));
    }
  }

  /**
   * @param {Race | null} race
   * @param {Contest} contest what the page now asks for. A race of another is marked as old
   */
  show(race, contest) {
    if (!changed(this, [race, contest])) return;
    const [results, old] = [race?.results ?? null, race !== null && !same(race.contest, contest)];
    const { size } = race && results ? race.contest : contest;
    this.#root.classList.toggle("old", old);
    const standing = this.#find(".standing");
    const sentence = race ? standingOf(race, old) : "";
    setText(find("p", HTMLElement, standing), sentence);
    standing.hidden = !sentence;
    standing.classList.toggle("problem", race?.status === "failed");
    this.#find(".blank").hidden = results !== null;
    this.#find(".figure").hidden = this.#find(".curves > header").hidden = results === null;
    this.#showTable(size, race);
    // Verdicts wait for the last seed: testing again and again on the way would find differences that are not there.
    this.#showVerdicts(results && race?.status === "done" && !old ? results.verdicts : []);
    if (!race || !results || !replaced(this, [results])) return;
    const { seeds } = race.contest;
    const share = results.seeds < seeds ? `${results.seeds} of ` : "";
    setText(this.#find("header h2"), results.figure.layout.meta.title);
    setText(this.#find(".seeds"), `${size} × ${size} · ${share}${plural(seeds, "seed")}`);
    drawFigure(this.#find(".figure"), results.figure).catch(showError);
  }

  /**
   * @param {number} size
   * @param {Race | null} race
   */
  #showTable(size, race) {
    const { columns, note } = size === 4 ? SOLVED : SCORED;
    for (const [index, heading] of this.#root.querySelectorAll("thead th + th").entries()) {
      const [title, unit] = columns[index % 2];
      heading.replaceChildren(title, make("small", {}, unit));
    }
    setText(this.#find(".fine span"), note);
    for (const method of Object.keys(catalogue.looks)) {
      const texts = race?.results ? cellsOf(race.results.rows[method], race.contest) : ["–", "–"];
      for (const [index, cell] of this.#root.querySelectorAll(`[data-method="${method}"] td`).entries()) {
        setText(cell, texts[index]);
      }
    }
  }

  /** @param {ContestResults["verdicts"]} verdicts */
  #showVerdicts(verdicts) {
    for (const [index, pair] of this.#root.querySelectorAll(".pair").entries()) {
      const [verdict, { winner, text = "" }] = [find(".verdict", HTMLElement, pair), verdicts[index] ?? {}];
      const [claim, ...grounds] = text.split(":");
      verdict.dataset.winner = winner ?? "";
      verdict.replaceChildren(...(claim ? [make("b", {}, claim)] : []), ...grounds.map((ground) => `:${ground}`));
    }
  }

  /** @param {string} selector */
  #find(selector) {
    return find(selector, HTMLElement, this.#root);
  }
}

/**
 * @param {ContestResults["rows"][string]} row
 * @param {Contest} contest
 */
function cellsOf(row, { size, moves }) {
  if (size > 4) return [percent(Number(row.score)), `${whole(Number(row.least))}–${whole(Number(row.most))}%`];
  return [row.moves, row.charged].map((count) => (count === null ? `over ${whole(moves)}` : whole(count)));
}

/**
 * What the curves do not say for themselves.
 * @param {Race} race
 * @param {boolean} old
 */
function standingOf({ contest, status, results, problem = "" }, old) {
  if (old && status === "running") return `The race that is running has the old settings: ${contestText(contest)}.`;
  if (old) return results ? `These results are old: ${contestText(contest)}.` : "";
  const soFar = results
    ? ` It had finished ${results.seeds} of ${plural(contest.seeds, "seed")}, so no winner is named.`
    : "";
  return { running: "", done: "", cancelled: `The race was cancelled.${soFar}`, failed: problem + soFar }[status];
}
