// The race with which an exercise opens.

import { WHOLE_MAZE } from "../../../maze/canvas/geometry.js";
import { exerciseSlot } from "../../../shared/rule-store.js";
import { DEFAULT_VIEW, exercises, MY_RULE } from "../state.js";
import { chooseSlot, claim, exerciseOf, setRule, textOf } from "./state.js";

/** @import { SavedRun } from "../../../shared/server.js" */

/** Also turns the panel to it. Null if the fragment is not an exercise's. @param {string} fragment @returns {SavedRun | null} */
export function exerciseRun(fragment) {
  const name = new URLSearchParams(fragment).get("exercise");
  if (name === null) return null;
  const exercise = exerciseOf(exerciseSlot(name));
  if (!exercise)
    throw new Error(`The lab has no such exercise. It has ${exercises.map(({ name }) => name).join(", ")}.`);
  const { maze, learner, settings } = exercise;
  chooseSlot(exerciseSlot(name));
  setRule({ task: name });
  const panes = [learner, MY_RULE].map((learner) => ({ learner, settings }));
  const view = { ...DEFAULT_VIEW, why: null, camera: WHOLE_MAZE, consulted: null };
  const recipe = { maze, panes, seed: 1, code: claim(textOf()) };
  return { format: "fabl-run", version: 1, recipe, view, caption: "", controls: "all" };
}
