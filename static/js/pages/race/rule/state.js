// What the panel of "My own rule" shows: which text, and what the last Run and the last Check said of it.

import { framed } from "../../../shared/dom.js";
import { exerciseSlot, FREE_SLOT, storedRule } from "../../../shared/rule-store.js";
import { tabStore } from "../../../shared/storage.js";
import { exercises, freeSkeleton, redraw, state, tasks } from "../state.js";

/** @import { Api } from "../../../shared/server.js" */

/** @typedef {Api["api/rule/load"]["reply"] & {code: string}} Loading */
/** @typedef {Api["api/rule/check"]["reply"] & {code: string}} Checking */

const KEY = `fabl-rule-panel-1:${location.pathname}`;
const [MOST_LINKS, MOST_OWNERS] = [20, 400];

/** It lasts through a reload. */
export const rule = {
  /** Whether the panel is on show while a pane uses the code. */
  open: false,
  slot: FREE_SLOT,
  /** What Check checks it as. */
  task: Object.keys(tasks)[0],
  /** @type {Loading | null} */
  loading: null,
  /** @type {Checking | null} */
  checking: null,
  /** @type {Record<string, string>} by slot, the code that came with a link */
  links: {},
  /** @type {Record<string, string>} by fingerprint, the slot of each text that was put into a race */
  owners: {},
  /** The fingerprint of the code in the latest race that had any. */
  raced: "",
  /** @type {{maze: string, stashed: string} | null} the grid of a check's moment, and the race that it replaced */
  detour: null,
};
if (!framed) Object.assign(rule, tabStore.read(KEY));

/** @param {Partial<typeof rule>} changes */
export function setRule(changes) {
  Object.assign(rule, changes);
  if (!framed) tabStore.write(KEY, rule);
  redraw();
}

/** Opens the panel, and puts the cursor in the code. */
export function showCode() {
  setRule({ open: true });
  dispatchEvent(new Event("open-code"));
}

export function exerciseOf(slot = rule.slot) {
  return exercises.find(({ name }) => exerciseSlot(name) === slot);
}

/** The skeleton, or the code as it came with its link. */
export function firstText(slot = rule.slot) {
  return rule.links[slot] ?? exerciseOf(slot)?.skeleton ?? freeSkeleton;
}

export function textOf(slot = rule.slot) {
  return storedRule(slot).text ?? firstText(slot);
}

/** @param {string} slot */
export function chooseSlot(slot) {
  if (slot === rule.slot) return;
  setRule({ slot, task: exerciseOf(slot)?.name ?? rule.task, loading: null, checking: null });
}

/** Notes that this text of the slot on show goes into a race. @param {string} code */
export function claim(code) {
  const raced = fingerprint(code);
  setRule({ raced, owners: withLatest(rule.owners, raced, rule.slot, MOST_OWNERS) });
  return code;
}

/** The code for a race that had none. It is the user's own, and never that of an earlier link. */
export function ownCode() {
  if (rule.slot in rule.links) chooseSlot(FREE_SLOT);
  return claim(textOf());
}

/**
 * Turns to the slot that a newly opened run's code belongs to. Other people's code gets a new one.
 * @param {string} code
 * @param {string} beside the check that fits the first pane. In a check's link, the code was checked as that
 */
export function turnTo(code, beside) {
  const raced = fingerprint(code);
  const owner = rule.owners[raced];
  const isOwn = owner === FREE_SLOT || exerciseOf(owner ?? "");
  // A link must show the code that it holds, even if that was once the reader's.
  const isKnown = state.visiting ? isOwn && textOf(owner) === code : isOwn || owner in rule.links;
  const slot = isKnown ? owner : `link/${raced}`;
  if (!isKnown) setRule({ links: withLatest(rule.links, slot, code, MOST_LINKS) });
  if (!isKnown && beside in tasks) setRule({ task: beside });
  if (!isKnown || state.visiting) setRule({ open: true });
  // The same code again, as after a reload. The user may have turned to another slot since.
  else if (raced === rule.raced) return;
  chooseSlot(slot);
  claim(code);
}

/**
 * @param {Record<string, string>} record
 * @param {string} key
 * @param {string} value
 * @param {number} most
 */
function withLatest(record, key, value, most) {
  const others = Object.entries(record).filter(([other]) => other !== key);
  return Object.fromEntries([...others, [key, value]].slice(-most));
}

/** FNV-1a. It tells texts apart in little room, and nothing is allowed to run because of it. @param {string} text */
function fingerprint(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
