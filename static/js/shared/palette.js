// The colours and dashes of palette.toml, for canvases and swatches.

import { make, pageData } from "./dom.js";

/** @import { LineStyle } from "./server.js" */

/** @typedef {[number, number, number]} Rgb */

/** @type {Map<string, string>} */
const resolved = new Map();
/** @type {(() => void)[]} */
const listeners = [];

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
/** The theme of `inTheme`, while it runs. */
let borrowed = "";

export function themeInUse() {
  return borrowed || root.dataset.theme || (prefersDark.matches ? "dark" : "light");
}

/**
 * Draws in the colours of that theme, whichever the page has.
 * @template Result
 * @param {string} theme
 * @param {() => Result} draw
 */
export function inTheme(theme, draw) {
  borrowed = theme;
  try {
    return draw();
  } finally {
    borrowed = "";
  }
}

/** The colour of a name in the palette, such as "ink". @param {string} name */
export function colour(name) {
  let value = resolved.get(borrowed + name);
  if (!value) {
    const probe = document.body.appendChild(make("i", { style: `color: var(--${name})`, hidden: true }));
    const { theme = "" } = root.dataset;
    root.dataset.theme = borrowed || theme;
    value = getComputedStyle(probe).color;
    root.dataset.theme = theme;
    probe.remove();
    resolved.set(borrowed + name, value);
  }
  return value;
}

/** @param {string} name */
export function rgb(name) {
  return /** @type {Rgb} */ (
    colour(name)
      .match(/[\d.]+/g)
      ?.slice(0, 3)
      .map(Number)
  );
}

/** @param {() => void} listener */
export function onThemeChange(listener) {
  listeners.push(listener);
}

export function themeChanged() {
  resolved.clear();
  for (const listener of listeners) listener();
}

/** In line widths. @type {number[][]} */
const DASHES = pageData().dashes;

/**
 * @param {number} index the `dash` of a line's style
 * @param {number} width
 */
export function dashOf(index, width) {
  return DASHES[index % DASHES.length].map((length) => length * width);
}

/**
 * For a learner that is in no race or report yet. It is a pale line unless its colour is fixed.
 * @param {number | null} fixed the `colour` of its description
 * @returns {LineStyle}
 */
export function styleAlone(fixed) {
  return fixed === null
    ? { tint: "edge", dash: DASHES.findIndex((dash) => !dash.length) }
    : { tint: `learner-${fixed}`, dash: fixed };
}

/** A short line in a learner's colour and dash. @param {LineStyle} style */
export function swatch({ tint, dash }) {
  const namespace = "http://www.w3.org/2000/svg";
  const [svg, line] = [document.createElementNS(namespace, "svg"), document.createElementNS(namespace, "path")];
  svg.setAttribute("viewBox", "0 0 24 10");
  svg.setAttribute("class", "swatch");
  svg.ariaHidden = "true";
  line.setAttribute("d", "M0 5h24");
  line.style.stroke = `var(--${tint})`;
  line.style.strokeDasharray = dashOf(dash, 3).join(" ");
  svg.append(line);
  return svg;
}
