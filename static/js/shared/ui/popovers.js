// Menus and panels that open from a button. Safari has the popover API only from version 17, so this does its work.
//
// A button names its popover in `popovertarget`. The popover gets the event "opening" just before it shows, and
// "closed" afterwards. While it shows, it has the class "open".

import { button, find, make } from "../dom.js";
import { clamp } from "../values.js";

/** @type {{popover: HTMLElement, opener: HTMLElement} | null} */
let shown = null;

/** The popover that is open, if any. */
export function openPopover() {
  return shown?.popover ?? null;
}

export function closePopover() {
  if (!shown) return;
  const { popover, opener } = shown;
  shown = null;
  // Leaving a field also applies what was typed in it.
  if (popover.contains(document.activeElement)) opener.focus({ preventScroll: true });
  popover.classList.remove("open");
  opener.setAttribute("aria-expanded", "false");
  popover.dispatchEvent(new Event("closed"));
}

/**
 * A row of a popover with the class "menu". A click closes the popover.
 * @param {string} label
 * @param {string} hint
 * @param {() => void} run
 */
export function menuItem(label, hint, run) {
  const item = button(label, run, "quiet small");
  item.append(make("span", { className: "hint" }, hint));
  item.addEventListener("click", closePopover);
  return item;
}

export function mountPopovers() {
  addEventListener("click", (event) => {
    const opener = event.target instanceof Element && event.target.closest("[popovertarget]");
    if (!(opener instanceof HTMLElement)) return;
    // A browser with popovers of its own must not act as well.
    event.preventDefault();
    const wasOpen = opener === shown?.opener;
    closePopover();
    if (!wasOpen) show(opener);
  });
  addEventListener("pointerdown", closeIfOutside, true);
  addEventListener("focusin", closeIfOutside);
  addEventListener("keydown", takeEscape, true);
  addEventListener("resize", () => shown && place(shown.popover, shown.opener));
  keepTabOrder();
}

/** @param {HTMLElement} opener */
function show(opener) {
  const popover = find(`#${opener.getAttribute("popovertarget")}`, HTMLElement);
  popover.dispatchEvent(new Event("opening"));
  shown = { popover, opener };
  popover.classList.add("open");
  opener.setAttribute("aria-expanded", "true");
  place(popover, opener);
  popover.tabIndex = -1;
  popover.focus({ preventScroll: true });
}

/** @param {Event} event */
function closeIfOutside({ target }) {
  if (target instanceof Node && !shown?.popover.contains(target) && !shown?.opener.contains(target)) closePopover();
}

/** @param {KeyboardEvent} event */
function takeEscape(event) {
  if (event.key !== "Escape" || !shown) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  closePopover();
}

/** Popovers stand at the end of the page, so Tab past either end of one goes back to its button. */
function keepTabOrder() {
  let tabbing = false;
  addEventListener("keydown", ({ key }) => (tabbing = key === "Tab"), true);
  for (const type of ["keyup", "pointerdown"]) addEventListener(type, () => (tabbing = false), true);
  addEventListener("focusout", ({ target, relatedTarget }) => {
    const [from, to] = [target, relatedTarget].map((node) => node instanceof Node && shown?.popover.contains(node));
    if (!tabbing || !from || to) return;
    shown?.opener.focus();
    closePopover();
  });
}

/**
 * Puts a popover under its button, or above it where there is more room. `data-beside` names what it should not cover.
 * @param {HTMLElement} popover
 * @param {HTMLElement} opener
 */
function place(popover, opener) {
  const [gap, box] = [6, opener.getBoundingClientRect()];
  // Turning a phone may carry the button out of the window.
  const [top, bottom] = [box.top, box.bottom].map((edge) => clamp(edge, 0, innerHeight));
  const [above, below] = [top - 2 * gap, innerHeight - bottom - 2 * gap];
  const [width, subject] = [
    popover.offsetWidth,
    opener.closest(opener.dataset.beside ?? "html")?.getBoundingClientRect(),
  ];
  const furthest = document.documentElement.clientWidth - width - gap;
  const beside = subject && [subject.right + gap, subject.left - width - gap].find((at) => at >= gap && at <= furthest);
  const left = beside ?? Math.min(box.left + (box.width - width) / 2, furthest);
  Object.assign(popover.style, {
    left: `${Math.max(gap, left)}px`,
    top: below >= above ? `${bottom + gap}px` : "auto",
    bottom: below >= above ? "auto" : `${innerHeight - top + gap}px`,
    maxHeight: `${Math.max(above, below)}px`,
  });
}
