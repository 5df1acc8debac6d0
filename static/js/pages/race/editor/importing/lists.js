// The lists in which the user corrects a reading: what each symbol means, and which parts of the file count.

import { changed, find, make } from "../../../../shared/dom.js";
import { plural } from "../../../../shared/format.js";

/** @import { LegendEntry, Part } from "../../../../shared/server.js" */

const MEANINGS = ["wall", "open", "start", "goal", "hole", "cliff"];

/**
 * @param {LegendEntry[]} legend
 * @param {Map<string, string>} chosen
 * @param {(symbol: string, meaning: string) => void} onChoose
 */
export function showLegend(legend, chosen, onChoose) {
  const rows = find("#import-legend", HTMLElement);
  find("#import-symbols", HTMLElement).hidden = !legend.length;
  find("#import-swap", HTMLElement).hidden = !legend.some(({ meaning }) => meaning === "wall");
  // Built again, the menu in use would lose the focus.
  const symbols = legend.map(({ symbol, count }) => [symbol, count]);
  if (changed(rows, symbols)) rows.replaceChildren(...legend.map((entry) => legendRow(entry, onChoose)));
  for (const [index, select] of rows.querySelectorAll("select").entries()) {
    select.value = chosen.get(legend[index].symbol) ?? legend[index].meaning ?? "";
    select.ariaInvalid = String(!select.value);
  }
}

/**
 * @param {Part[]} parts
 * @param {Map<string, unknown>} kept by id, those that are put back
 * @param {(id: string, keep: boolean) => void} onChoose
 */
export function showParts(parts, kept, onChoose) {
  const rows = find("#import-parts > div", HTMLElement);
  find("#import-parts", HTMLElement).hidden = !parts.length;
  const names = parts.map(({ id, name }) => [id, name]);
  if (changed(rows, names)) rows.replaceChildren(...parts.map((part) => partRow(part, onChoose)));
  for (const box of rows.querySelectorAll("input")) box.checked = kept.has(box.value);
}

/**
 * @param {LegendEntry} entry
 * @param {(symbol: string, meaning: string) => void} onChoose
 */
function legendRow({ symbol, count }, onChoose) {
  const options = [
    make("option", { value: "", disabled: true }, "choose"),
    ...MEANINGS.map((name) => new Option(name)),
  ];
  const select = make("select", { ariaLabel: `Meaning of ${symbol}` }, ...options);
  select.onchange = () => onChoose(symbol, select.value);
  const key = make("kbd", { title: plural(count, "cell") }, symbol);
  if (/^#[\da-f]{6}$/.test(symbol)) key.style.borderLeft = `0.8rem solid ${symbol}`;
  return make("div", {}, key, make("span", { className: "hint" }, "is"), select);
}

/**
 * @param {Part} part
 * @param {(id: string, keep: boolean) => void} onChoose
 */
function partRow({ id, name }, onChoose) {
  const box = make("input", { type: "checkbox", value: id });
  box.onchange = () => onChoose(id, box.checked);
  return make("label", { className: "choice" }, box, name);
}
