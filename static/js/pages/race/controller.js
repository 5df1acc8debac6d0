// Decides what the Race page shows: a link, a lesson, an exercise, a file, a class, the tab's own run, or a new race.
// It stands above the editor, the lessons and the Share dialog, and joins them. None of them imports it.

import { WHOLE_MAZE } from "../../maze/canvas/geometry.js";
import { closeDialogs, framed, revisited } from "../../shared/dom.js";
import { mountFiles, pickFiles } from "../../shared/files.js";
import { RUN_FILES, runReader } from "../../shared/run-reader.js";
import { tabStore } from "../../shared/storage.js";
import { request } from "../../shared/transport/api.js";
import { withRetries } from "../../shared/transport/jobs.js";
import { dismiss, notify, notifyIfSlow, showError } from "../../shared/ui/notices.js";
import { closePopover } from "../../shared/ui/popovers.js";
import { openRun, setView } from "./actions.js";
import { isLocked, mountAudience, setAudience } from "./audience.js";
import { isFollowing, live, openPoll } from "./class/state.js";
import { mountClassBar } from "./class/student/bar.js";
import { followClass, leaveClass, mountMember, stepOut } from "./class/student/member.js";
import { classFragment, codeIn, firstFragment, setSeat } from "./class/student/seat.js";
import { runOf } from "./client.js";
import { Stroke } from "./editor/drawing/stroke.js";
import { mazeReader } from "./editor/importing/dialog.js";
import { libraryDialogReader } from "./editor/library-dialog.js";
import { ownWork } from "./editor/openings.js";
import { defaultRecipe } from "./first-race.js";
import { raceSnapshot, remember, savedRun } from "./history.js";
import { leaveLesson, mountLessons, startLesson } from "./lessons/player.js";
import { exerciseRun } from "./rule/exercise.js";
import { fileReader } from "./rule/text.js";
import { showRun } from "./saved.js";
import { mountShare } from "./share/dialog.js";
import { DEFAULT_VIEW, firstRace, lessonOpenings, redraw, state } from "./state.js";
import { endWelcome, offerWelcome } from "./views/welcome.js";

/** @import { SavedRun } from "../../shared/server.js" */
/** @import { Snapshot } from "./history.js" */

// Two labs may share a host, each under its own path.
const KEY = `fabl-run:${location.pathname}`;
const VISIT_KEY = `fabl-visit-1:${location.pathname}`;
const LEADS_A_CLASS = "This tab leads a class. To join one as a student, open its address in another tab.";
const QUESTION_IS_OPEN = "A question is open. You can go on when the lecturer has closed it.";

/** The fragment of the lesson, the class or the locked link on show. It stays in the address bar, and is not the tab's own run. */
let visited = "";
/** The tab's own run, as it was when it was last on show. @type {Snapshot | null} */
let own = null;
/** Where a link with fewer controls had got to, before a reload. @type {{fragment: string, saved: SavedRun} | null} */
let left = null;
let opening = new AbortController();

export function mountController() {
  const runs = runReader((fragment) => follow(fragment, true));
  mountAudience();
  mountShare(() => pickFiles(runs, RUN_FILES));
  mountLessons(explore);
  mountMember(callBack);
  mountClassBar({ join, explore: exploreCopy, showOwn: () => goTo(""), leave });
  mountFiles("Drop a maze or a saved run", [libraryDialogReader, runs, fileReader], () =>
    isFollowing() ? null : isLocked() ? runs : mazeReader,
  );
  const kept = framed ? null : tabStore.read(KEY);
  if (kept?.format === "fabl-run" && kept.version === 1 && kept.view) own = raceSnapshot(kept);
  addEventListener("hashchange", () => follow(location.hash.slice(1)));
  // A phone may discard a hidden tab without another word.
  document.addEventListener("visibilitychange", () => document.hidden && keep());
  addEventListener("pagehide", keep);
  addEventListener("beforeunload", (event) => keep() || own?.minor || event.preventDefault());
  // A link that is opened afresh shows its own moment.
  left = revisited && !framed ? tabStore.read(VISIT_KEY) : null;
  follow(firstFragment);
}

/** Returns false if the run could not be kept. */
function keep() {
  if (!state.visiting) own = raceSnapshot() ?? own;
  else if (!framed && visited.startsWith("run=")) tabStore.write(VISIT_KEY, { fragment: visited, saved: savedRun() });
  return framed || !own || !tabStore.write(KEY, own.state.saved);
}

/**
 * @param {string} fragment
 * @param {boolean} [brought] whether it came as a file or a paste, and so is not yet in the address bar
 */
async function follow(fragment, brought = false) {
  const code = codeIn(fragment);
  if (code !== null && live.role === "lecturer") return refuse(LEADS_A_CLASS);
  if (code === null && isFollowing() && openPoll()) {
    // The history keeps the link or the lesson that was asked for, so Back leads there afterwards.
    if (!brought) history.pushState(null, "");
    return refuse(QUESTION_IS_OPEN);
  }
  const [signal, isLesson] = [beginOpening(), fragment.startsWith("lesson=")];
  if (code !== null) return showClass(code);
  if (isFollowing()) {
    stepOut();
    Object.assign(state, { race: null, waiting: true });
  }
  state.reading = fragment !== "";
  redraw();
  if (!fragment) return state.visiting && showOwn(signal);
  if (state.waiting) expect(fragment, isLesson);
  const read = async () =>
    exerciseRun(fragment) ?? (await request(isLesson ? "api/lessons/read" : "api/links/read", { fragment })).json();
  const found = await notifyIfSlow(withRetries(read, signal), "Opening…").catch((error) => {
    if (!signal.aborted) showError(`This ${isLesson ? "lesson" : "link"} cannot be opened. ${error.message}`);
  });
  if (signal.aborted) return;
  state.reading = false;
  // Play was meant for this link. A lesson asks its question first, and with no controls nobody could pause.
  if (!found || "scenes" in found || found.controls === "none") state.playAsked = false;
  redraw();
  if (!found) return !state.visiting || visited ? setAddress(visited) : showOwn(signal);
  keep();
  state.visiting = true;
  leaveLesson();
  if (brought && ("scenes" in found || found.controls !== "all")) history.pushState(null, "", `#${fragment}`);
  visited = location.hash.slice(1);
  if ("scenes" in found) startLesson(visited, found);
  else await showLinked(found, signal);
}

