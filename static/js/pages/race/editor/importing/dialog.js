// Bringing a maze in by file, drop or paste. The server reads it, and a dialog shows the reading before it is used.

import { freeName } from "../../../../maze/library/store.js";
import { find, make, setText } from "../../../../shared/dom.js";
import { pickFiles } from "../../../../shared/files.js";
import { newId } from "../../../../shared/storage.js";
import { request } from "../../../../shared/transport/api.js";
import { newestOnly } from "../../../../shared/transport/connection.js";
import { withRetries } from "../../../../shared/transport/jobs.js";
import { Unavailable } from "../../../../shared/transport/unavailable.js";
import { addView, state } from "../../state.js";
import { open } from "../work.js";
import { Cropper } from "./cropper.js";
import { keepImport, keptImport } from "./keeping.js";
import { showLegend, showParts } from "./lists.js";
import { Preview } from "./preview.js";

/** @import { Import } from "../../../../shared/server.js" */
/** @import { Upload } from "./keeping.js" */

/** @typedef {Partial<Import>} Reading the reply of api/mazes/read, or a refusal in that shape */

const MOST_BYTES = 8 * 2 ** 20;

const dialog = find("#importing", HTMLDialogElement);
const text = find("#import-text", HTMLTextAreaElement);
const scenario = find("#import-scenario", HTMLInputElement);
const accept = find("#import-accept", HTMLButtonElement);
const views = [...find("#import-shows", HTMLElement).querySelectorAll("input")];
const preview = new Preview((ready) => {
  accept.disabled = !ready;
});

const cropper = new Cropper(() => {
  // The margin of one crop is not that of another.
  source.keep.clear();
  read();
});

/**
 * @typedef {object} Source
 * @property {Upload | null} file
 * @property {Upload | null} map
 * @property {Map<string, string>} legend
 * @property {Map<string, string[]>} keep for each part that is put back, the symbols that the legend had before it
 * @property {number} scenario
 */

/** @type {Source} */
let source = { file: null, map: null, legend: new Map(), keep: new Map(), scenario: 1 };
/** @type {Reading} */
let reading = {};
let asking = new AbortController();

/** Mazes come in too many forms to be recognised, so this reader is a fallback. @type {import("../../../../shared/files.js").Reader} */
export const mazeReader = {
  dialog,
  kind: "maze",
  takesAnyText: true,
  open: ({ files, text }) => (files.length ? takeFiles(files) : takeText(text)),
};

export function mountImport() {
  // Closing the dialog loses nothing: it opens again as it was left.
  find("#import-button", HTMLButtonElement).onclick = showDialog;
  find("#import-choose", HTMLButtonElement).onclick = () => pickFiles(mazeReader, { multiple: true });
  find("#import-clear", HTMLButtonElement).onclick = () => {
    takeText("");
    text.focus();
  };
  dialog.onkeydown = (event) => {
    if (event.key === "Escape" && cropper.cancelDrag()) event.preventDefault();
  };
  dialog.onclose = keepForTab;
  // For the choices that need no new reading: the ends, the zoom and the view.
  dialog.oninput = dialog.onclick = keepForTab;
  // Back or Forward may bring a lesson, which takes no other maze.
  addEventListener("run-opening", () => state.visiting && dialog.close());
  text.oninput = () => {
    // Only an edit of the same text keeps what was chosen for it.
    if (source.file?.name) return begin(typedFile());
    source = { ...source, file: typedFile(), keep: new Map(), scenario: 1 };
    reading = { legend: reading.legend };
    read();
  };
  scenario.oninput = () => scenario.validity.valid && choose(scenario.valueAsNumber);
  scenario.onblur = () => {
    scenario.valueAsNumber = source.scenario;
  };
  find("#import-previous", HTMLButtonElement).onclick = () => choose(source.scenario - 1 || Number(scenario.max));
  find("#import-next", HTMLButtonElement).onclick = () => choose((source.scenario % Number(scenario.max)) + 1);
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
    text.value = "";
    forget();
    keepForTab();
  };
  resume();
}

function keepForTab() {
  keepImport(source, choicesNow());
}

