// Finding and making elements. Text always goes in as text, never as markup.

/** @import { PageData } from "./server.js" */

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [parent]
 * @returns {T}
 */
export function find(selector, type, parent = document) {
  const found = parent.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`Expected ${selector} to be an ${type.name}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & {style?: string}} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [className]
 */
export function button(label, onclick, className = "") {
  return make("button", { type: "button", className, onclick }, label);
}

/**
 * Views run at every frame, and writing the same text again would still cost a layout.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @type {WeakMap<object, string>} */
const lastKeys = new WeakMap();

/**
 * Whether `key` differs from the last one given for `owner`. Guards a rebuild.
 * @param {object} owner
 * @param {unknown} key
 */
export function changed(owner, key) {
  const text = JSON.stringify(key) ?? "";
  if (lastKeys.get(owner) === text) return false;
  lastKeys.set(owner, text);
  return true;
}

/** @type {WeakMap<object, unknown[]>} */
const lastParts = new WeakMap();

/**
 * Like `changed`, for parts too large to compare: whether any is another object than last time. `[]` forgets them.
 * @param {object} owner
 * @param {unknown[]} parts
 */
export function replaced(owner, parts) {
  const last = lastParts.get(owner);
  lastParts.set(owner, parts);
  return parts.some((part, index) => part !== last?.[index]);
}

/** @param {string} selector */
export function fromTemplate(selector) {
  return /** @type {HTMLElement} */ (find(selector, HTMLTemplateElement).content.firstElementChild?.cloneNode(true));
}

/**
 * What the server put in the page.
 * @template [Own={}] what only this page is given
 * @returns {PageData & Own}
 */
export function pageData() {
  return JSON.parse(find("#page-data", HTMLScriptElement).text);
}

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Whether the page is inside another one. Frames share their tab's storage. */
export const framed = window.top !== window;

/** Whether the page came by Reload, Back or Forward, and not by a link or a typed address. */
export const revisited = performance
  .getEntriesByType("navigation")
  .some((entry) => Reflect.get(entry, "type") !== "navigate");

/** @param {HTMLDialogElement} [except] */
export function closeDialogs(except) {
  for (const dialog of document.querySelectorAll("dialog")) if (dialog !== except) dialog.close();
}
