// The maze that the user is working on: each change to it can be undone, and is stored at once.

import { sameMaze, sizeOf } from "../../../maze/grid.js";
import {
  freeName,
  newEntry,
  storeCurrent,
  storedEntries,
  storedEntry,
  storeEntry,
} from "../../../maze/library/store.js";
import { same } from "../../../shared/values.js";
import { currentRun, isBusy } from "../client.js";
import { drawingSnapshot, mountHistory, raceSnapshot, remember } from "../history.js";
import { editMaze, isLoading, loadMaze } from "../maze-actions.js";
import { isRewound, mazeNow } from "../runs.js";
import { showRun } from "../saved.js";
import { addView, offeredMazes, redraw, shownMaze, state } from "../state.js";

/** @import { DraftChange, Entry, Work } from "../../../maze/library/store.js" */
/** @import { Maze } from "../../../shared/server.js" */
/** @import { Kept, Snapshot } from "../history.js" */

/** @typedef {{before: Maze, snapshot: Snapshot | null}} Editing */

export function mountWork() {
  mountHistory(capture, restore);
  let checked = {};
  // A Reset after a rewind leaves an earlier maze than the one that was last drawn.
  addView(({ world }) => {
    const run = world !== checked && !isBusy() && !state.draft && currentRun();
    if (!run || isRewound(run)) return;
    checked = world;
    if (!editing && !sameMaze(world.maze, state.work.maze)) setWork(workOn(currentMaze()));
  });
}

/** Whether a stroke is under way, so that the maze on show is not yet anybody's work. */
let editing = false;

/** The maze on show, which after a rewind may be an earlier one, under the user's name for it. @returns {Maze} */
export function currentMaze() {
  const [{ race, work }, run] = [state, isLoading() && currentRun()];
  const { name, note } = work.maze;
  return { ...(run ? mazeNow(run) : race ? shownMaze(race) : work.maze), name, note };
}

/**
 * The work as it stands with this maze: it has a `draft` only if that entry holds this very maze.
 * @param {Maze} maze
 * @returns {Work & {listed?: string}} `listed` is the id of the library's or the offered maze that it is
 */
export function workOn(maze) {
  const { draft, source, borrowed } = state.work;
  const offered = source && offeredMazes[source] ? { id: source, maze: offeredMazes[source] } : null;
  /** @param {{maze: Maze} | null} item */
  const holds = (item) => item !== null && sameMaze(item.maze, maze);
  /** @type {Partial<Entry> | null | undefined} */
  const found =
    [storedEntry(draft), storedEntry(source), offered].find(holds) ??
    (draft && !borrowed ? storedEntries().find(holds) : null);
  if (!found?.maze) return { maze, source, borrowed };
  const origin = found.draft ? { draft: found.id, source: found.source ?? source } : { source: found.id };
  return { maze: found.maze, ...origin, borrowed, listed: found.id };
}

/** Call it before the maze on show changes, and hand the result to `commit` or `abandon`. @returns {Editing} */
export function beginEdit() {
  editing = true;
  return { before: currentMaze(), snapshot: drawingSnapshot() };
}

/** Takes back what the learners have met of an edit. @param {Editing} edit */
export function abandon({ before, snapshot }) {
  editing = false;
  const run = currentRun();
  if (snapshot?.state.saved && run && !(isRewound(run) && !state.draft)) showRun(snapshot.state.saved);
  else editMaze(before);
}

/**
 * Keeps a finished edit. The first one makes a draft, so a bundled or saved maze itself never changes.
 * @param {Editing} edit
 * @param {Maze} after
 * @param {string} [notice] offers to undo it
 */
export function commit(edit, after, notice) {
  const { before } = edit;
  if (sameMaze(before, after)) return abandon(edit);
  editing = false;
  const resizes = !same(sizeOf(before), sizeOf(after));
  const [snapshot, { maze: base, draft: id, source, borrowed }] = [
    resizes ? raceSnapshot() : edit.snapshot,
    workOn(before),
  ];
  const stem = [...base.name.replace(/ \(edited\)( \d+)?$/, "")].slice(0, 66).join("") || "Maze";
  // An offered maze's note may no longer be true.
  const note = source && source in offeredMazes ? "" : base.note;
  const maze = { ...after, note, name: id ? base.name : freeName(`${stem} (edited)`) };
  const entry = newEntry({ id, draft: true, maze, source });
  const draft = { id: entry.id, entry: storedEntry(id), from: entry.time };
  remember(snapshot && { ...snapshot, state: { ...snapshot.state, draft } }, notice);
  storeEntry(entry.id, entry);
  setWork({ maze, source, draft: entry.id, borrowed });
  if (resizes) loadMaze(maze, null);
  else editMaze(after);
}

/**
 * Starts the race on another maze. A `draft` that the library lacks is stored.
 * @param {Work} next
 * @param {Snapshot | null} [discarded]
 */
export async function open(next, discarded = raceSnapshot()) {
  const [last, { maze, draft: id }] = [state.work, next];
  const loading = loadMaze(maze, discarded);
  if (id && !storedEntry(id)) storeEntry(id, newEntry({ id, draft: true, maze }));
  setWork(next);
  const opened = state.work;
  if (!(await loading) && state.work === opened) setWork(last);
}

/** @param {Work} work */
export function setWork({ maze, source, draft, borrowed }) {
  state.work = { maze, source, draft, borrowed };
  if (!borrowed) storeCurrent(state.work);
  redraw();
}

/** @param {Kept} like */
function capture({ saved, draft }) {
  const snapshot = saved ? raceSnapshot() : drawingSnapshot();
  if (!snapshot || !draft || !applies(draft)) return snapshot;
  const back = { id: draft.id, entry: storedEntry(draft.id), from: draft.entry?.time ?? null };
  return { ...snapshot, state: { ...snapshot.state, draft: back } };
}

/** @param {Kept} kept */
function restore({ work, saved, draft }) {
  const fits = same(sizeOf(currentMaze()), sizeOf(work.maze));
  if (draft && applies(draft)) storeEntry(draft.id, draft.entry);
  setWork(work);
  if (!saved) return fits ? editMaze(work.maze) : loadMaze(work.maze, null);
  state.caption = saved.caption ?? "";
  return showRun(saved);
}

/** Not if the draft has been saved, deleted or drawn on in another tab since. @param {DraftChange} change */
function applies({ id, from }) {
  return (storedEntry(id)?.time ?? null) === from;
}
