// The row of panes: for each learner a header, its maze and its standing.

import { drawThumbnail } from "../../../maze/canvas/thumbnail.js";
import { featuresInWords } from "../../../maze/features.js";
import { placeName, sizeOf } from "../../../maze/grid.js";
import { changed, find, fromTemplate, replaced, setText } from "../../../shared/dom.js";
import { swatch } from "../../../shared/palette.js";
import { Surface } from "../../../shared/surface.js";
import { ruleEngine } from "../../../shared/transport/rules.js";
import { learnerOptions } from "../../../shared/ui/settings-form.js";
import { removePane, replacePane, setView } from "../actions.js";
import { Motion } from "../canvas/motion.js";
import { numberedCells } from "../canvas/numbers.js";
import { drawScene, sceneOf, showsChances } from "../canvas/scene.js";
import { CHIPS, notesOn, settingsOnShow, statusOf, verdictOf } from "../pane-text.js";
import { showCode } from "../rule/state.js";
import {
  addPageView,
  isWaiting,
  labelOf,
  learnerOf,
  learners,
  MY_RULE,
  redraw,
  shownMaze,
  shownRace,
  state,
  twinLetter,
} from "../state.js";
import { enlarge } from "./arrangement.js";
import { diagnosedPane, toggleDiagnosis } from "./caption.js";
import { showLegend } from "./legend.js";
import { openSettings, showTweaks } from "./settings.js";

/** @import { Geometry } from "../../../maze/canvas/geometry.js" */
/** @import { Lineup, Outline, Race } from "../state.js" */

// With more than this, a header needs two lines in a pane of middling width.
const MOST_LETTERS = 45;

/** @type {PaneView[]} */
export const paneViews = [];
/** @type {((view: PaneView) => void)[]} */
const newPaneListeners = [];

/** Lets other modules listen on each pane's canvas. Call it before the first frame. @param {(view: PaneView) => void} listener */
export function onNewPane(listener) {
  newPaneListeners.push(listener);
}

export function mountPanes() {
  const row = find("#panes", HTMLElement);
  addPageView((withWords) => {
    const race = shownRace() ?? state.outline;
    const count = race?.panes.length ?? 0;
    while (paneViews.length < count) {
      const view = new PaneView(paneViews.length);
      paneViews.push(view);
      row.append(view.element);
      for (const listener of newPaneListeners) listener(view);
    }
    for (const view of paneViews.splice(count)) view.element.remove();
    if (!race) return;
    state.pane = Math.min(state.pane, count - 1);
    for (const view of paneViews) {
      view.element.classList.toggle("enlarged", view.pane === state.pane);
      view.element.classList.toggle("guessed", "settingsGuessed" in race && race.settingsGuessed);
      if ("frame" in race) {
        if (withWords) view.showWords(race);
        view.draw(race);
      } else view.showOutline(race);
    }
    if (state.waiting) return;
    state.numbered = numberedCells([...paneViews.map(({ geometry }) => geometry), ...state.slideGeometries]);
    if (changed(paneViews, state.numbered)) setView({});
  });
}

/**
 * Counted in the letters of a setting, which are smaller than those of the name.
 * @param {Lineup} race
 * @param {number} pane
 */
function lettersInHeader(race, pane) {
  return settingsOnShow(race, pane).reduce(
    (sum, { text }) => sum + text.length + 3,
    1.4 * learnerOf(race, pane).label.length,
  );
}

export class PaneView {
  element = fromTemplate("#pane-template");
  canvas = find("canvas", HTMLCanvasElement, this.element);
  surface = new Surface(this.canvas, redraw);
  /** @type {Geometry | null} as last drawn; null while the pane is hidden */
  geometry = null;
  #motion = new Motion();
  #select = find(".learner", HTMLSelectElement, this.element);
  #chip = find(".diagnosis", HTMLButtonElement, this.element);
  #remove = find("[data-role=remove]", HTMLButtonElement, this.element);
  #code = this.#part("[data-role=code]");
  #enlarge = this.#part(".enlarge");
  #status = this.#part(".status");
  #legend = this.#part(".legend");
  #verdict = this.#part(".verdict");
  #notes = this.#part(".notes");
  #caveats = "";

