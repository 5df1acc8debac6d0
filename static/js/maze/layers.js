// A maze's sparse layers: pairs of a cell and a value. Their Python twin is `LAYERS` in fabl/maze/model.py.

/** @import { Edit, Maze } from "../shared/server.js" */

export const LAYERS = /** @type {const} */ (["rewards", "noise", "wind", "portals", "policy"]);

/** @typedef {(typeof LAYERS)[number]} Layer */
/** @typedef {{[Name in Layer]: Map<number, NonNullable<Maze[Name]>[number][1]>}} Layers each one's values by cell */

/** Maps that may be changed, with the edits made in order. @param {Maze} maze @param {Edit[]} [edits] */
export function layersOf(maze, edits = []) {
  const maps = LAYERS.map((layer) => {
    const values = new Map([maze, ...edits].flatMap((source) => pairsOf(source, layer)));
    return [layer, new Map([...values].filter(([, value]) => value !== null))];
  });
  return /** @type {Layers} */ (Object.fromEntries(maps));
}

/**
 * @param {Partial<Maze> | Edit} source
 * @param {Layer} layer
 * @returns {[cell: number, value: unknown][]}
 */
export function pairsOf(source, layer) {
  return source[layer] ?? [];
}

/**
 * With other layers, as the server writes them: in order of cell, and absent if empty, except for the rewards.
 * @template {Partial<Maze> | Edit} Holder
 * @param {Holder} holder
 * @param {(layer: Layer) => Iterable<[number, unknown]>} pairsIn
 * @returns {Holder}
 */
export function withLayers(holder, pairsIn) {
  const result = { ...holder };
  for (const layer of LAYERS) {
    const pairs = [...pairsIn(layer)].sort(([one], [other]) => one - other);
    if (pairs.length || layer === "rewards") Object.assign(result, { [layer]: pairs });
    else delete result[layer];
  }
  return result;
}

/** The oldest version of our formats that can hold it. @param {Maze} maze */
export function versionOf({ noise, wind, portals, policy, rules }) {
  return noise || wind || portals || policy || rules.endless || typeof rules.bump_reward === "number" ? 2 : 1;
}
