// A question that the lecturer asks on the spot, about the race on show.

import { sizeOf } from "../../../../maze/grid.js";
import { replaced } from "../../../../shared/dom.js";
import { whole } from "../../../../shared/format.js";
import { newId, tabStore } from "../../../../shared/storage.js";
import { request } from "../../../../shared/transport/api.js";
import { dismiss, notify } from "../../../../shared/ui/notices.js";
import { undoable } from "../../../../shared/ui/undo.js";
import { digest, same } from "../../../../shared/values.js";
import { setView } from "../../actions.js";
import { currentRun, isRunning, runOnItsWay, send } from "../../client.js";
import { labelOf, redraw, shownRace, state } from "../../state.js";
import { endWelcome } from "../../views/welcome.js";
import { classQuestion } from "../polls/question.js";
import { QUESTION_TITLE } from "../polls/words.js";
import { live, openPoll } from "../state.js";
import { isRevealed, ownClass, reveal, revealButton } from "./room.js";
import { winnerAnswer, winnerQuestion } from "./winner.js";

/** @import { NextChange, Poll } from "../../../../shared/server.js" */
/** @import { Race } from "../../state.js" */
/** @import { BarButton, Words } from "../polls/words.js" */

/**
 * @typedef {object} Spot
 * @property {Poll} poll
 * @property {string} code of its class
 * @property {string} place the link, or the lesson and its step, in which it was asked
 * @property {string} race the digest of its race
 * @property {number | null} finish the finish line, if the answer depends on it
 * @property {NextChange | null} change the answer to a question about a cell
 */

const KEY = `fabl-question-1:${location.pathname}`;

/** @type {Spot | null} */
let kept = tabStore.read(KEY);
/** The question that an edit or a link took away. Undo or Back brings it back. @type {Spot | null} */
let displaced = null;
/** The speed to go back to, while the race hurries to its winner. @type {{speed: number | null} | null} */
let unhurried = null;
let raceDigest = "";

const rememberQuestion = undoable("question", () => snapshotOf(currentSpot()), keep);

/** The question that is on the screen. */
export function currentSpot() {
  return kept && belongsHere(kept) ? kept : null;
}

/** @param {Spot} spot */
function belongsHere({ code, place }) {
  return code === ownClass()?.code && place === placeOnShow();
}

function placeOnShow() {
  return `${location.hash} ${history.state?.lesson?.index ?? ""}`;
}

/** Both of these throw an Error that is fit to show, if the question cannot be asked. */
export async function askWinner() {
  const race = await stillRace();
  const finish = race.frame.standings.measure === "steps-to-route" ? null : race.frame.finish;
  keep({ ...spotAbout(race, winnerQuestion(race)), finish });
}

/** @param {number} pane */
export async function askCell(pane) {
  const [race, run] = [await stillRace(), currentRun()];
  if (live.room?.no_race || !run) throw new Error("Students cannot see this race, so they cannot tap its cells.");
  const [{ rows, cols }, { moment }] = [sizeOf(race.world.maze), race.frame];
  const when = moment[pane] ? `after step ${whole(moment[pane])}` : "from the start";
  const text = `${labelOf(race, pane)}, ${when}: tap the cell where a value changes next.`;
  const spot = spotAbout(race, { text, grid: [rows, cols], pane });
  const change = await (await request("api/rooms/next-change", { recipe: run.recipe, moment, pane })).json();
  // The question is about values, so they must be on show.
  if (state.view.fill === "visits" || state.view.fill === "none") setView({ fill: "heat" });
  keep({ ...spot, change });
}

async function stillRace() {
  if (openPoll()) throw new Error("The class is still answering a question. Reveal that one first.");
  await send({ type: "pause" });
  const race = shownRace();
  if (!race) throw new Error("There is no race to ask about yet.");
  if (race.driver === "hand") throw new Error("You are driving by hand, so what happens next is up to you.");
  endWelcome();
  return race;
}

/**
 * @param {Race} race
 * @param {Pick<Poll, "text"> & Partial<Poll>} question
 * @returns {Spot}
 */
function spotAbout(race, question) {
  const blank = { id: `spot:${newId()}`, choices: [], grid: null, pane: null, answer: null };
  const poll = { ...blank, moment: race.frame.moment, ...question };
  return { poll, code: live.code, place: placeOnShow(), race: digestOf(race), finish: null, change: null };
}

