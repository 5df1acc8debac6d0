// What the caption says of the race as a whole.

import { LAYERS } from "../../maze/layers.js";
import { list, plural, whole } from "../../shared/format.js";
import { groupBy } from "../../shared/values.js";
import { isFollowing } from "./class/state.js";
import { isWaiting, labelOf, learnerOf, offeredMazes, state } from "./state.js";

/** @import { ErrorStandings, Maze, PolicyStandings, RouteStandings } from "../../shared/server.js" */
/** @import { Race } from "./state.js" */

const CLICK = matchMedia("(pointer: coarse)").matches ? "tap" : "click";
const UPDATES = {
  step: ["updates one cell", "update one cell"],
  spreading: ["learns from this step", "learn from this step"],
  tiles: ["updates that move across its tiles", "update that move across their tiles"],
  backward: ["updates each cell of the walk, last to first", "update each cell of the walk, last to first"],
  "at-once": ["updates every visited cell at once", "update every visited cell at once"],
  own: ["does what its code says", "do what their code says"],
};

/**
 * What to say when no diagnosis is on show.
 * @param {Race} race
 * @param {boolean} [overview] whether a pane must be enlarged before it can be used
 */
export function captionOf(race, overview = false) {
  const { panes, time, standings, one_random_walk } = race.frame;
  const unrun = panesWhere(race, (pane) => isWaiting(race, pane));
  if (unrun.length) return `The code of ${names(race, unrun)} is not running, so there is no result yet.`;
  const walkers = panesWhere(race, (pane) => learnerOf(race, pane).walks);
  const [first, everyPane] = [
    panes[walkers[0]],
    walkers.length === panes.length ? "Every pane" : "Each pane that walks",
  ];
  const atGoal = first && walkers.every((pane) => panes[pane].ending === "goal" && panes[pane].steps === first.steps);
  if (race.driver === "hand" && !atGoal) {
    return isFollowing()
      ? `The lecturer is driving by hand. ${everyPane} learns from that walk.`
      : `You are driving: use the arrow keys or the arrow buttons. ${everyPane} learns from your walk.`;
  }
  if (time === 0) return `${noteOn(race.world.maze)} ${invitation(overview)}`;
  const isFirst = walkers.every((pane) => panes[pane].goals === 1);
  if (atGoal && (isFirst || race.driver === "hand"))
    return `${isFirst ? "The first goal" : "The goal"}. ${updatesAtGoal(race, walkers)}.`;
  const noGoalYet = panes.every(({ goals }) => !goals);
  if (one_random_walk && noGoalYet && race.driver === "own" && standings.measure !== "return") {
    const all = ["It walks at random", ...["Both", "All three", "All four"].map((who) => `${who} walk the same way`)];
    return `${all[panes.length - 1]} until the first goal: with no reward yet, there is nothing to learn from.`;
  }
  const leader =
    typeof race.driver === "number" ? `${everyPane} learns from the walk of ${labelOf(race, race.driver)}. ` : "";
  if (standings.measure === "error") return leader + byError(race, standings);
  const predictors = panesWhere(race, (pane) => learnerOf(race, pane).predicts);
  const verbs = predictors.length > 1 ? "only predict, and do" : "only predicts, and does";
  const aside = predictors.length ? ` ${names(race, predictors)} ${verbs} not compete.` : "";
  return leader + (standings.measure === "return" ? byReturn(race, standings) : byRoute(race, standings)) + aside;
}

/** What the reader can do before the race begins. @param {boolean} overview */
function invitation(overview) {
  const [play, use] = isFollowing() ? ["", "You can"] : ["Press Play. ", "Drag on a maze to draw, or"];
  return play + (overview ? "Tap a maze to enlarge it." : `${use} ${CLICK} a cell to inspect it.`);
}

/** An offered maze's note need not be true of a copy that was edited. @param {Maze} maze */
function noteOn(maze) {
  const task = (/** @type {Maze} */ world) =>
    JSON.stringify([world.grid, world.thin, LAYERS.map((layer) => world[layer]), Object.entries(world.rules).sort()]);
  const originals = Object.values(offeredMazes).filter(({ note }) => note && note === maze.note);
  return originals.length && !originals.map(task).includes(task(maze)) ? "" : maze.note;
}

/**
 * @param {Race} race
 * @param {number[]} walkers
 */
function updatesAtGoal(race, walkers) {
  const kindOf = (/** @type {number} */ pane) => {
    const [{ own, timing, workings, predicts }, { n, lambda }] = [learnerOf(race, pane), race.panes[pane].settings];
    if (own) return "own";
    const moves = Math.min(Number(n), race.frame.panes[pane].episode_steps);
    if (timing !== "step" || !workings || moves === 1 || (predicts && lambda === 0)) return timing;
    return moves || (workings.tiles ? "tiles" : "spreading");
  };
  const phrasesOf = (/** @type {ReturnType<typeof kindOf>} */ kind) =>
    typeof kind === "number" ? [`updates its last ${kind} moves`, `update their last ${kind} moves`] : UPDATES[kind];
  return [...groupBy(walkers, kindOf)]
    .map(([kind, panes]) => `${names(race, panes)} ${phrasesOf(kind)[Number(panes.length > 1)]}`)
    .join("; ");
}

