// Decides what the Race page shows: a link, a lesson, the tab's own run, or a fresh race.

import { openingMaze } from "../editor/editor.js";
import { leaveLesson, mountLessons, startLesson } from "../lessons/player.js";
import { defaultRecipe, openRun, setView } from "../race/actions.js";
import { DEFAULT_VIEW, state } from "../race/state.js";
import { request } from "../shared/api.js";
import { find } from "../shared/dom.js";
import { complain, dismiss, notify } from "../shared/notices.js";
import { audience, framed, isLocked, mountAudience, setAudience } from "./audience.js";
import { mountDialog } from "./dialog.js";
import { mountFiles } from "./files.js";
import { keepRun, keptRun } from "./keeping.js";
import { savedRun, showRun } from "./saved.js";

/** @import { SavedRun } from "./saved.js" */

/** The fragment of the lesson or the locked link on show. It stays in the address bar, and is not the tab's own run. */
let visiting = "";
/** The tab's own run while something else is on show, or on its way. @type {SavedRun | null} */
let own = framed ? null : keptRun();
let ownOnShow = false;
let openings = 0;

export function openFirstRun() {
  mountAudience();
  mountDialog();
  mountLessons(explore);
  mountFiles(find("#run-file", HTMLInputElement), (fragment) => follow(fragment, true), isLocked);
  addEventListener("hashchange", () => follow(location.hash.slice(1)));
  // A phone may discard a hidden tab without another word.
  document.addEventListener("visibilitychange", () => document.hidden && keep());
  addEventListener("pagehide", keep);
  addEventListener("beforeunload", (event) => keep() || !own?.recipe.changes?.length || event.preventDefault());
  follow(location.hash.slice(1));
}

/** Returns false if the run could not be kept. */
function keep() {
  if (ownOnShow && state.race) own = { ...savedRun(state.race), caption: audience.caption };
  // Frames share their tab's storage.
  return framed || !own || keepRun(own);
}

/**
 * @param {string} fragment
 * @param {boolean} [brought] whether it came as a file or a paste, and so is not yet in the address bar
 */
async function follow(fragment, brought = false) {
  const turn = ++openings;
  const isLesson = fragment.startsWith("lesson=");
  if (!fragment) return ownOnShow || showOwn(turn);
  const slow = setTimeout(() => notify("Opening…", { key: "opening", sticky: true }), 600);
  let found;
  try {
    found = await (await request(isLesson ? "api/lessons/read" : "api/links/read", { fragment })).json();
  } catch (error) {
    complain(`This ${isLesson ? "lesson" : "link"} cannot be opened. ${/** @type {Error} */ (error).message}`);
  }
  clearTimeout(slow);
  dismiss("opening");
  if (turn !== openings) return;
  if (!found) return ownOnShow || visiting ? setAddress(visiting) : showOwn(turn);
  keep();
  ownOnShow = false;
  leaveLesson();
  if (brought && (isLesson || found.controls !== "all")) history.pushState(null, "", `#${fragment}`);
  visiting = location.hash.slice(1);
  if (isLesson) startLesson(visiting, found);
  else await showLinked(found, turn);
}

/**
 * @param {SavedRun} saved
 * @param {number} turn
 */
async function showLinked(saved, turn) {
  setAudience(saved);
  const opened = await showRun(saved);
  if (turn !== openings) return;
  if (!opened) await showOwn(turn);
  else if (!isLocked() && !framed) adopt();
}

/** @param {number} turn */
async function showOwn(turn) {
  ownOnShow = false;
  leaveLesson();
  setAddress("");
  setAudience({ caption: own?.caption });
  if (!(own && (await showRun(own))) && turn === openings) {
    state.camera = { zoom: 1, row: 0, col: 0 };
    await openRun({ recipe: defaultRecipe(openingMaze()) });
  }
  if (turn === openings) ownOnShow = true;
}

/** Makes the run on show the tab's own. */
function adopt() {
  const before = own;
  // Left in the address bar, a link would undo later work at a reload.
  setAddress("");
  ownOnShow = true;
  if (!before?.furthest?.some(Boolean)) return;
  const run = () => {
    own = before;
    showOwn(++openings);
  };
  notify("This has replaced the race that you had open.", { offer: { label: "Bring it back", run } });
}

function explore() {
  leaveLesson();
  setAudience();
  setView({ speed: DEFAULT_VIEW.speed });
  adopt();
}

/** @param {string} fragment */
function setAddress(fragment) {
  visiting = fragment;
  history.replaceState(null, "", location.pathname + location.search + (fragment && `#${fragment}`));
}
