// The one way in for files and text: picked, dropped or pasted. Each goes to the reader that knows its kind.

import { closeDialogs, find } from "./dom.js";
import { kindOf } from "./file-kinds.js";
import { showError } from "./ui/notices.js";

/**
 * @typedef {object} Incoming
 * @property {File} file the first file. Pasted text is a file with no name
 * @property {File[]} files all of them, or none for pasted text
 * @property {string} text the pasted text, or the beginning of `file`
 */
/**
 * @typedef {object} Reader
 * @property {(incoming: Incoming) => unknown} open may be async. What it throws is shown
 * @property {(incoming: Incoming) => boolean} [recognises] whether it is surely this reader's kind
 * @property {string} [kind] as the fallback, the one kind of file-kinds.js that it does not turn away
 * @property {boolean} [takesAnyText] as the fallback, it also gets pasted text that no reader recognises
 * @property {HTMLDialogElement} [dialog] its own. Any other dialog is closed, as it would hide the result
 */

const BEGINNING_BYTES = 2 ** 20;
const TEXT_FIELD = "textarea, input:not([type=radio], [type=checkbox], [type=range]), [contenteditable]";

/** @type {Reader[]} */
let readers = [];

/**
 * @param {string} hint shown while a file is dragged over the page
 * @param {Reader[]} known the first that recognises something gets it
 * @param {() => Reader | null} fallback gets what none recognises. While it is null, the page takes nothing
 */
export function mountFiles(hint, known, fallback) {
  readers = known;
  const { classList, dataset } = document.body;
  dataset.dropHint = hint;
  addEventListener("dragover", (event) => {
    event.preventDefault();
    if (event.dataTransfer?.types.includes("Files") && fallback()) classList.add("dropping");
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || classList.remove("dropping"));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    take(event, event.dataTransfer, fallback());
  });
  addEventListener("paste", (event) => take(event, event.clipboardData, fallback()));
}

/**
 * Opens the browser's own dialog for choosing files.
 * @param {Reader} fallback gets what no reader recognises
 * @param {{accept?: string, multiple?: boolean}} [options]
 */
export function pickFiles(fallback, { accept = "", multiple = false } = {}) {
  const picker = Object.assign(find("#file-picker", HTMLInputElement), { accept, multiple, value: "" });
  picker.onchange = () => picker.files?.length && takeFiles([...picker.files], fallback);
  picker.click();
}

/**
 * @param {Event} event
 * @param {DataTransfer | null} transfer
 * @param {Reader | null} fallback
 */
function take(event, transfer, fallback) {
  // The browser would show a dropped file in place of the page.
  if (!fallback) return event.type === "drop" && event.preventDefault();
  const [files, text] = [[...(transfer?.files ?? [])], transfer?.getData("text") ?? ""];
  const field = event.target instanceof Element && event.target.closest(TEXT_FIELD);
  const pasted = event.type === "paste";
  if (pasted && event.target instanceof HTMLElement && event.target.closest("[contenteditable]")) return;
  // A spreadsheet offers its cells both as text and as a picture, and a file manager offers a file with its name.
  const meansText = pasted && (/[\t\n]/.test(text.trim()) || (text !== "" && field instanceof HTMLInputElement));
  if (files.length && !meansText) {
    event.preventDefault();
    return takeFiles(files, fallback);
  }
  if (field || !text.trim()) return;
  const incoming = { file: new File([text], ""), files: [], text };
  const reader = readerOf(incoming) ?? (pasted && fallback.takesAnyText && orAdvice(fallback, incoming));
  if (!reader) return;
  event.preventDefault();
  open(reader, incoming);
}

/**
 * @param {File[]} files
 * @param {Reader} fallback
 */
async function takeFiles(files, fallback) {
  const beginning = files[0].slice(0, BEGINNING_BYTES);
  // A folder cannot be read. The reader will say so.
  const incoming = { file: files[0], files, text: await beginning.text().catch(() => "") };
  open(readerOf(incoming) ?? orAdvice(fallback, incoming), incoming);
}

/** @param {Incoming} incoming */
function readerOf(incoming) {
  return readers.find(({ recognises }) => recognises?.(incoming));
}

/**
 * The wrong reader would call a good file damaged, and advise changes that would damage it.
 * @param {Reader} fallback
 * @param {Incoming} incoming
 * @returns {Reader}
 */
function orAdvice(fallback, incoming) {
  const kind = kindOf(incoming);
  return !kind || kind.name === fallback.kind ? fallback : { open: () => Promise.reject(new Error(kind.advice)) };
}

/**
 * @param {Reader} reader
 * @param {Incoming} incoming
 */
async function open(reader, incoming) {
  closeDialogs(reader.dialog);
  try {
    await reader.open(incoming);
  } catch (error) {
    showError(`${incoming.file.name || "That text"} cannot be opened. ${/** @type {Error} */ (error).message}`);
  }
}