/**
 * @param {Race} race
 * @param {RouteStandings} standings
 */
function byRoute(race, { results, winners }) {
  const { panes, time } = race.frame;
  const took = (/** @type {number} */ pane) => results[pane]?.steps ?? 0;
  const fresh = panesWhere(race, (pane) => !took(pane) && panes[pane].route);
  const unit = fresh.every((pane) => !learnerOf(race, pane).walks) ? "sweep" : "episode";
  const counted = fresh.length ? ` The new route of ${names(race, fresh)} will count when the ${unit} ends.` : "";
  if (!winners.length)
    return (
      counted || "No route yet. A route appears when the best actions lead all the way from the start to the goal."
    );
  const others = panesWhere(race, (pane) => took(pane) && !winners.includes(pane));
  const later = [...groupBy(others, took)]
    .sort(([one], [other]) => one - other)
    .map(([steps, group]) => ` ${names(race, group)} took ${whole(steps)}.`);
  const lead =
    rivals(race).length > 1
      ? `Fewest steps to a route: ${names(race, winners)}, with ${whole(took(winners[0]))}.`
      : `${names(race, winners)} had a route after ${plural(took(winners[0]), "step")}.`;
  // Left alone, a route can come and go many times a second, and the caption would flicker.
  const upset = race.changes.some(
    ({ kind }, index) => (kind === "edit" || kind === "forget") && race.changeTimes[index] <= time,
  );
  const waiting = rivals(race).filter((pane) => !took(pane) && !panes[pane].route);
  const lost = panesWhere(race, (pane) => upset && took(pane) && !panes[pane].route);
  return lead + later.join("") + counted + lacking(race, waiting, "yet") + lacking(race, lost, "now");
}

/**
 * @param {Race} race
 * @param {PolicyStandings} standings
 */
function byReturn(race, { results, winners, best }) {
  const unknown = rivals(race).filter((pane) => !results[pane]);
  if (unknown.length) {
    const when = state.playing ? " while the race runs" : "";
    return `No winner is known: the policy of ${names(race, unknown)} reaches too many cells for its return to be computed${when}.`;
  }
  const possible = best ? ` The best possible is ${best}.` : "";
  const leader = results[winners[0]];
  const [alone, byChances] = [
    rivals(race).length === 1,
    panesWhere(race, (pane) => learnerOf(race, pane).has_preferences),
  ];
  const mixed = byChances.length && byChances.length < rivals(race).length;
  const way = byChances.length && !mixed ? `${alone ? "its" : "their"} chances` : "no exploring";
  const aside = mixed
    ? ` ${names(race, byChances)} ${byChances.length > 1 ? "are judged by their" : "is judged by its"} chances.`
    : "";
  if (!leader) {
    const whose = alone ? `the policy of ${names(race, rivals(race))}` : "every policy";
    return `With ${way}, ${whose} may never reach an end.${possible}${aside}`;
  }
  const how = winners.every((pane) => race.frame.panes[pane].aimless) ? ", by moving at random" : "";
  const lead = alone
    ? `With ${way}, the return of ${names(race, winners)} is ${leader.value}${how}.`
    : `Highest return with ${way}: ${names(race, winners)}, with ${leader.value}${how}.`;
  return lead + (leader.optimal ? " That is the best possible." : possible) + aside;
}

/**
 * @param {Race} race
 * @param {ErrorStandings} standings
 */
function byError(race, { results, winners, comparable }) {
  if (!comparable)
    return "No winner: the panes do not all predict the same policy at the same γ, so their errors cannot be compared.";
  if (!winners.length) return "The exact values are not known here, so there is no error to show.";
  const lowest = results[winners[0]];
  if (results.length === 1) return `The error of ${names(race, winners)} against the exact values is ${lowest}.`;
  const others = panesWhere(race, (pane) => !winners.includes(pane)).map(
    (pane) => ` ${labelOf(race, pane)} has ${results[pane]}.`,
  );
  return `Lowest error against the exact values: ${names(race, winners)}, with ${lowest}.${others.join("")}`;
}

/** The panes that improve a policy. @param {Race} race */
function rivals(race) {
  return panesWhere(race, (pane) => !learnerOf(race, pane).predicts);
}

/**
 * @param {Race} race
 * @param {number[]} panes
 * @param {string} when
 */
function lacking(race, panes, when) {
  return panes.length ? ` ${names(race, panes)} ${panes.length > 1 ? "have" : "has"} none ${when}.` : "";
}

/**
 * @param {Race} race
 * @param {(pane: number) => unknown} test
 */
function panesWhere(race, test) {
  return [...race.panes.keys()].filter(test);
}

/**
 * @param {Race} race
 * @param {number[]} panes
 */
function names(race, panes) {
  return list(panes.map((pane) => labelOf(race, pane)));
}
