import { copyLesson, downloadLesson, Mistake, openLesson } from "../lessons/actions.js";
import { onLessonsChange, ownLesson, ownLessons, setDesk, storeLesson, titleOf } from "../lessons/store.js";
import { drawThumbnail } from "../maze/canvas/thumbnail.js";
import { libraryReader } from "../maze/library/file.js";
import { changed, find, fromTemplate, pageData, setText } from "../shared/dom.js";
import { mountFiles, pickFiles } from "../shared/files.js";
import { plural } from "../shared/format.js";
import { exerciseSlot, onRulesChange, storedRule } from "../shared/rule-store.js";
import { RUN_FILES, runReader } from "../shared/run-reader.js";
import { newId } from "../shared/storage.js";
import { Surface } from "../shared/surface.js";
import { ruleEngine } from "../shared/transport/rules.js";
import { notify, notifyIfSlow, showError } from "../shared/ui/notices.js";
import { mountShell } from "../shared/ui/shell.js";
import { undoable } from "../shared/ui/undo.js";

/** @import { Draft, LessonsPage, Maze } from "../shared/server.js" */

/** @type {LessonsPage} */
const { course, bundled, exercises } = pageData();
const runs = runReader();
const remember = undoable(
  "lesson",
  ({ id }) => snapshotOf(id),
  ({ id, lesson }) => storeLesson(id, lesson),
);

mountShell();
mountFiles("Drop a lesson or a saved run", [libraryReader, runs], () => runs);
find("#open-lesson", HTMLButtonElement).onclick = () => pickFiles(runs, RUN_FILES);
find("#write-lesson", HTMLButtonElement).onclick = () => edit(newId());
for (const { name, maze } of [...course, ...bundled]) {
  const card = find(`[data-lesson="${name}"]`, HTMLElement);
  showMaze(card, maze);
  find("button", HTMLButtonElement, card).onclick = () =>
    notifyIfSlow(copyLesson(`lesson=${name}`), "Copying…").then(({ id, stored }) => stored && edit(id), showError);
}
showOwn();
onLessonsChange(showOwn);
for (const { name, maze } of ruleEngine ? exercises : []) {
  const card = find(`[data-exercise="${name}"]`, HTMLElement);
  const showPassed = () => {
    find(".chip", HTMLElement, card).hidden = !storedRule(exerciseSlot(name)).passed;
  };
  showMaze(card, maze);
  showPassed();
  onRulesChange(showPassed);
}

function showOwn() {
  const [lessons, list] = [ownLessons(), find("#own ul", HTMLElement)];
  find("#own", HTMLElement).hidden = lessons.length === 0;
  if (changed(list, lessons)) list.replaceChildren(...lessons.map(({ id, lesson }) => ownCard(id, lesson)));
}

/**
 * @param {string} id
 * @param {Draft} lesson
 */
function ownCard(id, lesson) {
  const card = fromTemplate("#own-card");
  setText(find("h3 button", HTMLElement, card), titleOf(lesson));
  setText(find("p", HTMLElement, card), lesson.summary || plural(lesson.steps.length, "step"));
  if (lesson.steps.length) showMaze(card, lesson.steps[0].run.recipe.maze);
  /** @param {Error} error */
  const refuse = (error) =>
    error instanceof Mistake
      ? notify(error.message, { key: "problem", problem: true, offer: { label: "Edit it", run: () => edit(id) } })
      : showError(error);
  /** @type {Record<string, () => unknown>} */
  const actions = {
    open: () => openLesson(id, lesson, false).catch(refuse),
    edit: () => edit(id),
    share: () => openLesson(id, lesson, true).catch(refuse),
    download: () => downloadLesson(lesson).catch(refuse),
    delete() {
      remember(snapshotOf(id), `“${titleOf(lesson)}” is deleted.`);
      storeLesson(id, null);
      find("#undo-last", HTMLElement).focus({ preventScroll: true });
    },
  };
  for (const [name, action] of Object.entries(actions)) {
    const control = find(`[data-does=${name}]`, HTMLButtonElement, card);
    control.onclick = action;
    if (control.ariaLabel) control.ariaLabel += ` ${titleOf(lesson)}`;
  }
  return card;
}

/**
 * @param {HTMLElement} card
 * @param {Maze} maze
 */
function showMaze(card, maze) {
  const draw = () => drawThumbnail(surface, maze);
  const surface = new Surface(find("canvas", HTMLCanvasElement, card), draw);
}

/** @param {string} id */
function edit(id) {
  setDesk({ writing: id, step: null, shows: true });
  location.assign("./");
}

/** @param {string} id */
function snapshotOf(id) {
  const lesson = ownLesson(id);
  return { state: { id, lesson }, label: lesson ? `The lesson “${titleOf(lesson)}”` : "", minor: !lesson };
}
