// A picture that is being imported, on which the user frames the grid and gives its rows and columns.

import { sizeOf } from "../../../../maze/grid.js";
import { find, setText } from "../../../../shared/dom.js";
import { colour } from "../../../../shared/palette.js";
import { Surface } from "../../../../shared/surface.js";
import { areaOf, sidesNear, surroundings, tidied } from "./frame.js";

/** @import { Maze, Picture } from "../../../../shared/server.js" */
/** @import { Box, Point } from "./frame.js" */

/** @typedef {{crop?: Box, rows?: number, cols?: number}} Grid what the user has given; the server finds the rest */

// In CSS pixels.
const [REACH, FINGER_REACH, LEAST_DRAG, PADDING] = [9, 20, 4, 10];
const COUNTS = /** @type {const} */ (["rows", "cols"]);
/** By the indices of the sides under the pointer. @type {Record<string, string>} */
const CURSORS = { 0: "ew", 2: "ew", 1: "ns", 3: "ns", "0,1": "nwse", "2,3": "nwse", "0,3": "nesw", "2,1": "nesw" };

export class Cropper {
  /** @type {Grid} */
  given = {};
  /** @type {Box | null} the part on show, when zoomed in */
  zoom = null;
  /** @type {Grid} as the server read it */
  #found = {};
  #hasGrid = false;
  /** Whether `#found` is the answer to `given`. */
  #answered = true;
  /** @type {Picture | null} */
  #picture = null;
  #image = new Image();
  /** @type {{pointer: number, from: Point, sides: number[], box: Box, before: Grid, moved: boolean} | null} */
  #drag = null;
  #surface = new Surface(find("#import-crop", HTMLCanvasElement), () => this.#draw());
  #counts = [...find("#import-counts", HTMLElement).querySelectorAll("input")];
  #sides = [...find("#import-sides", HTMLElement).querySelectorAll("input")];
  #zoomButton = find("#import-zoom", HTMLButtonElement);
  #reset = find("#import-find", HTMLButtonElement);
  #onChange;

