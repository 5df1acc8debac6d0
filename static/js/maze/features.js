// What a maze's layers mean, for its drawing and in words.

import { decimal, list, plural } from "../shared/format.js";
import { groupBy } from "../shared/values.js";
import { actionOf, isGround, MOVES, placeName, SYMBOL_NAMES, symbolAt } from "./grid.js";
import { layersOf } from "./layers.js";

/** @import { Maze } from "../shared/server.js" */

/** @typedef {{cell: number, exit: number, reward: number, letter: string, closed: boolean}} Portal */

/** Those that the agent can stand on. Portals with the same exit have the same letter. @param {Maze} maze */
export function portalsOf(maze) {
  const usable = (maze.portals ?? []).filter(([cell]) => isGround(symbolAt(maze, cell)));
  return [...groupBy(usable, ([, [exit]]) => exit).values()].flatMap((portals, index) =>
    portals.map(([cell, [exit, reward]]) => {
      const letter = String.fromCharCode(65 + (index % 26)) + (Math.floor(index / 26) || "");
      return { cell, exit, reward, letter, closed: symbolAt(maze, exit) === "#" };
    }),
  );
}

/** What entering a cell pays, if no reward is painted on it. @param {Maze} maze @param {number} cell */
export function usualReward(maze, cell) {
  const { goal_reward, hole_reward, cliff_reward, step_reward } = maze.rules;
  return { G: goal_reward, H: hole_reward, C: cliff_reward }[symbolAt(maze, cell)] ?? step_reward;
}

/** @param {number} reward */
export function signed(reward) {
  return `${reward > 0 ? "+" : ""}${decimal(reward, 2)}`;
}

/** A phrase for each thing that a cell's layers hold. @param {Maze} maze @param {number} cell */
export function featuresAt(maze, cell) {
  if (symbolAt(maze, cell) === "#") return [];
  const [layers, portals] = [layersOf(maze), portalsOf(maze)];
  const [reward, noise] = [layers.rewards.get(cell), layers.noise.get(cell)];
  const [wind, arrows] = [layers.wind.get(cell), layers.policy.get(cell)];
  const [from, to] = [portals.find((one) => one.cell === cell), portals.find((one) => one.exit === cell)];
  const way = (/** @type {string} */ letter) => MOVES[actionOf(letter)].name;
  const phrases = [
    (reward !== undefined || noise) &&
      `reward ${decimal(reward ?? usualReward(maze, cell))}${noise ? ` ± ${decimal(noise)}` : ""}`,
    wind && `wind ${plural(wind.length, "cell")} ${way(wind)}`,
    from?.closed && `portal ${from.letter}, closed by a wall on its exit`,
    from?.closed === false &&
      `portal ${from.letter} to ${placeName(maze, from.exit)}${from.reward ? `, which pays ${decimal(from.reward)}` : ""}`,
    to && `exit of portal ${to.letter}`,
    arrows && `painted ${arrows.length > 1 ? "arrows" : "arrow"} ${list([...arrows].map(way))}`,
  ];
  return phrases.filter((phrase) => typeof phrase === "string");
}

/** @param {Maze} maze @param {number} cell */
export function cellInWords(maze, cell) {
  return `${placeName(maze, cell)}: ${[SYMBOL_NAMES[symbolAt(maze, cell)], ...featuresAt(maze, cell)].join("; ")}`;
}

/** Such as " with wind in 42 cells and no end", or nothing for a plain maze. @param {Maze} maze */
export function featuresInWords({ wind, portals, noise, policy, rules }) {
  const phrases = [
    wind && `wind in ${plural(wind.length, "cell")}`,
    portals && plural(portals.length, "portal"),
    noise && plural(noise.length, "noisy reward"),
    policy && `painted arrows in ${plural(policy.length, "cell")}`,
    rules.endless && "no end",
  ].filter((phrase) => typeof phrase === "string");
  return phrases.length ? ` with ${list(phrases)}` : "";
}
