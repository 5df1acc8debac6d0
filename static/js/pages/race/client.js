// Talks to the race on the server, and folds its frames into the state.

import { Connection } from "../../shared/transport/connection.js";
import { isFollowing, live } from "./class/state.js";
import { codeIn, firstFragment } from "./class/student/seat.js";
import { withChange, withMaze } from "./runs.js";
import { curveColumns, learners, redraw, state } from "./state.js";

/** @import { Open, RaceCommand, RaceFrame, SessionFrame, SetView } from "../../shared/server.js" */
/** @import { Frame, Planes } from "../../shared/transport/connection.js" */
/** @import { Run } from "./runs.js" */
/** @import { Bin, Race, Spread } from "./state.js" */

/** A student who follows a class has none. @type {Connection<SessionFrame, RaceCommand> | null} */
let connection = codeIn(firstFragment) === null ? connect() : null;
let lookInClass = () => {};
/** The last Play of this run. It may say where to stop. @type {RaceCommand | null} */
let lastPlay = null;

/** @returns {Connection<SessionFrame, RaceCommand>} */
function connect() {
  return new Connection("ws/race", resume, show);
}

/**
 * Gives up the page's own race, to follow a class. The first command after that begins a new session.
 * @param {() => void} look is called in place of `look`. No other command goes anywhere meanwhile
 */
export function disconnect(look) {
  connection?.close();
  [connection, reached, received, lookInClass] = [null, null, null, look];
  Object.assign(state, { playing: false, playAsked: false, progress: null, draft: null });
}

/** @param {RaceCommand} command */
export async function send(command) {
  redraw();
  if (isFollowing()) {
    if (command.type === "look") lookInClass();
    return false;
  }
  connection ??= connect();
  if (command.type === "play" || command.type === "open") lastPlay = command.type === "play" ? command : null;
  const playsOn = command.type === "open" && (playOrPause() ?? state.playing);
  const answered = connection.send(command);
  // A session plays on through an `open`, but a new one begins paused.
  if (playsOn && connection.moving) connection.send({ type: "play" });
  const done = await answered;
  redraw();
  return done;
}

/** Whether a command still waits for its answer. */
export function isBusy() {
  return connection?.busy ?? false;
}

function waiting() {
  return connection?.waiting ?? [];
}

/** The run as of the last frame that was not part of the way through a replay. @type {Run | null} */
let reached = null;

/** The run that was last asked for, until the server shows it whole. @returns {Run | null} */
export function runOnItsWay() {
  const command = waiting().findLast((command) => command.type === "open");
  return command ? runIn(command) : null;
}

/** All that it takes to come back to this moment on any server, with whatever the server has not yet shown. */
export function currentRun() {
  let run = reached;
  for (const command of waiting()) {
    const change = command.type === "change" ? command.change : null;
    if (command.type === "open") run = runIn(command);
    // The draft has the edits, and a move by hand may yet meet a wall.
    else if (run && change && !["edit", "walk"].includes(change.kind)) run = withChange(run, change);
  }
  return run && state.draft ? withMaze(run, state.draft) : run;
}

/** Whether the race plays or replays, or will once the server has caught up. */
export function isRunning() {
  return state.playAsked || (playOrPause() ?? (state.playing || state.progress !== null));
}

/** True if the last of these two that waits is Play, false if it is Pause, and undefined if neither waits. */
function playOrPause() {
  const last = waiting().findLast(({ type }) => type === "play" || type === "pause");
  return last && last.type === "play";
}

/** @param {Open} command @returns {Run} */
function runIn({ type, ...run }) {
  return run;
}

