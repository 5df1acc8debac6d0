// Keeps the library of whoever started the lab in step with its copy on disk. The other end is fabl/web/library/disk_copy.py.

import { find, framed, pageData, setText } from "../../shared/dom.js";
import { browserStore } from "../../shared/storage.js";
import { request } from "../../shared/transport/api.js";
import { newestOnly } from "../../shared/transport/connection.js";
import { Unavailable } from "../../shared/transport/unavailable.js";
import { same } from "../../shared/values.js";
import { sameMaze } from "../grid.js";
import {
  addEntry,
  entryIn,
  isTaken,
  onLibraryChange,
  recordOf,
  storedEntries,
  storedEntry,
  storeEntry,
} from "./store.js";

/** @import { Holdings, Offer, RacePage } from "../../shared/server.js" */

/** @typedef {Record<string, number>} Known the version of each entry that the copy and this browser last shared */
/** @typedef {Offer["changes"]} Changes */

const KNOWN = "fabl-library-copy-1";
const RETRY_MS = 2000;

/** @type {"unknown" | "owner" | "visitor"} A visitor's mazes are never sent. */
let role = "unknown";
let retry = 0;

export function mountLibraryCopy() {
  /** @type {RacePage} */
  const { library_on_disk } = pageData();
  if (framed || !library_on_disk) return;
  onLibraryChange(() => role === "owner" && Object.keys(changesSince(readKnown())).length && update());
  // Another lab, on another port, may have changed the copy.
  addEventListener("focus", () => update());
  find("#library-button", HTMLElement).addEventListener("click", () => update());
  update();
}

const update = newestOnly(async () => {
  clearTimeout(retry);
  // The owner is always at localhost, which has locks. They keep two tabs from crossing.
  if (role === "visitor" || !navigator.locks) return;
  await navigator.locks.request(KNOWN, exchange).catch((error) => {
    if (!(error instanceof Unavailable)) throw error;
    retry = setTimeout(update, RETRY_MS);
  });
});

async function exchange() {
  const [known, first] = [readKnown(), role === "unknown"];
  const changes = first ? {} : changesSince(known);
  const { folder, holdings } = await (await request("api/library/copy", { known, changes })).json();
  role = folder ? "owner" : "visitor";
  if (!folder) return;
  const where = holdings
    ? `Also kept on this computer, in ${folder}. Visitors do not see it.`
    : `Kept only in this browser, because ${folder} cannot be written to.`;
  setText(find("#library-where", HTMLElement), where);
  if (!holdings) return;
  const shared = takeIn(holdings, known, changes);
  // A full browser would otherwise try for ever.
  const gotOn = !same(shared, known) && !browserStore.write(KNOWN, shared);
  if ((first || gotOn) && Object.keys(changesSince(shared)).length) update();
}

/** @returns {Known} */
function readKnown() {
  return browserStore.read(KNOWN) ?? {};
}

/** @param {Known} known @returns {Changes} */
function changesSince(known) {
  const gone = Object.keys(known).filter((id) => !isTaken(id));
  const changed = storedEntries().filter(({ id, time }) => time !== known[id]);
  return Object.fromEntries([
    ...gone.map((id) => [id, { time: null, record: null }]),
    ...changed.map((entry) => [entry.id, { time: entry.time, record: recordOf(entry) }]),
  ]);
}

/**
 * Where both sides have changed an entry, both mazes are kept.
 * @param {Holdings} holdings
 * @param {Known} known
 * @param {Changes} sent
 */
function takeIn({ times, records }, known, sent) {
  /** @type {Known} */
  const shared = {};
  for (const [id, time] of Object.entries(times)) {
    const [here, there] = [storedEntry(id), entryIn(records[id], id)];
    const untouched = here?.time === known[id];
    if (time === null) {
      if (here && untouched) storeEntry(id, null);
    } else if (!there) {
      if (time === (id in sent ? sent[id].time : known[id])) shared[id] = time;
    } else {
      const both = here && !untouched && !sameMaze(here.maze, there.maze);
      if ((!both || addEntry(here)) && storeEntry(id, there)) shared[id] = time;
    }
  }
  return shared;
}
