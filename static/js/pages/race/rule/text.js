// Changes to the text of a rule. Each is stored at once, and all but typing is a step of the undo history.

import { pickFiles } from "../../../shared/files.js";
import { whole } from "../../../shared/format.js";
import { onRulesChange, storeRule } from "../../../shared/rule-store.js";
import { download } from "../../../shared/transport/api.js";
import { undoable } from "../../../shared/ui/undo.js";
import { isLocked } from "../audience.js";
import { redraw } from "../state.js";
import { chooseSlot, exerciseOf, firstText, rule, setRule, textOf } from "./state.js";

/** @import { Incoming, Reader } from "../../../shared/files.js" */

const MOST_BYTES = 100_000;
// A Python file may also hold a maze.
const A_RULE = /^def (begin_episode|step|end_episode|choose_action)\s*\([^)]*\bq\b/im;

const remember = undoable(
  "rule",
  ({ slot }) => snapshotOf(slot, textOf(slot)),
  ({ slot, text }) => {
    chooseSlot(slot);
    setRule({ open: true });
    writeText(text);
  },
);

/** The text on show, and whether this tab wrote it. Storage is slow to read at every frame. */
let known = { slot: "", text: "", typedHere: false };

export function currentText() {
  // With fewer controls, nobody could get back from a changed copy to the link's own code.
  if (isLocked() && rule.slot in rule.links) return firstText();
  if (known.slot !== rule.slot) known = { slot: rule.slot, text: textOf(), typedHere: true };
  return known.text;
}

/** @param {string} text */
export function writeText(text) {
  hearOtherTabs();
  known = { slot: rule.slot, text, typedHere: true };
  storeRule(rule.slot, { text });
  redraw();
}

export function startAgain() {
  replaceText(firstText(), "The code has started again.");
}

export function openFile() {
  pickFiles(fileReader, { accept: ".py,.txt" });
}

export function downloadText() {
  const name = `${exerciseOf()?.name ?? "my-rule"}.py`.replaceAll("-", "_");
  download(new Blob([currentText()], { type: "text/x-python" }), name);
}

/** @param {string} text */
export function checkSize(text) {
  if (new Blob([text]).size > MOST_BYTES) throw new Error(`A rule may have at most ${whole(MOST_BYTES)} bytes.`);
}

/** @type {Reader} */
export const fileReader = {
  recognises: ({ file, text }) =>
    document.querySelector(".coding #rule:not(.read-only)") !== null && /\.py$/i.test(file.name) && A_RULE.test(text),
  open: readFile,
};

/** @param {Incoming} incoming */
function readFile({ file, text }) {
  if (/[\0\ufffd]/.test(text)) throw new Error("It is not Python code in UTF-8 text.");
  if (!text.trim()) throw new Error("It is empty.");
  checkSize(text);
  replaceText(text.replace(/\r\n?/g, "\n"), `${file.name} has replaced the code.`);
}

/**
 * @param {string} text
 * @param {string} notice
 */
function replaceText(text, notice) {
  if (text !== currentText()) remember(snapshotOf(rule.slot, currentText()), notice);
  writeText(text);
}

/** Every tab shows the latest text. What this one had before the other began to type can be brought back. */
function hearOtherTabs() {
  const text = known.slot && textOf(known.slot);
  if (text === known.text) return;
  if (known.typedHere && known.text !== firstText(known.slot))
    remember(snapshotOf(known.slot, known.text), "Your code was changed in another tab.");
  known = { ...known, text, typedHere: false };
  redraw();
}

/**
 * @param {string} slot
 * @param {string} text
 */
function snapshotOf(slot, text) {
  const exercise = exerciseOf(slot);
  return { state: { slot, text }, label: exercise ? `Your code for “${exercise.title}”` : "The code of your own rule" };
}

onRulesChange(hearOtherTabs);
