// Draws and saves the figures that fabl/experiments/charts/figures.py builds. Plotly is loaded on first use.

import { make, pageData } from "./dom.js";
import { onThemeChange, rgb } from "./palette.js";
import { download } from "./transport/api.js";
import { withRetries } from "./transport/jobs.js";
import { Unavailable } from "./transport/unavailable.js";
import { fromBase64 } from "./values.js";

/** @import { Chart } from "./server.js" */

/** @typedef {Chart["figure"]} Figure in Plotly's form. Its `layout.meta` has its title, and the dark form of each colour. */
/** @typedef {(customdata: any) => void} OnPick */

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false };
const SAVED = { width: 960, height: 540 };

/** @type {Promise<any> | undefined} */
let loading;
/** @type {Map<HTMLElement, {figure: Figure, onPick?: OnPick}>} */
const shown = new Map();
/** @type {WeakSet<HTMLElement>} */
const listening = new WeakSet();

/** Waits for a server that is away. Call it early to have the script ready when the first figure comes. */
export function loadPlotly() {
  loading ??= withRetries(addPlotlyScript);
  return loading;
}

function addPlotlyScript() {
  return new Promise((resolve, reject) => {
    const script = make("script", { src: pageData().plotly });
    script.onload = () => resolve(Reflect.get(window, "Plotly"));
    script.onerror = () => {
      script.remove();
      reject(new Unavailable("The script that draws figures could not be loaded."));
    };
    document.head.append(script);
  });
}

/**
 * Fills `element`, which needs a height of its own, and follows its size and the theme from then on.
 * @param {HTMLElement} element
 * @param {Figure} figure
 * @param {OnPick} [onPick] gets the `customdata` of a point that is clicked
 */
export async function drawFigure(element, figure, onPick) {
  // Watching afresh checks the size at the next frame, as the page may be half updated when it is measured.
  resizes.unobserve(element);
  resizes.observe(element);
  shown.set(element, { figure, onPick });
  Object.assign(element, { role: "img", ariaLabel: figure.layout.meta.title });
  await paint(element);
}

/**
 * Saves the figure with its title, in the light theme, as slides and papers want it.
 * @param {Figure} figure
 * @param {"svg" | "png"} format
 * @param {string} name without the extension
 */
export async function saveFigure(figure, format, name) {
  const options = { ...SAVED, format, scale: format === "png" ? 2 : 1, imageDataOnly: true };
  const data = await (await loadPlotly()).toImage(structuredClone(figure), options);
  const content = format === "svg" ? data : fromBase64(data);
  download(new Blob([content], { type: format === "svg" ? "image/svg+xml" : "image/png" }), `${name}.${format}`);
}

/** @param {HTMLElement} element */
async function paint(element) {
  const plotly = await loadPlotly();
  const { figure } = shown.get(element) ?? {};
  const { clientWidth: width, clientHeight: height } = element;
  if (!figure || !width || !height) return;
  const { data, layout } = themed(figure);
  const size = 0.92 * Number.parseFloat(getComputedStyle(element).fontSize);
  const fitted = { ...layout, width, height, title: undefined, font: { ...layout.font, size } };
  const plot = await plotly.react(element, data, { ...fitted, margin: { ...layout.margin, t: 8 } }, CONFIG);
  if (listening.has(element)) return;
  listening.add(element);
  plot.on("plotly_click", (/** @type {{points: {customdata?: unknown}[]}} */ { points: [{ customdata }] }) => {
    if (customdata !== undefined) shown.get(element)?.onPick?.(customdata);
  });
}

/** A copy, which Plotly may write to, in the page's theme. @param {Figure} figure @returns {Figure} */
function themed(figure) {
  const swaps = rgb("page")[0] < 128 ? figure.layout.meta.dark : {};
  return JSON.parse(JSON.stringify(figure), (key, value) => (key.endsWith("color") ? (swaps[value] ?? value) : value));
}

/** @param {HTMLElement} element */
async function refresh(element) {
  if (element.isConnected) return paint(element);
  shown.delete(element);
  listening.delete(element);
  resizes.unobserve(element);
  (await loadPlotly()).purge(element);
}

const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const { width, height } = Reflect.get(target, "layout") ?? {};
    if (width !== target.clientWidth || height !== target.clientHeight) refresh(/** @type {HTMLElement} */ (target));
  }
});

onThemeChange(() => {
  for (const element of shown.keys()) refresh(element);
});
