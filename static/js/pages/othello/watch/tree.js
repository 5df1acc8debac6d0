// Draws the search tree: the last few games, the flags, and the jump back to one.

import { disc, fill, stroke } from "../../../maze/canvas/shapes.js";
import { reducedMotion } from "../../../shared/dom.js";
import { plural } from "../../../shared/format.js";
import { colour } from "../../../shared/palette.js";
import { Surface } from "../../../shared/surface.js";
import { keyOf, layOut } from "./tree-layout.js";

/** @import { SelfPlayScene } from "../../../shared/server.js" */
/** @import { Node } from "./tree-layout.js" */
/** @typedef {{x: number, y: number}} Point */

export const RETURN_MS = 900;
const SETTLE_MS = 250;

export class Tree {
  /** @type {(ReturnType<typeof layOut> & {scene: SelfPlayScene}) | undefined} */
  #shown;
  /** @type {Map<string, Point>} Where the nodes were last drawn, and where they slide from. */
  #points = new Map();
  #from = this.#points;
  #began = 0;
  #frame = 0;
  #radius = 1;
  #surface;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#surface = new Surface(canvas, () => this.#draw());
  }

  /**
   * @param {SelfPlayScene} scene
   * @param {boolean} animate
   */
  show(scene, animate) {
    this.#shown = { ...layOut(scene), scene };
    this.#from = this.#points;
    this.#began = animate && !reducedMotion.matches ? performance.now() : -Infinity;
    this.#surface.canvas.ariaLabel =
      `The tree of the last ${plural(scene.recent.length, "game")}, with ${plural(scene.flag_count, "flag")}. ` +
      `This game: ${scene.position.moves.join(", ") || "no move yet"}.`;
    this.#draw();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    if (!this.#shown || !this.#surface.begin()) return;
    const { nodes, current, rows, scene } = this.#shown;
    const elapsed = performance.now() - this.#began;
    const all = [...nodes.values()];
    this.#place(all, rows, scene.settings.size ** 2 - 4, ease(elapsed / SETTLE_MS));
    for (const onLine of [false, true])
      this.#edges(
        all.filter((node) => node.onLine === onLine),
        onLine,
      );
    for (const node of all) this.#node(node, node === current);

    const ended = nodes.get(keyOf(scene.recent.at(-1)?.line ?? []));
    const returning = scene.event.kind === "return" && ended;
    if (returning) this.#jump(this.#at(ended), this.#at(current), ease(elapsed / RETURN_MS));
    this.#ring(this.#at(current), colour(returning ? "learner-3" : "accent"));
    for (const { line, remaining } of scene.flags) this.#flag(line, `${remaining.length}`, "flag");
    // A flag that has just given up its last move is still drawn, in grey.
    if (returning && !scene.event.others.length) this.#flag(scene.event.line, "0", "wall");
    if (scene.event.kind === "drop") this.#flag(scene.event.line, "×", "wall");
    if (elapsed < (returning ? RETURN_MS : SETTLE_MS)) this.#frame = requestAnimationFrame(() => this.#draw());
  }

  get #roomy() {
    return this.#surface.canvas.width > 36 * this.#surface.rem;
  }

  /**
   * @param {Node[]} nodes parents first
   * @param {number} rows
   * @param {number} columns
   * @param {number} settled from 0 to 1
   */
  #place(nodes, rows, columns, settled) {
    const { canvas, rem } = this.#surface;
    const [left, right, top, bottom] = (this.#roomy ? [1.9, 8.2, 3.2, 3.4] : [1.1, 2.1, 2.2, 2.6]).map((n) => n * rem);
    const across = (canvas.width - left - right) / columns;
    const down = Math.min(4.6 * rem, (canvas.height - top - bottom) / Math.max(1, rows - 1));
    this.#radius = Math.min(0.38 * across, 0.45 * down);
    const points = new Map();
    for (const { key, depth, row, parent } of nodes) {
      const to = { x: left + depth * across, y: top + row * down };
      const from = this.#from.get(key) ?? points.get(parent?.key) ?? to;
      points.set(key, { x: from.x + (to.x - from.x) * settled, y: from.y + (to.y - from.y) * settled });
    }
    this.#points = points;
  }

  /** @param {Node} node */
  #at(node) {
    return /** @type {Point} */ (this.#points.get(node.key));
  }

  /**
   * @param {Node[]} nodes
   * @param {boolean} onLine
   */
  #edges(nodes, onLine) {
    const { context, rem } = this.#surface;
    context.beginPath();
    for (const node of nodes) {
      if (!node.parent) continue;
      const [from, to] = [this.#at(node.parent), this.#at(node)];
      context.moveTo(from.x, from.y);
      context.arcTo(from.x, to.y, to.x, to.y, Math.min(Math.abs(to.y - from.y), Math.abs(to.x - from.x) / 2));
      context.lineTo(to.x, to.y);
    }
    context.strokeStyle = colour(onLine ? "accent" : "edge");
    context.lineWidth = Math.min(this.#radius, (onLine ? 0.3 : 0.14) * rem);
    context.stroke();
  }

  /**
   * @param {Node} node
   * @param {boolean} current
   */
  #node(node, current) {
    const { context, rem } = this.#surface;
    const [{ x, y }, radius] = [this.#at(node), this.#radius];
    const shape = disc(x, y, node.parent ? radius : radius * 0.55);
    fill(context, shape, colour(!node.parent ? "accent" : node.black ? "black-disc" : "white-disc"));
    const width = Math.min(radius / 4, (node.onLine ? 0.16 : 0.08) * rem);
    stroke(context, shape, colour(node.onLine ? "accent" : "wall"), width);
    if (radius > 0.55 * rem) this.#text(node.move, x, y, 0.9 * radius, node.black ? "white-disc" : "black-disc");
    if (!node.discs) return;
    const lead = Math.sign(node.discs[0] - node.discs[1]);
    const words = this.#roomy ? ["White wins", "Draw", "Black wins"] : ["W", "=", "B"];
    this.#text(
      words[lead + 1],
      x + radius + 0.55 * rem,
      y,
      0.9 * rem,
      current ? "ink" : "faint",
      "left",
      current ? 700 : 400,
    );
  }

  /**
   * @param {Point} point
   * @param {string} tint
   */
  #ring({ x, y }, tint) {
    const { context, rem } = this.#surface;
    stroke(context, disc(x, y, this.#radius + 0.2 * rem), tint, 0.26 * rem);
  }

  /**
   * @param {string[]} line
   * @param {string} label
   * @param {string} tint
   */
  #flag(line, label, tint) {
    const point = this.#points.get(keyOf(line));
    if (!point) return;
    const { context, rem } = this.#surface;
    const size = Math.max(0.95 * this.#radius, 0.55 * rem);
    const [x, foot] = [point.x + 0.72 * this.#radius, point.y - 0.72 * this.#radius];
    const top = foot - 1.5 * size;
    context.fillStyle = colour(tint);
    context.fillRect(x - size / 14, top, size / 7, foot - top);
    context.beginPath();
    for (const [across, down] of [
      [0, 0],
      [1.4, 0],
      [1.05, 0.5],
      [1.4, 1],
      [0, 1],
    ]) {
      context.lineTo(x + across * size, top + down * size);
    }
    context.fill();
    if (size > 0.7 * rem) this.#text(label, x + 0.55 * size, top + size / 2, 0.85 * size, "black-disc", "center", 700);
  }

  /**
   * A dashed arrow that swings under the tree, against the direction of every move.
   * @param {Point} from
   * @param {Point} to
   * @param {number} share how much of it is drawn
   */
  #jump(from, to, share) {
    const { canvas, context, rem } = this.#surface;
    const clear = this.#radius + 0.4 * rem;
    const [start, end] = [from.y + this.#radius, to.y + clear];
    const low = Math.min(Math.max(start, end) + 3.4 * rem, canvas.height + 0.2 * rem);
    /** A cubic Bézier curve. @param {number} t */
    const along = (t) => ({
      x: from.x + (to.x - from.x) * t * t * (3 - 2 * t),
      y: (1 - t) ** 3 * start + 3 * t * (1 - t) * low + t ** 3 * end,
    });
    const [tip, behind] = [along(share), along(share - 0.08)];
    const tint = colour("learner-3");
    context.save();
    Object.assign(context, { strokeStyle: tint, fillStyle: tint, lineWidth: 0.28 * rem });
    context.lineCap = "butt";
    context.setLineDash([0.55 * rem, 0.35 * rem]);
    context.beginPath();
    for (let t = 0; t < share - 0.04; t += 0.02) context.lineTo(along(t).x, along(t).y);
    context.stroke();
    context.translate(tip.x, tip.y);
    context.rotate(Math.atan2(tip.y - behind.y, tip.x - behind.x));
    context.beginPath();
    for (const [x, y] of [
      [0, 0],
      [-1.1, 0.6],
      [-1.1, -0.6],
    ])
      context.lineTo(x * rem, y * rem);
    context.fill();
    context.restore();
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} size
   * @param {string} tint
   * @param {CanvasTextAlign} [textAlign]
   */
  #text(text, x, y, size, tint, textAlign = "center", weight = 600) {
    this.#surface.font(size, weight);
    Object.assign(this.#surface.context, { fillStyle: colour(tint), textAlign, textBaseline: "middle" });
    this.#surface.context.fillText(text, x, y + size / 16);
  }
}

/** @param {number} share */
function ease(share) {
  return 1 - (1 - Math.min(1, share)) ** 2;
}
