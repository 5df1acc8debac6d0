// The panel beside the race in which "My own rule" is written, run and checked.

import { changed, find, make, setText } from "../../../shared/dom.js";
import { exerciseSlot, FREE_SLOT, refusalOf } from "../../../shared/rule-store.js";
import { isAllowed, prepareRules, ruleEngine } from "../../../shared/transport/rules.js";
import { field } from "../../../shared/ui/fields.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { showError } from "../../../shared/ui/notices.js";
import { isLocked } from "../audience.js";
import { currentRun } from "../client.js";
import { addPageView, exercises, redraw, shownRace, state, tasks, usesMyRule } from "../state.js";
import { check, isDetour, isUnrun, run, work } from "./actions.js";
import { loadEditor } from "./code-editor.js";
import { showReport } from "./report.js";
import { chooseSlot, exerciseOf, firstText, rule, setRule, turnTo } from "./state.js";
import { currentText, downloadText, openFile, startAgain, writeText } from "./text.js";

/** @import { Run } from "../runs.js" */
/** @import { CodeEditor } from "./code-editor.js" */

const REFUSALS = { full: "This browser's storage is full", off: "This browser's storage is switched off" };

const panel = find("#rule", HTMLElement);
/** @param {string} name */
const part = (name) => find(`#rule-${name}`, HTMLElement);

/** @type {CodeEditor | null} */
let editor = null;
/** @type {Promise<unknown> | null} */
let loading = null;

/** Call it before the panes are arranged, because the panel takes from their room. */
export function mountRule() {
  const [slots, task] = ["slot", "task"].map((name) => find(`#rule-${name}`, HTMLSelectElement));
  const showSlot = field(slots, () => rule.slot, chooseSlot);
  task.append(...Object.entries(tasks).map(([name, { label }]) => new Option(label, name)));
  const showTask = field(
    task,
    () => rule.task,
    (name) => setRule({ task: name }),
  );
  const actions = {
    run: runAndShow,
    check: checkAndShow,
    again: startAgain,
    open: openFile,
    download: downloadText,
    close,
  };
  for (const [name, onclick] of Object.entries(actions)) part(name).onclick = onclick;
  if (ruleEngine) bindKeys(["Ctrl+Enter"], "In your own rule: run the code", runAndShow, () => !panel.hidden);
  addEventListener("run-opening", (event) => {
    const { code, panes } = /** @type {CustomEvent<Run>} */ (event).detail.recipe;
    if (typeof code !== "string") return;
    const [{ learner, settings = {} }] = panes;
    const name = settings.baseline === false ? `${learner}-without-baseline` : learner;
    turnTo(code, settings.first_visit ? `first-visit-${name}` : name);
  });
  addEventListener("open-code", () => afterDrawing(enter));

  const main = find("main", HTMLElement);
  addPageView((withWords) => {
    const lineup = shownRace() ?? state.outline;
    panel.hidden = !(rule.open && lineup && usesMyRule(lineup)) || main.matches(".editing");
    document.body.classList.toggle("coding", !panel.hidden);
    if (panel.hidden || !withWords) return;
    showSlots(slots);
    showSlot();
    showTask();
    show();
  });
}

function show() {
  const [text, canEdit] = [currentText(), ruleEngine !== null && !isLocked()];
  panel.classList.toggle("read-only", !canEdit);
  panel.classList.toggle("linked", rule.slot in rule.links);
  panel.ariaBusy = String(work.doing !== null);
  for (const name of ["run", "check"]) part(name).ariaDisabled = String(work.doing !== null);
  part("again").ariaDisabled = String(text === firstText());
  const exercise = exerciseOf();
  setText(part("asks"), exercise ? tasks[exercise.name].asks : "");
  const { label, asks } = tasks[rule.task];
  setText(part("task-asks"), exercise?.name === rule.task ? "" : `To pass as ${label}: ${asks}`);
  setText(part("origin"), originOf(text));
  setText(part("status"), statusOf(text));
  const refusal = refusalOf(rule.slot);
  setText(
    part("unkept"),
    refusal ? `${REFUSALS[refusal]}, so it cannot keep your code. Download it before you leave.` : "",
  );
  const line = showReport(part("report"), text);
  loading ??= load();
  if (editor) editor.show(rule.slot, text, !canEdit, line);
  else setText(part("plain"), text);
}

/** @param {HTMLSelectElement} menu */
function showSlots(menu) {
  const link = rule.slot in rule.links ? rule.slot : Object.keys(rule.links).at(-1);
  menu.disabled = isLocked() || !ruleEngine;
  if (!changed(menu, link ?? null)) return;
  menu.replaceChildren(
    new Option("My own rule", FREE_SLOT),
    ...(link ? [new Option("Code from a link", link)] : []),
    make(
      "optgroup",
      { label: "Exercises" },
      ...exercises.map(({ name, title }) => new Option(title, exerciseSlot(name))),
    ),
  );
}

/** @param {string} text */
function originOf(text) {
  const isLinks = rule.slot in rule.links;
  if (!ruleEngine) {
    const origin = isLinks ? "This code came with the link, and has not been run. " : "";
    return `${origin}It cannot run here, because this lab has not been set up to run Python in a browser.`;
  }
  if (!isLinks) return "";
  if (text !== firstText())
    return "This is your changed copy of the link's code. Start again brings back the original.";
  return isAllowed(text) || rule.loading?.code === text
    ? "This code came with the link."
    : "This code came with the link, and has not been run. Read it before you press Run.";
}

/** @param {string} text */
function statusOf(text) {
  if (work.doing) return work.doing === "run" ? "Starting your code…" : "Checking your code…";
  if (!ruleEngine || isLocked()) return "";
  if (isDetour()) return "This is the check's own maze. Run goes back to your race.";
  return text === currentRun()?.recipe.code || isUnrun() ? "" : "The race still has other code. Run races this text.";
}

async function load() {
  if (!ruleEngine) return;
  prepareRules();
  const onLeave = () => part("run").focus();
  try {
    editor = await loadEditor(ruleEngine.editor, part("code"), { onChange: writeText, onRun: runAndShow, onLeave });
    part("plain").hidden = true;
    show();
  } catch {
    showError("The code editor could not be fetched. Reload the page when you have a connection. Your code is kept.");
  }
}

async function enter() {
  panel.scrollIntoView({ block: "nearest" });
  await loading;
  // A phone's keyboard would cover what has just opened.
  if (editor && !matchMedia("(pointer: coarse)").matches) editor.focus();
  else part("close").focus({ preventScroll: true });
}

function close() {
  setRule({ open: false });
  afterDrawing(() => document.querySelector(/** @type {"button"} */ ("[data-role=code]:not([hidden])"))?.focus());
}

// On a phone the panel stands below the race, so each action brings its result into view.
async function runAndShow() {
  const raced = await run();
  afterDrawing(() => (raced ? find("#panes", HTMLElement) : part("report")).scrollIntoView({ block: "nearest" }));
}

async function checkAndShow() {
  await check();
  afterDrawing(() => part("report").scrollIntoView({ block: "nearest" }));
}

/** @param {() => void} action */
function afterDrawing(action) {
  redraw();
  requestAnimationFrame(action);
}
