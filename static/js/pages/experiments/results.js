// A report's figures, tables and notes.

import { drawThumbnail } from "../../maze/canvas/thumbnail.js";
import { changed, find, make, replaced, setText } from "../../shared/dom.js";
import { drawFigure } from "../../shared/figure.js";
import { swatch } from "../../shared/palette.js";
import { Surface } from "../../shared/surface.js";
import { field } from "../../shared/ui/fields.js";
import { showError } from "../../shared/ui/notices.js";
import { openInRace } from "./open-in-race.js";
import { addView, isStale, maze, needsMaze, pickOption, shown, state } from "./state.js";

/** @import { Cell, Chart, Report, ResultTable } from "../../shared/server.js" */
/** @import { View } from "./state.js" */

export function mountResults() {
  const [main, results] = [find("main", HTMLElement), find("#results", HTMLElement)];
  const picker = find("#trial-picker", HTMLElement);
  /** @type {Report | null | undefined} */
  let drawn;
  let drawing = 0;
  const showBusy = () => {
    main.ariaBusy = String(shown().status === "running" || drawing > 0);
  };
  addView(() => {
    const [{ report }, { kind }] = [shown(), state];
    results.className = isStale() ? `${kind} stale` : kind;
    if (changed(results, [kind, view()]) || report !== drawn) {
      drawn = report;
      showOptions(report);
      showLegend(report);
      find("#tables", HTMLElement).replaceChildren(...onShow(report?.tables ?? []).map(tableOf));
      find("#notes", HTMLElement).replaceChildren(...(report?.notes ?? []).map((note) => make("p", {}, note)));
      showCommand(report);
      drawing++;
      showCharts(onShow(report?.charts ?? []), picker)
        .catch(showError)
        .finally(() => {
          drawing--;
          showBusy();
        });
    }
    showBusy();
  });
  mountNoFigures();
}

/** Until there are trials, the maze stands in the place of the figures. */
function mountNoFigures() {
  const holder = find("#no-figures", HTMLElement);
  const draw = () => drawThumbnail(surface, maze());
  const surface = new Surface(find("canvas", HTMLCanvasElement, holder), draw);
  addView(() => {
    holder.hidden = shown().report !== null;
    find("p", HTMLElement, holder).hidden = shown().status !== "running";
    surface.canvas.hidden = !needsMaze();
    if (replaced(holder, [maze()])) draw();
  });
}

/** The user's choices where this report offers them, and else its own. @returns {View} */
function view() {
  const picked = state.views[state.kind];
  return Object.fromEntries(
    (shown().report?.options ?? []).map(({ name, choices, first }) => [
      name,
      picked[name] in choices ? picked[name] : first,
    ]),
  );
}

/**
 * @template {Chart | ResultTable} Item
 * @param {Item[]} items
 */
export function onShow(items) {
  const chosen = view();
  return items.filter((item) => Object.entries(item.view).every(([name, value]) => chosen[name] === value));
}

/** @param {Report | null} report */
function showOptions(report) {
  const [holder, options] = [find("#options", HTMLElement), report?.options ?? []];
  if (!changed(holder, [state.kind, options])) return;
  holder.replaceChildren(
    ...options.map(({ name, label, choices }) => {
      const select = make("select", { className: "bare", ariaLabel: label });
      for (const [value, text] of Object.entries(choices)) select.append(new Option(text, value));
      // Only this menu changes its option, so it is drawn once.
      const current = () => view()[name];
      field(select, current, (value) => pickOption(name, value))();
      return make("label", { className: "field" }, label, select);
    }),
  );
}

/** One legend serves all the figures. A saved picture has its own. @param {Report | null} report */
function showLegend(report) {
  const keys = state.kind === "sweep" ? [] : (report?.keys ?? []);
  find("#legend", HTMLElement).replaceChildren(
    ...keys.map(({ label, tint, dash, mark }) =>
      make(
        "li",
        { style: `color: var(--${tint})` },
        swatch({ tint, dash }),
        make("i", { ariaHidden: "true" }, mark),
        label,
      ),
    ),
  );
}

/**
 * @param {Chart[]} charts
 * @param {HTMLElement} picker it stands under the figure of trials, for those who cannot click one
 */
function showCharts(charts, picker) {
  const holder = find("#charts", HTMLElement);
  picker.hidden = !charts.some(({ name }) => name === "trials");
  if (changed(holder, [state.kind, charts.length, picker.hidden])) {
    const frame = () =>
      make("figure", {}, make("div", { className: "plot" }), make("figcaption", {}, make("p", { className: "hint" })));
    holder.replaceChildren(...charts.map(frame));
    if (!picker.hidden) holder.lastElementChild?.lastElementChild?.append(picker);
  }
  return Promise.all(
    charts.map(({ figure, caption }, index) => {
      setText(find("figcaption p", HTMLElement, holder.children[index]), caption);
      const bare = { ...figure, layout: { ...figure.layout, showlegend: false } };
      return drawFigure(find(".plot", HTMLElement, holder.children[index]), bare, openInRace);
    }),
  );
}

/** @param {ResultTable} table */
function tableOf({ title, head, rows, charted }) {
  const body = rows.map((row) => make("tr", {}, ...row.map((cell, index) => cellOf(cell, index ? "" : "row"))));
  // A phone shows each row as a card, with a heading over each value.
  for (const row of body)
    for (const [index, { text, detail }] of head.entries()) row.cells[index].dataset.heading = `${text}\n${detail}`;
  const table = make(
    "table",
    {},
    make("caption", { className: "unseen" }, title),
    make("thead", {}, make("tr", {}, ...head.map((cell) => cellOf(cell, "col")))),
    make("tbody", {}, ...body),
  );
  return charted ? make("div", { className: "unseen" }, table) : table;
}

/**
 * @param {Cell} cell
 * @param {string} scope empty unless it is a heading
 */
function cellOf({ text, detail, tone, key }, scope) {
  const cell = scope ? make("th", { scope }) : make("td", { className: tone });
  cell.append(key ? swatch(key) : "", text, make("small", {}, detail));
  return cell;
}

/** @param {Report | null} report */
function showCommand(report) {
  const command = report?.command ?? "";
  const lead = command.startsWith("fabl rerun") ? "To run it again, export its JSON. Then:" : "In a terminal:";
  setText(find("#rerun-label", HTMLElement), report ? lead : "");
  // A line may break between words, but not at the hyphens within one.
  const words = command.split(" ").flatMap((word) => [" ", make("span", {}, word)]);
  find("#command", HTMLElement).replaceChildren(...words.slice(1));
}
