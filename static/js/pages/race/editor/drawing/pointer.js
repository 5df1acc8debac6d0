// Mouse, pen and fingers on a pane.

import { symbolAt } from "../../../../maze/grid.js";
import { changed } from "../../../../shared/dom.js";
import { clamp } from "../../../../shared/values.js";
import { isLocked } from "../../audience.js";
import { cellPoll, voteFor } from "../../class/student/cell-vote.js";
import { isLoading } from "../../maze-actions.js";
import { pickCell } from "../../picking.js";
import { redraw, state } from "../../state.js";
import { currentMaze } from "../work.js";
import { geometryOf, hold, reveal, zoomBy } from "./camera.js";
import { Stroke } from "./stroke.js";
import { carries, editor, toolFor } from "./tools.js";

/** @import { PaneView } from "../../views/panes.js" */
/** @import { Place } from "./sketch.js" */

// In CSS pixels: a press that strays less than this is a click.
const SLOP = { mouse: 4, touch: 8 };
const HOLD_MS = 300;
// In CSS pixels: a finger may miss a smaller cell.
const FINGER = 30;
const [MIDDLE, SECONDARY] = [1, 2];

/**
 * @typedef {object} Press
 * @property {PointerEvent} event
 * @property {Place} place
 * @property {number} cell
 * @property {string} tool
 * @property {Stroke} [stroke]
 * @property {boolean} [again] whether it is the second of a double click
 */

export class Pointers {
  /** @type {Map<number, [number, number]>} the point of each pointer that is down */
  #down = new Map();
  /** @type {Press | null} */
  #press = null;
  /** @type {{place: Place, spread: number, zoom: number} | null} what a pan or a pinch has hold of */
  #grip = null;
  #view;

  /** @param {PaneView} view */
  constructor(view) {
    this.#view = view;
    const { canvas } = view;
    canvas.onpointerdown = (event) => this.#begin(event);
    canvas.onmousedown = (event) => this.#count(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = canvas.onlostpointercapture = (event) => this.#end(event);
    canvas.onpointerleave = () => this.#hover(null);
    canvas.oncontextmenu = (event) => (editor.open || this.#press) && event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("touchmove", (event) => this.#keepFromScrolling(event), { passive: false });
  }

  /** @param {PointerEvent} event */
  #begin(event) {
    // What was typed in a field is taken up first, as it may change the maze.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    const [view, point] = [this.#view, this.#view.surface.pointOf(event)];
    const geometry = geometryOf(view);
    if (!geometry || isLoading() || (event.button === SECONDARY && !editor.open)) return;
    view.canvas.setPointerCapture(event.pointerId);
    this.#down.set(event.pointerId, point);
    Stroke.current?.cancel();
    this.#press = null;
    state.pane = view.pane;
    const [cell, tool] = [geometry.cellAt(point), event.button === SECONDARY ? "eraser" : toolFor(currentMaze())];
    if (this.#down.size > 1 || event.button === MIDDLE || tool === "pan") {
      if (event.button === MIDDLE) event.preventDefault();
      this.#takeGrip();
    } else if (cell !== null) {
      const place = geometry.placeAt(point);
      this.#press = { event, place, cell, tool };
      state.cursor = null;
    }
  }

