// A question as plain content for the lesson bar: one's own prediction, or a poll as this page's role may see it.

import { plural, whole } from "../../../../shared/format.js";
import { isFollowing, live } from "../state.js";

/** @import { Markup, Poll } from "../../../../shared/server.js" */

/** @typedef {Markup | string} Text */

/**
 * @typedef {object} Question
 * @property {Text[]} choices none if it asks for a cell
 * @property {((choice: number) => void) | null} choose only while this page may answer
 * @property {number | null} mine
 * @property {number[] | null} answer the right choices or cells, once they are marked
 * @property {[choice: number, votes: number][] | null} counts once the votes are revealed
 * @property {string} verdict the words before the choices
 * @property {string} [note] the words after them
 */

/**
 * A prediction that only this page knows of.
 * @param {Text[]} choices
 * @param {number | null} mine
 * @param {number[] | null} answer
 * @param {Question["choose"]} choose
 * @returns {Question}
 */
export function ownQuestion(choices, mine, answer, choose) {
  return { choices, mine, answer, choose, counts: null, verdict: choose ? "Predict:" : verdictOf(mine, answer) };
}

/** @param {Poll} poll @returns {Question} */
export function classQuestion(poll) {
  const tally = live.room?.tallies[poll.id];
  const [counts, open] = [tally?.counts ?? null, !tally?.revealed];
  const { choices } = poll;
  if (open && live.role === "lecturer") {
    const votes = tally?.votes ?? 0;
    // A student who has answered may since have left.
    const students = Math.max(votes, live.room?.students ?? 0);
    const note = tally ? `${whole(votes)} of ${whole(students)} ${votes === 1 ? "has" : "have"} answered` : "";
    return { choices, choose: null, mine: null, answer: null, counts, verdict: poll.grid ? "" : "Predict:", note };
  }
  const mine = myVote(poll);
  if (open) {
    const verdict = !poll.grid ? "Predict:" : mine === null ? "Tap a cell." : `You chose ${cellName(poll, mine)}.`;
    const counted = "Your answer is counted. You can still change it.";
    const note = mine === null ? "" : mine === tally?.mine ? counted : "Your answer is not counted yet. Sending…";
    return { choices, choose: (choice) => live.vote?.(poll.id, choice), mine, answer: null, counts, verdict, note };
  }
  const answer = poll.answer?.length ? poll.answer : null;
  const question = { choices, choose: null, mine, answer, counts };
  const score = scoreOf(question);
  if (poll.grid) return { ...question, verdict: cellVerdict(poll, mine), note: `${mostTapped(poll, counts)} ${score}` };
  const verdict = mine === null && !answer ? "The class says:" : verdictOf(mine, answer);
  if (poll.answer && !answer) return { ...question, verdict, note: "The race has finished, and it has no winner." };
  return { ...question, verdict, note: score || (answer || counts?.length ? "" : "Nobody answered.") };
}

/** What this student chose. Once voting is over, only a vote that was counted. @param {Poll} poll */
export function myVote({ id }) {
  const tally = live.room?.tallies[id];
  return live.unsent?.poll === id && !tally?.revealed ? live.unsent.choice : (tally?.mine ?? null);
}

/** The class's questions beside the race on show. The last is the current one. */
export function pollsOnShow() {
  const inClass = live.room?.status === "open" && (live.role === "lecturer" || isFollowing());
  return (inClass && live.room?.screen?.polls) || [];
}

/**
 * A marked question in one line, for when a new one has taken its place.
 * @param {Question} question
 * @returns {Text[]}
 */
export function summaryOf(question) {
  const { choices, mine, answer, verdict } = question;
  if (!answer) return [];
  const said = mine === null || answer.includes(mine) ? [] : [" you said “", choices[mine], "”, and the answer is"];
  return [verdict, ...said, " “", choices[answer[0]], `”. ${scoreOf(question)}`.trim()];
}

/** @param {[number, number][]} counts */
export function totalOf(counts) {
  return counts.reduce((sum, [, votes]) => sum + votes, 0);
}

/**
 * @param {number | null} mine
 * @param {number[] | null} answer
 */
function verdictOf(mine, answer) {
  if (!answer) return mine === null ? "Which will it be?" : "Your prediction:";
  return mine === null ? "The answer:" : answer.includes(mine) ? "You were right:" : "Not this time:";
}

/** @param {Pick<Question, "answer" | "counts">} question */
function scoreOf({ answer, counts }) {
  if (!answer || !counts?.length) return "";
  const right = totalOf(counts.filter(([choice]) => answer.includes(choice)));
  if (!right) return "Nobody was right.";
  return `${whole(right)} of ${whole(totalOf(counts))} ${right === 1 ? "was" : "were"} right.`;
}

/**
 * @param {Poll} poll
 * @param {number | null} mine
 */
function cellVerdict(poll, mine) {
  const { answer } = poll;
  if (!answer) return mine === null ? "" : `You chose ${cellName(poll, mine)}.`;
  const which = answer.length === 1 ? cellName(poll, answer[0]) : `${plural(answer.length, "cell")}`;
  if (mine === null) return `The answer: ${which}${answer.length === 1 ? "" : " at once"}.`;
  return `${verdictOf(mine, answer)} ${which} changed${answer.length === 1 ? "" : " at once"}.`;
}

/**
 * @param {Poll} poll
 * @param {Question["counts"]} counts
 */
function mostTapped(poll, counts) {
  if (!counts?.length) return "Nobody answered.";
  const most = Math.max(...counts.map(([, votes]) => votes));
  const cells = counts.filter(([, votes]) => votes === most).map(([cell]) => cellName(poll, cell));
  const which = cells.length > 2 ? plural(cells.length, "cell") : cells.join(" and ");
  return `Most tapped: ${which} (${plural(most, "vote")}${cells.length > 1 ? " each" : ""}).`;
}

/**
 * @param {Poll} poll
 * @param {number} cell
 */
function cellName({ grid }, cell) {
  const cols = grid?.[1] ?? 1;
  return `row ${Math.floor(cell / cols) + 1}, column ${(cell % cols) + 1}`;
}
