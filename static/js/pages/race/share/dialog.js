// The Share dialog: a link with its QR code and its frame, and things to save.

import { find, make, setText } from "../../../shared/dom.js";
import { tabStore } from "../../../shared/storage.js";
import { newestOnly } from "../../../shared/transport/connection.js";
import { Unavailable } from "../../../shared/transport/unavailable.js";
import { statusLine } from "../../../shared/ui/notices.js";
import { audience } from "../audience.js";
import { isRunning, send } from "../client.js";
import { savedRun } from "../history.js";
import { lessonFragment } from "../lessons/player.js";
import { redraw, state } from "../state.js";
import { mountClass, offerClass } from "./class.js";
import { save } from "./exports.js";
import { lessonHandout, runHandout } from "./links.js";
import { mountSlides, openSlides } from "./slides/dialog.js";

/** @import { Controls, SavedRun } from "../../../shared/server.js" */
/** @import { Handout } from "./links.js" */

const RETRY_MS = 1000;
const CONTROLS_KEY = "fabl-share-controls-1";
/** @type {Handout} */
const NO_LINK = { url: "", image: null, notes: [] };

const dialog = find("#share-dialog", HTMLDialogElement);
const [link, frame, caption] = ["link", "frame", "caption"].map((name) => find(`#share-${name}`, HTMLInputElement));
const controls = find("#share-controls", HTMLSelectElement);
// Safari shows an option that is only hidden.
const lessonOption = find("[value=lesson]", HTMLOptionElement, controls);
const say = statusLine(find("#share-status", HTMLElement));

/** Resolves once the picture on show stands still. @type {Promise<unknown>} */
let paused = Promise.resolve();
let saving = new AbortController();
let edits = 0;
let retrying = false;

/** @param {() => void} openFile lets the user choose a run or a lesson */
export function mountShare(openFile) {
  find("#share", HTMLButtonElement).onclick = open;
  caption.oninput = () => {
    state.caption = caption.value.trim();
    redraw();
    refresh();
  };
  controls.onchange = () => {
    if (audience.controls === "all") tabStore.write(CONTROLS_KEY, controls.value);
    refresh();
  };
  dialog.onclose = () => saving.abort();
  for (const field of [link, frame]) {
    field.onfocus = () => field.select();
    find(`#${field.id}-copy`, HTMLButtonElement).onclick = () => copy(field);
  }
  for (const control of dialog.querySelectorAll(/** @type {"button"} */ ("[data-saves]")))
    control.onclick = () => saveAs(control.dataset.saves ?? "");
  mountSlides();
  mountClass();
  find("#share-slide", HTMLButtonElement).onclick = async () => {
    await stillness(true);
    if (!dialog.open) return;
    dialog.close();
    openSlides();
  };
  find("#share-open", HTMLButtonElement).onclick = openFile;
  const code = find("#share-code", HTMLButtonElement);
  code.onclick = () => {
    code.ariaPressed = String(dialog.classList.toggle("code-only"));
  };
}

function open() {
  if (!savedRun()) return;
  // The link must hold the picture that stays on show.
  if (isRunning()) paused = send({ type: "pause" }).then(() => dialog.open && refresh());
  if (lessonFragment()) controls.prepend(lessonOption);
  else lessonOption.remove();
  find("[data-saves=lesson]", HTMLElement).hidden = !lessonFragment();
  const chosen = audience.controls === "all" ? (tabStore.read(CONTROLS_KEY) ?? "all") : audience.controls;
  [controls.value, caption.value] = [chosen, state.caption];
  showLink(NO_LINK);
  offerClass();
  if (dialog.classList.contains("code-only")) find("#share-code", HTMLButtonElement).click();
  dialog.showModal();
  find("#share-link-copy", HTMLButtonElement).focus();
  refresh();
}

/** @param {string} opensWith @returns {SavedRun} */
function runWith(opensWith) {
  return { .../** @type {SavedRun} */ (savedRun()), controls: /** @type {Controls} */ (opensWith) };
}

function refresh() {
  dialog.ariaBusy = "true";
  const lesson = controls.value === "lesson";
  caption.disabled = lesson;
  setText(find("#share-title", HTMLElement), lesson ? "Share this lesson" : "Share this moment");
  const holds = lesson ? "It opens the whole lesson." : "It contains the whole run, and opens at this moment.";
  setText(find("#share-holds", HTMLElement), holds);
  say("");
  makeLink(++edits);
}

const makeLink = newestOnly(async (/** @type {number} */ edit) => {
  try {
    const lesson = controls.value === "lesson" && lessonFragment();
    showLink(await (lesson ? lessonHandout(lesson) : runHandout(runWith(controls.value))));
    if (retrying) say("");
    retrying = false;
  } catch (error) {
    showLink(NO_LINK);
    say(error);
    retrying = error instanceof Unavailable;
    if (retrying) setTimeout(() => dialog.open && edit === edits && makeLink(edit), RETRY_MS);
  }
  // While the race still plays, this link is not the last.
  dialog.ariaBusy = String(edit !== edits || (state.playing && !retrying));
});

/** @param {Handout} handout */
function showLink({ url, image, notes }) {
  const embed = make("iframe", { src: url, title: "FABL Lab", width: "100%", height: "640", allow: "fullscreen" });
  embed.setAttribute("style", "border: 0");
  [link.value, frame.value] = url ? [url, embed.outerHTML] : ["", ""];
  // A link that is on its way can be copied: the button waits for it.
  const coming = !dialog.open;
  for (const { id } of [link, frame]) find(`#${id}-copy`, HTMLButtonElement).disabled = !url && !coming;
  find("#share-code", HTMLButtonElement).hidden = !image;
  if (image) find("#share-code img", HTMLImageElement).src = image;
  for (const note of dialog.querySelectorAll(/** @type {"p"} */ ("[data-reach]")))
    note.hidden = !notes.includes(note.dataset.reach ?? "");
}

/** @param {HTMLInputElement} field */
async function copy(field) {
  while (dialog.ariaBusy === "true") await new Promise(requestAnimationFrame);
  if (!field.value) return;
  field.select();
  // The newer clipboard needs HTTPS, which a classroom's server seldom has.
  say(document.execCommand("copy") ? "Copied." : "It is selected: copy it with Ctrl+C.");
}

/** @param {boolean} replayed whether a replay must be over too */
async function stillness(replayed) {
  // With the server away, no pause is answered.
  if (!retrying && (state.playing || replayed)) await paused;
  await new Promise(requestAnimationFrame);
}

/** @param {string} kind */
async function saveAs(kind) {
  saving.abort();
  saving = new AbortController();
  const { signal } = saving;
  /** @param {number} share */
  const report = (share) => say(`Replaying the run… ${Math.floor(100 * share)}%. Closing this dialog cancels it.`);
  try {
    await stillness(false);
    // A file is one's own copy, so it opens with all the controls.
    say(`Saved ${await save(kind, runWith("all"), signal, report)}.`);
  } catch (error) {
    if (!signal.aborted) say(error);
  }
}
