// One stroke, from press to release. It is one step to undo.

import { sameMaze } from "../../../../maze/grid.js";
import { notify } from "../../../../shared/ui/notices.js";
import { editMaze, previewMaze } from "../../maze-actions.js";
import { redraw } from "../../state.js";
import { analysePreview } from "../analysis.js";
import { abandon, beginEdit, commit } from "../work.js";
import { Sketch } from "./sketch.js";
import { gestureOf } from "./tools.js";

/** @import { Place } from "./sketch.js" */

// In a larger maze the learners hear of a stroke at its end, since each edit rebuilds their world.
const MOST_LIVE_CELLS = 64 * 64;

/** Words that come or go in mid-stroke, such as "No path", must not move the maze under the pointer. @param {boolean} pinned */
function pinLayout(pinned) {
  const texts = [...document.querySelectorAll("#caption-bar, .pane > .notes, .pane > footer")];
  const heights = texts.map((text) => (pinned ? `${text.getBoundingClientRect().height}px` : ""));
  for (const [index, text] of texts.entries()) {
    if (text instanceof HTMLElement)
      Object.assign(text.style, { height: heights[index], overflow: pinned ? "clip" : "" });
  }
}

export class Stroke {
  /** @type {Stroke | null} */
  static current = null;
  #edit = beginEdit();
  #shown = this.#edit.before;
  #sketch = new Sketch(this.#shown);
  #gesture;

  /**
   * @param {string} tool
   * @param {Place} from
   */
  constructor(tool, from) {
    Stroke.current = this;
    pinLayout(true);
    this.#gesture = gestureOf(tool, this.#sketch, from);
    this.move([from]);
  }

  /** @param {Place[]} places */
  move(places) {
    const { live } = this.#gesture;
    for (const place of live ? places : places.slice(-1)) this.#gesture.move(place);
    const maze = this.#sketch.toMaze();
    if (sameMaze(maze, this.#shown)) return;
    this.#shown = maze;
    if (live && this.#sketch.cells.length <= MOST_LIVE_CELLS) return editMaze(maze);
    previewMaze(maze);
    analysePreview(maze);
  }

  /** Returns whether it changed the maze. @param {string} [notice] offers to undo it */
  finish(notice) {
    Stroke.current = null;
    pinLayout(false);
    this.#gesture.end?.();
    const maze = this.#sketch.toMaze();
    commit(this.#edit, maze, notice);
    if (this.#sketch.refusal) notify(this.#sketch.refusal);
    return !sameMaze(this.#edit.before, maze);
  }

  cancel() {
    Stroke.current = null;
    pinLayout(false);
    abandon(this.#edit);
    redraw();
  }
}
