// Builds a lesson's text from the elements that the server found in it. No text is ever read as HTML.

import { changed } from "../../../shared/dom.js";

/** @typedef {import("../../../shared/server.js").Markup | string} Text */

const [HTML, MATHML] = ["http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML"];

/** @param {Text} text @returns {Element | string} */
export function nodeOf(text) {
  if (typeof text === "string") return text;
  // The name of each MathML element begins with an m, and none of the others does.
  const element = document.createElementNS(text.tag.startsWith("m") ? MATHML : HTML, text.tag);
  for (const [name, value] of Object.entries(text.attributes)) element.setAttribute(name, value);
  element.append(...text.children.map(nodeOf));
  return element;
}

/**
 * @param {Element} element
 * @param {...Text} parts
 */
export function showText(element, ...parts) {
  if (changed(element, parts)) element.replaceChildren(...parts.map(nodeOf));
}