function choicesNow() {
  const { legend, parts, scenarios } = reading;
  return {
    isOpen: dialog.open,
    legend: [...source.legend],
    keep: [...source.keep],
    scenario: source.scenario,
    // A reply does not list again what these choices were made from.
    offered: { legend, parts, scenarios },
    grid: cropper.given,
    zoom: cropper.zoom,
    ends: preview.placed,
    view: viewNow(),
  };
}

/** After a reload, or a visit to another page. */
async function resume() {
  const { signal } = asking;
  const [kept] = await Promise.all([keptImport(), new Promise(addView)]);
  if (!kept || signal.aborted) return;
  /** @type {ReturnType<typeof choicesNow>} */
  const { isOpen, legend, keep, scenario, offered, grid, zoom, ends, view } = kept.choices;
  source = { ...kept.uploads, legend: new Map(legend), keep: new Map(keep), scenario };
  text.value = typeof source.file?.content === "string" ? source.file.content : "";
  [reading, cropper.given, cropper.zoom, preview.placed] = [offered, grid, zoom, ends];
  showView(view);
  show({});
  if (isOpen && !state.visiting) showDialog();
  keepForTab();
}

/** @param {File[]} files */
async function takeFiles(files) {
  const scenarios = files.find(({ name }) => /\.scen$/i.test(name));
  if (dialog.open && reading.needs === "map" && !scenarios) {
    source.map = await copyOf(files[0]);
    return read();
  }
  const map = scenarios && files.find((file) => file !== scenarios);
  // The map may also have come just before its scenarios.
  const earlier = scenarios && dialog.open && reading.format === "MovingAI map" ? source.file : null;
  begin(await copyOf(scenarios ?? files[0]), map ? await copyOf(map) : earlier);
  text.value = "";
}

/** @param {File} file @returns {Promise<Upload>} */
async function copyOf(file) {
  // One byte more shows that it is too large.
  const beginning = file.slice(0, MOST_BYTES + 1);
  return { name: file.name, content: await beginning.arrayBuffer().catch(() => null) };
}

/** @param {string} pasted */
function takeText(pasted) {
  text.value = pasted;
  begin(typedFile());
}

function typedFile() {
  return text.value.trim() ? { name: "", content: text.value } : null;
}

/**
 * @param {Upload | null} file
 * @param {Upload | null} [map]
 */
function begin(file, map = null) {
  forget();
  source = { ...source, file, map };
  show({});
  showDialog();
}

function forget() {
  // The next file need not wait for this one's answer.
  asking.abort();
  readings++;
  asking = new AbortController();
  source = { file: null, map: null, legend: new Map(), keep: new Map(), scenario: 1 };
  reading = {};
  cropper.forget();
  showView("");
  preview.forgetEnds();
  show({});
}

function showDialog() {
  if (!dialog.open) {
    dialog.showModal();
    find("#import-choose", HTMLButtonElement).focus();
  }
  read();
}

/** @param {number} number of the maze, sheet or scenario */
function choose(number) {
  source = { ...source, scenario: number, keep: new Map() };
  scenario.valueAsNumber = number;
  preview.forgetEnds();
  read();
}

/**
 * @param {string} id
 * @param {boolean} keep
 */
function keepPart(id, keep) {
  const before = source.keep.get(id) ?? [];
  if (keep) source.keep.set(id, reading.legend?.map(({ symbol }) => symbol) ?? []);
  else {
    source.keep.delete(id);
    // Meanings for the part's own symbols would hold it in the maze.
    source.legend = new Map([...source.legend].filter(([symbol]) => before.includes(symbol)));
  }
  read();
}

let readings = 0;

function read() {
  dialog.ariaBusy = "true";
  readings++;
  keepForTab();
  readNewest();
}

const readNewest = newestOnly(() => withRetries(readOnce));

async function readOnce() {
  const number = readings;
  /** @type {Reading} */
  const reply = await ask().catch((error) => error);
  if (number !== readings) return;
  dialog.ariaBusy = "false";
  show(reply instanceof Error ? { message: reply.message } : reply);
  keepForTab();
  if (reply instanceof Unavailable) throw reply;
}