  /** Follows the press of a mouse or a pen. A finger waits, as a second may come to pinch. @param {MouseEvent} event */
  #count({ detail }) {
    const press = this.#press;
    if (!press || press.stroke) return;
    press.again = detail > 1;
    if (editor.open && !press.again) press.stroke = new Stroke(press.tool, press.place);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const [view, press] = [this.#view, this.#press];
    const [geometry, point] = [geometryOf(view), view.surface.pointOf(event)];
    if (!geometry) return;
    this.#hover(event.pointerType === "touch" ? null : geometry.placeAt(point));
    if (!this.#down.has(event.pointerId)) return;
    this.#down.set(event.pointerId, point);
    if (this.#grip) {
      const [{ place, spread, zoom }, now] = [this.#grip, this.#span()];
      hold(view, place, now.middle, spread ? (zoom * now.spread) / spread : state.camera.zoom);
    } else if (press && (press.stroke || this.#isDrag(press, event, geometry.cellAt(point)))) {
      if (isLocked()) return this.#panInstead();
      press.stroke ??= new Stroke(press.tool, press.place);
      // Escape may have cancelled it.
      if (press.stroke !== Stroke.current) return;
      const moves = [...(event.getCoalescedEvents?.() ?? []), event];
      press.stroke.move(moves.map((move) => geometry.placeAt(view.surface.pointOf(move))));
    }
  }

  /**
   * @param {Press} press
   * @param {PointerEvent} event
   * @param {number | null} cell
   */
  #isDrag(press, event, cell) {
    const [across, down] = [event.clientX - press.event.clientX, event.clientY - press.event.clientY];
    const touch = event.pointerType === "touch";
    if (touch && Math.abs(down) > Math.abs(across) && this.#mayScroll(press, event)) return false;
    return Math.hypot(across, down) > SLOP[touch ? "touch" : "mouse"] * (cell === press.cell ? 2.5 : 1);
  }

  /**
   * Where the page scrolls, so does a swipe up or down, unless it began on the start or a goal, or with a pause.
   * @param {Press} press
   * @param {Event} event
   */
  #mayScroll({ event: first, cell, place, tool, stroke }, event) {
    if (stroke || getComputedStyle(this.#view.canvas).touchAction === "none") return false;
    return event.timeStamp - first.timeStamp < HOLD_MS && !carries(tool, symbolAt(currentMaze(), cell), place);
  }

  /** @param {TouchEvent} event */
  #keepFromScrolling(event) {
    if (event.cancelable && (this.#grip || (this.#press && !this.#mayScroll(this.#press, event))))
      event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #end(event) {
    if (!this.#down.delete(event.pointerId)) return;
    const press = this.#press;
    this.#press = this.#grip = null;
    if (this.#down.size) this.#takeGrip();
    if (!press || (press.stroke && press.stroke !== Stroke.current)) return;
    if (event.type === "pointercancel") return press.stroke?.cancel();
    if (!press.stroke && press.again) return;
    if (!press.stroke && cellPoll()) return this.#vote(press);
    if (!press.stroke && !editor.open) return pickCell(press.cell, this.#view.pane);
    // A finger may have meant to scroll.
    const notice = !editor.open && event.pointerType === "touch" ? "The maze was changed." : undefined;
    (press.stroke ?? new Stroke(press.tool, press.place)).finish(notice);
  }

  /** Where nobody may draw, a drag moves a maze that is zoomed. */
  #panInstead() {
    this.#press = null;
    if (state.camera.zoom > 1) this.#takeGrip();
  }

  /** Small cells grow around the finger, so that a miss is seen, and the next tap mends it. @param {Press} press */
  #vote({ cell, event }) {
    voteFor(cell);
    const size = geometryOf(this.#view)?.cssSize ?? FINGER;
    if (event.pointerType !== "touch" || size >= FINGER) return;
    zoomBy(this.#view, (1.2 * FINGER) / size, this.#view.surface.pointOf(event));
    reveal(this.#view, cell);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    // A pinch on a trackpad comes as Ctrl and the wheel.
    if (!editor.open && !event.ctrlKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    const notches = clamp(pixels / (event.ctrlKey ? 25 : 100), -1, 1);
    zoomBy(this.#view, 1.25 ** -notches, this.#view.surface.pointOf(event));
  }

  #takeGrip() {
    const { middle, spread } = this.#span();
    const place = geometryOf(this.#view)?.placeAt(middle);
    this.#grip = place ? { place, spread, zoom: state.camera.zoom } : null;
  }

  /** @returns {{middle: [number, number], spread: number}} */
  #span() {
    const [one, other = one] = this.#down.values();
    return {
      middle: [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2],
      spread: Math.hypot(one[0] - other[0], one[1] - other[1]),
    };
  }

  /** @param {Place | null} place */
  #hover(place) {
    const maze = currentMaze();
    const [tool, symbol] = [toolFor(maze), place && maze.grid[Math.floor(place[0])]?.[Math.floor(place[1])]];
    const grabs = tool === "pan" || this.#grip || (!isLocked() && place && symbol && carries(tool, symbol, place));
    this.#view.canvas.style.cursor = grabs ? (this.#down.size ? "grabbing" : "grab") : "";
    editor.hover = editor.open && symbol ? place : null;
    // A quarter of a cell is enough to tell its nearest edge.
    const quarters = editor.hover?.map((along) => Math.floor(4 * along));
    if (changed(editor, quarters)) redraw();
  }
}
