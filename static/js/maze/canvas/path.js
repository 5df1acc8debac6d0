// A Path2D that remembers how it was made, so that the same drawing code can also write SVG.

/** @typedef {["M" | "L" | "circle" | "rect" | "Z", ...number[]] | ["path", Path, DOMMatrix2DInit | undefined]} Step */

export class Path extends Path2D {
  /** @type {Step[]} */
  steps = [];

  /** @type {Path2D["moveTo"]} */
  moveTo(x, y) {
    super.moveTo(x, y);
    this.steps.push(["M", x, y]);
  }

  /** @type {Path2D["lineTo"]} */
  lineTo(x, y) {
    super.lineTo(x, y);
    this.steps.push([this.steps.length ? "L" : "M", x, y]);
  }

  closePath() {
    super.closePath();
    this.steps.push(["Z"]);
  }

  /** @type {(x: number, y: number, radius: number) => void} */
  circle(x, y, radius) {
    super.arc(x, y, radius, 0, 2 * Math.PI);
    this.steps.push(["circle", x, y, radius]);
  }

  /** @type {(x: number, y: number, width: number, height: number, radius?: number) => void} */
  roundRect(x, y, width, height, radius = 0) {
    super.roundRect(x, y, width, height, radius);
    this.steps.push(["rect", x, y, width, height, radius]);
  }

  /** @param {Path} path @param {DOMMatrix2DInit} [shift] a translation */
  addPath(path, shift) {
    super.addPath(path, shift);
    this.steps.push(["path", path, shift]);
  }
}