/** @returns {Promise<Reading>} */
async function ask() {
  const [{ file, map, legend, keep }, { signal }] = [source, asking];
  if (!file) return {};
  if (file.content === null || map?.content === null)
    return { message: "That cannot be read. If it is a folder, choose a file in it." };
  const blobs = [file.content, map?.content ?? ""].map((content) => new Blob([content]));
  if (blobs.some(({ size }) => size > MOST_BYTES)) return { message: "The file is larger than the limit of 8 MB." };
  const query = new URLSearchParams({
    filename: file.name,
    legend: [...legend].map(([symbol, meaning]) => `${meaning}=${symbol}`).join(","),
    scenario: String(source.scenario),
    map_size: String(blobs[1].size),
  });
  for (const id of keep.keys()) query.append("keep", id);
  for (const [name, value] of Object.entries(cropper.given)) if (value) query.set(name, String(value));
  return (await request(`api/mazes/read?${query}`, new Blob(blobs), signal)).json();
}

/** A refusal leaves in view the choices that may have caused it, so that they can be taken back. @param {Reading} reply */
function withChoices(reply) {
  const listed = reply.parts ?? [];
  const kept = reading.parts?.filter(({ id }) => source.keep.has(id) && !listed.some((part) => part.id === id)) ?? [];
  if (reply.maze || !source.file) return { ...reply, parts: [...kept, ...listed] };
  return {
    ...reply,
    legend: reply.legend?.length || !source.legend.size ? reply.legend : reading.legend,
    parts: source.keep.size ? reading.parts : [],
    scenarios: reply.scenarios ?? reading.scenarios,
    picture: reply.picture ?? reading.picture,
  };
}

/** @param {Reading} reply */
function show(reply) {
  if (reply.picture && !viewNow()) showView(reply.maze ? "maze" : "picture");
  reading = withChoices(reply);
  const { maze = null, picture = null, format, legend = [], notes = [], parts = [] } = reading;
  const names = [source.file?.name, source.map?.name].filter(Boolean).join(" + ");
  setText(find("#import-name", HTMLElement), names);
  find("#import-clear", HTMLElement).hidden = !source.file;
  dialog.classList.toggle("with-picture", picture !== null);
  dialog.classList.toggle("with-file", names !== "");
  const problem = find("#import-problem", HTMLElement);
  const isNewProblem = Boolean(reading.message) && reading.message !== problem.textContent;
  setText(problem, reading.message ?? "");
  for (const line of dialog.querySelectorAll("#import-waiting, #import-advice")) setText(line, waitingText());
  // The parts and the missing ends have controls of their own.
  const others = notes.filter(
    (note) => !note.startsWith("The file marks no ") && !parts.some(({ name }) => note === `${name} is left out.`),
  );
  const facts = maze ? [`Read as ${format}.`, ...others] : [];
  find("#import-notes", HTMLElement).replaceChildren(...facts.map((note) => make("li", {}, note)));
  showScenarios();
  showParts(parts, source.keep, keepPart);
  showLegend(legend, source.legend, (symbol, meaning) => {
    source.legend.set(symbol, meaning);
    read();
  });
  cropper.show(picture, maze, reading.needs === "legend");
  preview.show(maze);
  // On a phone it lies below the grid's fields, but a field that is being typed in must stay in view.
  if (isNewProblem && reading.needs === "legend" && !document.activeElement?.matches("input, textarea, select")) {
    find("#import-symbols", HTMLElement).scrollIntoView({ block: "nearest" });
    problem.scrollIntoView({ block: "nearest" });
  }
}

/** A phone shows either the "picture" or the "maze". Empty until a picture has been read. */
function viewNow() {
  return views.find(({ checked }) => checked)?.value ?? "";
}

/** @param {string} view */
function showView(view) {
  for (const radio of views) radio.checked = radio.value === view;
}

/** What stands in the place of a maze that is not there yet. */
function waitingText() {
  if (!source.file || reading.maze) return "";
  if (reading.needs === "grid") return "Drag a frame around the grid, and give its rows and columns.";
  if (reading.needs === "legend") return "The maze appears here when the legend is complete.";
  return reading.message ? "There is no maze to show yet." : "Reading…";
}

function showScenarios() {
  const count = reading.scenarios ?? 1;
  find("#import-scenarios", HTMLElement).hidden = count < 2;
  setText(find("#import-scenarios label", HTMLElement), source.map ? "Scenario" : "Maze number");
  setText(find("#import-scenarios .hint", HTMLElement), `of ${count}`);
  scenario.max = String(count);
  if (scenario !== document.activeElement) scenario.valueAsNumber = source.scenario;
}
