// Runs a race of the four methods, and shows its curves, table and verdicts.

import { find, make, setText } from "../shared/dom.js";
import { drawFigure, loadPlotly } from "../shared/figure.js";
import { plural, whole } from "../shared/format.js";
import { complain } from "../shared/notices.js";
import { swatch } from "../shared/palette.js";
import { catalogue, percent } from "./catalogue.js";
import { Job } from "./job.js";

/** @import { Contest, Results } from "./types.js" */

const SOLVED = {
  columns: [
    ["Moves to win", "median"],
    ["Charged", "median"],
  ],
  note: "“Charged” also counts the moves from the start to each flag. To win is for White to beat every Black line.",
};
const SCORED = {
  columns: [
    ["Score", "mean"],
    ["Range", "of seeds"],
  ],
  note: "A score is wins plus half the draws, against a fixed player that prizes corners and edges.",
};

export class Standings {
  #root;

  /** @param {HTMLElement} part holds the `standings` and `job` macros */
  constructor(part) {
    this.job = new Job(part);
    this.#root = find(".standings", HTMLElement, part);
    for (const [method, [tint, dash]] of Object.entries(catalogue.looks)) {
      this.#find(`[data-method="${method}"] th`).prepend(swatch(dash, `learner-${tint}`));
    }
    this.clear(4);
  }

  /** Resolves to null if the race did not finish. What had come in stays on show. @param {Contest} contest */
  async run(contest) {
    loadPlotly().catch(() => {}); // drawing tries again, and complains
    let seeds = 0;
    /** @param {Results} results */
    const show = (results) => {
      // After an outage the race begins again, and the page waits for it to catch up.
      if (results.seeds < seeds) return;
      if (!seeds) this.clear(contest.size);
      seeds = results.seeds;
      this.#show(results, contest);
    };
    const results = await this.job.run("api/othello/race", contest, show);
    if (!results) return null;
    show(results);
    // Verdicts wait for the last seed: testing again and again on the way would find differences that are not there.
    for (const [index, pair] of this.#root.querySelectorAll(".pair").entries()) {
      const [verdict, { winner, text }] = [find(".verdict", HTMLElement, pair), results.verdicts[index]];
      const [claim, ...grounds] = text.split(":");
      verdict.dataset.winner = winner ?? "";
      verdict.replaceChildren(make("b", {}, claim), ...grounds.map((ground) => `:${ground}`));
    }
    return results;
  }

  /** @param {number} size */
  clear(size) {
    const { columns, note } = size === 4 ? SOLVED : SCORED;
    this.#reveal(false);
    for (const [index, heading] of this.#root.querySelectorAll("thead th + th").entries()) {
      const [title, unit] = columns[index % 2];
      heading.replaceChildren(title, make("small", {}, unit));
    }
    for (const cell of this.#root.querySelectorAll("td")) setText(cell, "–");
    for (const verdict of this.#root.querySelectorAll(".verdict")) verdict.replaceChildren();
    setText(this.#find(".fine span"), note);
  }

  /**
   * @param {Results} results
   * @param {Contest} contest
   */
  #show(results, { size, moves, seeds }) {
    this.#reveal(true);
    setText(this.#find("header h2"), results.figure.layout.meta.title);
    const share = results.seeds < seeds ? `${results.seeds} of ` : "";
    setText(this.#find(".seeds"), `${size} × ${size} · ${share}${plural(seeds, "seed")}`);
    /** @param {number | null} count */
    const counted = (count) => (count === null ? `over ${whole(moves)}` : whole(count));
    for (const [method, row] of Object.entries(results.rows)) {
      const texts =
        size === 4
          ? [counted(row.moves), counted(row.charged)]
          : [percent(Number(row.score)), `${whole(Number(row.least))}–${whole(Number(row.most))}%`];
      for (const [index, cell] of this.#root.querySelectorAll(`[data-method="${method}"] td`).entries()) {
        setText(cell, texts[index]);
      }
    }
    drawFigure(this.#find(".figure"), results.figure).catch(complain);
  }

  /** @param {boolean} curves */
  #reveal(curves) {
    this.#find(".blank").hidden = curves;
    this.#find(".figure").hidden = this.#find(".curves > header").hidden = !curves;
  }

  /** @param {string} selector */
  #find(selector) {
    return find(selector, HTMLElement, this.#root);
  }
}
