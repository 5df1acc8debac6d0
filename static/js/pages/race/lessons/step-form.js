// One step of the lesson that is being written: its line in the list, and its boxes.

import { desk, setDesk } from "../../../lessons/store.js";
import { find, fromTemplate, setText } from "../../../shared/dom.js";
import { whole } from "../../../shared/format.js";
import { clamp } from "../../../shared/values.js";
import { changesMade } from "../runs.js";
import { changeStep, deleteStep, moveStep, replaceMoment, showMoment } from "./draft.js";
import { showText } from "./text.js";

/** @import { CheckedStep, DraftStep } from "../../../shared/server.js" */

/**
 * The box that is typed in already holds what is stored, so its caret stays.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {string} value
 */
export function setValue(box, value) {
  if (box.value !== value) box.value = value;
}

export class StepForm {
  /** @param {DraftStep} step */
  constructor(step) {
    const { id } = step;
    const element = fromTemplate("#step-template");
    this.element = element;
    this.step = step;
    this.text = find("[name=text]", HTMLTextAreaElement, element);
    this.watch = find("[name=watch]", HTMLTextAreaElement, element);
    this.seconds = find("[name=seconds]", HTMLInputElement, element);
    this.choices = [...element.querySelectorAll(/** @type {"input"} */ ("[name=choice]"))];
    this.answers = [...element.querySelectorAll(/** @type {"input"} */ ("[type=radio]"))];
    for (const answer of this.answers) answer.name = `answer-${id}`;
    find(".question", HTMLDetailsElement, element).open = step.choices.some(Boolean);
    element.oninput = () => changeStep(id, this.typed());
    this.seconds.onblur = () => setValue(this.seconds, String(this.step.seconds));
    /** @type {Record<string, () => unknown>} */
    const actions = {
      open: () => setDesk({ step: desk.step === id ? null : id }),
      show: () => showMoment(this.step),
      replace: () => replaceMoment(id),
      up: () => moveStep(id, -1),
      down: () => moveStep(id, 1),
      delete: () => deleteStep(id),
    };
    for (const [name, action] of Object.entries(actions)) this.part(`[data-does=${name}]`).onclick = action;
  }

  /** @param {string} selector */
  part(selector) {
    return find(selector, HTMLElement, this.element);
  }

  typed() {
    const answer = this.answers.findIndex(({ checked }) => checked);
    return {
      text: this.text.value,
      watch: this.watch.value,
      choices: this.choices.map(({ value }) => value),
      answer: answer < 0 ? null : answer,
      seconds: this.seconds.value ? clamp(this.seconds.valueAsNumber, 0, 600) : this.step.seconds,
    };
  }

  /**
   * @param {DraftStep} step
   * @param {number} place
   * @param {number} count of all the steps
   * @param {CheckedStep} [checked] the server's last word on it
   */
  show(step, place, count, checked) {
    this.step = step;
    const [open, { recipe, moment }] = [desk.step === step.id, step.run];
    const [text = step.text, watch = "", ...choices] = checked?.texts ?? [];
    this.element.ariaLabel = `Step ${place + 1}`;
    this.part("[data-does=open]").ariaExpanded = String(open);
    setText(this.part(".number"), String(place + 1));
    const edited = changesMade(step.run).some(({ kind }) => kind === "edit") ? " (edited)" : "";
    setText(this.part(".moment"), `${recipe.maze.name || "Unnamed maze"}${edited}, ${movesOf(moment ?? [])}`);
    this.part("[data-does=up]").ariaDisabled = String(place === 0);
    this.part("[data-does=down]").ariaDisabled = String(place === count - 1);
    showText(this.part(".says"), text);
    showText(
      this.part(".shown-choices"),
      ...choices.map((choice) => ({ tag: "li", attributes: {}, children: [choice] })),
    );
    showText(this.part(".shown-watch"), watch);
    setText(this.part(".mistake"), checked?.mistake ?? "");

    setValue(this.text, step.text);
    setValue(this.watch, step.watch);
    if (document.activeElement !== this.seconds) setValue(this.seconds, String(step.seconds));
    for (const [index, box] of this.choices.entries()) setValue(box, step.choices[index] ?? "");
    for (const [index, answer] of this.answers.entries()) answer.checked = step.answer === index;
    this.part(".playing").hidden = place === 0;
    const from = checked?.plays_from;
    const plays = from ? `It plays from ${from}` : checked?.texts.length ? "It is shown at once" : "How it plays";
    setText(this.part(".playing summary"), plays);
  }
}

/** Not "at step 20", because a lesson has steps too. @param {number[]} moment */
function movesOf(moment) {
  const moves = Math.max(0, ...moment);
  return moves ? `after ${whole(moves)} ${moves === 1 ? "move" : "moves"}` : "at the beginning";
}
