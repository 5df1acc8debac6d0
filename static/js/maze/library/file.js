// A whole library as one file. Its Python twin is fabl/lab/library.py.

import { kindOf } from "../../shared/file-kinds.js";
import { plural } from "../../shared/format.js";
import { download, request } from "../../shared/transport/api.js";
import { notify } from "../../shared/ui/notices.js";
import { versionOf } from "../layers.js";
import { addEntry, isInLibrary, storedEntries } from "./store.js";

/** @import { Entry } from "./store.js" */

const NAME = "mazes.fabl-library.json";

/** @satisfies {import("../../shared/files.js").Reader} */
export const libraryReader = {
  recognises: (incoming) => kindOf(incoming)?.name === "library",
  open: async ({ file }) => notify(await loadLibrary(file)),
};

/** Returns a sentence on what was done. */
export function saveLibrary() {
  const mazes = storedEntries();
  if (!mazes.length) return "There is nothing to save yet. Draw or import a maze first.";
  const version = Math.max(...mazes.map(({ maze }) => versionOf(maze)));
  download(new Blob([JSON.stringify({ format: "fabl-library", version, mazes })], { type: "application/json" }), NAME);
  return `Saved ${plural(mazes.length, "maze")} as ${NAME}.`;
}

/**
 * Adds the file's mazes, and changes none that is there. Resolves to a sentence on what was done.
 * @param {Blob} file
 */
export async function loadLibrary(file) {
  /** @type {{mazes: Entry[]}} */
  const { mazes } = await (await request("api/library/read", file)).json();
  const missing = mazes.filter((entry) => !isInLibrary(entry));
  const added = missing.filter(addEntry).length;
  if (added < missing.length)
    throw new Error(`This browser had room for only ${added} of its ${missing.length} new mazes.`);
  const known = mazes.length - added;
  return `Added ${plural(added, "maze")} to the library.${known ? ` It already had the other ${known}.` : ""}`;
}
