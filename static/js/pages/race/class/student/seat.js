// What a student's browser keeps: the class that this tab is in, and the secret that its votes go by.

import { framed, revisited } from "../../../../shared/dom.js";
import { browserStore, newSecret, tabStore } from "../../../../shared/storage.js";

const SEAT_KEY = `fabl-seat-1:${location.pathname}`;
const VOTER_KEY = "fabl-voter-1";
const LONGEST_CODE = 16;

/** It lasts through a reload, and through a visit to another page. The code is empty outside a class. */
export const seat = { code: "", exploring: false, hasCopy: false };
if (!framed) Object.assign(seat, tabStore.read(SEAT_KEY));

/** @param {Partial<typeof seat>} changes */
export function setSeat(changes) {
  Object.assign(seat, changes);
  if (!framed) tabStore.write(SEAT_KEY, seat);
}

/** What the page opens with. A plain link to the Race page leads a student back to the class. */
export const firstFragment =
  location.hash.slice(1) || (seat.code && !seat.exploring && !revisited ? classFragment(seat.code) : "");

/** @param {string} code */
export function classFragment(code) {
  return `class=${code}`;
}

/** Null if it is not a class's fragment. @param {string} fragment */
export function codeIn(fragment) {
  return fragment.startsWith("class=") ? readCode(new URLSearchParams(fragment).get("class") ?? "") : null;
}

/** In any case, and with any spaces or punctuation. @param {string} typed */
export function readCode(typed) {
  return typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^A-Z0-9]/g, "")
    .slice(0, LONGEST_CODE);
}

let secret = "";

/** One for the browser. Where it cannot be stored, it lasts as long as the tab, or else the page. */
export function voter() {
  const stored = [browserStore, tabStore].map((store) => store.read(VOTER_KEY));
  secret ||= stored.find((found) => typeof found === "string" && /^[\w-]{16,64}$/.test(found)) ?? newSecret();
  if (browserStore.write(VOTER_KEY, secret)) tabStore.write(VOTER_KEY, secret);
  return secret;
}
