// Takes the place of a canvas's context, and writes what is drawn as SVG.
// It uses only the plainest parts of SVG, as slide programs read no more.

import { Path } from "../../../../maze/canvas/path.js";
import { make } from "../../../../shared/dom.js";
import { groupBy } from "../../../../shared/values.js";

// A maze with more cells is set in as an image. As shapes, it would take megabytes.
const MOST_CELLS = 256 * 256;
/** @type {Record<string, string>} */
const ANCHORS = { center: "middle", right: "end" };

/**
 * @param {{width: number, height: number}} size
 * @param {(context: CanvasRenderingContext2D) => void} draw
 */
export function svgOf({ width, height }, draw) {
  const context = new SvgContext();
  draw(/** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (context)));
  const spaces = { xmlns: "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink" };
  const root = { ...spaces, width, height, viewBox: `0 0 ${width} ${height}` };
  return new Blob([tag("svg", root, `\n${context.lines.join("\n")}\n`)], { type: "image/svg+xml" });
}

class SvgContext {
  /** @type {string[]} */
  lines = [];
  fillStyle = "#000";
  strokeStyle = "#000";
  lineWidth = 1;
  lineCap = "butt";
  lineJoin = "miter";
  globalAlpha = 1;
  font = "";
  textAlign = "left";
  /** @type {CanvasTextBaseline} */
  textBaseline = "alphabetic";
  /** @type {number[]} */
  #dash = [];
  #path = new Path();
  /** For each `save`, how many groups have been opened since. */
  #groups = [0];
  #ruler = /** @type {CanvasRenderingContext2D} */ (make("canvas").getContext("2d"));

  save() {
    this.#groups.unshift(0);
  }

  /** It undoes only `translate` and `clip`. */
  restore() {
    this.lines.push("</g>".repeat(this.#groups.shift() ?? 0));
  }

  /** @param {number} x @param {number} y */
  translate(x, y) {
    this.#group(`transform="translate(${short(x)} ${short(y)})"`);
  }

  /** @param {Path} path */
  clip(path) {
    const id = `clip${this.lines.length}`;
    this.lines.push(tag("defs", {}, tag("clipPath", { id }, tag("path", { d: outlineOf(path) }))));
    this.#group(`clip-path="url(#${id})"`);
  }

  /** @param {string} attribute */
  #group(attribute) {
    this.lines.push(`<g ${attribute}>`);
    this.#groups[0]++;
  }

  beginPath() {
    this.#path = new Path();
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.#path.moveTo(x, y);
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    this.#path.lineTo(x, y);
  }

  /** @param {number[]} dash */
  setLineDash(dash) {
    this.#dash = dash;
  }

  fill(path = this.#path) {
    if (path.steps.length) this.#add("path", { d: outlineOf(path), fill: this.fillStyle });
  }

  stroke(path = this.#path) {
    if (!path.steps.length) return;
    this.#add("path", {
      d: outlineOf(path),
      fill: "none",
      stroke: this.strokeStyle,
      "stroke-width": this.lineWidth,
      "stroke-linecap": this.lineCap,
      "stroke-linejoin": this.lineJoin,
      "stroke-dasharray": this.#dash.map(short).join(" ") || undefined,
    });
  }

  /** @type {(x1: number, y1: number, x2: number, y2: number) => Pick<CanvasGradient, "addColorStop">} */
  createLinearGradient(x1, y1, x2, y2) {
    const [line, stops] = [this.lines.push("") - 1, /** @type {string[]} */ ([])];
    const attributes = { id: `ramp${line}`, gradientUnits: "userSpaceOnUse", x1, y1, x2, y2 };
    /** @type {CanvasGradient["addColorStop"]} */
    const addColorStop = (offset, shade) => {
      stops.push(tag("stop", { offset, "stop-color": shade }));
      this.lines[line] = tag("defs", {}, tag("linearGradient", attributes, stops.join("")));
    };
    return Object.assign({ addColorStop }, { toString: () => `url(#ramp${line})` });
  }

  /** @type {CanvasRect["fillRect"]} */
  fillRect(x, y, width, height) {
    this.#add("rect", { x, y, width, height, fill: String(this.fillStyle) });
  }

  /** @param {string} text */
  measureText(text, textBaseline = this.textBaseline) {
    return Object.assign(this.#ruler, { font: this.font, textBaseline }).measureText(text);
  }

  /** @type {CanvasText["fillText"]} */
  fillText(text, x, y, most = Infinity) {
    const [, weight, size, family] = /^(\d+) (\S+)px (.*)$/.exec(this.font) ?? [];
    const ascent = (/** @type {CanvasTextBaseline} */ from) => this.measureText("x", from).actualBoundingBoxAscent;
    const squeeze = most / this.measureText(text).width;
    const look = {
      x: squeeze < 1 ? x / squeeze : x,
      y: y + ascent("alphabetic") - ascent(this.textBaseline),
      transform: squeeze < 1 ? `scale(${squeeze.toFixed(5)} 1)` : undefined,
      fill: this.fillStyle,
      "font-family": family,
      "font-size": Number(size),
      "font-weight": Number(weight) >= 600 ? "bold" : undefined,
      "text-anchor": ANCHORS[this.textAlign],
    };
    if (text) this.#add("text", look, escaped(text));
  }

  /** @type {(image: HTMLCanvasElement, x: number, y: number, width: number, height: number) => void} */
  drawImage(image, x, y, width, height) {
    if (image.width * image.height <= MOST_CELLS && image.width < width) {
      const transform = `translate(${x} ${y}) scale(${width / image.width})`;
      return this.#add("g", { transform, "shape-rendering": "crispEdges" }, squaresOf(image));
    }
    // Enlarged here, because other programs would blur it.
    const copy = make("canvas", { width: Math.round(width), height: Math.round(height) });
    const context = /** @type {CanvasRenderingContext2D} */ (copy.getContext("2d"));
    context.imageSmoothingEnabled = width < 2 * image.width;
    context.drawImage(image, 0, 0, copy.width, copy.height);
    this.#add("image", { x, y, width, height, preserveAspectRatio: "none", "xlink:href": copy.toDataURL() });
  }

  /** @type {(...parts: Parameters<typeof tag>) => void} */
  #add(name, attributes, content) {
    this.lines.push(
      tag(name, { ...attributes, opacity: this.globalAlpha < 1 ? this.globalAlpha : undefined }, content),
    );
  }
}

