// Runs the race of the four methods, for Race and for the lesson.

import { find } from "../../../shared/dom.js";
import { loadPlotly } from "../../../shared/figure.js";
import { contestText } from "../catalogue.js";
import { Job } from "../progress.js";
import { state, undoablePiece, update } from "../state.js";

/** @import { ContestResults } from "../../../shared/server.js" */
/** @import { Race } from "../state.js" */

/**
 * Takes up a race that a reload cut off: it runs again to the same result.
 * @param {"race" | "lesson"} part also names its piece of the state
 */
export function mountRacing(part) {
  /** @param {Partial<Race>} changes */
  const change = (changes) => update({ [part]: { ...state[part], ...changes } });
  const job = new Job(find(`#${part}-part`, HTMLElement), () => change({ status: "cancelled" }));

  /** @param {Race | null} race */
  function resume(race) {
    job.stop();
    update({ [part]: race });
    if (race?.status !== "running") return;
    loadPlotly();
    job.start("api/othello/race", race.contest, {
      /** After an outage the race begins again, and the page waits for it to catch up. @param {ContestResults} results */
      onPartial: (results) => results.seeds > (state[part]?.results?.seeds ?? 0) && change({ results }),
      onResult: (results) => change({ status: "done", results }),
      onFailure: ({ message }) => change({ status: "failed", problem: message }),
    });
  }

  const remember = undoablePiece(
    part,
    part,
    (race) => (race?.results ? `${part === "race" ? "Race" : "Lesson"}: ${contestText(race.contest)}` : null),
    resume,
  );
  resume(state[part]);
  return {
    job,
    /** @param {Pick<Race, "contest" | "prediction"> | null} wanted null to clear it */
    replace(wanted) {
      /** @type {Race | null} */
      const race = wanted && { ...wanted, status: "running", results: null };
      remember(race);
      resume(race);
    },
  };
}
