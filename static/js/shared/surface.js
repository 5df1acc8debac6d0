// What the drawing code paints on. Drawing is in device pixels.

import { colour, onThemeChange } from "./palette.js";

/** By canvas, so that one that leaves the page is forgotten. @type {WeakMap<HTMLCanvasElement, () => void>} */
const redraws = new WeakMap();
onThemeChange(() => {
  for (const canvas of document.querySelectorAll("canvas")) redraws.get(canvas)?.();
});

/** A canvas on the page, or a part of a slide. */
export class Sheet {
  /** Whether it is on the page, where things move and can be picked. */
  live = false;
  /** Device pixels in a CSS pixel. */
  pixel = 1;
  /** The usual font size in device pixels. */
  rem = 14;
  family = "sans-serif";

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {{width: number, height: number}} canvas
   */
  constructor(context, canvas) {
    this.context = context;
    this.canvas = canvas;
  }

  /**
   * @param {number} size in device pixels
   * @param {number} [weight]
   */
  font(size, weight = 400) {
    this.context.font = `${weight} ${size}px ${this.family}`;
  }
}

/** A canvas on a card, which stays sharp at any size and pixel ratio. Its text grows with the page's. */
export class Surface extends Sheet {
  live = true;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} redraw called when its size or the theme changes
   */
  constructor(canvas, redraw) {
    // Without a GPU, an opaque canvas is much cheaper to put on the screen.
    super(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false })), canvas);
    this.canvas = canvas;
    this.cssWidth = this.cssHeight = 0;
    this.cssRem = 14;
    this.observer = new ResizeObserver(([entry]) => {
      const root = getComputedStyle(document.documentElement);
      [this.cssWidth, this.cssHeight] = [entry.contentRect.width, entry.contentRect.height];
      [this.cssRem, this.family] = [Number.parseFloat(root.fontSize), root.fontFamily];
      redraw();
    });
    this.observer.observe(canvas);
    redraws.set(canvas, redraw);
  }

  /** Fits and clears the canvas. Returns false if it is not on show. */
  begin() {
    const { canvas } = this;
    const [width, height] = [this.cssWidth, this.cssHeight].map((size) => Math.round(size * devicePixelRatio));
    if (!width || !height) return false;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    [this.pixel, this.rem] = [devicePixelRatio, this.cssRem * devicePixelRatio];
    this.context.fillStyle = colour("card");
    this.context.fillRect(0, 0, width, height);
    return true;
  }

  /**
   * Where an event fell, in device pixels.
   * @param {{clientX: number, clientY: number}} event
   * @returns {[number, number]}
   */
  pointOf(event) {
    const box = this.canvas.getBoundingClientRect();
    return [
      ((event.clientX - box.left) * this.canvas.width) / box.width,
      ((event.clientY - box.top) * this.canvas.height) / box.height,
    ];
  }
}
