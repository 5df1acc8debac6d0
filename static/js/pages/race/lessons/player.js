// Walks through a lesson's script: each scene is a saved run, and some are played up to.

import { copyLesson } from "../../../lessons/actions.js";
import { desk, ownLesson, setDesk } from "../../../lessons/store.js";
import { find, framed, pageData } from "../../../shared/dom.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { notify, notifyIfSlow, showError } from "../../../shared/ui/notices.js";
import { same } from "../../../shared/values.js";
import { audience, setAudience } from "../audience.js";
import { ownClass } from "../class/lecturer/room.js";
import { currentSpot, followRace, spotWords } from "../class/lecturer/spot.js";
import { pollsOnShow } from "../class/polls/question.js";
import { followedWords } from "../class/polls/words.js";
import { live } from "../class/state.js";
import { runOnItsWay, send } from "../client.js";
import { showRun } from "../saved.js";
import { addPageView, addView, redraw, state } from "../state.js";
import { turnToCard } from "../views/inspector.js";
import { paneViews } from "../views/panes.js";
import { mountBar, showAwaited, showBar } from "./bar.js";
import { firstButton, openSceneBefore, tellClass } from "./polls.js";
import { wordsOf } from "./step-words.js";
import { mountWriter } from "./writer.js";

/** @import { LessonScene, SavedRun, Script } from "../../../shared/server.js" */
/** @import { Race } from "../state.js" */

/**
 * @typedef {object} Visit
 * @property {string} fragment
 * @property {Script} script
 * @property {string | null} own its id, if it was written in this browser
 * @property {boolean} tried whether it is being written, and its author only tries it
 * @property {number} steps how many the lesson has; a scene after them marks a question on the last
 * @property {number} index
 * @property {Record<number, number>} guesses by the scene that asked
 * @property {boolean} arrived whether the scene's play is over
 * @property {boolean} ready whether the race on show is the scene's
 * @property {number[]} [left] the moment at which a question on the spot took the lesson's place
 */

// Safari refuses more than a few changes a second to the page's history.
const MILLISECONDS_BETWEEN_MOMENTS = 500;

/** @type {Visit | null} */
let visit = null;
let turns = 0;
let rememberedAt = 0;
/** Leaves the lesson, and keeps its race. */
let leave = () => {};
const pageTitle = document.title;

/** The link to the lesson on show. */
export function lessonFragment() {
  return visit?.fragment ?? null;
}

/** The runs of all its steps. */
export function lessonRuns() {
  return visit?.script.scenes.map(({ run }) => run) ?? [];
}

/**
 * @param {string} fragment
 * @param {Script} script
 */
export async function startLesson(fragment, script) {
  // The page's history holds the place, so a reload or Back returns to it.
  const { index = 0, guesses = {}, midway = null, plays = false } = structuredClone(history.state?.lesson ?? {});
  const [steps, scenes] = [script.scenes.length, withLastAnswer(script.scenes)];
  const opened = !framed && desk.opened?.fragment === fragment && ownLesson(desk.opened.id) ? desk.opened : null;
  const whose = { own: opened?.id ?? null, tried: opened !== null && opened.id === desk.writing };
  visit = { fragment, script: { ...script, scenes }, ...whose, steps, index: 0, guesses, arrived: true, ready: false };
  document.title = `${script.title} · FABL Lab`;
  setAudience({ controls: "lesson" });
  // On a phone the lesson's words stand at the top, and its link may be far below.
  scrollTo(0, 0);
  const first = Math.min(index, scenes.length - 1);
  // A later step would give the answer away.
  const open = openSceneBefore(visit.script, first);
  if (open >= 0) notify("The lesson went back to a question whose votes had not been revealed.");
  await (open >= 0 ? enter(visit, open) : enter(visit, first, plays ? scenes[first].begins : midway, plays));
  if (!opened?.shares) return;
  setDesk({ opened: { ...opened, shares: false } });
  find("#share", HTMLButtonElement).click();
}

/** A question is marked in the scene after it. @param {LessonScene[]} scenes */
function withLastAnswer(scenes) {
  const last = scenes[scenes.length - 1];
  return last.choices.length ? [...scenes, { ...last, choices: [], answer: null, begins: null }] : scenes;
}

export function leaveLesson() {
  visit = null;
  turns++;
  document.title = pageTitle;
  show();
}

/** @param {() => void} explore leaves the lesson, and keeps its race */
export function mountLessons(explore) {
  leave = () => {
    // So that Back returns to the lesson, and to its predictions.
    if (!framed) history.pushState(null, "");
    explore();
  };
  mountWriter((index) => history.replaceState({ lesson: { index, plays: true } }, ""));
  const inLesson = () => visit !== null;
  bindKeys(["PageDown", "ArrowRight"], "In a lesson: go to the next step", byKey(forward), inLesson);
  bindKeys(["PageUp", "ArrowLeft"], "In a lesson: go one step back", back, inLesson);
  mountBar();
  bindKeys([" ", "b"], "", byKey(press), inLesson);
  bindKeys(["ArrowUp", "ArrowDown"], "", () => {}, inLesson);
  const asks = () => currentSpot() !== null;
  const help = pageData().engine ? "" : "After a question to your class: reveal it, play to its answer, and close it";
  bindKeys(["PageDown"], help, byKey(press), asks);
  addView((race) => {
    if (visit?.ready) makeWayForSpot(visit);
    if (isSettled()) followRace(race);
    if (visit?.ready && !visit.arrived && !visit.left) noticeArrival(visit, race);
    if (visit?.ready) remember(visit, race.frame.moment);
  });
  addPageView(show);
}

