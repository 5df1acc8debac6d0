// A student's place in a class: the room's socket, the lecturer's race that comes through it, and the votes.

import { changed, pageData } from "../../../../shared/dom.js";
import { Connection } from "../../../../shared/transport/connection.js";
import { disconnect, lookCommand, withFrame } from "../../client.js";
import { addPageView, redraw, state } from "../../state.js";
import { isFollowing, live, openPoll } from "../state.js";
import { frameCellPoll } from "./cell-vote.js";
import { forgetOwnView, mirrorView, noteOwnView, ownInspection } from "./mirror.js";
import { codeIn, firstFragment, seat, setSeat, voter } from "./seat.js";

/** @import { RoomCommand, RoomFrame } from "../../../../shared/server.js" */
/** @import { Frame } from "../../../../shared/transport/connection.js" */
/** @import { Race } from "../../state.js" */

/** A static site has none. */
export const HAS_ROOMS = !pageData().engine;

/** @type {Connection<RoomFrame, RoomCommand> | null} */
let connection = null;
/** The lecturer's race. Null from when the student steps out, until the server sends it whole. @type {Race | null} */
let race = null;
let isVoting = false;
let callBack = () => {};

/** @param {() => void} onQuestion is called if a question is open while the student explores */
export function mountMember(onQuestion) {
  callBack = onQuestion;
  // After the arrangement, which shows all the panes when their number changes.
  addPageView(frameCellPoll);
  document.addEventListener("visibilitychange", () => connection && look());
  if (seat.code && codeIn(firstFragment) === null) {
    enter(seat.code);
    stepOut();
  }
}

export function isCutOff() {
  return connection?.lost ?? false;
}

/** Shows the lecturer's screen. With no code, the page only asks for one. @param {string} code */
export function followClass(code) {
  if (!connection || code !== live.code) enter(code);
  live.exploring = false;
  setSeat({ exploring: false });
  disconnect(() => {
    noteOwnView();
    show();
  });
  forgetOwnView();
  show();
}

/** The student stays in the class, but the page shows a race of its own. */
export function stepOut() {
  if (!connection) return leaveClass();
  [live.exploring, race, state.playing] = [true, null, false];
  setSeat({ exploring: true });
  look();
}

export function leaveClass() {
  hangUp();
  Object.assign(live, { role: null, code: "", room: null, exploring: false, vote: null });
  redraw();
}

/** @param {string} code */
function enter(code) {
  const hasCopy = seat.hasCopy && code === seat.code;
  hangUp();
  Object.assign(live, { role: "student", code, room: null, vote });
  if (!code || !HAS_ROOMS) return;
  setSeat({ code, hasCopy });
  connection = new Connection(`ws/rooms/${code}`, () => [{ type: "join", voter: voter() }, viewCommand()], take);
  connection.onOutage = () => {
    if (isFollowing()) state.playing = false;
    redraw();
  };
}

function hangUp() {
  connection?.close();
  [connection, race, live.unsent] = [null, null, null];
  setSeat({ code: "", hasCopy: false });
}

/** @param {Frame<RoomFrame>} frame */
function take(frame) {
  live.room = frame.room ?? live.room;
  if (live.room?.status === "unknown") hangUp();
  sendVote();
  if (isFollowing()) {
    if (frame.race && (race || frame.race.recipe)) race = withFrame(race, frame.race, frame.planes);
    state.playing = frame.playing;
    show();
  } else if (!connection) leaveClass();
  else if (openPoll()) callBack();
  redraw();
}

function show() {
  const { room } = live;
  const screen = room?.status === "open" ? room.screen : null;
  state.race = screen && !room?.no_race ? race : null;
  if (!state.race) Object.assign(state, { waiting: true, playing: false });
  state.caption = screen?.caption ?? "";
  if (screen) mirrorView(screen.view);
  look();
  redraw();
}

/** @returns {RoomCommand} */
function viewCommand() {
  if (live.exploring || document.hidden) return { type: "look", hidden: true };
  return { type: "look", numbered: lookCommand().numbered, ...ownInspection() };
}

function look() {
  const command = viewCommand();
  if (connection && changed(connection, command)) connection.send(command);
}

/**
 * @param {string} poll
 * @param {number} choice
 */
function vote(poll, choice) {
  live.unsent = { poll, choice };
  sendVote();
  redraw();
}

/** One at a time, and none during an outage, so that only the newest waits. The server says if it came too late. */
async function sendVote() {
  const { unsent } = live;
  if (!unsent || !connection || connection.lost || isVoting) return;
  isVoting = true;
  await connection.send({ type: "vote", ...unsent });
  isVoting = false;
  if (live.unsent === unsent) live.unsent = null;
  sendVote();
  redraw();
}
