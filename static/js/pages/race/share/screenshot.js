// The panes, the inspector and the curve as one PNG: each box, canvas and word is painted where the page has it.

import { make } from "../../../shared/dom.js";
import { colour } from "../../../shared/palette.js";

const PARTS = "#link-caption, #panes, #why, #caption, #inspector, .results";
const LEFT_OUT = "button.square, #marks-button, input, .unseen";
const MARGIN = 12;

/** @returns {Promise<Blob | null>} */
export function screenshot() {
  const parts = [...document.querySelectorAll(PARTS)].filter(isShown);
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const [left, top] = [Math.min(...boxes.map((box) => box.left)), Math.min(...boxes.map((box) => box.top))];
  const [right, bottom] = [Math.max(...boxes.map((box) => box.right)), Math.max(...boxes.map((box) => box.bottom))];
  const [width, height] = [right - left, bottom - top].map((size) =>
    Math.round((size + 2 * MARGIN) * devicePixelRatio),
  );
  const canvas = make("canvas", { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = colour("page");
  context.fillRect(0, 0, width, height);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(MARGIN - left, MARGIN - top);
  for (const part of parts) paint(context, part);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** @param {Element} element */
function isShown(element) {
  const visible = element.getClientRects().length > 0 && getComputedStyle(element).visibility === "visible";
  return visible && !element.matches(LEFT_OUT);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Element} element
 */
function paint(context, element) {
  const [box, style] = [element.getBoundingClientRect(), getComputedStyle(element)];
  context.save();
  paintBox(context, box, style);
  if (style.overflow !== "visible") context.clip();
  Object.assign(context, { fillStyle: style.color, textBaseline: "middle" });
  context.font = `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  if (element instanceof HTMLCanvasElement) {
    // On whole pixels, so that the maze stays as sharp as on the page.
    const { x, y } = context.getTransform().transformPoint(box);
    context.resetTransform();
    context.drawImage(element, Math.round(x), Math.round(y));
  } else if (element instanceof HTMLSelectElement) {
    context.fillText(element.selectedOptions[0]?.text ?? "", box.x + 4, box.y + box.height / 2);
  } else if (element.matches(".swatch path")) {
    Object.assign(context, { strokeStyle: style.stroke, lineWidth: 3 });
    context.setLineDash((style.strokeDasharray.match(/[\d.]+/g) ?? []).map(Number));
    context.stroke(new Path2D(`M${box.x} ${box.y + box.height / 2}h${box.width}`));
  } else {
    for (const child of element.childNodes) {
      if (child instanceof Text) paintWords(context, child);
      else if (child instanceof Element && isShown(child)) paint(context, child);
    }
  }
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {DOMRect} box
 * @param {CSSStyleDeclaration} style
 */
function paintBox(context, box, style) {
  const [stops, ramp] = [
    style.backgroundImage.match(/rgba?\(.*?\)/g),
    context.createLinearGradient(box.x, 0, box.right, 0),
  ];
  for (const [index, stop] of stops?.entries() ?? []) ramp.addColorStop(index / ((stops?.length ?? 2) - 1), stop);
  Object.assign(context, { fillStyle: stops ? ramp : style.backgroundColor, strokeStyle: style.borderLeftColor });
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, Number.parseFloat(style.borderRadius) || 0);
  context.fill();
  if (Number.parseFloat(style.borderLeftWidth)) context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Text} text
 */
function paintWords(context, text) {
  const range = new Range();
  for (const { 0: word, index } of text.data.matchAll(/[^\s-]+-?|-/g)) {
    range.setStart(text, index);
    range.setEnd(text, index + word.length);
    const box = range.getBoundingClientRect();
    if (box.width) context.fillText(word, box.x, box.y + box.height / 2 + 1, box.width + 1);
  }
}
