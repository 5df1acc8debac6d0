// A canvas on a card, which stays sharp at any size and pixel ratio. Drawing is in device pixels.

import { colour } from "./palette.js";

export class Surface {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onResize
   */
  constructor(canvas, onResize) {
    this.canvas = canvas;
    // Without a GPU, an opaque canvas is much cheaper to put on the screen.
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
    this.cssWidth = this.cssHeight = 0;
    /** The page's font size in device pixels, so that canvas text grows with the rest. */
    this.rem = 14;
    this.cssRem = 14;
    this.family = "sans-serif";
    this.observer = new ResizeObserver(([entry]) => {
      const root = getComputedStyle(document.documentElement);
      [this.cssWidth, this.cssHeight] = [entry.contentRect.width, entry.contentRect.height];
      [this.cssRem, this.family] = [Number.parseFloat(root.fontSize), root.fontFamily];
      onResize();
    });
    this.observer.observe(canvas);
  }

  /** Fits and clears the canvas. Returns false if it is not on show. */
  begin() {
    const { canvas } = this;
    const [width, height] = [this.cssWidth, this.cssHeight].map((size) => Math.round(size * devicePixelRatio));
    if (!width || !height) return false;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.rem = this.cssRem * devicePixelRatio;
    this.context.fillStyle = colour("card");
    this.context.fillRect(0, 0, width, height);
    return true;
  }

  /**
   * @param {number} size in device pixels
   * @param {number} [weight]
   */
  font(size, weight = 400) {
    this.context.font = `${weight} ${size}px ${this.family}`;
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
