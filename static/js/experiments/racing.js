// Opens a trial, or the best of a sweep, on the Race page.

import { request } from "../shared/api.js";
import { find } from "../shared/dom.js";
import { complain } from "../shared/notices.js";
import { addView, state } from "./state.js";

/** @import { Report } from "./types.js" */

export function mountRacing() {
  const [select, best] = [find("#trial", HTMLSelectElement), find("#race-best", HTMLButtonElement)];
  const open = find("#open-trial", HTMLButtonElement);
  open.onclick = () => openInRace(Number(select.value));
  select.onchange = () => {
    open.disabled = !select.value;
  };
  best.onclick = () => openInRace(0);
  /** @type {Report | null} */
  let listed = null;
  addView(() => {
    const { report, kind, status } = state;
    best.hidden = !(kind === "sweep" && status === "done" && report?.runs.length);
    if (report === listed) return;
    listed = report;
    const trials = (report?.runs ?? []).map(({ label }, index) => new Option(label, String(index)));
    select.replaceChildren(new Option("Click a mark, or pick a trial", ""), ...trials);
    open.disabled = true;
  });
}

/** In a new tab, so that the results stay. @param {number} index a place in the report's `runs` */
export async function openInRace(index) {
  if (!state.report) return;
  const { plan, panes, runs } = state.report;
  const { pane, seed, steps } = runs[index];
  const recipe = { maze: plan.maze, panes: [panes[pane]], seed, episodes: plan.episodes };
  try {
    const { fragment } = await (await request("api/links", { recipe, moment: [steps] })).json();
    if (!window.open(`./#${fragment}`)) location.assign(`./#${fragment}`);
  } catch (error) {
    complain(error);
  }
}
