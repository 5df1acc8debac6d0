// Saving, replacing and deleting the library's mazes. Only `replace` changes a saved one, and Undo only ever adds.

import { sameMaze } from "../../../maze/grid.js";
import {
  addEntry,
  freeName,
  isInLibrary,
  newEntry,
  onLibraryChange,
  storedEntries,
  storeEntry,
} from "../../../maze/library/store.js";
import { dismiss, notify } from "../../../shared/ui/notices.js";
import { undoable } from "../../../shared/ui/undo.js";
import { state } from "../state.js";
import { exportMaze } from "./exporting.js";
import { currentMaze, setWork, workOn } from "./work.js";

/** @import { Entry } from "../../../maze/library/store.js" */

const remember = undoable("maze", () => null, bringBack);

export function mountStorageWarning() {
  onLibraryChange(() => dismiss("storage"));
  addEventListener("library-refused", (event) => {
    const cause =
      /** @type {CustomEvent} */ (event).detail === "full" ? "its storage is full" : "storage is switched off";
    notify(
      `This browser refused to store the maze: ${cause}. Export it, or it will be lost when you leave this page.`,
      {
        key: "storage",
        problem: true,
        sticky: true,
        offer: { label: "Export", run: () => exportMaze(currentMaze(), "txt") },
      },
    );
  });
}

/** The saved maze with that name. @param {string} name */
export function savedAs(name) {
  return storedEntries().find(({ draft, maze }) => !draft && maze.name === name);
}

/** Adds the maze in hand. If its name is taken, it gets a number. @param {string} name */
export function save(name) {
  const namesake = savedAs(name);
  if (namesake && sameMaze(namesake.maze, currentMaze()))
    return notify(`“${name}” is already saved as it is now.`, { key: "saved" });
  const entry = storeAs(freeName(name, workOn(currentMaze()).draft));
  const why = entry?.maze.name === name ? "" : `, because another maze is called “${name}”`;
  if (entry) notify(`Saved in the library as “${entry.maze.name}”${why}.`, { key: "saved" });
}

/** @param {string} name */
export function replace(name) {
  const old = savedAs(name);
  if (!old || !storeAs(name, old.id)) return;
  dismiss("saved");
  const earlier = { ...old, maze: { ...old.maze, name: `${[...name].slice(0, 70).join("")} (earlier)` } };
  remember({ state: earlier, label: `The maze “${name}”, before it was replaced` }, `Replaced “${name}”.`);
}

/** Returns a function that undoes it. @param {Entry} entry */
export function remove(entry) {
  const takeBack = remember({ state: entry, label: `The deleted maze “${entry.maze.name}”` });
  storeEntry(entry.id, null);
  dismiss("saved");
  return () => addEntry(entry) && takeBack();
}

/** @param {Entry} entry */
function bringBack(entry) {
  const back = isInLibrary(entry) ? entry : addEntry(entry);
  if (back) notify(`“${back.maze.name}” is in the library.`, { key: "saved" });
}

/**
 * @param {string} name
 * @param {string} [id]
 */
function storeAs(name, id) {
  const { draft, maze } = workOn(currentMaze());
  const entry = newEntry({ id, draft: false, maze: { ...maze, name } });
  if (!storeEntry(entry.id, entry)) return null;
  if (draft) storeEntry(draft, null);
  setWork({ maze: entry.maze, source: entry.id, borrowed: state.work.borrowed });
  return entry;
}
