// A student's line about the class, and the card that stands in for a race: it asks for a code, or says why there is none.

import { changed, closeDialogs, find, fromTemplate, setText } from "../../../../shared/dom.js";
import { dismiss } from "../../../../shared/ui/notices.js";
import { announce } from "../../picking.js";
import { addPageView, state } from "../../state.js";
import { isFollowing, live, openPoll } from "../state.js";
import { HAS_ROOMS, isCutOff } from "./member.js";
import { readCode, seat } from "./seat.js";

/** @param {string} name */
const part = (name) => find(`#student-${name}`, HTMLElement);
const [bar, card, form] = ["bar", "card", "form"].map(part);
const field = find("#student-typed", HTMLInputElement);

/** @param {Record<"explore" | "showOwn" | "leave", () => void> & {join: (code: string) => void}} actions */
export function mountClassBar({ join, explore, showOwn, leave }) {
  part("explore").onclick = () => part("explore").ariaDisabled === "true" || explore();
  part("copy").onclick = showOwn;
  part("return").onclick = () => join(live.code);
  part("leave").onclick = part("onward").onclick = leave;
  form.onsubmit = () => readCode(field.value) && join(readCode(field.value));
  find("#keys", HTMLElement).before(fromTemplate("#student-help"));
  addPageView(() => {
    const { role, code, room, exploring } = live;
    const facts = [role, code, exploring, room?.status, room?.has_lecturer, room?.no_race, seat.hasCopy, isCutOff()];
    const { lesson, polls = [] } = room?.screen ?? {};
    if (changed(bar, [facts, [room?.screen, lesson, polls.length, openPoll(), state.race].map(Boolean)])) show();
    if (changed(card, isFollowing() && openPoll()?.id) && isFollowing()) turnToQuestion();
  });
}

/** Nobody should miss a question, whatever they were reading. A notice about it goes with it. */
function turnToQuestion() {
  announce(openPoll() ? "The lecturer has asked a question." : "");
  if (!openPoll()) return dismiss("class");
  closeDialogs();
  scrollTo(0, 0);
}

function show() {
  const { role, code, room, exploring } = live;
  const isIn = role === "student" && HAS_ROOMS && code !== "" && room?.status !== "unknown";
  const { lesson, polls = [] } = room?.screen ?? {};
  document.body.classList.toggle("raceless", isFollowing() && !state.race);
  document.body.classList.toggle("told", isFollowing() && Boolean(lesson || polls.length));
  bar.hidden = !isIn;
  card.hidden = !isFollowing() || state.race !== null;
  if (!card.hidden) showCard(isIn);
  if (!isIn) return;

  const [words, tone] = standing();
  setText(part("code"), code);
  setText(part("state"), words);
  bar.dataset.tone = tone;
  bar.classList.toggle("away", exploring);
  const isAsked = openPoll() !== null;
  part("return").hidden = !exploring || room?.status === "ended";
  part("explore").hidden = exploring || !state.race;
  part("explore").ariaDisabled = String(isAsked);
  setText(part("explore"), isAsked ? "Explore after the question" : "Explore a copy");
  part("copy").hidden = exploring || isAsked || !seat.hasCopy;
  // It leads to a race that can be played. But a question that nobody will close must not trap the student.
  part("leave").hidden = isAsked && Boolean(room?.has_lecturer) && !isCutOff();
}

/** @returns {[words: string, tone: "good" | "plain" | "bad"]} */
function standing() {
  const { room, exploring } = live;
  if (isCutOff()) return ["No connection", "bad"];
  if (!room) return ["Joining…", "plain"];
  if (room.status === "ended") return ["The class has ended", "plain"];
  if (!room.has_lecturer) return ["Lecturer offline", "plain"];
  if (exploring) return ["On your own", "plain"];
  return room.screen ? ["Following", "good"] : ["Waiting for the lecturer", "plain"];
}

/** @param {boolean} isIn whether the page has a class's code, and has not been told that it is wrong */
function showCard(isIn) {
  const [heading, text] = cardWords(isIn);
  const asks = HAS_ROOMS && !isIn;
  setText(part("heading"), heading);
  setText(part("text"), text);
  form.hidden = !asks;
  part("onward").hidden = isIn && live.room?.status !== "ended";
  part("onward").classList.toggle("primary", !asks);
  part("onward").classList.toggle("quiet", asks);
  if (!asks) return;
  field.value = live.code;
  field.focus();
}

/** @param {boolean} isIn @returns {[heading: string, text: string]} */
function cardWords(isIn) {
  const { code, room } = live;
  if (!HAS_ROOMS) return ["", "This site has no live classes. Use the address that your lecturer shows."];
  if (!code) return ["Join a class", "Type the code that your lecturer shows."];
  if (!isIn) return ["Join a class", `No class has the code ${code}. Check it, and try again.`];
  if (!room) return ["", "The class will appear here."];
  if (room.status === "ended") return ["The class has ended", "You can go on using the lab by yourself."];
  if (room.no_race) return ["", room.no_race];
  return room.screen ? ["", "The race will appear here."] : ["You are in", "The lecturer's screen will appear here."];
}
