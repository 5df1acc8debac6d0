// A lesson in the class that this page leads: its questions as polls, and what students are told of it.

import { digest } from "../../../shared/values.js";
import { awaitsReveal, changeClass, isRevealed, ownClass, revealButton, showToClass } from "../class/lecturer/room.js";
import { currentSpot, spotWords } from "../class/lecturer/spot.js";

/** @import { LessonScene, Poll, Script } from "../../../shared/server.js" */
/** @import { Words } from "../class/polls/words.js" */
/** @import { Visit } from "./player.js" */

/** @type {WeakMap<LessonScene, string>} */
const names = new WeakMap();

/**
 * @param {Visit | null} visit
 * @param {Words | null} words what the bar shows
 */
export function tellClass(visit, words) {
  const spot = currentSpot();
  if (spot || !visit || !words) return showToClass({ lesson: null, polls: spot ? [spot.poll] : [] });
  // The lesson is about to go back to where it was left.
  if (visit.left) return;
  const { title, place, text } = words;
  const polls = [lastPoll(visit), stepPoll(visit)].filter((poll) => poll !== null);
  showToClass({ lesson: { title, place, text }, polls });
}

/** In a class, this step's question. @param {Visit} here */
export function stepPoll({ script, index, arrived }) {
  return arrived ? pollOf(script, index) : null;
}

/** The step before's, unless the class began after it. @param {Visit} here @returns {Poll | null} */
export function lastPoll({ script, index, arrived }) {
  const [poll, answer] = [pollOf(script, index - 1), script.scenes[index - 1]?.answer ?? null];
  return poll && isRevealed(poll.id) ? { ...poll, answer: arrived && answer !== null ? [answer] : null } : null;
}

/** What the main button does first, if anything stands before the lesson's next move. @param {Visit | null} here */
export function firstButton(here) {
  const poll = here && stepPoll(here);
  return spotWords()?.buttons.press || (poll && !isRevealed(poll.id) ? revealButton(poll.id) : null);
}

/**
 * The first scene before that one whose question the class is still answering, or -1.
 * @param {Script} script
 * @param {number} index
 */
export function openSceneBefore(script, index) {
  return script.scenes.slice(0, index).findIndex((_, earlier) => awaitsReveal(pollOf(script, earlier)?.id ?? ""));
}

/**
 * Null outside a class, and for a scene with no question.
 * @param {Script} script
 * @param {number} index
 * @returns {Poll | null}
 */
function pollOf(script, index) {
  const [own, scene] = [ownClass(), script.scenes[index]];
  if (!own || !scene?.choices.length) return null;
  const [name, { text, choices, run }] = [nameOf(script, index), scene];
  const moment = run.moment ?? run.recipe.panes.map(() => 0);
  return { id: `${name}:${own.repeats[name] ?? 0}`, text, choices, grid: null, pane: null, moment, answer: null };
}

/**
 * Makes it a new poll. The old one keeps its votes.
 * @param {Script} script
 * @param {number} index
 */
export function askAgain(script, index) {
  const [repeats, name] = [ownClass()?.repeats ?? {}, nameOf(script, index)];
  changeClass({ repeats: { ...repeats, [name]: (repeats[name] ?? 0) + 1 } });
}

/**
 * Students are sent it, so it is made only from what they may know.
 * @param {Script} script
 * @param {number} index
 */
function nameOf({ title, scenes }, index) {
  const scene = scenes[index];
  const name = names.get(scene) ?? `lesson:${digest([title, scene.text, scene.choices, scene.run.recipe])}:${index}`;
  names.set(scene, name);
  return name;
}
