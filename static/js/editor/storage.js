// The mazes that this browser keeps. Each has a key of its own, so that two tabs never write over each other's.

/** @import { Maze } from "../race/types.js" */

/**
 * A maze in the library. A saved one never changes, and a draft follows the drawing.
 * @typedef {{id: string, draft: boolean, time: number, maze: Maze}} Entry
 */
/**
 * The maze that the user is working on.
 * @typedef {object} Current
 * @property {Maze} maze
 * @property {string} [source] the bundled or saved maze that it began as
 * @property {string} [draft] its entry, once it has been drawn on
 */

const VERSION = 1;
const [CURRENT, ENTRY] = ["fabl-current-maze", "fabl-maze:"];

/** The user's current maze, or null if there is none. */
export function storedMaze() {
  return storedCurrent()?.maze ?? null;
}

/** This tab's own, or else the latest of any tab. @returns {Current | null} */
export function storedCurrent() {
  return read("sessionStorage", CURRENT) ?? read("localStorage", CURRENT);
}

/** Throws if the browser refuses. @param {Current} current */
export function storeCurrent(current) {
  write("sessionStorage", CURRENT, current);
  write("localStorage", CURRENT, current);
}

/** Makes it this tab's own, whatever other tabs go on to do. @param {Current} current */
export function claimCurrent(current) {
  // Nothing has been drawn yet, so a refusal loses nothing.
  try {
    write("sessionStorage", CURRENT, current);
  } catch {}
}

/** The newest first. */
export function storedEntries() {
  /** @type {string[]} */
  let keys = [];
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(ENTRY));
  } catch {}
  return keys.flatMap((key) => storedEntry(key.slice(ENTRY.length)) ?? []).sort((a, b) => b.time - a.time);
}

/** @param {string} id @returns {Entry | null} */
export function storedEntry(id) {
  const record = read("localStorage", ENTRY + id);
  return record && { ...record, id };
}

/**
 * Throws if the browser refuses.
 * @param {{id?: string, draft: boolean, time?: number, maze: Maze}} entry
 * @returns {Entry}
 */
export function storeEntry({ id = newId(), draft, time = Date.now(), maze }) {
  const record = { draft, time, maze };
  write("localStorage", ENTRY + id, record);
  return { ...record, id };
}

/** @param {string} id */
export function removeEntry(id) {
  if (storedEntry(id)) localStorage.removeItem(ENTRY + id);
}

export function newId() {
  // randomUUID needs https, which a classroom's server may not have.
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/**
 * Null for what is absent, barred, damaged or from a later release. Such a record is left where it is.
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 */
function read(store, key) {
  try {
    const { version, ...record } = JSON.parse(window[store].getItem(key) ?? "");
    return version === VERSION && canBeRaced(record.maze) ? record : null;
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} store
 * @param {string} key
 * @param {object} record
 */
function write(store, key, record) {
  window[store].setItem(key, JSON.stringify({ version: VERSION, ...record }));
}

/** @param {Maze} maze */
function canBeRaced({ grid, thin, rewards, rules, name }) {
  const cells = grid.join("");
  const whole = Array.isArray(thin) && Array.isArray(rewards) && rules && typeof name === "string";
  const shaped = grid.every((row) => row.length === grid[0].length) && !/[^.#SGHC]/.test(cells);
  return whole && shaped && cells.split("S").length === 2 && cells.includes("G");
}