/** @param {SetView["numbered"]} numbered the cells that have room for numbers @returns {SetView} */
export function lookCommand(numbered = state.numbered) {
  const { fill, scale, one_scale, numbers, truth, workings, cell } = state.view;
  const layers = Object.entries({
    wedges: fill === "wedges",
    visits: fill === "visits",
    truth,
    workings,
  });
  const why = cell === null ? null : state.why;
  return {
    type: "look",
    layers: /** @type {SetView["layers"]} */ (layers.filter(([, on]) => on).map(([name]) => name)),
    scale,
    one_scale,
    numbered: numbers && fill !== "none" ? numbered : null,
    cell,
    why,
    hidden: document.hidden,
  };
}

/** @returns {RaceCommand} */
export function paceCommand() {
  return { type: "pace", speed: state.view.speed, clock: state.view.clock };
}

/** @param {boolean} moving */
function resume(moving) {
  const commands = [paceCommand(), lookCommand(), ...(live.broadcast ? [live.broadcast] : [])];
  if (moving) return commands;
  if (reached) commands.push({ type: "open", ...reached });
  if (state.playing) commands.push(lastPlay ?? { type: "play" });
  return commands;
}

/** @type {Race | null} The race as the server has it. The page shows it too, except while a reconnection replays. */
let received = null;

/**
 * @param {Frame<SessionFrame>} frame
 * @param {boolean} resuming
 */
function show(frame, resuming) {
  if (frame.race) received = foldIn(frame.race, frame.planes, resuming);
  state.progress = frame.progress;
  if (!resuming) Object.assign(state, { race: frame.race ? received : state.race, playing: frame.playing });
  if (received && frame.race && !resuming && frame.progress === null) reached = runOf(received);
  redraw();
}

/** @param {Race} race @returns {Run} */
export function runOf({ opening, changes, frame: { finish, moment, furthest } }) {
  return { recipe: { ...opening, changes, episodes: finish }, moment, furthest };
}

/**
 * @param {RaceFrame} frame
 * @param {Planes[]} planes
 * @param {boolean} resuming
 */
function foldIn(frame, planes, resuming) {
  const race = /** @type {Race} */ (received);
  let earlierCurves = race?.earlierCurves;
  if (frame.recipe) {
    // An edit at the very beginning gives a new recipe, and is a fork like any other.
    const asked = runOnItsWay() !== null;
    const forked = !asked && !resuming && received?.frame.furthest_time && received.frame.time === 0;
    earlierCurves = asked ? null : forked ? race.curves : (state.race?.earlierCurves ?? null);
  } else if (frame.forks > race.frame.forks) {
    earlierCurves = race.curves.map((bins) => [...bins]);
  }
  return Object.assign(withFrame(race, frame, planes), { earlierCurves });
}

/**
 * Brings a race up to date. A frame with a recipe begins a new one.
 * @param {Race | null} before
 * @param {RaceFrame} frame
 * @param {Planes[]} planes
 */
export function withFrame(before, frame, planes) {
  const begun = frame.recipe && { opening: frame.recipe, changes: [], changeTimes: [], curves: planes.map(() => []) };
  const race = /** @type {Race} */ (begun || before);
  if (frame.changes) {
    const { keep, added, times } = frame.changes;
    race.changes = [...race.changes.slice(0, keep), ...added];
    race.changeTimes = [...race.changeTimes.slice(0, keep), ...times];
  }
  for (const learner of frame.learners ?? []) learners.set(learner.name, learner);
  if (frame.world) race.world = frame.world;
  if (frame.cast) [race.panes, race.styles, race.driver] = [frame.cast.panes, frame.cast.styles, frame.cast.driver];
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
    const [episodes, routes, errors, total] = ["episodes", "routes", "errors", "total_reward"].map(read);
    bins.push({
      lastEpisode: read("last_episode"),
      episodes,
      endTime: read("end_time"),
      steps: spread("steps", episodes),
      reward: spread("reward", episodes),
      route: routes ? spread("route", routes) : null,
      total: [total, total, total],
      error: errors ? spread("error", errors) : null,
    });
  }
  return bins;
}

document.addEventListener("visibilitychange", () => send(lookCommand()));