/** An image's pixels, as one path for each colour. @param {HTMLCanvasElement} image */
function squaresOf(image) {
  const context = /** @type {CanvasRenderingContext2D} */ (image.getContext("2d"));
  const { data, width } = context.getImageData(0, 0, image.width, image.height);
  const pixels = new Uint32Array(data.buffer);
  const runs = [];
  for (let first = 0, end = 1; first < pixels.length; first = end++) {
    while (end % width && pixels[end] === pixels[first]) end++;
    const d = `M${first % width} ${Math.floor(first / width)}h${end - first}v1h${first - end}z`;
    if (data[4 * first + 3]) runs.push({ d, fill: `rgb(${data.subarray(4 * first, 4 * first + 3)})` });
  }
  const paths = [...groupBy(runs, ({ fill }) => fill)];
  return paths.map(([fill, alike]) => tag("path", { fill, d: alike.map(({ d }) => d).join("") })).join("");
}

/** @param {Path} path @returns {string} */
function outlineOf({ steps }, right = 0, down = 0) {
  const parts = steps.map((step) => {
    if (step[0] === "path") return outlineOf(step[1], right + (step[2]?.e ?? 0), down + (step[2]?.f ?? 0));
    const [kind, x, y, ...sizes] = step;
    if (kind === "Z") return kind;
    const at = (shift = 0) => `${short(x + right + shift)} ${short(y + down)}`;
    if (kind === "M" || kind === "L") return kind + at();
    const radius = short(kind === "circle" ? sizes[0] : Math.min(sizes[2], sizes[0] / 2, sizes[1] / 2));
    const arc = (/** @type {number} */ across, /** @type {number} */ along) =>
      radius ? `a${radius} ${radius} 0 0 1 ${across * radius} ${along * radius}` : "";
    if (kind === "circle") return `M${at(radius)}${arc(-2, 0)}${arc(2, 0)}`;
    const [wide, high] = sizes.map((size) => short(size - 2 * radius));
    return `M${at(radius)}h${wide}${arc(1, 1)}v${high}${arc(-1, 1)}h${-wide}${arc(-1, -1)}v${-high}${arc(1, -1)}z`;
  });
  return parts.join("");
}

/**
 * @param {string} name
 * @param {Record<string, string | number | undefined>} attributes
 * @param {string} [content] markup
 */
function tag(name, attributes, content = "") {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${typeof value === "number" ? short(value) : escaped(value)}"`,
  );
  return `<${name}${pairs.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

/** XML cannot hold control characters at all. @param {string} text */
function escaped(text) {
  return text.replace(/[\p{Cc}\ufffe\uffff]/gu, " ").replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** @param {number} number */
function short(number) {
  return Math.round(100 * number) / 100;
}