function beginOpening() {
  opening.abort();
  opening = new AbortController();
  return opening.signal;
}

/** Like a link that is followed, so Back returns from it. @param {string} fragment */
function goTo(fragment) {
  history.pushState(null, "", addressOf(fragment));
  follow(fragment);
}

/** Keeps what is on show, although the address has changed. @param {string} why */
function refuse(why) {
  setAddress(visited);
  notify(why, { key: "class" });
}

/** A typed code takes the form's place in the history, or Back would lead out of the class. @param {string} code */
function join(code) {
  (isFollowing() ? follow : goTo)(classFragment(code));
}

/** @param {string} code */
function showClass(code) {
  Stroke.current?.cancel();
  closePopover();
  closeDialogs();
  for (const key of ["undo", "progress", "class"]) dismiss(key);
  keep();
  if (live.exploring && !state.visiting) setSeat({ hasCopy: true });
  leaveLesson();
  Object.assign(state, { visiting: true, reading: false });
  setAddress(classFragment(code));
  setAudience({ controls: "class" });
  followClass(code);
  scrollTo(0, 0);
}

/** A question has been asked while the student was away. */
function callBack() {
  join(live.code);
  notify("The lecturer has asked a question. Your own race is kept.", { key: "class" });
}

function exploreCopy() {
  const saved = state.race && !openPoll() && savedRun(runOf(state.race));
  if (!saved) return;
  // A lesson's speed suits only its own step.
  if (live.room?.screen?.lesson) saved.view.speed = DEFAULT_VIEW.speed;
  history.pushState(null, "", addressOf(""));
  stepOut();
  setSeat({ hasCopy: true });
  showLinked({ ...saved, caption: "" }, beginOpening());
}

function leave() {
  const [wasFollowing, { code, room }] = [isFollowing(), live];
  leaveClass();
  if (room?.status === "open")
    notify("You have left the class.", { key: "class", offer: { label: "Join again", run: () => join(code) } });
  if (!wasFollowing) return;
  Object.assign(state, { race: null, waiting: true });
  goTo("");
}

/**
 * With no race on show yet, the page takes the form of what is coming. If that cannot be opened, the tab's own run is.
 * @param {string} fragment
 * @param {boolean} isLesson
 */
function expect(fragment, isLesson) {
  keep();
  leaveLesson();
  visited = "";
  // After a reload, a lesson goes on at its step, which may have another maze.
  const name = history.state?.lesson?.index ? null : new URLSearchParams(fragment).get("lesson");
  Object.assign(state, { visiting: true, awaitedLesson: lessonOpenings.get(name ?? "") ?? null, camera: WHOLE_MAZE });
  Object.assign(state, { view: { ...DEFAULT_VIEW }, why: null });
  setAudience({ controls: isLesson ? "lesson" : "all" });
}

/**
 * @param {SavedRun} saved
 * @param {AbortSignal} signal
 */
async function showLinked(saved, signal) {
  setAudience(saved);
  const showing = showRun((isLocked() && left?.fragment === visited && left.saved) || saved);
  left = null;
  const opened = await showing;
  if (signal.aborted) return;
  if (!opened) await showOwn(signal);
  else if (!isLocked()) adopt();
}

/** @param {AbortSignal} signal */
async function showOwn(signal) {
  const { saved, work } = own?.state ?? {};
  leaveLesson();
  setAddress("");
  setAudience({ caption: saved?.caption });
  Object.assign(state, { visiting: false, work: work ?? state.work });
  offerWelcome();
  if (saved && ((await showRun(saved)) || signal.aborted)) return;
  // It may need a learner that this server lacks, and that the next one has.
  remember(own);
  state.camera = WHOLE_MAZE;
  // A stored maze that the server refuses must not leave the page empty for good.
  for (const maze of [ownWork().maze, firstRace.maze]) {
    if ((await openRun({ recipe: defaultRecipe(maze) })) || signal.aborted) return;
  }
}

/** Makes the run on show the tab's own. */
function adopt() {
  state.visiting = false;
  endWelcome();
  // Left in the address bar, a link would undo later work at a reload. A frame has nothing else to come back to.
  if (!framed) setAddress("");
  remember(own, own?.minor ? undefined : "This has replaced the race that you had open.");
}

function explore() {
  leaveLesson();
  setAudience();
  setView({ speed: DEFAULT_VIEW.speed });
  adopt();
}

/** @param {string} fragment */
function setAddress(fragment) {
  visited = fragment;
  history.replaceState(null, "", addressOf(fragment));
}

/** @param {string} fragment */
function addressOf(fragment) {
  return location.pathname + location.search + (fragment && `#${fragment}`);
}
