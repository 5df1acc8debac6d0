// Walks through a lesson's script: each scene is a saved run, and some are played up to.

import { send } from "../race/client.js";
import { addView, redraw, state } from "../race/state.js";
import { framed, setAudience } from "../share/audience.js";
import { showRun } from "../share/saved.js";
import { bindKeys } from "../shared/keys.js";
import { mountBar, showBar } from "./bar.js";

/** @import { Race } from "../race/state.js" */
/** @import { SavedRun } from "../share/saved.js" */

/** @typedef {{text: string, watch: string, choices: string[], answer: number | null, run: SavedRun, begins: number[] | null}} Scene */
/** @typedef {{title: string, scenes: Scene[], following: string | null}} Script */

/**
 * @typedef {object} Visit
 * @property {string} fragment
 * @property {Script} script
 * @property {number} index
 * @property {Record<number, number>} guesses by the scene that asked
 * @property {boolean} arrived whether the scene's play is over
 * @property {boolean} ready whether the race on show is the scene's
 */

/** @type {Visit | null} */
let visit = null;
let turns = 0;
const pageTitle = document.title;

/** The link to the lesson on show. */
export function lessonFragment() {
  return visit?.fragment ?? null;
}

/**
 * @param {string} fragment
 * @param {Script} script
 */
export function startLesson(fragment, script) {
  // The page's history holds the place, so a reload comes back to it.
  const { index = 0, guesses = {} } = history.state?.lesson ?? {};
  visit = { fragment, script, index: 0, guesses, arrived: true, ready: false };
  document.title = `${script.title} · FABL Lab`;
  setAudience({ controls: "lesson" });
  enter(visit, Math.min(index, script.scenes.length - 1), false);
}

export function leaveLesson() {
  visit = null;
  turns++;
  document.title = pageTitle;
  showBar(null);
}

/** @param {() => void} explore leaves the lesson, and keeps its race */
export function mountLessons(explore) {
  mountBar({ back, press, skip: forward, guess, explore });
  const inLesson = () => visit !== null;
  bindKeys(["PageDown", "ArrowRight"], "In a lesson: on to the next step", forward, inLesson);
  bindKeys(["PageUp", "ArrowLeft"], "In a lesson: one step back", back, inLesson);
  bindKeys([..."1234"], "In a lesson: make your prediction", ({ key }) => guess(Number(key) - 1), inLesson);
  bindKeys([" ", "b"], "", press, inLesson);
  bindKeys(["ArrowUp", "ArrowDown"], "", () => {}, inLesson);
  addView((race) => {
    if (visit?.ready && !visit.arrived) noticeArrival(visit, race);
    showBar(visit);
  });
}

/**
 * @param {Visit} here
 * @param {number} index
 * @param {boolean} plays
 */
async function enter(here, index, plays) {
  const [{ run, begins }, turn] = [here.script.scenes[index], ++turns];
  Object.assign(here, { index, arrived: !(plays && begins), ready: false });
  remember(here);
  showBar(here);
  await showRun(here.arrived ? run : { ...run, moment: begins });
  if (turn === turns && !here.arrived) await send({ type: "play", until: run.moment });
  if (turn === turns) here.ready = true;
  redraw();
}

/**
 * @param {Visit} here
 * @param {Race} race
 */
function noticeArrival(here, { frame }) {
  const past = (here.script.scenes[here.index].run.moment ?? []).map((steps, pane) => frame.moment[pane] - steps);
  // After a dropped connection the race plays on, and knows of no stop.
  if (past.some((steps) => steps > 0)) enter(here, here.index, false);
  else here.arrived = past.every((steps) => steps === 0);
}

/** @param {Visit} here */
function remember({ index, guesses }) {
  history.replaceState({ lesson: { index, guesses } }, "");
}

/** The main button: on to the next scene, or pause and go on within this one. */
function press() {
  if (!visit || visit.arrived) return forward();
  send(state.playing ? { type: "pause" } : { type: "play", until: visit.script.scenes[visit.index].run.moment });
}

function forward() {
  if (!visit) return;
  const { script, index, arrived } = visit;
  if (!arrived) enter(visit, index, false);
  else if (index + 1 < script.scenes.length) enter(visit, index + 1, true);
  else if (framed) enter(Object.assign(visit, { guesses: {} }), 0, false);
  else location.assign(script.following ? `#lesson=${script.following}` : "lessons");
}

function back() {
  if (visit?.index) enter(visit, visit.index - 1, false);
}

/** @param {number} choice */
function guess(choice) {
  if (!visit?.arrived || choice >= visit.script.scenes[visit.index].choices.length) return;
  visit.guesses[visit.index] = choice;
  remember(visit);
  showBar(visit);
}
