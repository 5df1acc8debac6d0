// What the bar says at a lesson's step, and which buttons it has.

import { framed } from "../../../shared/dom.js";
import { ownClass } from "../class/lecturer/room.js";
import { classQuestion, ownQuestion } from "../class/polls/question.js";
import { state } from "../state.js";
import { askAgain, firstButton, lastPoll, stepPoll } from "./polls.js";

/** @import { Words } from "../class/polls/words.js" */
/** @import { Visit } from "./player.js" */

/**
 * @param {Visit} here
 * @param {Record<"back" | "press" | "forward" | "leave" | "edit", () => unknown> & {guess: (choice: number) => void}} actions
 * @returns {Words}
 */
export function wordsOf(here, { back, press, forward, leave, edit, guess }) {
  const { script, steps, index, arrived, guesses, ready, tried, own } = here;
  const scene = script.scenes[index];
  /** @param {number} asked the scene */
  const questionOf = (asked) => {
    const poll = asked === index ? stepPoll(here) : lastPoll(here);
    if (poll) return classQuestion(poll);
    const { choices = [], answer = null } = script.scenes[asked] ?? {};
    const marked = asked < index && arrived && answer !== null ? [answer] : null;
    return choices.length ? ownQuestion(choices, guesses[asked] ?? null, marked, asked === index ? guess : null) : null;
  };
  // A question stays on show while its answer plays out, and is then marked.
  const asks = arrived && scene.choices.length > 0;
  const editing = { label: tried ? "Back to editing" : "", run: edit };
  return {
    title: script.title,
    place: `Step ${Math.min(index + 1, steps)} of ${steps}`,
    text: arrived ? scene.text : scene.watch || "Watch what happens.",
    question: questionOf(asks ? index : index - 1),
    earlier: asks ? questionOf(index - 1) : null,
    busy: !ready,
    buttons: {
      back: { run: back, disabled: index === 0 },
      press: firstButton(here) ?? { run: press, label: labelOf(here) },
      again: asks && ownClass() !== null && !firstButton(here) && { run: () => askAgain(script, index) },
      skip: !arrived && { run: forward },
      explore: { run: leave },
      edit: !framed && { ...editing, title: editing.label || (own ? "Edit this lesson" : "Edit a copy") },
    },
  };
}

/** @param {Visit} here */
function labelOf({ script: { scenes, following }, steps, index, arrived, ready, tried }) {
  if (!arrived) return state.playing || !ready ? "Pause" : "Play";
  if (index + 1 < steps) return scenes[index + 1].begins ? "Play" : "Next";
  if (index + 1 < scenes.length) return "Show answer";
  if (tried) return "Finish";
  return framed ? "Start again" : following ? "Next lesson" : "All lessons";
}
