// The tabs of the page.

import { find } from "../../shared/dom.js";
import { addView, PARTS, partInAddress, state, update } from "./state.js";

export function mountTabs() {
  addEventListener("hashchange", () => update({ part: partInAddress() }));
  for (const part of PARTS) {
    const [section, link] = [find(`#${part}-part`, HTMLElement), find(`#parts [href="#${part}"]`, HTMLElement)];
    addView(() => {
      section.hidden = part !== state.part;
      link.ariaCurrent = section.hidden ? null : "true";
    });
  }
}
