// Merges the last few games into a tree. A node is a position; its first child stays on its row.

/** @import { SelfPlayScene } from "../../../shared/server.js" */

/**
 * @typedef {object} Node
 * @property {string} key the moves that lead to it
 * @property {string} move
 * @property {boolean} black whether Black made the move
 * @property {number} depth
 * @property {number} row
 * @property {Node | null} parent
 * @property {Node[]} children
 * @property {boolean} onLine whether the agent's current game runs through it
 * @property {[black: number, white: number]} [discs] where a game has ended
 */

/** @param {string[]} line */
export function keyOf(line) {
  return line.join("");
}

/** @param {SelfPlayScene} scene */
export function layOut({ recent, position, movers }) {
  /** @type {Node} */
  const root = { key: "", move: "", black: false, depth: 0, row: 0, parent: null, children: [], onLine: true };
  const nodes = new Map([["", root]]);
  /**
   * @param {string[]} line
   * @param {string} sides
   */
  const add = (line, sides) =>
    line.reduce((parent, move, index) => {
      const key = parent.key + move;
      let node = nodes.get(key);
      if (!node) {
        node = {
          key,
          move,
          black: sides[index] === "B",
          depth: index + 1,
          row: 0,
          parent,
          children: [],
          onLine: false,
        };
        nodes.set(key, node);
        parent.children.push(node);
      }
      return node;
    }, root);

  for (const game of recent) add(game.line, game.movers).discs = game.discs;
  const current = add(position.moves, movers);
  for (let node = current; node.parent; node = node.parent) node.onLine = true;

  let rows = 0;
  /** @param {Node} node */
  const place = (node) => {
    node.row = rows;
    if (!node.children.length) rows++;
    node.children.forEach(place);
  };
  place(root);
  return { nodes, current, rows };
}
