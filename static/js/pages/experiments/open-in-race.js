// Opens a trial, or the chosen point of a sweep, on the Race page.

import { find, replaced } from "../../shared/dom.js";
import { request } from "../../shared/transport/api.js";
import { field } from "../../shared/ui/fields.js";
import { showError } from "../../shared/ui/notices.js";
import { addView, pickOption, shown, state } from "./state.js";

/** @import { Compare, Report, SavedRun } from "../../shared/server.js" */

export function mountRacing() {
  const [select, best] = [find("#trial", HTMLSelectElement), find("#race-best", HTMLButtonElement)];
  const open = find("#open-trial", HTMLButtonElement);
  // By its label, because a trial's place in the list differs from report to report.
  const picked = () => shown().report?.runs.findIndex(({ label }) => label === state.views[state.kind].trial) ?? -1;
  open.onclick = () => openInRace(picked());
  best.onclick = () => openInRace(0);
  addView(() => {
    const { report, status } = shown();
    best.hidden = !(state.kind === "sweep" && status === "done" && report?.runs.length);
    open.disabled = picked() < 0;
    if (!replaced(select, [report])) return;
    const trials = (report?.runs ?? []).map(({ label }) => new Option(label));
    select.replaceChildren(new Option("Click a mark, or pick a trial", ""), ...trials);
  });
  const current = () => (picked() < 0 ? "" : state.views[state.kind].trial);
  addView(field(select, current, (label) => pickOption("trial", label)));
}

/** In a new tab, so that the results stay. @param {number} index a place in the report's `runs` */
export async function openInRace(index) {
  const { report } = shown();
  if (!report) return;
  const { plan, panes, runs } = report;
  const { pane, seed, steps } = runs[index];
  const { maze, episodes } = /** @type {Compare} */ (plan);
  // The server fills in the view.
  const saved = /** @type {SavedRun} */ ({ recipe: { maze, panes: [panes[pane]], seed, episodes }, moment: [steps] });
  try {
    const { fragment } = await (await request("api/links", saved)).json();
    if (!window.open(`./#${fragment}`)) location.assign(`./#${fragment}`);
  } catch (error) {
    showError(error);
  }
}
