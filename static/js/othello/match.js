// The agent and the game against it. They live in this tab, and outlast a reload.

/** @import { Agent, Colour } from "./types.js" */

/**
 * @typedef {object} Match
 * @property {Agent | null} agent
 * @property {Colour} you
 * @property {string[]} moves
 * @property {number[]} turns how many moves had been made before each of yours
 * @property {number} seed breaks the agent's ties, and is new in each game
 * @property {boolean} hints
 */

const KEY = "fabl-othello-1";

/** @type {Match} */
export const match = { agent: null, you: "black", moves: [], turns: [], seed: 0, hints: false, ...stored() };

/** @param {Partial<Match>} changes */
export function updateMatch(changes) {
  Object.assign(match, changes);
  // Storage may be refused or too small, and then the match lasts until the page is left.
  try {
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify(match));
  } catch {}
}

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}
