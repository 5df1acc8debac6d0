// The server's table of methods and limits, what each part begins with, and the names of things.

import { pageData } from "../../shared/dom.js";
import { plural } from "../../shared/format.js";

/** @import { Contest, OthelloPage, OthelloSettings } from "../../shared/server.js" */

/** @typedef {{settings: OthelloSettings, seed: number, step: number, moves: number}} Run */
/** @typedef {{size: number, method: string, moves: number}} TrainingForm */

/** @type {OthelloPage} */
export const catalogue = pageData();

export const SIDES = { black: "Black", white: "White" };

/** An answer that takes longer than this is shown as awaited. */
export const SLOW_MS = 500;

/** @type {Record<number, Omit<Contest, "size">>} At most about 15 seconds on two cores. */
const CONTESTS = {
  4: { moves: 100_000, seeds: 50, order: "newest" },
  6: { moves: 200_000, seeds: 12, order: "oldest" },
  8: { moves: 200_000, seeds: 8, order: "oldest" },
};

/**
 * @param {number} size
 * @param {string} method
 * @returns {OthelloSettings}
 */
export function defaultSettings(size, method) {
  const { learner } = boardOf(size);
  // In the server's order, so that the same settings read the same.
  const inOrder = catalogue.settings.map(({ name }) => [name, catalogue.defaults[learner][method][name]]);
  return { size, learner, method, ...Object.fromEntries(inOrder) };
}

/** @returns {Run} */
export function firstRun() {
  return { settings: defaultSettings(4, "paper"), seed: 1, step: 0, moves: 0 };
}

/** @param {number} size @returns {Contest} */
export function usualContest(size) {
  return { size, ...CONTESTS[size] };
}

/** @param {number} size @returns {TrainingForm} */
export function usualTraining(size) {
  return { size, method: boardOf(size).method, moves: size === 4 ? 100_000 : 1_000_000 };
}

/** @param {number} size */
function boardOf(size) {
  return catalogue.sizes.find((row) => row.size === size) ?? catalogue.sizes[0];
}

/** @param {Contest} contest */
export function contestText({ size, moves, seeds, order }) {
  const flag = order ? `, ${order} flag first` : "";
  return `${size} × ${size}, ${plural(moves, "move")} each, ${plural(seeds, "seed")}${flag}`;
}

/** Signed, and never rounded to 0 or to certainty. @param {number | null} value */
export function valueText(value) {
  if (value === null) return "?";
  if (value === 0) return "0";
  const size = Math.abs(value);
  const digits = size >= 1 ? "1" : Math.min(0.99, Math.max(0.01, size)).toFixed(2).slice(1);
  return (value > 0 ? "+" : "−") + digits;
}

/** Only a perfect score reads as 100%. @param {number} share per cent */
export function percent(share) {
  return `${share >= 100 ? 100 : Math.min(99.9, share).toFixed(1)}%`;
}

/** The higher count first, as in "10–6". @param {number[]} discs */
export function scoreText(discs) {
  return `${Math.max(...discs)}–${Math.min(...discs)}`;
}
