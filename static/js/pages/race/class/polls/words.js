// What the lesson bar holds, and what it holds on a following student's page.

import { isFollowing, live } from "../state.js";
import { classQuestion, pollsOnShow } from "./question.js";

/** @import { Question, Text } from "./question.js" */

/** @typedef {"back" | "press" | "skip" | "explore" | "edit" | "again" | "withdraw"} ButtonName */
/** @typedef {{run: () => unknown, label?: string, title?: string, disabled?: boolean}} BarButton */

/**
 * @typedef {object} Words
 * @property {string} title
 * @property {string} place
 * @property {Text} text
 * @property {Question | null} question
 * @property {Question | null} [earlier] the question before it, once that is marked
 * @property {Partial<Record<ButtonName, BarButton | false>>} buttons
 * @property {boolean} [busy] whether its race is still on the way
 * @property {boolean} [brief] whether it is one question, and so needs no room for longer steps
 */

export const QUESTION_TITLE = "Question";

/** @returns {Words | null} */
export function followedWords() {
  const lesson = isFollowing() && live.room?.status === "open" ? live.room.screen?.lesson : null;
  const [poll, before] = isFollowing() ? pollsOnShow().toReversed() : [];
  if (!lesson && !poll) return null;
  return {
    ...(lesson ?? { title: QUESTION_TITLE, place: "", text: poll.text, brief: true }),
    question: poll ? classQuestion(poll) : null,
    earlier: before ? classQuestion(before) : null,
    buttons: {},
  };
}
