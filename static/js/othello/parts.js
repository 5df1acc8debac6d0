// Which part of the page is on show. The address's fragment says so, and Back works.

import { find } from "../shared/dom.js";

const PARTS = ["watch", "race", "play", "lesson"];

export function currentPart() {
  return PARTS.find((part) => location.hash === `#${part}`) ?? "watch";
}

/** Calls `listener` now, and whenever another part is shown. @param {() => void} listener */
export function onPartChange(listener) {
  addEventListener("hashchange", listener);
  listener();
}

export function mountParts() {
  // A link that was only clicked gives up the focus, so that Space plays.
  find("#parts", HTMLElement).onclick = ({ detail, target }) =>
    detail && target instanceof HTMLElement && target.blur();
  onPartChange(() => {
    for (const part of PARTS) {
      const shown = part === currentPart();
      find(`#${part}-part`, HTMLElement).hidden = !shown;
      find(`#parts [href="#${part}"]`, HTMLElement).ariaCurrent = shown ? "true" : null;
    }
  });
}
