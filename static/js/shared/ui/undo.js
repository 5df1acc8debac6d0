// Brings back whatever an action discarded. Each page of a tab has one history, which outlasts a reload.

import { find, framed, make } from "../dom.js";
import { dropStash, stash, tabStore, unstash } from "../storage.js";
import { bindKeys } from "./keys.js";
import { dismiss, notify, showError } from "./notices.js";
import { menuItem } from "./popovers.js";

/**
 * @template State
 * @typedef {object} Snapshot
 * @property {State} state plain data
 * @property {string} label names the thing for the list, such as "The race on Loops, at step 800"
 * @property {boolean} [minor] one of many small steps: Undo passes through it, but it is not listed
 */
/** @typedef {{kind: string, label: string, minor?: boolean, id: string}} Step */

const MOST_STEPS = 200;
const KEY = `fabl-undo-1:${location.pathname}`;
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

/** @type {Map<string, {capture: (like: any) => Snapshot<any> | null, restore: (state: any) => unknown}>} */
const kinds = new Map();
/** `aside` has what was undone and then passed over: Redo no longer reaches it, but the list does. */
const steps = /** @type {Record<"past" | "future" | "aside", Step[]>} */ (
  (!framed && tabStore.read(KEY)) || { past: [], future: [], aside: [] }
);
let travelling = Promise.resolve();

/**
 * Makes one kind of thing undoable. Call the result with a snapshot just before an action discards it.
 * @template State
 * @param {string} kind
 * @param {(like: State) => Snapshot<State> | null} capture what restoring `like` would discard; null if nothing
 * @param {(state: State) => unknown} restore may be async, and must not itself remember anything
 * @returns {(snapshot: Snapshot<State> | null, notice?: string) => () => void} gives a function that takes the step
 *   back, for an action that is then refused. A `notice` is for an action that does not look as if it discards.
 */
export function undoable(kind, capture, restore) {
  kinds.set(kind, { capture, restore });
  return (snapshot, notice) => {
    if (!snapshot) return () => {};
    const step = stepOf(kind, snapshot);
    passOverFuture();
    steps.past.push(step);
    settle();
    if (notice) notify(notice, { key: "undo", offer: { label: snapshot.minor ? "Undo" : "Bring it back", run: undo } });
    return () => {
      steps.past = steps.past.filter((other) => other !== step);
      forget(step);
      settle();
    };
  };
}

export function undo() {
  return travel(() => steps.past.pop(), "future");
}

export function redo() {
  return travel(() => steps.future.pop(), "past");
}

export function canUndo() {
  return steps.past.length > 0;
}

export function canRedo() {
  return steps.future.length > 0;
}

export function mountUndo() {
  find("#undo-last", HTMLButtonElement).onclick = undo;
  find("#undo-list", HTMLElement).addEventListener("opening", showList);
  bindKeys(["Ctrl+z"], "Undo the last action", undo);
  bindKeys(["Ctrl+y"], "Redo", redo);
  bindKeys(["Ctrl+Shift+z"], "", redo);
  settle();
}

/**
 * @param {string} kind
 * @param {Snapshot<unknown>} snapshot
 * @returns {Step}
 */
function stepOf(kind, { state, label, minor }) {
  return { kind, label, minor, id: stash(state) };
}

/** A duplicated tab has the same steps, so all but the small ones are left to go with age. @param {Step} step */
function forget({ minor, id }) {
  if (minor) dropStash(id);
}

function passOverFuture() {
  for (const step of steps.future.splice(0)) {
    if (step.minor) forget(step);
    else steps.aside.push(step);
  }
}

/**
 * @param {() => Step | undefined} take
 * @param {"past" | "future"} to where what is on show goes
 */
function travel(take, to) {
  const controls = find("#undo-controls", HTMLElement);
  controls.ariaBusy = "true";
  const turn = travelling
    .then(async () => {
      const step = take();
      const kind = step && kinds.get(step.kind);
      if (!step || !kind) return;
      const state = await unstash(step.id);
      const leaving = state === undefined ? null : kind.capture(state);
      if (leaving) steps[to].push(stepOf(step.kind, leaving));
      forget(step);
      settle();
      if (state === undefined) throw new Error("This browser did not keep that, so it cannot be brought back.");
      // Not awaited: with the server away, the next Undo must still work.
      Promise.resolve(kind.restore(state)).catch(showError);
    })
    .catch(showError)
    .then(() => {
      if (travelling === turn) controls.ariaBusy = "false";
    });
  travelling = turn;
  return turn;
}

/** @param {Step} step */
function bringBack(step) {
  const take = () => {
    passOverFuture();
    // A step in the past stays there, as the small steps before it lead back from it.
    steps.aside = steps.aside.filter((other) => other !== step);
    return step;
  };
  travel(take, "past");
}

function listed() {
  const all = Object.values(steps).flat();
  return all.filter(({ minor }) => !minor).sort((one, other) => other.id.localeCompare(one.id));
}

function settle() {
  // Small steps go first, so that a long drawing never pushes a race out.
  for (const list of Object.values(steps)) {
    for (const minor of [true, false]) {
      const excess = list.filter((step) => Boolean(step.minor) === minor).slice(0, -MOST_STEPS);
      for (const step of excess) forget(list.splice(list.indexOf(step), 1)[0]);
    }
  }
  if (!framed) tabStore.write(KEY, steps);
  dismiss("undo");
  find("#undo-controls", HTMLElement).hidden = !(canUndo() || canRedo() || steps.aside.length);
  // Truly disabled, a button would drop the focus.
  find("#undo-last", HTMLButtonElement).ariaDisabled = String(!canUndo());
}

function showList() {
  const items = listed().map((step) =>
    menuItem(step.label, CLOCK.format(Number.parseInt(step.id, 10)), () => bringBack(step)),
  );
  const empty = make("p", { className: "hint" }, "There is nothing to bring back yet.");
  find("#undo-list > div", HTMLElement).replaceChildren(
    ...(canRedo() ? [menuItem("Redo", "", redo)] : []),
    ...(items.length ? items : [empty]),
  );
}
