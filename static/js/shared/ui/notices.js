// Short messages at the foot of the page.

import { button, changed, find, make, setText } from "../dom.js";

/** @typedef {"strip" | "wait"} Look a strip lies along the window's edge, and takes the place of each wait */
/** @typedef {{label: string, run: () => void}} Offer */
/** @typedef {{key?: string, problem?: boolean, sticky?: boolean, offer?: Offer, progress?: number, look?: Look}} NoticeOptions */

/** @type {Map<string, {element: HTMLElement, timer: number}>} */
const shown = new Map();

/**
 * A notice replaces the one with its `key`. A `sticky` one stays until it is dismissed in code.
 * `progress` is the share that is done.
 * @param {string} text
 * @param {NoticeOptions} [options]
 */
export function notify(text, { key = text, problem = false, sticky = false, offer, progress, look } = {}) {
  const element = shown.get(key)?.element ?? find("#notices", HTMLElement).appendChild(make("div"));
  clearTimeout(shown.get(key)?.timer);
  element.className = problem ? "problem" : (look ?? "");
  // A button that is rebuilt between press and release loses the click.
  if (changed(element, [offer?.label, sticky, progress === undefined])) {
    element.replaceChildren(make("span"));
    if (progress !== undefined) element.append(make("progress", { ariaLabel: "Progress" }));
    if (offer) element.append(button(offer.label, () => {}, "small offer"));
    if (!sticky) element.append(button("Close", () => dismiss(key), "small quiet"));
  }
  if (offer) {
    find(".offer", HTMLButtonElement, element).onclick = () => {
      dismiss(key);
      offer.run();
    };
  }
  if (progress !== undefined) find("progress", HTMLProgressElement, element).value = progress;
  setText(find("span", HTMLElement, element), text);
  const seconds = (problem || offer ? 8 : 3) + text.length / 20;
  shown.set(key, { element, timer: sticky ? 0 : setTimeout(() => dismiss(key), 1000 * seconds) });
}

/**
 * Shows a notice until `work` ends, but only if that takes long.
 * @template Result
 * @param {Promise<Result>} work
 * @param {string} text
 */
export function notifyIfSlow(work, text, milliseconds = 500) {
  const timer = setTimeout(() => notify(text, { sticky: true, look: "wait" }), milliseconds);
  return work.finally(() => {
    clearTimeout(timer);
    dismiss(text);
  });
}

/** It stays until the user's next action, or for long enough to read. @param {unknown} error an Error or a sentence */
export function showError(error) {
  notify(error instanceof Error ? error.message : String(error), { key: "problem", problem: true });
}

/**
 * Notices lie behind a modal dialog, so it has a line of its own. Returns the function that writes there.
 * @param {HTMLElement} line
 */
export function statusLine(line) {
  return (/** @type {unknown} a sentence or an Error */ news) => {
    setText(line, news instanceof Error ? news.message : String(news));
    line.classList.toggle("problem", news instanceof Error);
  };
}

export function dismissProblem() {
  dismiss("problem");
}

/** @param {string} key */
export function dismiss(key) {
  clearTimeout(shown.get(key)?.timer);
  shown.get(key)?.element.remove();
  shown.delete(key);
}

for (const type of ["pointerdown", "change"]) {
  /** @param {Event} event */
  const moveOn = ({ target }) => (target instanceof Element && target.closest("#notices")) || dismissProblem();
  addEventListener(type, moveOn, true);
}
