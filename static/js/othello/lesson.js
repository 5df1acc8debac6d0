// The lesson: predict, then run the paper's experiment. The answer is whatever the run shows.

import { find, setText } from "../shared/dom.js";
import { Standings } from "./standings.js";
import { watchThePaper } from "./watch.js";

const CONTEST = { size: 4, moves: 100_000, seeds: 30 };
const FINDINGS = {
  backtrack: "BackTrack needs fewer moves",
  restart: "restarting needs fewer moves",
  "": "neither is clearly ahead",
};

export function mountLesson() {
  const standings = new Standings(find("#lesson-part", HTMLElement));
  const [reveal, title, why, next] = ["", "-title", "-why", "-next"].map((end) => find(`#reveal${end}`, HTMLElement));
  const predictions = [...find("#predictions", HTMLElement).querySelectorAll("button")];

  function ask() {
    reveal.hidden = true;
    standings.clear(CONTEST.size);
    predictions[0].focus({ preventScroll: true });
  }

  /** @param {HTMLButtonElement} prediction */
  async function run(prediction) {
    const said = `You said “${prediction.textContent}”`;
    [reveal.hidden, why.hidden, next.hidden] = [false, true, true];
    setText(title, `${said}. The experiment is running: a curve further left learns sooner.`);
    title.focus({ preventScroll: true });
    const results = await standings.run(CONTEST);
    if (!results) return standings.job.running || ask();
    const winner = results.verdicts[0].winner ?? "";
    const finding = `with the paper's rule, ${FINDINGS[winner]}.`;
    setText(title, winner === prediction.value ? `${said}, and you were right: ${finding}` : `${said}, but ${finding}`);
    [why.hidden, next.hidden] = [winner !== "restart", false];
  }

  for (const prediction of predictions) prediction.onclick = () => run(prediction);
  find("#lesson-again", HTMLElement).onclick = ask;
  find("#lesson-watch", HTMLElement).onclick = watchThePaper;
}