/** In a class, a key that is held down must not run through a question. @param {() => void} action */
function byKey(action) {
  return (/** @type {KeyboardEvent} */ { repeat }) => (repeat && ownClass()) || action();
}

/** Whether the race on show is the one that the words are about. */
function isSettled() {
  return !state.waiting && !state.reading && !runOnItsWay() && (!visit || visit.ready);
}

/** The race may play on to answer such a question, so the lesson then goes back. @param {Visit} here */
function makeWayForSpot(here) {
  const { left, script, index } = here;
  here.left = currentSpot()?.poll.moment;
  if (left && !here.left) enter(here, index, same(left, script.scenes[index].run.moment) ? null : left, false);
}

function show() {
  const isAwaited = state.waiting && !visit && audience.controls === "lesson" && live.role !== "student";
  const actions = { back, press, forward, leave, guess, edit: () => edit().catch(showError) };
  const words = followedWords() ?? spotWords() ?? (visit && wordsOf(visit, actions));
  if (isAwaited) showAwaited(state.awaitedLesson);
  else showBar(words);
  if (ownClass() && isSettled()) tellClass(visit, words);
  const asked = pollsOnShow().at(-1)?.pane;
  for (const { element, pane } of paneViews) element.classList.toggle("asked", pane === asked);
}

/** Opens the lesson on show, or a copy of it, beside the race. */
async function edit() {
  const here = visit;
  if (!here) return;
  const id = here.own ?? (await notifyIfSlow(copyLesson(here.fragment), "Copying…")).id;
  if (visit !== here) return;
  setDesk({ writing: id, step: ownLesson(id)?.steps[Math.min(here.index, here.steps - 1)]?.id });
  if (here.tried) showOwnRace();
  else leave();
}

function showOwnRace() {
  location.hash = "";
}

/**
 * @param {Visit} here
 * @param {number} index
 * @param {number[] | null} [from] a moment on the way to the scene's end; without one, it shows the end
 * @param {boolean} [plays]
 */
async function enter(here, index, from = null, plays = true) {
  const [{ run, card }, turn] = [here.script.scenes[index], ++turns];
  Object.assign(here, { index, arrived: !from, ready: false });
  remember(here, from);
  show();
  await showRun(from ? { ...run, moment: from } : run);
  if (turn === turns && from && plays) await send({ type: "play", until: run.moment });
  if (turn === turns) here.ready = true;
  redraw();
  if (turn === turns && card !== null) turnToCard(card);
}

/**
 * @param {Visit} here
 * @param {Race} race
 */
function noticeArrival(here, { frame }) {
  const past = (here.script.scenes[here.index].run.moment ?? []).map((steps, pane) => frame.moment[pane] - steps);
  // After a dropped connection the race plays on, and knows of no stop.
  if (past.some((steps) => steps > 0)) enter(here, here.index);
  else here.arrived = past.every((steps) => steps === 0);
}

/**
 * @param {Visit} here
 * @param {number[] | null} moment
 */
function remember({ fragment, index, guesses, arrived, left }, moment) {
  const [lesson, kept] = [{ index, guesses, midway: arrived && !left ? null : moment }, history.state?.lesson];
  // While the next lesson loads, the address and its place in history are already that lesson's.
  if (location.hash.slice(1) !== fragment || same(lesson, kept)) return;
  const onlyPlayedOn = state.playing && lesson.midway && kept?.midway && kept.index === index;
  if (onlyPlayedOn && performance.now() < rememberedAt + MILLISECONDS_BETWEEN_MOMENTS) return;
  rememberedAt = performance.now();
  history.replaceState({ ...history.state, lesson }, "");
}

/** The main button: on to the next scene, or pause and go on within this one. */
function press() {
  if (!visit || visit.arrived || currentSpot()) return forward();
  send(state.playing ? { type: "pause" } : { type: "play", until: visit.script.scenes[visit.index].run.moment });
}

function forward() {
  const first = firstButton(visit);
  if (first) return first.run();
  if (!visit || currentSpot()) return;
  const { script, index, arrived } = visit;
  if (!arrived) enter(visit, index);
  else if (index + 1 < script.scenes.length) enter(visit, index + 1, script.scenes[index + 1].begins);
  else if (visit.tried) showOwnRace();
  else if (framed) enter(Object.assign(visit, { guesses: {} }), 0);
  else location.assign(addressOf(script.following));
}

/** @param {Script["following"]} lesson */
function addressOf(lesson) {
  const { Lessons, Othello } = pageData().addresses;
  if (lesson === "othello") return `${Othello}#lesson`;
  return lesson ? `#lesson=${lesson}` : Lessons;
}

function back() {
  if (visit?.index && !currentSpot()) enter(visit, visit.index - 1);
}

/** @param {number} choice */
function guess(choice) {
  if (!visit?.arrived || choice >= visit.script.scenes[visit.index].choices.length) return;
  visit.guesses[visit.index] = choice;
  remember(visit, null);
  show();
}
