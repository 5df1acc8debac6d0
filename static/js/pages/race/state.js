// The Race page's one state object. Whoever changes it calls redraw(), and every view runs once in the next frame.

import { WHOLE_MAZE } from "../../maze/canvas/geometry.js";
import { pageData } from "../../shared/dom.js";
import { onThemeChange } from "../../shared/palette.js";

/** @import { Change, Driver, LearnerDescription, LessonOpening, LineStyle, Maze, MazeFacts, Pane, RaceFrame, RacePage, Recipe, View } from "../../shared/server.js" */
/** @import { Planes } from "../../shared/transport/connection.js" */

/** @typedef {Omit<View, "why" | "camera" | "consulted">} Layers what is on show, but for the parts that the state keeps apart */

/** @type {RacePage} */
const data = pageData();

export const learners = new Map([...data.learners, data.my_rule].map((learner) => [learner.name, learner]));
/** The learner whose code is in the recipe. */
export const MY_RULE = data.my_rule.name;
export const { exercises, tasks } = data;
export const freeSkeleton = data.free_skeleton;
export const bundledMazes = data.mazes;
export const courseMazes = data.course_mazes;
/** The mazes that the lab offers, by id. */
export const offeredMazes = { ...bundledMazes, ...courseMazes };
export const lessonOpenings = new Map(Object.entries(data.lessons));
export const siteUrl = data.site_url;
export const curveColumns = data.curve_columns;
export const MOST_PANES = 4;
/** The race that the lab opens with. */
export const firstRace = { maze: data.mazes.loops, panes: data.first_panes };

/** @type {Readonly<Layers>} */
export const DEFAULT_VIEW = {
  fill: "heat",
  arrows: "auto",
  scale: "auto",
  one_scale: false,
  numbers: true,
  route: true,
  trail: true,
  workings: true,
  truth: false,
  measure: "steps",
  clock: "steps",
  speed: 250,
  cell: null,
};

/** @typedef {[least: number, mean: number, most: number]} Spread */
/**
 * One or more episodes of a curve. Its `total` is all the reward up to its end.
 * @typedef {{lastEpisode: number, episodes: number, endTime: number} & Record<"steps" | "reward" | "total", Spread> & Record<"route" | "error", Spread | null>} Bin
 */

/**
 * The race as the server last told it.
 * @typedef {object} Race
 * @property {Recipe} opening the recipe without its changes
 * @property {Change[]} changes
 * @property {number[]} changeTimes
 * @property {MazeFacts} world the maze at this moment
 * @property {Pane[]} panes the learners and their settings at this moment
 * @property {LineStyle[]} styles each pane's colour and dash
 * @property {Driver} driver
 * @property {RaceFrame} frame
 * @property {Planes[]} planes
 * @property {Bin[][]} curves
 * @property {Bin[][] | null} earlierCurves the curves before the last fork, drawn faintly
 */

/** @typedef {Pick<Race, "panes" | "styles" | "driver"> & {world: {maze: Maze}}} Lineup who races, and where */
/**
 * What a recipe alone tells of a race: its lineup, which panes have taken steps, and whether it leaves settings open.
 * @typedef {Lineup & {begun: boolean[], settingsGuessed: boolean}} Outline
 */

export const state = {
  /** @type {Race | null} */
  race: null,
  /** Until the page has its first race to show. Views get no race before that. */
  waiting: true,
  /** @type {Outline | null} what is shown meanwhile, if it is known */
  outline: null,
  /** @type {LessonOpening | null} the lesson that is read meanwhile */
  awaitedLesson: null,
  /** Whether Play was pressed before there was a run to play. */
  playAsked: false,
  playing: false,
  /** @type {number | null} the share done of a long replay */
  progress: null,
  /** @type {Layers} */
  view: { ...DEFAULT_VIEW },
  /** @type {Maze | null} what has been drawn, until the server shows it */
  draft: null,
  /** @type {import("../../maze/library/store.js").Work} the maze as last drawn or chosen, and where the library has it */
  work: { maze: bundledMazes.loops, source: "loops" },
  /** Whether the race on show is a lesson's or a link's, and not (yet) the user's own. */
  visiting: true,
  /** Whether the server is still reading a link or a lesson. */
  reading: false,
  /** The line above the race. */
  caption: "",
  /** @type {{pane: number, action: number} | null} the value whose updates are listed */
  why: null,
  /** @type {number | null} the pane whose diagnosis was asked for */
  consulted: null,
  /** @type {number | null} the keyboard's cell */
  cursor: null,
  /** @type {import("../../shared/server.js").Block | null} the cells on show, if they are large enough for numbers */
  numbered: null,
  /** @type {import("../../maze/canvas/geometry.js").Geometry[]} the panes of a slide, which may need numbers too */
  slideGeometries: [],
  /** The pane that was last used. It is the one that the editor, or a tap on a phone, enlarges. */
  pane: 0,
  /** Whether a phone shows that pane alone. */
  closeUp: false,
  /** The cell in the middle of every pane, and how far it is enlarged. */
  camera: WHOLE_MAZE,
};

