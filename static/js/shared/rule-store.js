// The rules that were written in this browser. Each text has a slot: one for free work, and one for each exercise and
// for each link's code.

import { browserStore } from "./storage.js";

/** @import { Refusal } from "./storage.js" */

/** @typedef {{text?: string, passed?: boolean}} Entry without a text, the slot's first one is unchanged */

// The number is the format's version, so that no release writes over what another cannot read.
const ENTRY = "fabl-rule-1:";
export const FREE_SLOT = "free";

/** What the browser would not store. @type {Map<string, {entry: Entry, refusal: Refusal}>} */
const unstored = new Map();

/** @param {string} name */
export function exerciseSlot(name) {
  return `exercise/${name}`;
}

/** @param {string} slot @returns {Entry} */
export function storedRule(slot) {
  const { text, passed } = unstored.get(slot)?.entry ?? browserStore.read(ENTRY + slot) ?? {};
  return { text: typeof text === "string" ? text : undefined, passed: passed === true };
}

/**
 * @param {string} slot
 * @param {Entry} changes
 */
export function storeRule(slot, changes) {
  const entry = { ...storedRule(slot), ...changes };
  const refusal = browserStore.write(ENTRY + slot, entry);
  if (refusal) unstored.set(slot, { entry, refusal });
  else unstored.delete(slot);
}

/** Why the browser does not have the slot's latest text. @param {string} slot @returns {Refusal} */
export function refusalOf(slot) {
  return unstored.get(slot)?.refusal ?? null;
}

/** Calls it when another tab may have changed a rule. @param {() => void} listener */
export function onRulesChange(listener) {
  addEventListener("pageshow", listener);
  addEventListener("storage", ({ key }) => key?.startsWith(ENTRY) && listener());
}

addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
