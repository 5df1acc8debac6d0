// Saving the run on show: as a file that opens again, and as tables.

import { csvFile, request, saveFile } from "../../../shared/transport/api.js";
import { runJob } from "../../../shared/transport/jobs.js";
import { lessonFragment } from "../lessons/player.js";
import { state } from "../state.js";

/** @import { SavedRun } from "../../../shared/server.js" */

/** @typedef {(saved: SavedRun, signal: AbortSignal, report: (share: number) => void) => Promise<Blob>} Maker */

/** @type {Record<string, [suffix: string, make: Maker]>} */
const KINDS = {
  lesson: [
    ".fabl.toml",
    async (_, signal) => (await request("api/lessons/file", { fragment: lessonFragment() ?? "" }, signal)).blob(),
  ],
  run: [".fabl.json", async (saved, signal) => (await request("api/runs/file", saved, signal)).blob()],
  q: ["-q.csv", tableFrom("api/runs/q")],
  curves: ["-curves.csv", tableFrom("api/runs/curves")],
};

/**
 * Resolves to the file's name.
 * @param {string} kind
 * @param {Parameters<Maker>} inputs
 */
export async function save(kind, ...inputs) {
  const [[suffix, make], [{ moment }]] = [KINDS[kind], inputs];
  const file = await make(...inputs);
  const step = `step ${Math.max(...(moment ?? [0]))}`;
  const title =
    kind === "lesson" ? document.title.replace(/FABL Lab$/, "") : `${state.work.maze.name || "race"} ${step}`;
  return saveFile(file, title, suffix);
}

/**
 * @param {"api/runs/q" | "api/runs/curves"} path
 * @returns {Maker}
 */
function tableFrom(path) {
  return async (saved, signal, report) => {
    return csvFile(await runJob(path, saved, { signal, onProgress: ({ done }) => report(done) }));
  };
}