/** Whether it comes from a file on the server. @param {string} name */
export function isFileLearner(name) {
  return name !== MY_RULE && Boolean(learners.get(name)?.own);
}

/** @param {{panes: Pane[]}} lineup a race or a recipe */
export function usesMyRule({ panes }) {
  return panes.some(({ learner }) => learner === MY_RULE);
}

/** What the race's episodes are called. @param {Lineup} race */
export function episodeName(race) {
  return race.panes.some((_, pane) => learnerOf(race, pane).walks) ? "episode" : "sweep";
}

/** The curve that suits these learners in this maze. @param {{maze: Maze, panes: Pane[]}} recipe @returns {Layers["measure"]} */
export function usualMeasure({ maze, panes }) {
  if (panes.every(({ learner }) => learners.get(learner)?.predicts)) return "error";
  return maze.rules.endless ? "total" : DEFAULT_VIEW.measure;
}

/**
 * Whether that pane's code has not run. Whatever steps it has taken are then not the rule's, and are not shown.
 * @param {Race} race
 * @param {number} pane
 */
export function isWaiting(race, pane) {
  return race.frame.panes[pane].diagnosis?.kind === "waiting";
}

/** The maze on show. @param {Lineup} race */
export function shownMaze(race) {
  return state.draft ?? race.world.maze;
}

/**
 * @param {Lineup} race
 * @param {number} pane
 */
export function learnerOf(race, pane) {
  return /** @type {LearnerDescription} */ (learners.get(race.panes[pane].learner));
}

/**
 * The learner's name, told apart from others of its kind.
 * @param {Lineup} race
 * @param {number} pane
 */
export function labelOf(race, pane) {
  return `${kindOf(race, pane)} ${twinLetter(race, pane)}`.trim();
}

/**
 * Empty if no other pane is of its kind.
 * @param {Lineup} race
 * @param {number} pane
 */
export function twinLetter(race, pane) {
  const twins = [...race.panes.keys()].filter((other) => kindOf(race, other) === kindOf(race, pane));
  return twins.length > 1 ? "ABCD"[twins.indexOf(pane)] : "";
}

/**
 * @param {Lineup} race
 * @param {number} pane
 */
function kindOf(race, pane) {
  return learnerOf(race, pane).label + (race.panes[pane].settings.backtrack ? " + BackTrack" : "");
}

// At speed, words and curves change faster than anyone reads. Laying them out less often leaves time for the mazes.
const [SKIP_FROM_SPEED, TEXT_EVERY_MS] = [1000, 80];

/** @type {((withWords: boolean) => void)[]} */
const views = [];
let [due, wordsAt, lateWords] = [false, 0, 0];

/** The race on show. Null while the page waits for its first one. */
export function shownRace() {
  return state.waiting ? null : state.race;
}

/** A view that runs with or without a race. @param {(withWords: boolean) => void} view */
export function addPageView(view) {
  views.push(view);
}

/** A view that runs for an outline too. @param {(lineup: Race | Outline, withWords: boolean) => void} view */
export function addLineupView(view) {
  addPageView((withWords) => {
    const lineup = shownRace() ?? state.outline;
    if (lineup) view(lineup, withWords);
  });
}

/** @param {(race: Race, withWords: boolean) => void} view */
export function addView(view) {
  addLineupView((race, withWords) => "frame" in race && view(race, withWords));
}

/** A view that may skip frames while the race runs fast. @param {(race: Race) => void} view */
export function addTextView(view) {
  addView((race, withWords) => withWords && view(race));
}

export function redraw() {
  if (due) return;
  due = true;
  requestAnimationFrame((now) => {
    due = false;
    const { playing, view } = state;
    const withWords = !playing || (view.speed ?? Infinity) < SKIP_FROM_SPEED || now - wordsAt >= TEXT_EVERY_MS;
    clearTimeout(lateWords);
    if (withWords) wordsAt = now;
    else lateWords = setTimeout(redraw, TEXT_EVERY_MS);
    for (const show of views) show(withWords);
  });
}

onThemeChange(redraw);
