// The maze that the user is working on: each change to it can be undone, and is stored at once.

import { sizeOf } from "../race/grid.js";
import { editMaze, isLoading, loadMaze } from "../race/maze-actions.js";
import { announce } from "../race/picking.js";
import { bundledMazes, redraw, shownMaze, state } from "../race/state.js";
import { dismiss, notify } from "../shared/notices.js";
import { exportMaze } from "./exporting.js";
import { sameMaze } from "./mazes.js";
import { newId, removeEntry, storeCurrent, storedCurrent, storedEntries, storedEntry, storeEntry } from "./storage.js";

/** @import { Maze } from "../race/types.js" */
/** @import { Current } from "./storage.js" */

/** @typedef {Current & {borrowed?: boolean}} Work a `borrowed` maze came with a link or a lesson */
/** @typedef {{work: Work, loads: boolean}} Step `loads` if going there restarts the race */

const MOST_STEPS = 200;

/** @type {Work} the last that was not borrowed */
export let ownWork = storedCurrent() ?? { maze: bundledMazes.loops, source: "loops" };
export let work = ownWork;
/** @type {Step[]} */
export const past = [];
/** @type {Step[]} */
export const future = [];

/** The maze on show, which after a rewind may be an earlier one, under the user's name for it. @returns {Maze} */
export function mazeInHand() {
  const { name, note } = work.maze;
  return state.race && !isLoading() ? { ...shownMaze(state.race), name, note } : work.maze;
}

/**
 * Keeps a finished edit. The first one makes a draft, so a bundled or saved maze itself never changes.
 * @param {Maze} before
 * @param {Maze} after
 */
export function commit(before, after) {
  const loads = sizeOf(before).rows !== sizeOf(after).rows || sizeOf(before).cols !== sizeOf(after).cols;
  if (!loads) editMaze(after);
  if (sameMaze(before, after)) return;
  remember({ work: { ...work, maze: before }, loads });
  const { name } = work.maze;
  // A bundled maze's note may no longer be true.
  const note = work.source && work.source in bundledMazes ? "" : work.maze.note;
  const stem = name.replace(/ \(edited\)( \d+)?$/, "").slice(0, 66) || "Maze";
  const maze = { ...after, note, name: work.draft ? name : freeName(`${stem} (edited)`) };
  become({ ...work, maze, draft: work.draft ?? newId() }, before);
  if (loads) loadMaze(work.maze);
}

/**
 * Starts the race on another maze.
 * @param {Current} next
 * @param {boolean} [sameStep] to be undone together with the last one
 */
export async function open(next, sameStep = false) {
  const [last, loading] = [work, loadMaze(next.maze)];
  if (sameStep) future.length = 0;
  else remember({ work, loads: true });
  become(next);
  const opened = work;
  if ((await loading) || work !== opened) return;
  if (!sameStep) past.pop();
  become(last);
}

/** Takes up the maze of a run that was just opened. Nothing stored is altered. @param {Work} next */
export function takeUp(next) {
  past.length = future.length = 0;
  dismiss("undo");
  work = next;
  redraw();
}

export function undo() {
  announce(travel(past, future) ? "Undone." : "There is nothing to undo.");
}

export function redo() {
  announce(travel(future, past) ? "Redone." : "There is nothing to redo.");
}

/** For those with no Ctrl+Z at hand. @param {string} text */
export function offerUndo(text) {
  notify(text, { key: "undo", offer: { label: "Undo", run: undo } });
}

/** The saved maze that saving under this name would replace: only the one that the drawing began as. @param {string} name */
export function replacedBy(name) {
  const source = work.source ? storedEntry(work.source) : null;
  return source?.maze.name === name ? source : null;
}

/** @param {string} name */
export function save(name) {
  const [draft, replaced] = [ownDraft(work.maze), replacedBy(name)];
  const maze = { ...mazeInHand(), name: freeName(name, [draft?.id, replaced?.id]) };
  storing(() => {
    const { id } = storeEntry({ draft: false, maze });
    if (replaced) removeEntry(replaced.id);
    if (draft && sameMaze(draft.maze, maze)) removeEntry(draft.id);
    become({ maze, source: id, borrowed: work.borrowed });
    notify(`Saved in the library as “${maze.name}”.`, { key: "undo" });
  });
}

/**
 * The name, with a number if another maze in the library has it.
 * @param {string} name
 * @param {(string | undefined)[]} [ignored] entries that are about to go
 */
export function freeName(name, ignored = []) {
  const taken = new Set(storedEntries().flatMap(({ id, maze }) => (ignored.includes(id) ? [] : maze.name)));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name.slice(0, 75)} ${number}`;
  return free;
}

/** Writes to the browser's store, and says so if it refuses. @param {() => void} write */
export function storing(write) {
  try {
    dismiss("storage");
    write();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    const cause = error.name === "QuotaExceededError" ? "its storage is full" : "storage is switched off";
    notify(`This browser refused to store the maze: ${cause}. Export it, or it will be lost with this page.`, {
      key: "storage",
      problem: true,
      sticky: true,
      offer: { label: "Export", run: () => exportMaze(mazeInHand(), "txt") },
    });
  }
  dispatchEvent(new Event("library-changed"));
}

/** @param {Step} step */
function remember(step) {
  past.push(step);
  past.splice(0, past.length - MOST_STEPS);
  future.length = 0;
  dismiss("undo");
}

/**
 * @param {Step[]} from
 * @param {Step[]} to
 */
function travel(from, to) {
  const step = from.pop();
  if (!step) return false;
  const [left, { maze, draft, source }] = [work, step.work];
  to.push({ work, loads: step.loads });
  dismiss("undo");
  if (step.loads) {
    become(step.work, left.draft === draft ? left.maze : undefined);
    loadMaze(maze);
    return true;
  }
  // A draft whose every stroke is undone is no drawing.
  if (left.draft && !draft && source === left.source && ownDraft(left.maze)) removeEntry(left.draft);
  become(draft && left.draft ? { ...left, maze: { ...maze, name: left.maze.name } } : step.work, left.maze);
  editMaze(maze);
  return true;
}

/** The draft's entry, if it still holds this maze. @param {Maze} maze */
function ownDraft(maze) {
  const entry = work.draft ? storedEntry(work.draft) : null;
  return entry && sameMaze(entry.maze, maze) ? entry : null;
}

/**
 * @param {Work} next
 * @param {Maze} [replacing] all that its draft may lose. If another tab has drawn there since, both are kept.
 */
function become(next, replacing) {
  work = next;
  const entry = next.draft ? storedEntry(next.draft) : null;
  const stored = entry && sameMaze(entry.maze, next.maze);
  if (entry && !stored && !(replacing && sameMaze(entry.maze, replacing)))
    work = { ...next, draft: newId(), maze: { ...next.maze, name: freeName(next.maze.name) } };
  if (!work.borrowed) ownWork = work;
  storing(() => {
    if (!work.borrowed) storeCurrent(work);
    if (work.draft && !stored) storeEntry({ id: work.draft, draft: true, maze: work.maze });
  });
  redraw();
}
