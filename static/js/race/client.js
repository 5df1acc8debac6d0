// Talks to the race on the server, and folds its frames into the state.

import { Connection } from "../shared/connection.js";
import { curveColumns, learners, redraw, state } from "./state.js";

/** @import { Command } from "../shared/connection.js" */
/** @import { Bin, Race, Spread } from "./state.js" */
/** @import { Frame, RaceFrame, Run } from "./types.js" */

const connection = new Connection("ws/race", resume, show);
let ownOpenings = 0;

/** @param {Command} command */
export async function send(command) {
  const opens = Number(command.type === "open");
  ownOpenings += opens;
  redraw();
  const done = await connection.send(command);
  ownOpenings -= opens;
  redraw();
  return done;
}

/** Whether a command still waits for its answer. */
export function isBusy() {
  return connection.busy;
}

/**
 * All that it takes to come back to this moment, on any server.
 * @param {Race} race
 * @returns {Run}
 */
export function runOf({ opening, changes, frame }) {
  return { recipe: { ...opening, changes, episodes: frame.finish }, moment: frame.moment, furthest: frame.furthest };
}

/** @returns {Command} */
export function lookCommand() {
  const { fill, truth, workings, cell } = state.view;
  const layers = Object.entries({
    wedges: fill === "wedges",
    visits: fill === "visits",
    truth,
    workings,
    numbers: state.numbers,
  });
  const why = cell === null ? null : state.why;
  return {
    type: "look",
    layers: layers.filter(([, on]) => on).map(([name]) => name),
    cell,
    why,
    hidden: document.hidden,
  };
}

/** @returns {Command} */
export function paceCommand() {
  return { type: "pace", speed: state.view.speed, clock: state.view.clock };
}

function resume() {
  const commands = [paceCommand(), lookCommand()];
  if (state.race) commands.push({ type: "open", ...runOf(state.race) });
  if (state.playing) commands.push({ type: "play" });
  return commands;
}

/** @type {Race | null} The server's side of the story. It is the page's too, except while a reconnection replays. */
let told = null;

/**
 * @param {Frame} frame
 * @param {boolean} resuming
 */
function show(frame, resuming) {
  if (frame.race) told = foldIn(frame.race, frame.planes, resuming);
  state.progress = frame.progress;
  if (!resuming)
    Object.assign(state, { race: frame.race ? told : state.race, playing: frame.playing, holding: frame.holding });
  redraw();
}

/**
 * @param {RaceFrame} frame
 * @param {Frame["planes"]} planes
 * @param {boolean} resuming
 */
function foldIn(frame, planes, resuming) {
  let race = /** @type {Race} */ (told);
  if (frame.recipe) {
    // An edit at the very beginning gives a new recipe, and is a fork like any other.
    const forked = !ownOpenings && !resuming && told?.frame.furthest_time && told.frame.time === 0;
    const ghosts = ownOpenings ? null : forked ? race.curves : (state.race?.ghosts ?? null);
    race = { ...race, opening: frame.recipe, changes: [], changeTimes: [], curves: frame.panes.map(() => []), ghosts };
  } else if (frame.forks > race.frame.forks) {
    race.ghosts = race.curves.map((bins) => [...bins]);
  }
  if (frame.changes) {
    const { keep, added, times } = frame.changes;
    race.changes = [...race.changes.slice(0, keep), ...added];
    race.changeTimes = [...race.changeTimes.slice(0, keep), ...times];
  }
  for (const row of frame.learners ?? []) learners.set(row.name, row);
  if (frame.world) race.world = frame.world;
  if (frame.cast) [race.cast, race.driver] = [frame.cast.panes, frame.cast.driver];
  for (const [pane, { curve }] of planes.entries()) {
    race.curves[pane].splice(frame.panes[pane].curve_from, Infinity, ...binsOf(curve ?? []));
  }
  return Object.assign(race, { frame, planes });
}

/** @param {ArrayLike<number>} numbers */
function binsOf(numbers) {
  /** @type {Bin[]} */
  const bins = [];
  for (let first = 0; first < numbers.length; first += curveColumns.length) {
    const read = (/** @type {string} */ name) => numbers[first + curveColumns.indexOf(name)];
    /** @type {(name: string, count: number) => Spread} */
    const spread = (name, count) => [read(`${name}_least`), read(`${name}_sum`) / count, read(`${name}_most`)];
    const [episodes, routes] = [read("episodes"), read("routes")];
    bins.push({
      lastEpisode: read("last_episode"),
      episodes,
      endTime: read("end_time"),
      steps: spread("steps", episodes),
      reward: spread("reward", episodes),
      route: routes ? spread("route", routes) : null,
    });
  }
  return bins;
}

document.addEventListener("visibilitychange", () => send(lookCommand()));
