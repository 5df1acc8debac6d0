// The menu of mazes, and the library with its thumbnails.

import { drawThumbnail } from "../../../maze/canvas/thumbnail.js";
import { mountLibraryCopy } from "../../../maze/library/disk-copy.js";
import { libraryReader, loadLibrary, saveLibrary } from "../../../maze/library/file.js";
import { onLibraryChange, storedEntries } from "../../../maze/library/store.js";
import { button, changed, find, fromTemplate, make, replaced, setText } from "../../../shared/dom.js";
import { pickFiles } from "../../../shared/files.js";
import { Surface } from "../../../shared/surface.js";
import { statusLine } from "../../../shared/ui/notices.js";
import { addLineupView, bundledMazes, courseMazes, offeredMazes, redraw, state } from "../state.js";
import { Stroke } from "./drawing/stroke.js";
import { remove } from "./library-actions.js";
import { sizeInWords } from "./mazes.js";
import { currentMaze, open, workOn } from "./work.js";

/** @import { Entry } from "../../../maze/library/store.js" */
/** @import { Maze } from "../../../shared/server.js" */

/** @typedef {Partial<Entry> & {id: string, maze: Maze}} Item */

const DRAFTS_IN_MENU = 5;
const WHEN = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

let entries = storedEntries();
/** Deleted since the library was opened. Their cards stay, each with its own undo. @type {Map<Entry, () => unknown>} */
const deleted = new Map();

const dialog = find("#library", HTMLDialogElement);
const say = statusLine(find("#library-status", HTMLElement));

/** While the library is open, it says there what was added. @type {import("../../../shared/files.js").Reader} */
export const libraryDialogReader = {
  ...libraryReader,
  dialog,
  async open(incoming) {
    if (!dialog.open) return libraryReader.open(incoming);
    const { file } = incoming;
    say(
      await loadLibrary(file).catch(
        (error) => new Error(`${file.name || "That text"} cannot be loaded. ${error.message}`),
      ),
    );
  },
};

export function mountLibrary() {
  onLibraryChange(() => {
    entries = storedEntries();
    // Once the action that changed it is over.
    if (dialog.open) queueMicrotask(showShelves);
    redraw();
  });
  find("#library-button", HTMLButtonElement).onclick = () => {
    deleted.clear();
    say("");
    dialog.showModal();
    showShelves();
  };
  find("#library-save", HTMLElement).onclick = () => say(saveLibrary());
  find("#library-load", HTMLElement).onclick = () => pickFiles(libraryDialogReader, { accept: ".json" });
  mountMenu();
  mountLibraryCopy();
}

/** @param {Entry[]} stored @returns {Record<string, Item[]>} */
function shelvesOf(stored) {
  const itemsOf = (/** @type {Record<string, Maze>} */ mazes) =>
    Object.entries(mazes).map(([id, maze]) => ({ id, maze }));
  return {
    "This course": itemsOf(courseMazes),
    Saved: stored.filter(({ draft }) => !draft),
    Drafts: stored.filter(({ draft }) => draft),
    Bundled: itemsOf(bundledMazes),
  };
}

/** @param {Item} item */
function choose({ id, maze, draft, source }) {
  open(draft ? { maze, draft: id, source } : { maze, source: id });
}

/** @param {Maze} maze */
function nameOf(maze) {
  return maze.name || "Unnamed maze";
}

function mountMenu() {
  const menu = find("#maze", HTMLSelectElement);
  menu.onchange = () => {
    const item = Object.values(shelvesOf(entries))
      .flat()
      .find(({ id }) => id === menu.value);
    if (item) choose(item);
    changed(menu, null);
  };
  addLineupView((race) => {
    if (Stroke.current || !replaced(menu, [race.world, state.draft, state.work, entries])) return;
    const { maze, listed = "" } = workOn(currentMaze());
    const groups = Object.entries(shelvesOf(entries)).map(([label, items]) => ({
      label,
      options: items
        .filter(({ id, draft }, index) => !draft || index < DRAFTS_IN_MENU || id === listed)
        .map((item) => [nameOf(item.maze), item.id]),
    }));
    if (!changed(menu, [listed, maze.name, groups])) return;
    const filled = groups.filter(({ options }) => options.length);
    menu.replaceChildren(
      ...filled.map(({ label, options }) => make("optgroup", { label }, ...options.map((pair) => new Option(...pair)))),
    );
    // After a rewind, or a Replace in another tab, the maze on show is not the one that is listed under its name.
    const taken = [...entries.map((entry) => entry.maze), ...Object.values(offeredMazes)].map(nameOf);
    if (!listed) menu.prepend(new Option(nameOf(maze) + (taken.includes(maze.name) ? " (other version)" : ""), ""));
    menu.value = listed;
    menu.title = menu.selectedOptions[0]?.text ?? "";
  });
}

function showShelves() {
  const shelves = find("#shelves", HTMLElement);
  const focused = document.activeElement?.closest("li")?.dataset.id;
  const gone = [...deleted.keys()].filter(({ id }) => !entries.some((entry) => entry.id === id));
  const all = [...entries, ...gone].sort((one, other) => other.time - one.time);
  const { listed } = workOn(currentMaze());
  for (const [label, items] of Object.entries(shelvesOf(all))) {
    const cards = items.map((item) => cardOf(item, item.id === listed));
    find(`[data-shelf="${label}"]`, HTMLElement, shelves).replaceChildren(...cards);
    const again = cards.find((card) => card.dataset.id === focused);
    if (again) find(":scope > button:last-child", HTMLButtonElement, again).focus();
  }
}

/**
 * @param {Item} item
 * @param {boolean} current
 */
function cardOf(item, current) {
  const [card, { id, maze, time }, entry] = [fromTemplate("#maze-card"), item, /** @type {Entry} */ (item)];
  const [name, putBack] = [nameOf(maze), entries.includes(entry) ? undefined : deleted.get(entry)];
  const [opener, remover] = [find(".open", HTMLButtonElement, card), find(".square", HTMLButtonElement, card)];
  card.dataset.id = id;
  setText(find("b", HTMLElement, card), name);
  setText(find("small", HTMLElement, card), sizeInWords(maze) + (time ? ` · ${WHEN.format(time)}` : ""));
  Object.assign(opener, { title: maze.note || name, disabled: Boolean(putBack) });
  if (current) opener.setAttribute("aria-current", "true");
  opener.onclick = () => {
    dialog.close();
    choose(item);
  };
  remover.setAttribute("aria-label", `Delete ${name}`);
  remover.onclick = () => deleted.set(entry, remove(entry));
  if (putBack) remover.replaceWith(button("Undo delete", () => putBack() && deleted.delete(entry), "small restore"));
  else if (!time) remover.remove();
  const surface = new Surface(find("canvas", HTMLCanvasElement, card), () => drawThumbnail(surface, maze));
  return card;
}
