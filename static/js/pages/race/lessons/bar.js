// The lesson's words and buttons, above the race.

import { changed, find, framed, make, setText } from "../../../shared/dom.js";
import { state } from "../state.js";
import { nodeOf, showText } from "./text.js";

/** @import { LessonOpening, LessonScene } from "../../../shared/server.js" */
/** @import { Text } from "./text.js" */
/** @import { Visit } from "./player.js" */

const bar = find("#lesson", HTMLElement);
/** @param {string} name */
const part = (name) => find(`#lesson-${name}`, HTMLElement);

/** @param {Record<"back" | "press" | "skip" | "explore" | "edit", () => void> & {guess: (choice: number) => void}} actions */
export function mountBar(actions) {
  for (const name of /** @type {const} */ (["back", "press", "skip", "explore", "edit"]))
    part(name).onclick = actions[name];
  part("choices").onchange = ({ target }) => target instanceof HTMLInputElement && actions.guess(Number(target.value));
}

/**
 * The bar while a lesson is being read. Blank words keep the room of those that are coming.
 * @param {boolean} awaited whether any lesson is
 * @param {LessonOpening | null} opening
 */
export function showAwaited(awaited, opening) {
  Object.assign(bar, { hidden: !awaited, inert: true, ariaBusy: "true" });
  const { title = "Lesson", steps = 0, text = "", choices = [] } = opening ?? {};
  setText(part("title"), title);
  setText(part("place"), steps ? `Step 1 of ${steps}` : "");
  showText(part("text"), text);
  setText(part("press"), "Opening…");
  setText(part("verdict"), "Predict:");
  part("skip").hidden = part("earlier").hidden = true;
  part("question").hidden = choices.length === 0;
  if (changed(part("choices"), choices))
    part("choices").replaceChildren(...choices.map((label, choice) => newChoice(label, choice, false, false)));
}

/** @param {Visit | null} visit */
export function showBar(visit) {
  Object.assign(bar, { hidden: !visit, inert: false });
  if (!visit) return;
  const { script, steps, index, arrived, guesses } = visit;
  const scene = script.scenes[index];
  bar.ariaBusy = String(!visit.ready);
  setText(part("title"), script.title);
  setText(part("place"), `Step ${Math.min(index + 1, steps)} of ${steps}`);
  showText(part("text"), arrived ? scene.text : scene.watch || "Watch what happens.");
  setText(part("press"), labelOf(visit));
  part("edit").title = visit.tried ? "Back to editing" : visit.own ? "Edit this lesson" : "Edit a copy";
  setText(part("edit span"), visit.tried ? "Back to editing" : "");
  part("edit").classList.toggle("quiet", !visit.tried);
  part("edit").hidden = framed;
  part("skip").hidden = arrived;
  part("back").toggleAttribute("disabled", index === 0);

  // A question stays on show while its answer plays out, and is then marked.
  const asked = arrived && scene.choices.length ? index : index - 1;
  const { choices = [], answer = null } = script.scenes[asked] ?? {};
  const [open, revealed] = [asked === index, asked < index && arrived];
  const box = part("choices");
  if (changed(box, [choices, asked, open, revealed])) {
    box.replaceChildren(
      ...choices.map((label, choice) => newChoice(label, choice, open, revealed && choice === answer)),
    );
  }
  for (const [choice, input] of box.querySelectorAll("input").entries()) input.checked = guesses[asked] === choice;
  box.classList.toggle("revealed", revealed);
  part("question").hidden = choices.length === 0;
  setText(part("verdict"), open ? "Predict:" : verdictOf(guesses[asked], revealed ? answer : null));
  showEarlier(open ? script.scenes[index - 1] : undefined, guesses[index - 1]);
}

/**
 * Marks the last step's question in a line, where a new question has taken its place.
 * @param {LessonScene | undefined} scene
 * @param {number | undefined} guess
 */
function showEarlier(scene, guess) {
  const { choices = [], answer = null } = scene ?? {};
  const line = part("earlier");
  line.hidden = answer === null;
  line.dataset.mark = guess === undefined ? "" : guess === answer ? "right" : "wrong";
  if (answer === null) return showText(line);
  const said = guess === undefined || guess === answer ? [] : [" you said “", choices[guess], "”, and the answer is"];
  showText(line, verdictOf(guess, answer), ...said, " “", choices[answer], "”.");
}

/** @param {Visit} visit */
function labelOf({ script: { scenes, following }, steps, index, arrived, ready, tried }) {
  if (!arrived) return state.playing || !ready ? "Pause" : "Play";
  if (index + 1 < steps) return scenes[index + 1].begins ? "Play" : "Next";
  if (index + 1 < scenes.length) return "Show answer";
  if (tried) return "Finish";
  return framed ? "Start again" : following ? "Next lesson" : "All lessons";
}

/**
 * @param {number | undefined} guess
 * @param {number | null} answer
 */
function verdictOf(guess, answer) {
  if (answer === null) return guess === undefined ? "Which will it be?" : "Your prediction:";
  return guess === undefined ? "The answer:" : guess === answer ? "You were right:" : "Not this time:";
}

/**
 * @param {Text} label
 * @param {number} choice
 * @param {boolean} open
 * @param {boolean} right
 */
function newChoice(label, choice, open, right) {
  const input = make("input", { type: "radio", name: "prediction", value: String(choice), disabled: !open });
  const mark = right ? [make("span", { role: "img", ariaLabel: "The answer:" }, "✓")] : [];
  const words = make("span", {}, nodeOf(label));
  // A browser leaves a formula out of a control's name.
  if (words.querySelector("math")) input.ariaLabel = words.textContent;
  return make("label", { className: right ? "right" : "" }, input, ...mark, words);
}
