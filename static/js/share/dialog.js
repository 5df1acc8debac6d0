// The Share dialog: a link with its QR code and its frame, and things to save.

import { lessonFragment } from "../lessons/player.js";
import { send } from "../race/client.js";
import { state } from "../race/state.js";
import { request } from "../shared/api.js";
import { newestOnly } from "../shared/connection.js";
import { find, make, pageData, setText } from "../shared/dom.js";
import { audience } from "./audience.js";
import { savedRun } from "./saved.js";
import { save } from "./saving.js";

/** @import { Controls, SavedRun } from "./saved.js" */

const LONGEST_LINK = 8000;
const onLoopback = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
/** Where other devices find this server. @type {string | null} */
const publicBase = onLoopback ? pageData().join_url : location.origin + location.pathname;

const dialog = find("#share-dialog", HTMLDialogElement);
const [link, frame, caption] = ["link", "frame", "caption"].map((name) => find(`#share-${name}`, HTMLInputElement));
const controls = find("#share-controls", HTMLSelectElement);
const status = find("#share-status", HTMLElement);

/** The moment at which the dialog was opened. @type {SavedRun} */
let moment;
let saving = new AbortController();
let edits = 0;

export function mountDialog() {
  find("#share", HTMLButtonElement).onclick = open;
  caption.oninput = controls.onchange = refresh;
  dialog.onclose = () => saving.abort();
  for (const field of [link, frame]) {
    field.onfocus = () => field.select();
    find(`#${field.id}-copy`, HTMLButtonElement).onclick = () => copy(field);
  }
  for (const control of dialog.querySelectorAll(/** @type {"button"} */ ("[data-saves]")))
    control.onclick = () => saveAs(control.dataset.saves ?? "");
  find("#share-open", HTMLButtonElement).onclick = () => find("#run-file", HTMLInputElement).click();
  const code = find("#share-code", HTMLButtonElement);
  code.onclick = () => {
    code.ariaPressed = String(dialog.classList.toggle("code-only"));
  };
}

async function open() {
  // The link must hold the picture that stays on show.
  if (state.progress !== null) send({ type: "cancel" });
  if (state.playing || state.progress !== null) await send({ type: "pause" });
  if (!state.race) return;
  moment = savedRun(state.race);
  find("[value=lesson]", HTMLOptionElement, controls).hidden = !lessonFragment();
  [controls.value, caption.value, link.value, frame.value] = [audience.controls, audience.caption, "", ""];
  if (dialog.classList.contains("code-only")) find("#share-code", HTMLButtonElement).click();
  dialog.showModal();
  find("#share-link-copy", HTMLButtonElement).focus();
  refresh();
}

/** @returns {SavedRun} */
function chosenRun() {
  const kept = /** @type {Controls} */ (controls.value === "lesson" ? "all" : controls.value);
  return { ...moment, caption: caption.value.trim(), controls: kept };
}

function refresh() {
  dialog.ariaBusy = "true";
  caption.disabled = controls.value === "lesson";
  say("");
  makeLink(++edits);
}

const makeLink = newestOnly(async (/** @type {number} */ edit) => {
  try {
    const fragment =
      controls.value === "lesson"
        ? lessonFragment()
        : (await (await request("api/links", chosenRun())).json()).fragment;
    const url =
      fragment.length <= LONGEST_LINK ? `${publicBase ?? location.origin + location.pathname}#${fragment}` : "";
    showLink(url, url ? (await (await request("api/links/qr", { url })).json()).image : null);
  } catch (error) {
    showLink("", null);
    say(error);
  }
  dialog.ariaBusy = String(edit !== edits);
});

/**
 * @param {string} url empty if there is none
 * @param {string | null} image
 */
function showLink(url, image) {
  const embed = make("iframe", { src: url, title: "FABL Lab", width: "100%", height: "640", allow: "fullscreen" });
  embed.setAttribute("style", "border: 0");
  [link.value, frame.value] = url ? [url, embed.outerHTML] : ["", ""];
  for (const { id } of [link, frame]) find(`#${id}-copy`, HTMLButtonElement).disabled = !url;
  find("#share-code", HTMLButtonElement).hidden = !image;
  if (image) find("#share-code img", HTMLImageElement).src = image;
  const reach = !url ? "too-large" : !publicBase ? "local" : image ? "code" : "too-long";
  for (const note of dialog.querySelectorAll(/** @type {"p"} */ ("[data-reach]")))
    note.hidden = note.dataset.reach !== reach;
}

/** @param {HTMLInputElement} field */
async function copy(field) {
  while (dialog.ariaBusy === "true") await new Promise(requestAnimationFrame);
  field.select();
  // The newer clipboard needs HTTPS, which a classroom's server seldom has.
  say(document.execCommand("copy") ? "Copied." : "It is selected: copy it with Ctrl+C.");
}

/** @param {string} kind */
async function saveAs(kind) {
  saving.abort();
  saving = new AbortController();
  const { signal } = saving;
  /** @param {number} share */
  const report = (share) => say(`Replaying the run… ${Math.floor(100 * share)}%. Closing this dialog cancels it.`);
  try {
    say(`Saved ${await save(kind, chosenRun(), signal, report)}.`);
  } catch (error) {
    if (!signal.aborted) say(error);
  }
}

/** Notices lie behind a modal dialog, so it has a line of its own. @param {unknown} news a sentence or an Error */
function say(news) {
  setText(status, news instanceof Error ? news.message : String(news));
  status.classList.toggle("problem", news instanceof Error);
}
