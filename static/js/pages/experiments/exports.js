// Saves the finished report: its figures as pictures, and the rest through the server.

import { button, find, make } from "../../shared/dom.js";
import { saveFigure } from "../../shared/figure.js";
import { download, request } from "../../shared/transport/api.js";
import { showError } from "../../shared/ui/notices.js";
import { closePopover, openPopover } from "../../shared/ui/popovers.js";
import { onShow } from "./results.js";
import { addView, shown } from "./state.js";

/** @import { Report } from "../../shared/server.js" */

/** @type {Record<string, [string, string]>} */
const SHEETS = {
  trials: ["Trials", "A row for each trial."],
  curves: ["Curves", "A row for each point of each curve."],
  family: ["Family", "A row for each trial in the generated mazes."],
};

export function mountExports() {
  const [opener, menu] = [find("#export-button", HTMLButtonElement), find("#export", HTMLElement)];
  /** @type {Report | null} */
  let offered = null;
  menu.addEventListener("opening", () => {
    offered = shown().report;
    if (offered) menu.replaceChildren(...offers(offered));
  });
  addView(() => {
    const { status, report } = shown();
    // A part of the trials would not match the plan that goes with them.
    opener.disabled = status !== "done";
    if (openPopover() === menu && (opener.disabled || report !== offered)) closePopover();
  });
}

/** @param {Report} report */
function offers(report) {
  const { kind } = report.plan;
  /** @param {string} name */
  const file = (name) => async () =>
    download(await (await request("api/experiments/export", { report, name })).blob(), name);
  return [
    offer("Report", "Figures, tables, mazes and settings, in one file that works offline.", {
      HTML: file(`${kind}.html`),
    }),
    ...Object.keys(report.sheets).map((sheet) => offer(...SHEETS[sheet], { CSV: file(`${kind}-${sheet}.csv`) })),
    offer("Experiment", `Settings and results. Run it again with fabl rerun ${kind}.json.`, {
      JSON: file(`${kind}.json`),
    }),
    ...onShow(report.charts).map(({ figure, name }) =>
      offer("Figure", figure.layout.meta.title, {
        SVG: () => saveFigure(figure, "svg", name),
        PNG: () => saveFigure(figure, "png", name),
      }),
    ),
  ];
}

/**
 * @param {string} title
 * @param {string} help
 * @param {Record<string, () => Promise<void>>} formats
 */
function offer(title, help, formats) {
  const buttons = Object.entries(formats).map(([format, save]) =>
    Object.assign(
      button(format, () => save().catch(showError), "small"),
      { ariaLabel: `${title === "Figure" ? help : title} as ${format}` },
    ),
  );
  return make("div", {}, make("p", {}, make("b", {}, title), make("small", {}, help)), ...buttons);
}
