// The menu of mazes, and the library with its thumbnails.

import { addView, bundledMazes, redraw } from "../race/state.js";
import { button, changed, find, fromTemplate, make, setText } from "../shared/dom.js";
import { Surface } from "../shared/surface.js";
import { sizeInWords } from "./mazes.js";
import { drawPicture } from "./picture.js";
import { removeEntry, storedEntries, storeEntry } from "./storage.js";
import { editor } from "./tools.js";
import { offerUndo, open, storing, work } from "./work.js";

/** @import { Maze } from "../race/types.js" */
/** @import { Entry } from "./storage.js" */

/** @typedef {{id: string, maze: Maze, draft?: boolean, time?: number}} Item */

const DRAFTS_IN_MENU = 5;
const WHEN = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });

let entries = storedEntries();
/** @type {Entry[]} deleted since the library was opened, and so still to be had back */
let deleted = [];

export function mountLibrary() {
  const dialog = find("#library", HTMLDialogElement);
  for (const type of ["storage", "library-changed"]) {
    addEventListener(type, () => {
      entries = storedEntries();
      if (dialog.open) showShelves();
      redraw();
    });
  }
  find("#library-button", HTMLButtonElement).onclick = () => {
    deleted = [];
    dialog.showModal();
    showShelves();
  };
  mountMenu();
}

/** @param {Entry[]} stored @returns {Record<string, Item[]>} */
function shelvesOf(stored) {
  return {
    Saved: stored.filter(({ draft }) => !draft),
    Drafts: stored.filter(({ draft }) => draft),
    Bundled: Object.entries(bundledMazes).map(([id, maze]) => ({ id, maze })),
  };
}

/** @param {Item} item */
function choose({ id, maze, draft }) {
  const left = work;
  open(draft ? { maze, draft: id } : { maze, source: id });
  if (left.draft && !editor.open) offerUndo(`“${left.maze.name}” is kept under Drafts.`);
}

function mountMenu() {
  const menu = find("#maze", HTMLSelectElement);
  menu.onchange = () => {
    const item = Object.values(shelvesOf(entries))
      .flat()
      .find(({ id }) => id === menu.value);
    if (item) choose(item);
  };
  addView(() => {
    const [chosen, name] = [work.draft ?? work.source ?? "", work.maze.name || "Unnamed maze"];
    if (!changed(menu, [chosen, name, entries.map(({ id }) => id)])) return;
    const groups = Object.entries(shelvesOf(entries)).map(([label, items]) => {
      const listed = items.filter(({ id, draft }, index) => !draft || index < DRAFTS_IN_MENU || id === chosen);
      return make("optgroup", { label }, ...listed.map(({ id, maze }) => new Option(maze.name || "Unnamed maze", id)));
    });
    menu.replaceChildren(...groups.filter((group) => group.children.length));
    menu.value = chosen;
    if (menu.selectedIndex < 0) menu.prepend(new Option(name, "", true, true));
    menu.title = name;
  });
}

function showShelves() {
  const shelves = find("#shelves", HTMLElement);
  const focused = document.activeElement?.closest("li")?.dataset.id;
  const gone = deleted.filter(({ id }) => !entries.some((entry) => entry.id === id));
  const all = [...entries, ...gone].sort((one, other) => other.time - one.time);
  for (const [label, items] of Object.entries(shelvesOf(all))) {
    const cards = items.map((item) =>
      cardOf(
        item,
        gone.find(({ id }) => id === item.id),
      ),
    );
    find(`[data-shelf=${label}]`, HTMLElement, shelves).replaceChildren(...cards);
    const again = cards.find((card) => card.dataset.id === focused);
    if (again) find(":scope > button:last-child", HTMLButtonElement, again).focus();
  }
}

/**
 * @param {Item} item
 * @param {Entry} [gone] its entry, if it was just deleted
 */
function cardOf(item, gone) {
  const [card, { id, maze, time }] = [fromTemplate("#maze-card"), item];
  const name = maze.name || "Unnamed maze";
  const [opener, remover] = [find(".open", HTMLButtonElement, card), find(".square", HTMLButtonElement, card)];
  card.dataset.id = id;
  setText(find("b", HTMLElement, card), name);
  setText(find("small", HTMLElement, card), sizeInWords(maze) + (time ? ` · ${WHEN.format(time)}` : ""));
  Object.assign(opener, { title: maze.note || name, disabled: Boolean(gone) });
  if (id === (work.draft ?? work.source)) opener.ariaCurrent = "true";
  opener.onclick = () => {
    find("#library", HTMLDialogElement).close();
    choose(item);
  };
  remover.ariaLabel = `Delete ${name}`;
  remover.onclick = () => {
    deleted = [...deleted.filter((entry) => entry.id !== id), ...entries.filter((entry) => entry.id === id)];
    storing(() => removeEntry(id));
  };
  if (gone) remover.replaceWith(button("Undo delete", () => storing(() => storeEntry(gone)), "small restore"));
  else if (!time) remover.remove();
  const surface = new Surface(find("canvas", HTMLCanvasElement, card), () => drawPicture(surface, maze));
  return card;
}
