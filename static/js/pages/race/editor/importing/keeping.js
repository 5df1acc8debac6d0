// Keeps an unfinished import for the tab: its files in the stash, and what was chosen for them in the tab's store.

import { framed } from "../../../../shared/dom.js";
import { dropStash, stash, tabStore, unstash } from "../../../../shared/storage.js";

/**
 * A copy, as a file on disk may be changed or moved while it is in the preview.
 * @typedef {object} Upload
 * @property {string} name empty for typed or pasted text
 * @property {ArrayBuffer | string | null} content null if it could not be read
 */
/** @typedef {{file: Upload | null, map: Upload | null}} Uploads */

const KEY = `fabl-import-1:${location.pathname}`;

/** What this tab has stashed, and so may drop. @type {Uploads & {id: string} | null} */
let own = null;
/** A duplicated tab gets the same id, but not from a page that has left. Such a tab stashes a copy of its own. */
let left = false;

/**
 * @param {Uploads} uploads without a file, nothing is kept
 * @param {object} choices plain data
 */
export function keepImport({ file, map }, choices) {
  if (framed) return;
  if (own?.file !== file || own.map !== map) {
    const before = own;
    own = file && { file, map, id: stash({ file, map }) };
    if (before) dropStash(before.id);
  }
  tabStore.write(KEY, own && { id: own.id, choices, left });
}

/** @param {PageTransitionEvent} event */
function noteLeaving({ type }) {
  left = type === "pagehide";
  if (own) tabStore.write(KEY, { ...tabStore.read(KEY), left });
}

addEventListener("pagehide", noteLeaving);
addEventListener("pageshow", noteLeaving);

/** What the tab kept before this page came. @returns {Promise<{uploads: Uploads, choices: any} | null>} */
export async function keptImport() {
  if (framed) return null;
  const kept = tabStore.read(KEY);
  const uploads = kept && (await unstash(kept.id));
  if (uploads && kept.left) own ??= { ...uploads, id: kept.id };
  return uploads ? { uploads, choices: kept.choices } : null;
}
