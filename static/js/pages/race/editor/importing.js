// Bringing a maze in by file, drop or paste. The server reads it, and a dialog shows the reading before it is used.

import { freeName } from "../../../maze/library/store.js";
import { changed, find, make, setText } from "../../../shared/dom.js";
import { pickFiles } from "../../../shared/files.js";
import { plural } from "../../../shared/format.js";
import { newId } from "../../../shared/storage.js";
import { request } from "../../../shared/transport/api.js";
import { newestOnly } from "../../../shared/transport/connection.js";
import { Preview } from "./preview.js";
import { open } from "./work.js";

/** @import { Import, LegendEntry, Maze } from "../../../shared/server.js" */

/** @typedef {Partial<Import>} Reading the reply of api/mazes/read, or a refusal in the same shape */

const MOST_BYTES = 8 * 2 ** 20;
const MEANINGS = ["wall", "open", "start", "goal", "hole", "cliff"];

const dialog = find("#importing", HTMLDialogElement);
const text = find("#import-text", HTMLTextAreaElement);
const scenario = find("#import-scenario", HTMLInputElement);
const accept = find("#import-accept", HTMLButtonElement);
const preview = new Preview((ready) => {
  accept.disabled = !ready;
});

/** @type {{file: File | null, map: File | null, legend: Map<string, string>}} */
let source = { file: null, map: null, legend: new Map() };
/** @type {Reading} */
let reading = {};

/** Mazes come in too many forms to be recognised, so this reader is a fallback. @type {import("../../../shared/files.js").Reader} */
export const mazeReader = {
  dialog,
  takesAnyText: true,
  open: ({ files, text }) => (files.length ? takeFiles(files) : takeText(text)),
};

export function mountImport() {
  find("#import-button", HTMLButtonElement).onclick = () => takeText("");
  find("#import-choose", HTMLButtonElement).onclick = () => pickFiles(mazeReader, { multiple: true });
  text.oninput = () => begin(text.value.trim() ? new File([text.value], "") : null, null, source.legend);
  scenario.oninput = () => scenario.validity.valid && read();
  find("#import-swap", HTMLButtonElement).onclick = () => {
    for (const { symbol, meaning } of reading.legend ?? []) {
      if (meaning === "wall" || meaning === "open") source.legend.set(symbol, meaning === "wall" ? "open" : "wall");
    }
    read();
  };
  accept.onclick = () => {
    const { maze } = preview;
    if (!maze || dialog.ariaBusy === "true") return;
    dialog.close();
    open({ maze: { ...maze, name: freeName(maze.name || "Pasted maze") }, draft: newId() });
  };
}

/** @param {File[]} files */
function takeFiles(files) {
  const scenarios = files.find(({ name }) => /\.scen$/i.test(name));
  if (dialog.open && reading.needs === "map" && !scenarios) {
    source.map = files[0];
    return read();
  }
  text.value = "";
  const maps = files.filter((file) => file !== scenarios);
  // The map may also have come just before its scenarios.
  const earlier = dialog.open && reading.format === "MovingAI map" ? source.file : null;
  begin(scenarios ?? files[0], scenarios ? (maps[0] ?? earlier) : null);
}

/** @param {string} pasted */
function takeText(pasted) {
  text.value = pasted;
  begin(pasted ? new File([pasted], "") : null);
}

/**
 * @param {File | null} file
 * @param {File | null} [map]
 * @param {Map<string, string>} [legend]
 */
function begin(file, map = null, legend = new Map()) {
  source = { file, map, legend };
  scenario.value = "1";
  if (!dialog.open) {
    show({});
    dialog.showModal();
    find("#import-choose", HTMLButtonElement).focus();
  }
  read();
}

let readings = 0;

function read() {
  dialog.ariaBusy = "true";
  readNewest(++readings);
}

const readNewest = newestOnly(async (/** @type {number} */ number) => {
  const reply = await ask().catch((error) => ({ message: error.message }));
  if (number !== readings) return;
  show(reply);
  dialog.ariaBusy = "false";
});

/** @returns {Promise<Reading>} */
async function ask() {
  const { file, map, legend } = source;
  if (!file) return {};
  if (Math.max(file.size, map?.size ?? 0) > MOST_BYTES)
    return { message: "The file is larger than the limit of 8 MB." };
  const query = new URLSearchParams({
    filename: file.name,
    legend: [...legend].map(([symbol, meaning]) => `${meaning}=${symbol}`).join(","),
    scenario: scenario.value,
    map_size: String(map?.size ?? 0),
  });
  const bytes = await new Blob(map ? [file, map] : [file]).arrayBuffer().catch(() => null);
  if (!bytes) return { message: "That cannot be read. If it is a folder, choose a file in it." };
  return (await request(`api/mazes/read?${query}`, new Blob([bytes]))).json();
}

/** @param {Reading} reply */
function show(reply) {
  // A refusal leaves in view the choices that may have caused it.
  const kept = {
    legend: source.legend.size ? reading.legend : [],
    scenarios: scenario.value === "1" ? null : reading.scenarios,
  };
  reading = { ...kept, ...reply };
  const { maze, format, legend = [], notes = [], scenarios } = reading;
  setText(find("#import-name", HTMLElement), [source.file?.name, source.map?.name].filter(Boolean).join(" + "));
  setText(find("#import-problem", HTMLElement), reading.message ?? "");
  const facts = maze ? [`Read as ${format}.`, ...notes] : [];
  find("#import-notes", HTMLElement).replaceChildren(...facts.map((note) => make("li", {}, note)));
  find("#import-scenarios", HTMLElement).hidden = !scenarios;
  scenario.max = String(scenarios ?? 1);
  showLegend(legend);
  preview.show(maze ?? null);
}

/** @param {LegendEntry[]} legend */
function showLegend(legend) {
  const rows = find("#import-legend", HTMLElement);
  find("#import-symbols", HTMLElement).hidden = !legend.length;
  // Built again, the menu in use would lose the focus.
  const symbols = legend.map(({ symbol, count }) => [symbol, count]);
  if (changed(rows, symbols)) rows.replaceChildren(...legend.map(legendRow));
  for (const [index, select] of rows.querySelectorAll("select").entries()) {
    select.value = source.legend.get(legend[index].symbol) ?? legend[index].meaning ?? "";
    select.ariaInvalid = String(!select.value);
  }
}

/** @param {LegendEntry} entry */
function legendRow({ symbol, count }) {
  const options = [
    make("option", { value: "", disabled: true }, "choose"),
    ...MEANINGS.map((name) => new Option(name)),
  ];
  const select = make("select", { ariaLabel: `Meaning of ${symbol}` }, ...options);
  select.onchange = () => {
    source.legend.set(symbol, select.value);
    read();
  };
  const key = make("kbd", { title: plural(count, "cell") }, symbol);
  if (/^#[\da-f]{6}$/.test(symbol)) key.style.borderLeft = `0.8rem solid ${symbol}`;
  return make("div", {}, key, make("span", { className: "hint" }, "is"), select);
}