/** @param {Spot | null} spot */
function keep(spot) {
  [kept, displaced] = [spot, null];
  tabStore.write(KEY, spot);
  redraw();
}

/** @param {Spot | null} spot */
function snapshotOf(spot) {
  return { state: spot, label: "The question to the class", minor: true };
}

/** @param {Race} race */
function digestOf({ opening, changes }) {
  const { maze, panes, seed, code } = opening;
  if (replaced(digestOf, [opening, changes])) raceDigest = digest([maze, panes, seed, code, changes]);
  return raceDigest;
}

/** Reveals, marks or removes the question, as the race moves on. @param {Race} race */
export function followRace(race) {
  const spot = currentSpot();
  if (kept && !spot && ownClass()) displace(kept);
  if (unhurried && (!spot || !isRunning())) stopHurrying();
  if (runOnItsWay() || state.progress !== null) return;
  if (!spot) return bringBack(race);
  const { poll, change } = spot;
  if (!isAbout(spot, race)) {
    if (!poll.answer) notify("The race has changed, so the question was taken off the screen.", { key: "question" });
    return displace(spot);
  }
  if (!isRevealed(poll.id)) return hasMovedOn(spot, race) && reveal(poll.id);
  const pane = poll.pane ?? 0;
  const answer = !change ? winnerAnswer(race) : race.frame.moment[pane] >= change.moment[pane] ? change.cells : null;
  if (!answer || same(answer, poll.answer)) return;
  // Nobody knows beforehand when a pane will win, so the play has no stop of its own.
  if (!change && isRunning()) send({ type: "pause" });
  keep({ ...spot, poll: { ...poll, answer } });
}

/**
 * @param {Spot} spot
 * @param {Race} race
 */
function isAbout(spot, race) {
  return spot.race === digestOf(race) && (spot.finish === null || spot.finish === race.frame.finish);
}

/** @param {Spot} spot */
function displace(spot) {
  keep(null);
  if (!spot.poll.answer) displaced = spot;
}

/** @param {Race} race */
function bringBack(race) {
  if (!displaced) return;
  const [isHere, isItsRace] = [belongsHere(displaced), isAbout(displaced, race)];
  // The class may now have seen the answer.
  if ((isHere || isItsRace) && hasMovedOn(displaced, race)) displaced = null;
  else if (isHere && isItsRace && same(race.frame.moment, displaced.poll.moment)) {
    dismiss("question");
    keep(displaced);
  }
}

/**
 * @param {Spot} spot
 * @param {Race} race
 */
function hasMovedOn({ poll }, { frame }) {
  return frame.moment.some((steps, pane) => steps > poll.moment[pane]);
}

/** @returns {Words | null} */
export function spotWords() {
  const [spot, race] = [currentSpot(), shownRace()];
  if (!spot || !race) return null;
  const { poll, change } = spot;
  const [revealed, begun] = [isRevealed(poll.id), hasMovedOn(spot, race) || isRunning()];
  const close = { label: "Close", run: () => keep(null) };
  const withdraw = () => {
    rememberQuestion(snapshotOf(spot), "The question was withdrawn.");
    keep(null);
  };
  /** @type {BarButton} */
  const play = isRunning()
    ? { label: "Pause", run: () => send({ type: "pause" }) }
    : { label: "Play to the answer", run: () => send({ type: "play", until: change?.moment }) };
  const isOver = poll.answer !== null;
  const again = () => keep({ ...spot, poll: { ...poll, id: `spot:${newId()}` } });
  return {
    ...{ title: QUESTION_TITLE, place: "", text: poll.text, brief: true },
    question: classQuestion(poll),
    buttons: {
      press: !revealed ? revealButton(poll.id) : isOver ? close : play,
      withdraw: !isOver && (revealed ? close : { label: "Withdraw", run: withdraw }),
      again: revealed && !isOver && !begun && { run: again },
      skip: revealed && !isOver && begun && { run: () => (change ? skipTo(change.moment) : hurry()) },
    },
  };
}

function hurry() {
  unhurried ??= { speed: state.view.speed };
  setView({ speed: null });
  send({ type: "play" });
}

function stopHurrying() {
  const view = unhurried;
  unhurried = null;
  if (view && state.view.speed === null) setView(view);
}

/** @param {number[]} moment */
function skipTo(moment) {
  const run = currentRun();
  send({ type: "pause" });
  if (run) send({ type: "open", ...run, moment });
}