  /** @param {() => void} onChange told when `given` has changed */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#image.onload = () => this.#draw();
    const { canvas } = this.#surface;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = ({ pointerId }) => {
      if (pointerId === this.#drag?.pointer) this.#drag = null;
    };
    canvas.onpointercancel = () => this.cancelDrag();
    for (const field of this.#counts) field.oninput = () => this.#takeCounts();
    for (const field of this.#sides) field.oninput = () => this.#takeSides();
    for (const field of [...this.#counts, ...this.#sides]) field.onblur = () => this.#showFields();
    this.#zoomButton.onclick = () => {
      this.zoom = this.zoom ? null : surroundings(this.#frame, this.#size);
      this.#showAll();
    };
    this.#reset.onclick = () => {
      this.zoom = null;
      this.#give({});
    };
  }

  /** For a new file. */
  forget() {
    [this.given, this.zoom, this.#drag] = [{}, null, null];
    this.show(null, null);
  }

  /**
   * @param {Picture | null} picture
   * @param {Maze | null} maze what was read in it
   * @param {boolean} [hasGrid] whether its grid was found, which may be so before there is a maze
   */
  show(picture, maze, hasGrid = false) {
    this.#hasGrid = hasGrid;
    if (picture && picture.preview !== this.#image.src) this.#image.src = picture.preview;
    this.#picture = picture;
    this.#found = { crop: picture?.crop ?? undefined, ...(picture && maze && sizeOf(maze)) };
    this.#answered = true;
    this.#showAll();
  }

  /** Puts the frame back where it was. Returns whether a drag was under way. */
  cancelDrag() {
    const drag = this.#drag;
    this.#drag = null;
    if (drag?.moved) this.#give(drag.before);
    return drag !== null;
  }

  get #size() {
    return [this.#picture?.width ?? 1, this.#picture?.height ?? 1];
  }

  get #frame() {
    return this.given.crop ?? this.#found.crop ?? [0, 0, ...this.#size];
  }

  /** @param {Grid} grid */
  #give(grid) {
    [this.given, this.#answered] = [grid, false];
    this.#showAll();
    this.#onChange();
  }

  /** The numbers that the user sees are the ones that count, so one that was found becomes theirs too. */
  #takeCounts() {
    const [rows, cols] = this.#counts.map(({ value, validity }) => (value && validity.valid ? +value : undefined));
    this.#give({ crop: this.given.crop ?? this.#found.crop, rows, cols });
  }

  #takeSides() {
    const crop = this.#sides.map(({ valueAsNumber }) => valueAsNumber);
    // A number that is half typed must not move the opposite side.
    if (String(tidied(crop, this.#size)) === String(crop)) this.#give({ ...this.given, crop });
  }

  /** @param {PointerEvent} event */
  #press(event) {
    // A pinch must not spoil the frame.
    if (!event.isPrimary) this.cancelDrag();
    if (!event.isPrimary || event.button) return;
    const { point, sides } = this.#under(event);
    this.#drag = { pointer: event.pointerId, from: point, sides, box: this.#frame, before: this.given, moved: false };
    this.#surface.canvas.setPointerCapture(event.pointerId);
  }

  /** A drag moves the sides that it began on. From anywhere else, it draws a new frame. @param {PointerEvent} event */
  #move(event) {
    const [{ point, sides, pixel }, drag] = [this.#under(event), this.#drag];
    if (!drag) this.#surface.canvas.style.cursor = sides.length ? `${CURSORS[String(sides)]}-resize` : "";
    if (drag?.pointer !== event.pointerId) return;
    const shift = point.map((at, axis) => at - drag.from[axis]);
    drag.moved ||= Math.hypot(...shift) > LEAST_DRAG * pixel;
    if (!drag.moved) return;
    const resized = drag.box.map((at, side) => (drag.sides.includes(side) ? at + shift[side % 2] : at));
    this.#give({ ...this.given, crop: tidied(drag.sides.length ? resized : [...drag.from, ...point], this.#size) });
  }

  /** `pixel` is the size of a CSS pixel in the picture. @param {PointerEvent} event */
  #under(event) {
    const { scale, origin } = this.#view();
    const point = this.#surface.pointOf(event).map((at, axis) => (at - origin[axis]) / scale);
    const pixel = devicePixelRatio / scale;
    const reach = pixel * (event.pointerType === "touch" ? FINGER_REACH : REACH);
    return { point, pixel, sides: sidesNear(this.#frame, point, reach) };
  }

  /** How the picture lies on the canvas. */
  #view() {
    const { width, height } = this.#surface.canvas;
    const [left, top, right, bottom] = this.zoom ?? [0, 0, ...this.#size];
    const padding = 2 * PADDING * devicePixelRatio;
    const scale = Math.min((width - padding) / (right - left), (height - padding) / (bottom - top));
    return { scale, origin: [(width - scale * (left + right)) / 2, (height - scale * (top + bottom)) / 2] };
  }

  #showAll() {
    const whole = [0, 0, ...this.#size];
    this.#zoomButton.hidden = !this.zoom && areaOf(surroundings(this.#frame, this.#size)) > 0.7 * areaOf(whole);
    setText(this.#zoomButton, this.zoom ? "Whole picture" : "Zoom to frame");
    this.#reset.ariaDisabled = String(!Object.values(this.given).some(Boolean));
    this.#showFields();
    this.#draw();
  }

  #showFields() {
    const values = [...COUNTS.map((name) => this.given[name] ?? this.#found[name] ?? ""), ...this.#frame];
    for (const [index, field] of [...this.#counts, ...this.#sides].entries()) {
      if (field !== document.activeElement || this.#drag) field.value = String(values[index]);
    }
    for (const field of this.#counts) field.ariaInvalid = String(!field.value && !this.#hasGrid);
    for (const [side, field] of this.#sides.entries()) field.max = String(this.#size[side % 2]);
  }

  #draw() {
    if (!this.#picture || !this.#surface.begin() || !this.#image.complete) return;
    const [{ context }, { scale, origin }] = [this.#surface, this.#view()];
    const onCanvas = (/** @type {Box} */ box) => box.map((at, side) => Math.round(origin[side % 2] + at * scale));
    const [whole, frame] = [onCanvas([0, 0, ...this.#size]), onCanvas(this.#frame)];
    // A picture with one pixel for each cell must stay sharp.
    context.imageSmoothingEnabled = whole[2] - whole[0] < 3 * this.#image.naturalWidth;
    context.imageSmoothingQuality = "high";
    context.drawImage(this.#image, whole[0], whole[1], whole[2] - whole[0], whole[3] - whole[1]);
    context.fillStyle = "#10131980";
    context.fill(outline(whole, frame), "evenodd");
    // The server may find the grid further inside the frame. The lines show where it was read.
    const read = this.#answered && !this.#drag && this.#found.rows;
    const { crop = this.#frame, rows = 1, cols = 1 } = read ? this.#found : this.given;
    stroke(context, gridLines(onCanvas(crop), rows, cols), 1);
    stroke(context, outline(frame), 2);
    stroke(context, grips(frame), 9);
  }
}

/** @param {Box[]} boxes */
function outline(...boxes) {
  const path = new Path2D();
  for (const [left, top, right, bottom] of boxes) path.rect(left, top, right - left, bottom - top);
  return path;
}

/**
 * @param {Box} box
 * @param {number} rows
 * @param {number} cols
 */
function gridLines([left, top, right, bottom], rows, cols) {
  const [width, height] = [(right - left) / cols, (bottom - top) / rows];
  // Any closer, the lines would hide the picture.
  if (Math.min(width, height) < 6 * devicePixelRatio) return new Path2D();
  const across = Array.from({ length: rows + 1 }, (_, row) => `M${left} ${top + row * height}H${right}`);
  const down = Array.from({ length: cols + 1 }, (_, col) => `M${left + col * width} ${top}V${bottom}`);
  return new Path2D([...across, ...down].join(""));
}

/** A dot at each corner, and in the middle of each side. @param {Box} box */
function grips([left, top, right, bottom]) {
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const ends = [left, x, right].flatMap((at) => [`${at} ${top}`, `${at} ${bottom}`]);
  return new Path2D([...ends, `${left} ${y}`, `${right} ${y}`].map((point) => `M${point}h0.01`).join(""));
}

/**
 * With a pale edge, so that it shows on a picture of any colour.
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {number} width in CSS pixels
 */
function stroke(context, path, width) {
  context.lineCap = "round";
  for (const [strokeStyle, edge] of /** @type {const} */ ([
    [width > 1 ? "#ffffff" : "#ffffff50", 2],
    [colour("frame"), 0],
  ])) {
    Object.assign(context, { strokeStyle, lineWidth: (width + edge) * devicePixelRatio });
    context.stroke(path);
  }
}
