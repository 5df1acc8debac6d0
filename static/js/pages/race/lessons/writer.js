// The panel beside the race in which a lesson is written.

import { checkLesson, downloadLesson, Mistake, openLesson } from "../../../lessons/actions.js";
import { desk, onLessonsChange, ownLesson, setDesk } from "../../../lessons/store.js";
import { changed, find, framed, setText } from "../../../shared/dom.js";
import { plural } from "../../../shared/format.js";
import { newestOnly } from "../../../shared/transport/connection.js";
import { withRetries } from "../../../shared/transport/jobs.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { notify, showError } from "../../../shared/ui/notices.js";
import { setRule } from "../rule/state.js";
import { addPageView, state } from "../state.js";
import { addMoment, change, currentDraft, showMoment } from "./draft.js";
import { StepForm, setValue } from "./step-form.js";

/** @import { CheckedStep, Draft } from "../../../shared/server.js" */

const CHECK_AFTER_MS = 200;
const WORDS = /** @type {const} */ (["title", "summary", "topic"]);

const panel = find("#writer", HTMLElement);
/** @param {string} name */
const part = (name) => find(`#writer-${name}`, HTMLElement);
/** @param {string} name */
const box = (name) => find(`#writer-${name}`, HTMLInputElement);

/** @type {Map<string, StepForm>} */
const forms = new Map();
/** By step. @type {Map<string, CheckedStep>} */
let checked = new Map();
let checkTimer = 0;

/** @param {(step: number) => void} beginAt for the lesson that has just come into the address bar */
export function mountWriter(beginAt) {
  if (framed) return;
  for (const control of document.querySelectorAll(/** @type {"button"} */ ("[data-adds-moment]")))
    control.onclick = add;
  bindKeys(["m"], "Add this moment to a lesson", ({ repeat }) => repeat || add());
  for (const name of WORDS) box(name).oninput = () => change((lesson) => (lesson[name] = box(name).value));
  part("try").onclick = () =>
    use(async (lesson) => {
      const open = lesson.steps.findIndex(({ id }) => id === desk.step);
      await openLesson(desk.writing ?? "", lesson, false);
      beginAt(Math.max(0, open));
    });
  part("share").onclick = () => use((lesson) => openLesson(desk.writing ?? "", lesson, true));
  part("download").onclick = () => use(downloadLesson);
  part("fold").onclick = () => unfold(part("fold").ariaExpanded !== "true");
  panel.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("[data-does=show]")) unfold(false);
  });
  part("close").onclick = () => {
    if (ownLesson(desk.writing ?? "")) notify("Your lesson is on the Lessons page.");
    setDesk({ writing: null });
  };
  onLessonsChange(show);
  addPageView(() => changed(panel, state.visiting) && show());
}

function show() {
  panel.hidden = !desk.writing || state.visiting;
  document.body.classList.toggle("writing", !panel.hidden);
  if (panel.hidden) return;
  const lesson = currentDraft();
  for (const name of WORDS) setValue(box(name), lesson[name]);
  setText(part("count"), plural(lesson.steps.length, "step"));
  part("empty").hidden = lesson.steps.length > 0;
  showSteps(lesson);
  if (changed(check, lesson)) {
    clearTimeout(checkTimer);
    checkTimer = setTimeout(check, CHECK_AFTER_MS);
  }
  if (desk.shows && state.race) {
    setDesk({ shows: false, step: lesson.steps[0]?.id });
    // The code would hide this panel.
    setRule({ open: false });
    if (lesson.steps.length) showMoment(lesson.steps[0], "This has replaced the race that you had open.");
    unfold(true);
  }
}

/** @param {Draft} lesson */
function showSteps({ steps }) {
  const [list, focused] = [part("steps"), document.activeElement];
  const elements = steps.map((step, place) => {
    const form = forms.get(keyOf(step.id)) ?? new StepForm(step);
    forms.set(keyOf(step.id), form);
    form.show(step, place, steps.length, checked.get(keyOf(step.id)));
    return form.element;
  });
  if (elements.length === list.children.length && elements.every((item, place) => item === list.children[place]))
    return;
  const [hadFocus, { scrollTop }] = [list.contains(focused), part("sheet")];
  list.replaceChildren(...elements);
  // That loses the place in the list, and the focus.
  part("sheet").scrollTop = scrollTop;
  if (hadFocus) (focused instanceof HTMLElement && focused.isConnected ? focused : part("add")).focus();
}

/** Two copies of a lesson have steps with the same ids. @param {string} step */
function keyOf(step) {
  return `${desk.writing} ${step}`;
}

const check = newestOnly(() => withRetries(checkNow));

async function checkNow() {
  const lesson = currentDraft();
  const keys = lesson.steps.map(({ id }) => keyOf(id));
  const { steps, mistake } = await checkLesson(lesson).catch((error) => {
    // The steps then show what was typed, and not an older text.
    checked.clear();
    show();
    throw error;
  });
  checked = new Map(steps.map((step, place) => [keys[place], step]));
  setText(part("mistake"), steps.length && !steps.some((step) => step.mistake) ? (mistake ?? "") : "");
  show();
}

async function add() {
  if (state.visiting || !(await addMoment())) return;
  unfold(true);
  const form = forms.get(keyOf(desk.step ?? ""));
  form?.text.focus({ preventScroll: true });
  form?.element.scrollIntoView({ block: "nearest" });
}

/** Goes to the first mistake, if there is one. @param {(lesson: Draft) => Promise<unknown>} action */
async function use(action) {
  try {
    await action(currentDraft());
  } catch (error) {
    showError(error);
    if (!(error instanceof Mistake)) return;
    await checkNow();
    const step = currentDraft().steps.find(({ id }) => checked.get(keyOf(id))?.mistake);
    if (!step) return;
    setDesk({ step: step.id });
    forms.get(keyOf(step.id))?.element.scrollIntoView({ block: "nearest" });
  }
}

/** On a narrow screen the panel covers the race, or is just a bar below it. @param {boolean} open */
function unfold(open) {
  part("fold").ariaExpanded = String(open);
}
