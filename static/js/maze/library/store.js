// The mazes that this browser keeps. Each has a key of its own, so that two tabs never write over each other's.

import { browserStore, newId, tabStore } from "../../shared/storage.js";
import { neededEnds, sameMaze } from "../grid.js";
import { LAYERS, pairsOf, versionOf } from "../layers.js";

/** @import { LibraryEntry, Maze } from "../../shared/server.js" */

/** @typedef {LibraryEntry} Entry A saved maze changes only by Replace, and a draft follows the drawing. */
/**
 * The maze that the user is working on.
 * @typedef {object} Work
 * @property {Maze} maze
 * @property {string | null} [source] the bundled, course's or saved maze that it began as
 * @property {string} [draft] its entry, once it has been drawn on
 * @property {boolean} [borrowed] it came with a link or a lesson, and so is not stored as the current maze
 */
/** @typedef {{id: string, entry: Entry | null, from: number | null}} DraftChange to `entry`, if its time is still `from` */

// A record has the oldest version that can hold its maze, so that older releases still read it.
const VERSIONS = [1, 2];
const [CURRENT, ENTRY] = ["fabl-current-maze", "fabl-maze:"];

/** The user's current maze, or null if there is none. */
export function storedMaze() {
  return storedCurrent()?.maze ?? null;
}

/** This tab's own, or else the latest of any tab. @returns {Work | null} */
export function storedCurrent() {
  return usable(tabStore.read(CURRENT)) ?? usable(browserStore.read(CURRENT));
}

/** @param {Work} work */
export function storeCurrent(work) {
  claimCurrent(work);
  browserStore.write(CURRENT, { version: versionOf(work.maze), ...work });
}

/** Makes it this tab's own, whatever other tabs go on to do. @param {Work} work */
export function claimCurrent(work) {
  tabStore.write(CURRENT, { version: versionOf(work.maze), ...work });
}

/** The newest first. */
export function storedEntries() {
  const keys = browserStore.keys().filter((key) => key.startsWith(ENTRY));
  return keys.flatMap((key) => storedEntry(key.slice(ENTRY.length)) ?? []).sort((a, b) => b.time - a.time);
}

/** @param {string | null | undefined} id @returns {Entry | null} */
export function storedEntry(id) {
  return id ? entryIn(browserStore.read(ENTRY + id), id) : null;
}

/**
 * @param {unknown} stored
 * @param {string} id
 * @returns {Entry | null}
 */
export function entryIn(stored, id) {
  const record = usable(stored);
  return record && { ...record, id };
}

/** Also by a record that this release cannot read. @param {string} id */
export function isTaken(id) {
  return browserStore.read(ENTRY + id) !== null;
}

/** As it is stored. @param {Entry} entry */
export function recordOf({ id, ...fields }) {
  return { version: versionOf(fields.maze), ...fields };
}

/**
 * A new version of an entry, or a new entry. It is not stored yet.
 * @param {Omit<Entry, "id" | "time"> & {id?: string}} fields
 * @returns {Entry}
 */
export function newEntry({ id = newId(), ...fields }) {
  return { ...fields, id, time: Math.max(Date.now(), (storedEntry(id)?.time ?? 0) + 1) };
}

/**
 * Returns whether the browser took it. Sends "library-changed", or "library-refused" with the cause.
 * @param {string} id
 * @param {Entry | null} entry null to remove it
 */
export function storeEntry(id, entry) {
  const refusal = browserStore.write(ENTRY + id, entry && recordOf(entry));
  dispatchEvent(new CustomEvent(refusal ? "library-refused" : "library-changed", { detail: refusal }));
  return !refusal;
}

/**
 * Puts a maze beside whatever is there. Returns its entry, or null if the browser refused.
 * @param {Entry} wanted
 */
export function addEntry(wanted) {
  const entry = { ...wanted, maze: { ...wanted.maze, name: freeName(wanted.maze.name) } };
  if (!entry.id || isTaken(entry.id)) entry.id = newId();
  return storeEntry(entry.id, entry) ? entry : null;
}

/** Whether the library has this maze under this name, or under the name with a number. @param {Entry} entry */
export function isInLibrary({ draft, maze }) {
  return storedEntries().some(
    (other) => other.draft === draft && other.maze.name.startsWith(maze.name) && sameMaze(other.maze, maze),
  );
}

/** In this tab or in another. @param {() => void} listener */
export function onLibraryChange(listener) {
  addEventListener("library-changed", listener);
  addEventListener("storage", ({ key }) => (key?.startsWith(ENTRY) ?? true) && listener());
}

/**
 * The name, with a number if another maze in the library has it.
 * @param {string} name
 * @param {string} [ignored] an entry that is about to go
 */
export function freeName(name, ignored) {
  const taken = new Set(storedEntries().flatMap(({ id, maze }) => (id === ignored ? [] : maze.name)));
  const stem = [...name.replace(/(?<=\(edited\)) \d+$/, "")].slice(0, 75).join("");
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${stem} ${number}`;
  return free;
}

/** Null for what is damaged or from a later release. Such a record is left where it is. @param {any} stored */
function usable(stored) {
  try {
    const { version, ...record } = stored;
    return VERSIONS.includes(version) && canBeRaced(record.maze) ? record : null;
  } catch {
    return null;
  }
}

/** @param {Maze} maze */
function canBeRaced(maze) {
  const { grid, thin, rewards, rules, name } = maze;
  const cells = grid.join("");
  const whole =
    [thin, rewards, ...LAYERS.map((layer) => pairsOf(maze, layer))].every(Array.isArray) &&
    rules &&
    typeof name === "string";
  const shaped = grid.every((row) => row.length === grid[0].length) && !/[^.#SGHC]/.test(cells);
  return whole && shaped && cells.split("S").length === 2 && neededEnds(maze).every((end) => cells.includes(end));
}
