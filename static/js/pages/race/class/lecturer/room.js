// Leads a class: starts it, tells it what is on show, reveals its votes, and ends it.

import { framed } from "../../../../shared/dom.js";
import { newSecret } from "../../../../shared/storage.js";
import { csvFile, request, saveFile } from "../../../../shared/transport/api.js";
import { Connection, newestOnly } from "../../../../shared/transport/connection.js";
import { dismiss, notify, showError } from "../../../../shared/ui/notices.js";
import { undoable } from "../../../../shared/ui/undo.js";
import { same } from "../../../../shared/values.js";
import { send } from "../../client.js";
import { redraw, state, usesMyRule } from "../../state.js";
import { live } from "../state.js";
import { forgetClass, keepClass, keepLedClass, ledClass, ownClasses, upToDate } from "./classes.js";

/** @import { RoomCommand, RoomFrame, Screen } from "../../../../shared/server.js" */
/** @import { BarButton } from "../polls/words.js" */
/** @import { OwnClass } from "./classes.js" */

/**
 * @typedef {object} Leading
 * @property {OwnClass} own
 * @property {Connection<RoomFrame, RoomCommand>} connection
 * @property {(screen: Screen) => void} show
 * @property {Screen | null} shown the last that was given to `show`
 * @property {string | null} revealing the poll whose reveal is not stored yet
 */

const tab = newSecret();
/** @type {Leading | null} */
let leading = null;

const rememberEnd = undoable("class", ({ code }) => snapshotOf(code), restore);

/** Call it once the page knows whether it is a student's. */
export function resumeClass() {
  const own = framed || live.role ? null : ledClass();
  if (own) lead(upToDate(own));
}

export async function startClass() {
  const { code, key } = await (await request("api/rooms", {})).json();
  lead({ code, key, started: Date.now(), ended: false, revealed: {}, repeats: {} });
}

/** Takes a class over from any other tab, and opens it again if it has ended. @param {OwnClass} own */
export function goOnWith(own) {
  if (live.role === "student") return showError("This tab follows a class as a student, so it cannot lead one.");
  lead({ ...upToDate(own), ended: false }).send({ type: "end", ended: false });
}

/** Resolves once the server has ended it. */
export async function endClass() {
  if (!leading) return;
  const [{ own, connection }, snapshot] = [leading, snapshotOf(leading.own.code)];
  await connection.send({ type: "end" });
  if (own.ended) rememberEnd(snapshot, `The class ${own.code} has ended. Its votes can still be saved, from Share.`);
}

/** Resolves to the file's name. @param {OwnClass} own */
export async function saveVotes({ code, key }) {
  const table = await (await request("api/rooms/votes", { code, key })).text();
  return saveFile(csvFile(table), `votes ${code}`, ".csv");
}

/** The class that this page leads, even while it has no connection. */
export function ownClass() {
  return leading?.own ?? null;
}

/** @param {Partial<OwnClass>} changes */
export function changeClass(changes) {
  if (!leading) return;
  keepClass(Object.assign(leading.own, changes));
  keepLedClass(leading.own, tab);
  redraw();
}

/** It is sent only if it has changed, with the layers and the caption that are on show. @param {Pick<Screen, "lesson" | "polls">} words */
export function showToClass(words) {
  if (!leading || !live.room) return;
  const { view, why, camera, consulted, caption, race } = state;
  const own_rule = race !== null && usesMyRule(race);
  const screen = { view: { ...view, why, camera: { ...camera }, consulted }, caption, own_rule, ...words };
  if (same(screen, leading.shown)) return;
  leading.shown = screen;
  leading.show(screen);
}

/** Whether the server has stored its reveal. @param {string} poll */
export function isRevealed(poll) {
  return leading?.own.revealed[poll] === true;
}

/** Whether the class has been asked it, and has not seen its votes. @param {string} poll */
export function awaitsReveal(poll) {
  return leading?.own.revealed[poll] === false;
}

/** It does nothing until the class has been shown that question. @param {string} poll */
export async function reveal(poll) {
  const here = leading;
  if (!here || here.revealing === poll || live.room?.tallies[poll]?.revealed !== false) return;
  here.revealing = poll;
  redraw();
  await here.connection.send({ type: "reveal", poll });
  here.revealing = null;
  redraw();
}

/** @param {string} poll @returns {BarButton} */
export function revealButton(poll) {
  return { run: () => reveal(poll), label: leading?.revealing === poll ? "Revealing…" : "Reveal" };
}

/** @param {OwnClass} own */
function lead(own) {
  stop();
  dismiss("taken-over");
  /** @returns {RoomCommand[]} */
  const resume = () => {
    // So the screen is sent again.
    if (leading) leading.shown = null;
    return [{ type: "lead", key: own.key, tab, takes_over: !live.room }];
  };
  /** @type {Leading["connection"]} */
  const connection = new Connection(`ws/rooms/${own.code}`, resume, hear);
  const show = newestOnly((/** @type {Screen} */ screen) => connection.send({ type: "show", screen }));
  leading = { own, connection, show, shown: null, revealing: null };
  Object.assign(live, { role: "lecturer", code: own.code });
  changeClass({});
  return connection;
}

/** @param {RoomFrame} frame */
function hear({ room }) {
  redraw();
  if (!leading || !room) return;
  const { own, connection } = leading;
  live.room = room;
  if (room.status === "open") {
    const revealed = { ...own.revealed };
    for (const [poll, tally] of Object.entries(room.tallies)) revealed[poll] ||= tally.revealed;
    if (!same(revealed, own.revealed)) changeClass({ revealed });
    if (live.broadcast) return;
    live.broadcast = { type: "broadcast", room: own.code, tab };
    send(live.broadcast);
  } else if (room.status === "ended") {
    if (connection.waiting.findLast((command) => command.type === "end")?.ended === false) return;
    changeClass({ ended: true });
    stop();
  } else if (room.status === "taken-over") {
    stop();
    const offer = { label: "Take it back", run: () => goOnWith(own) };
    notify(`Another tab now leads the class ${own.code}.`, { key: "taken-over", sticky: true, offer });
  } else {
    stop();
    forgetClass(own.code);
    showError(`This server no longer has the class ${own.code}. You can start a new one from Share.`);
  }
}

function stop() {
  if (!leading) return;
  leading.connection.close();
  leading = null;
  keepLedClass(null, tab);
  if (live.broadcast) send({ ...live.broadcast, room: null });
  Object.assign(live, { role: null, code: "", room: null, broadcast: null });
  redraw();
}

/** @param {string} code @returns {import("../../../../shared/ui/undo.js").Snapshot<{code: string, ended: boolean}>} */
function snapshotOf(code) {
  const ended = leading?.own.code !== code;
  return { state: { code, ended }, label: `The class ${code}`, minor: ended };
}

/** @param {{code: string, ended: boolean}} kept */
function restore({ code, ended }) {
  const [own, isLed] = [ownClasses().find((other) => other.code === code), leading?.own.code === code];
  if (ended && isLed) leading?.connection.send({ type: "end" });
  else if (!ended && !isLed && own) goOnWith(own);
}
