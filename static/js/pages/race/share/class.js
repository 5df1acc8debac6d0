// The lecturer's controls for a live class: its place in Share, its sign in the masthead, and its own dialog.

import { button, changed, find, framed, make, pageData, setText } from "../../../shared/dom.js";
import { plural } from "../../../shared/format.js";
import { dismiss, statusLine } from "../../../shared/ui/notices.js";
import { ownClasses } from "../class/lecturer/classes.js";
import { endClass, goOnWith, ownClass, saveVotes, startClass } from "../class/lecturer/room.js";
import { askCell, askWinner } from "../class/lecturer/spot.js";
import { live } from "../class/state.js";
import { addPageView, labelOf, shownRace } from "../state.js";
import { joinAddress, qrCodeOf } from "./links.js";

/** @import { OwnClass } from "../class/lecturer/classes.js" */

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

const [dialog, share] = ["#class-dialog", "#share-dialog"].map((id) => find(id, HTMLDialogElement));
/** @param {string} name */
const part = (name) => find(`#class-${name}`, HTMLElement);
const panes = find("#class-pane", HTMLSelectElement);
const [say, sayInShare] = [part("status"), find("#share-status", HTMLElement)].map(statusLine);

let starting = false;
let asking = false;

export function mountClass() {
  part("start").onclick = start;
  part("sign").onclick = open;
  part("winner").onclick = () => ask(askWinner);
  part("cell").onclick = () => ask(() => askCell(panes.selectedIndex));
  part("votes").onclick = () => save(ownClass(), say);
  part("end").onclick = () => {
    say("Ending the class…");
    endClass();
  };
  addPageView(show);
}

/** Call it as Share opens. */
export function offerClass() {
  dismiss("taken-over");
  const cannotLead = framed || live.role === "student";
  part("start").hidden = cannotLead;
  part("start").toggleAttribute("disabled", pageData().engine !== null);
  setText(part("start span"), ownClass() ? `Show the class ${live.code}` : "Start a class");
  const earlier = cannotLead ? [] : ownClasses().filter(({ code }) => code !== ownClass()?.code);
  part("earlier").hidden = earlier.length === 0;
  part("earlier").toggleAttribute("open", !ownClass() && earlier[0]?.ended === false);
  part("earlier ul").replaceChildren(...earlier.map(rowOf));
}

/** @param {OwnClass} own */
function rowOf(own) {
  const goOn = () => {
    goOnWith(own);
    open();
  };
  return make(
    "li",
    { className: "group" },
    make("b", {}, own.code),
    make("span", { className: "hint" }, `${WHEN.format(own.started)}${own.ended ? ", ended" : ""}`),
    button(own.ended ? "Open it again" : "Go on with it", goOn, "small"),
    button("Save votes", () => save(own, sayInShare), "small"),
  );
}

async function start() {
  if (starting) return;
  starting = true;
  await (ownClass() ? Promise.resolve() : startClass()).then(open, sayInShare);
  starting = false;
}

function open() {
  const { code } = live;
  const { url, isLocal } = joinAddress(code);
  const image = find("img", HTMLImageElement, dialog);
  share.close();
  say("");
  // A long address wraps after a slash, and not within the code.
  const pieces = url.replace(/^http:\/\//, "").split(/(?<=\/)/);
  part("address").replaceChildren(...pieces.flatMap((piece) => [piece, make("wbr")]));
  setText(part("code"), code);
  part("local").hidden = !isLocal;
  if (image.dataset.url !== url) {
    image.removeAttribute("src");
    qrCodeOf(url).then((src) => {
      if (!src || live.code !== code) return;
      [image.src, image.dataset.url] = [src, url];
    }, say);
  }
  show();
  dialog.showModal();
}

/** @param {() => Promise<void>} question */
async function ask(question) {
  if (asking) return;
  asking = true;
  say("Getting the question ready…");
  await question().then(() => dialog.close(), say);
  asking = false;
}

/**
 * @param {OwnClass | null} own
 * @param {typeof say} tell
 */
function save(own, tell) {
  if (own) saveVotes(own).then((name) => tell(`Saved ${name}.`), tell);
}

function show() {
  const [{ room, code }, leads, race] = [live, ownClass() !== null, shownRace()];
  if (!leads) dialog.close();
  const labels = race?.panes.map((_, pane) => labelOf(race, pane)) ?? [];
  const students = typeof room?.students === "number" ? plural(room.students, "student") : "connecting…";
  if (changed(panes, labels)) panes.replaceChildren(...labels.map((label) => new Option(label)));
  if (!changed(dialog, [leads, code, students, room?.no_race])) return;
  document.body.classList.toggle("leading", leads);
  part("sign").hidden = !leads;
  part("sign").classList.toggle("caution", Boolean(room?.no_race));
  setText(part("sign b"), code);
  setText(part("sign span"), room?.no_race ? "not shown" : students);
  setText(part("students"), room ? `${students} ${room.students === 1 ? "is" : "are"} here.` : "Connecting…");
  setText(part("no-race"), room?.no_race ?? "");
}
