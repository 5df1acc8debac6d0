// A lesson's questions, as polls of the class that this page leads.

import { digest } from "../../../shared/values.js";
import { changeClass, ownClass } from "../class/lecturer/room.js";

/** @import { LessonScene, Poll, Script } from "../../../shared/server.js" */

/** @type {WeakMap<LessonScene, string>} */
const names = new WeakMap();

/**
 * Null outside a class, and for a scene with no question.
 * @param {Script} script
 * @param {number} index
 * @returns {Poll | null}
 */
export function pollOf(script, index) {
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
