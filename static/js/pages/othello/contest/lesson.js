// The lesson: predict, then run the paper's experiment. The answer is whatever the run shows.

import { find, setText } from "../../../shared/dom.js";
import { addView, state } from "../state.js";
import { watchThePaper } from "../watch/watch.js";
import { mountRacing } from "./running.js";
import { Standings } from "./standings.js";

/** @import { Race } from "../state.js" */

const CONTEST = { size: 4, moves: 100_000, seeds: 30 };
const FINDINGS = {
  backtrack: "BackTrack needs fewer moves",
  restart: "restarting needs fewer moves",
  "": "neither is clearly ahead",
};

export function mountLesson() {
  const standings = new Standings(find("#lesson-part", HTMLElement));
  const { replace } = mountRacing("lesson");
  const [reveal, title, why, next] = ["", "-title", "-why", "-next"].map((end) => find(`#reveal${end}`, HTMLElement));
  const predictions = [...find("#predictions", HTMLElement).querySelectorAll("button")];

  for (const prediction of predictions) {
    prediction.onclick = () => {
      replace({ contest: CONTEST, prediction: prediction.value });
      title.focus({ preventScroll: true });
    };
  }
  find("#lesson-again", HTMLElement).onclick = () => {
    replace(null);
    predictions[0].focus({ preventScroll: true });
  };
  find("#lesson-watch", HTMLElement).onclick = watchThePaper;

  addView(() => {
    const { lesson, part } = state;
    if (part !== "lesson") return;
    reveal.hidden = !lesson;
    standings.show(lesson, CONTEST);
    if (!lesson) return;
    const said = predictions.find(({ value }) => value === lesson.prediction)?.textContent;
    setText(title, `You said “${said}”${outcomeOf(lesson)}`);
    [why.hidden, next.hidden] = [winnerOf(lesson) !== "restart", lesson.status === "running"];
  });
}

/** Null until the last seed is in. @param {Race} lesson */
function winnerOf({ status, results }) {
  return status === "done" ? (results?.verdicts[0].winner ?? "") : null;
}

/** @param {Race} lesson */
function outcomeOf(lesson) {
  const winner = winnerOf(lesson);
  if (lesson.status === "running") return ". The experiment is running: a curve further left learns sooner.";
  if (winner === null) return ". The experiment did not finish, so there is no answer yet.";
  return `, ${winner === lesson.prediction ? "and you were right:" : "but"} with the paper's rule, ${FINDINGS[winner]}.`;
}
