// Words, a question and buttons, above the race. It shows a lesson, and whatever a lecturer asks a class.

import { changed, find, make, setText } from "../../../shared/dom.js";
import { plural, whole } from "../../../shared/format.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { ownQuestion, summaryOf, totalOf } from "../class/polls/question.js";
import { nodeOf, showText } from "./text.js";

/** @import { LessonOpening } from "../../../shared/server.js" */
/** @import { Question } from "../class/polls/question.js" */
/** @import { ButtonName, Words } from "../class/polls/words.js" */

/** @type {ButtonName[]} */
const BUTTONS = ["back", "press", "skip", "explore", "edit", "again", "withdraw"];

const bar = find("#lesson", HTMLElement);
/** @param {string} name */
const part = (name) => find(`#lesson-${name}`, HTMLElement);

/** @type {Words | null} */
let shown = null;

export function mountBar() {
  for (const name of BUTTONS) part(name).onclick = () => (shown?.buttons[name] || null)?.run();
  part("choices").onchange = ({ target }) => target instanceof HTMLInputElement && choose(Number(target.value));
  const hasChoices = () => Boolean(shown?.question?.choices.length);
  bindKeys([..."1234"], "In a lesson: make your prediction", ({ key }) => choose(Number(key) - 1), hasChoices);
  // Only a question about four panes has a fifth choice.
  bindKeys(["5"], "", () => choose(4), hasChoices);
}

/** @param {number} choice */
function choose(choice) {
  if (shown?.question && choice < shown.question.choices.length) shown.question.choose?.(choice);
}

/**
 * The bar while a lesson is being read. Blank words keep the room of those that are coming.
 * @param {LessonOpening | null} opening
 */
export function showAwaited(opening) {
  const { title = "Lesson", steps = 0, text = "", choices = [] } = opening ?? {};
  const idle = { run() {} };
  showBar({
    ...{ title, text, place: steps ? `Step 1 of ${steps}` : "", busy: true },
    question: choices.length ? { ...ownQuestion(choices, null, null, null), verdict: "Predict:" } : null,
    buttons: { back: idle, press: { ...idle, label: "Opening…" }, explore: idle, edit: idle },
  });
  bar.inert = true;
}

/** @param {Words | null} words */
export function showBar(words) {
  shown = words;
  if (bar.hidden !== !words || bar.inert) Object.assign(bar, { hidden: !words, inert: false });
  if (!words) return;
  bar.ariaBusy = String(Boolean(words.busy));
  bar.classList.toggle("brief", Boolean(words.brief));
  bar.classList.toggle("marked", Boolean(words.question?.answer));
  setText(part("title"), words.title);
  setText(part("place"), words.place);
  showText(part("text"), words.text);
  showButtons(words.buttons);
  showQuestion(words.question);
  showEarlier(words.earlier);
}

/** @param {Words["buttons"]} buttons */
function showButtons(buttons) {
  part("buttons").hidden = !buttons.press;
  for (const name of BUTTONS) {
    const [element, { label, title, disabled = false }] = [part(name), buttons[name] || {}];
    element.hidden = !buttons[name];
    element.toggleAttribute("disabled", disabled);
    if (label !== undefined) setText(element.querySelector("span") ?? element, label);
    if (title !== undefined) element.title = title;
  }
  part("edit").classList.toggle("quiet", !part("edit").textContent);
}

/** @param {Question | null} question */
function showQuestion(question) {
  const [box, { choices = [], choose = null, mine = null, answer = null, counts = null }] = [
    part("choices"),
    question ?? {},
  ];
  part("question").hidden = !question;
  box.hidden = choices.length === 0;
  if (changed(box, [choices, choose !== null, answer, counts]))
    box.replaceChildren(...(question ? choices.map((_, choice) => newChoice(question, choice)) : []));
  for (const [choice, input] of box.querySelectorAll("input").entries()) input.checked = mine === choice;
  box.classList.toggle("revealed", answer !== null);
  box.classList.toggle("counted", counts !== null);
  setText(part("verdict"), question?.verdict ?? "");
  part("verdict").dataset.mark = question ? markOf(question) : "";
  setText(part("note"), question?.note?.trim() ?? "");
  part("legend").hidden = choices.length > 0 || !counts;
  for (const [name, on] of Object.entries({ taps: counts?.length, mine: mine !== null, right: answer }))
    part(`legend .${name}-key`).hidden = !on;
}

/** Marks the last step's question in a line, where a new question has taken its place. @param {Words["earlier"]} question */
function showEarlier(question) {
  const line = part("earlier");
  line.hidden = !question?.answer;
  line.dataset.mark = question ? markOf(question) : "";
  showText(line, ...(question ? summaryOf(question) : []));
}

/** @param {Question} question */
function markOf({ mine, answer }) {
  return mine === null || !answer ? "" : answer.includes(mine) ? "right" : "wrong";
}

/**
 * @param {Question} question
 * @param {number} choice
 */
function newChoice({ choices, choose, answer, counts }, choice) {
  const input = make("input", { type: "radio", name: "prediction", value: String(choice), disabled: !choose });
  const right = Boolean(answer?.includes(choice));
  const mark = right ? [make("span", { role: "img", ariaLabel: "The answer:" }, "✓")] : [];
  const words = make("span", {}, nodeOf(choices[choice]));
  // A browser leaves a formula out of a control's name.
  if (words.querySelector("math")) input.ariaLabel = words.textContent;
  const label = make("label", { className: right ? "right" : "" }, input, ...mark, words);
  if (!counts) return label;
  const votes = new Map(counts).get(choice) ?? 0;
  label.append(make("b", { role: "img", ariaLabel: plural(votes, "vote") }, whole(votes)));
  label.style.setProperty("--share", `${(100 * votes) / (totalOf(counts) || 1)}%`);
  return label;
}