  /** @param {number} pane */
  constructor(pane) {
    this.pane = pane;
    this.#select.ariaLabel = `Learner of pane ${pane + 1}`;
    this.#select.onchange = async () => {
      const learner = this.#select.value;
      const done = await replacePane(pane, () => ({ learner, settings: {} }));
      replaced(this, []);
      if (done && learner === MY_RULE) showCode();
      redraw();
    };
    this.#code.onclick = showCode;
    this.#part("[data-role=settings]").onclick = () => openSettings(pane);
    this.#remove.onclick = () => removePane(pane);
    this.#chip.onclick = () => toggleDiagnosis(pane);
    const back = this.#part(".all-panes");
    this.#enlarge.onclick = () => {
      enlarge(pane);
      // Each of the two buttons is on show only once the views have run.
      requestAnimationFrame(() => back.focus({ preventScroll: true }));
    };
    back.onclick = () => {
      enlarge(null);
      requestAnimationFrame(() => this.#enlarge.focus({ preventScroll: true }));
    };
  }

  /** @param {string} selector */
  #part(selector) {
    return find(selector, HTMLElement, this.element);
  }

  /** @param {Outline} outline */
  showOutline(outline) {
    const [{ pane }, { maze }] = [this, outline.world];
    const { rows, cols } = sizeOf(maze);
    if (replaced(this, [outline.panes, outline.world])) this.#showHeader(outline);
    this.element.classList.toggle("unstarted", !outline.begun[pane]);
    setText(this.#notes, this.#caveats);
    this.canvas.ariaLabel = `${labelOf(outline, pane)} in a maze of ${rows} by ${cols}${featuresInWords(maze)}.`;
    drawThumbnail(this.surface, maze, state.camera);
  }

  /** @param {Race} race */
  showWords(race) {
    const [{ pane }, frame, learner] = [this, race.frame.panes[this.pane], learnerOf(race, this.pane)];
    if (replaced(this, [race.panes, race.world])) this.#showHeader(race);
    const [{ diagnosis }, status] = [frame, statusOf(race, pane)];
    this.element.classList.toggle("unstarted", frame.steps === 0 && !diagnosis);
    this.element.classList.toggle("unrun", isWaiting(race, pane));
    setText(this.#status, status);
    this.#chip.hidden = !diagnosis;
    if (diagnosis && changed(this.#chip, [diagnosis.kind, diagnosis.title])) {
      const [textContent, tone = ""] = CHIPS[diagnosis.kind];
      const title = `${diagnosis.title}. Click to see why.`;
      Object.assign(this.#chip, { textContent, title, className: `chip diagnosis ${tone}` });
    }
    setText(this.#verdict, verdictOf(race, pane));
    setText(this.#notes, frame.printed ? `It printed: ${frame.printed}` : this.#caveats);
    this.#notes.classList.toggle("printed", Boolean(frame.printed));
    showLegend(this.#legend, race, pane);

    const maze = shownMaze(race);
    const { rows, cols } = sizeOf(maze);
    const agent = state.playing || !learner.walks ? "" : ` The agent is at ${placeName(maze, frame.cell)}.`;
    const arrows = showsChances(race, pane) ? " Arrows show the chance of each move; inspect a cell to read them." : "";
    const label = `${labelOf(race, pane)} in a maze of ${rows} by ${cols}${featuresInWords(maze)}: ${status}.${arrows}${agent}`;
    if (this.canvas.ariaLabel !== label) this.canvas.ariaLabel = label;
  }

  /** @param {Race} race */
  draw(race) {
    const [{ pane }, { diagnosis }] = [this, race.frame.panes[this.pane]];
    this.geometry = null;
    if (!this.surface.begin()) return;
    const scene = sceneOf(race, pane, this.surface);
    this.geometry = scene.geometry;
    drawScene(scene, this.#motion, diagnosedPane(race) === pane ? (diagnosis?.cells ?? []) : []);
  }

  /** @param {Lineup} race */
  #showHeader(race) {
    const [{ pane }, learner, label] = [this, learnerOf(race, this.pane), labelOf(race, this.pane)];
    this.element.ariaLabel = label;
    const hasCode = learner.name === MY_RULE;
    const offered = [...learners.values()].filter(({ name }) => name !== MY_RULE || ruleEngine || hasCode);
    if (changed(this.#select, offered.length)) this.#select.replaceChildren(...learnerOptions(offered));
    this.#code.hidden = !hasCode;
    Object.assign(this.#select, { value: learner.name, title: learner.summary });
    this.#select.style.setProperty("--letters", `${learner.label.length}`);
    this.#part(".swatch-slot").replaceChildren(swatch(race.styles[pane]));
    setText(this.#part(".title"), label);
    setText(this.#part(".twin"), twinLetter(race, pane));
    this.#enlarge.ariaLabel = `Enlarge ${label}`;
    showTweaks(this.#part(".tweaks"), race, pane);
    this.element.classList.toggle(
      "wordy",
      race.panes.some((_, other) => lettersInHeader(race, other) > MOST_LETTERS),
    );
    setText(this.#part(".summary"), learner.summary);
    this.#caveats = notesOn(race, pane);
    this.#remove.hidden = race.panes.length === 1;
  }
}
