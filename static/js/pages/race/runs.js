// Reading and extending a run without the server, which may be away or still replaying it.

import { fullRules } from "../../maze/grid.js";
import { LAYERS, layersOf, pairsOf, withLayers } from "../../maze/layers.js";
import { same } from "../../shared/values.js";

/** @import { Change, Driver, Edit, Maze, Pane, Recipe, SavedRun } from "../../shared/server.js" */

/** @typedef {Pick<SavedRun, "recipe" | "moment" | "furthest">} Run */

/** @param {Run} run */
function momentOf({ recipe, moment }) {
  return moment ?? recipe.panes.map(() => 0);
}

/** The changes up to its moment. @param {Run} run */
export function changesMade(run) {
  const moment = momentOf(run);
  return (run.recipe.changes ?? []).filter(({ at = [] }) => at.every((steps, pane) => steps <= moment[pane]));
}

/** Whether any pane has ever taken a step. @param {Run} run */
export function hasBegun({ moment, furthest }) {
  return [...(moment ?? []), ...(furthest ?? [])].some(Boolean);
}

/** Whether it has a future, which a new change would drop. @param {Run} run */
export function isRewound(run) {
  const ahead = momentOf(run).some((steps, pane) => steps < (run.furthest?.[pane] ?? 0));
  return ahead || changesMade(run).length < (run.recipe.changes?.length ?? 0);
}

/** @param {Run} run */
export function mazeNow(run) {
  return edited(run.recipe.maze, changesMade(run));
}

/** The maze after all the run's edits, however far it is rewound. @param {Run} run */
export function latestMaze({ recipe }) {
  return edited(recipe.maze, recipe.changes ?? []);
}

/** @param {Run} run @returns {Driver} */
export function driverNow(run) {
  return changesMade(run).findLast((change) => change.kind === "drive")?.driver ?? "own";
}

/**
 * The maze, learners, code and seed at its moment, with only the settings that someone chose.
 * @param {Run} run
 * @returns {Recipe}
 */
export function recipeNow(run) {
  const panes = run.recipe.panes.map(withoutDefaults);
  for (const change of changesMade(run)) {
    if (change.kind === "tune") Object.assign(panes[change.pane].settings, change.settings);
  }
  return { maze: mazeNow(run), seed: run.recipe.seed, panes, styles: run.recipe.styles, code: run.recipe.code };
}

/**
 * As the server would make the change.
 * @param {Run} run
 * @param {Change} change
 * @returns {Run}
 */
export function withChange(run, change) {
  const [moment, made] = [momentOf(run), changesMade(run)];
  const changed = { recipe: { ...run.recipe, changes: [...made, { ...change, at: moment }] }, moment };
  // Before the first step, a new maze or setting is simply the recipe's own.
  const opens = ["edit", "tune"].includes(change.kind) && !made.length && !moment.some(Boolean);
  return opens ? { recipe: recipeNow(changed) } : changed;
}

/**
 * @param {Run} run
 * @param {Maze} maze of the same size
 */
export function withMaze(run, maze) {
  const edit = difference(mazeNow(run), maze);
  return edit ? withChange(run, edit) : run;
}

/**
 * @param {Maze} before
 * @param {Maze} after
 * @returns {Change | null}
 */
export function difference(before, after) {
  const cells = differingCells(before.grid, after.grid);
  const thin = differingCells(thinWallsOf(before), thinWallsOf(after)).map(([cell, digit]) => [cell, Number(digit)]);
  const rules = same(before.rules, after.rules) ? null : after.rules;
  const edit = withLayers(/** @type {Edit} */ ({ kind: "edit", cells, thin, rules }), (layer) => {
    const [old, now] = [before, after].map((maze) => new Map(pairsOf(maze, layer)));
    return [...new Set([...old.keys(), ...now.keys()])]
      .filter((cell) => !same(old.get(cell), now.get(cell)))
      .map((cell) => [cell, now.get(cell) ?? null]);
  });
  return cells.length || thin.length || rules || LAYERS.some((layer) => edit[layer]?.length) ? edit : null;
}

/** @param {Pane} pane @returns {Pane} */
function withoutDefaults({ learner, settings, chosen }) {
  return {
    learner,
    settings: Object.fromEntries(Object.entries(settings).filter(([name]) => chosen?.includes(name) ?? true)),
  };
}

/**
 * @param {Maze} maze
 * @param {Change[]} changes
 * @returns {Maze}
 */
function edited(maze, changes) {
  const edits = changes.filter((change) => change.kind === "edit");
  if (!edits.length) return maze;
  const thin = repainted(
    thinWallsOf(maze),
    edits.flatMap((edit) => edit.thin ?? []),
  );
  const layers = layersOf(maze, edits);
  return {
    ...withLayers(maze, (layer) => layers[layer]),
    grid: repainted(
      maze.grid,
      edits.flatMap((edit) => edit.cells ?? []),
    ),
    thin: thin.some((row) => /[^0]/.test(row)) ? thin : [],
    // An edit leaves out the rules that are plain.
    rules: fullRules(edits.findLast((edit) => edit.rules)?.rules ?? maze.rules),
  };
}

/** @param {Maze} maze */
function thinWallsOf({ thin, grid }) {
  return thin.length ? thin : grid.map((row) => "0".repeat(row.length));
}

/**
 * @param {string[]} rows
 * @param {(string | number)[][]} paint pairs of a cell and its symbol
 */
function repainted(rows, paint) {
  /** @type {(string | number)[][]} only the rows that are painted on */
  const split = [];
  for (const [cell, symbol] of paint) {
    const row = Math.floor(Number(cell) / rows[0].length);
    split[row] ??= [...rows[row]];
    split[row][Number(cell) % rows[0].length] = symbol;
  }
  return rows.map((text, row) => split[row]?.join("") ?? text);
}

/**
 * @param {string[]} before
 * @param {string[]} after
 */
function differingCells(before, after) {
  /** @type {[number, string][]} */
  const cells = [];
  for (const [row, text] of after.entries()) {
    for (let col = 0; text !== before[row] && col < text.length; col++) {
      if (text[col] !== before[row][col]) cells.push([row * text.length + col, text[col]]);
    }
  }
  return cells;
}
