// The line under the panes: how the race stands, or a diagnosis with its remedy.

import { button, changed, find, make } from "../../../shared/dom.js";
import { plural } from "../../../shared/format.js";
import { isFinished, makeChange, replacePane, reset, restart, setView, tune } from "../actions.js";
import { captionOf } from "../caption-text.js";
import { isRunning } from "../client.js";
import { showCode } from "../rule/state.js";
import { addPageView, addTextView, labelOf, learnerOf, redraw, state } from "../state.js";
import { isOverview } from "./arrangement.js";

/** @import { Remedy } from "../../../shared/server.js" */
/** @import { Race } from "../state.js" */

// These speak up unasked, the gravest first. The others wait for a click on their chip.
const URGENT = ["failed", "waiting", "unreachable", "collapsed", "trapped", "never-found", "cut-off"];

/** The pane whose diagnosis is on show. @param {Race} race */
export function diagnosedPane(race) {
  const { panes } = race.frame;
  if (state.consulted !== null && panes[state.consulted]?.diagnosis) return state.consulted;
  // A check of a student's rule shows it on a shared walk, and cuts that off on purpose.
  const checked = race.driver !== "own" && race.panes.some((_, pane) => learnerOf(race, pane).own);
  const urgent = URGENT.filter((kind) => kind !== "cut-off" || !checked);
  const found = urgent.map((kind) => panes.findLastIndex(({ diagnosis }) => diagnosis?.kind === kind));
  return found.find((pane) => pane >= 0) ?? null;
}

/** Shows that pane's diagnosis, or hides it again. @param {number} pane */
export function toggleDiagnosis(pane) {
  state.consulted = state.consulted === pane ? null : pane;
  redraw();
  // On a phone the caption may lie outside the window. It has its new size once the views have run.
  if (state.consulted !== null)
    requestAnimationFrame(() => find("#caption-bar", HTMLElement).scrollIntoView({ block: "nearest" }));
}

export function mountCaption() {
  const [caption, actions] = [find("#caption", HTMLElement), find("#caption-actions", HTMLElement)];
  addPageView(() => {
    const text = isRunning() ? "The race will play as soon as the lab is ready." : "The lab is getting ready.";
    if (state.waiting && changed(caption, text)) caption.replaceChildren(text);
  });
  addTextView((race) => {
    const pane = diagnosedPane(race);
    const diagnosis = pane === null ? null : race.frame.panes[pane].diagnosis;
    let [lead, text] = ["", captionOf(race, isOverview())];
    if (pane !== null && diagnosis) {
      lead =
        diagnosis.kind === "unreachable" ? "No path." : `${labelOf(race, pane)}: ${diagnosis.title.toLowerCase()}.`;
      text = diagnosis.text;
      if (diagnosis.kind === "waiting" && race.driver === pane && race.panes.length > 1)
        text += " The other panes follow its walk, so their results will change too.";
    } else if (isFinished(race)) {
      const { panes, finish } = race.frame;
      const counts = panes.filter((_, index) => learnerOf(race, index).walks).map(({ episodes }) => episodes);
      const allDid = counts.length && counts.every((count) => count === finish);
      lead = allDid ? `Finished ${plural(finish, "episode")}.` : "Finished.";
    }
    if (changed(caption, [lead, text])) {
      // A line must not end in "Q-".
      const parts = ` ${text}`.split(/(Q-learning)/).map((part, index) => (index % 2 ? make("span", {}, part) : part));
      caption.replaceChildren(make("b", {}, lead), ...parts);
      caption.className = lead.length + text.length > 130 ? "long" : "";
    }
    // Reading out a caption that changes many times a second would drown everything else.
    caption.ariaLive = state.playing ? "off" : "polite";
    const remedies = (diagnosis?.remedies ?? []).filter(({ action }) => action !== "truth" || !state.view.truth);
    if (changed(actions, [pane, remedies])) {
      actions.replaceChildren(
        ...remedies.map((remedy) => button(remedy.label, () => apply(remedy, pane ?? 0), `small to-${remedy.action}`)),
      );
    }
  });
}

/**
 * @param {Remedy} remedy
 * @param {number} pane
 */
function apply({ action, settings = {}, learner = "" }, pane) {
  const table = state.race ? learnerOf(state.race, pane).settings : [];
  const restarts = table.some((setting) => setting.restarts && setting.name in settings);
  const remedies = {
    edit: () => dispatchEvent(new Event("open-editor")),
    forget: () => makeChange({ kind: "forget", pane }),
    tune: () => tune(pane, settings, restarts),
    restart: () => tune(pane, settings, true),
    learner: () => replacePane(pane, () => ({ learner, settings: {} })),
    seed: () => restart(({ seed }) => ({ seed: (seed + 1) % 2 ** 32 })),
    reset,
    code: showCode,
    truth: () => setView({ truth: true }),
  };
  remedies[action]();
}
