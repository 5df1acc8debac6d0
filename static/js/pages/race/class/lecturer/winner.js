// "Which pane wins?", by the measure of the race's standings.

import { plural } from "../../../../shared/format.js";
import { isFinished } from "../../actions.js";
import { isRunning } from "../../client.js";
import { episodeName, isWaiting, labelOf, learnerOf, state } from "../../state.js";

/** @import { Race } from "../../state.js" */

/** Throws an Error that is fit to show, if there is nothing to predict. @param {Race} race */
export function winnerQuestion(race) {
  const { standings, finish } = race.frame;
  if (race.panes.length < 2) throw new Error("This race has only one pane. Add a learner first.");
  if (race.panes.some((_, pane) => isWaiting(race, pane))) throw new Error("Run the code of “My own rule” first.");
  if (standings.measure === "error" && !standings.comparable)
    throw new Error("These errors cannot be compared. Give every pane the same policy and γ first.");
  if (standings.measure === "error" && standings.results.includes(null))
    throw new Error("The exact values are not known here, so no pane can win.");
  if (standings.measure !== "error" && race.panes.filter((_, pane) => !learnerOf(race, pane).predicts).length < 2)
    throw new Error("A pane that only predicts does not compete here. Add another learner first.");
  if (isFinished(race) || finalChoice(race) !== null)
    throw new Error("This race is already decided. Reset it or rewind it, and then ask.");
  const atEnd = `when the race ends at ${plural(finish, episodeName(race))}`;
  const byChances = race.panes.some((_, pane) => learnerOf(race, pane).has_preferences);
  const measure = {
    return: `has the ${byChances ? "policy with the highest return" : "highest return with no exploring"}, ${atEnd}`,
    error: `has the lowest error against the exact values, ${atEnd}`,
    "steps-to-route": "needs the fewest steps to find a route",
  }[standings.measure];
  const choices = [...race.panes.map((_, pane) => labelOf(race, pane)), "A tie"];
  return { text: `Which pane wins? The winner ${measure}.`, choices };
}

/** The right choice, or none if nobody has won. Null while the race is undecided. @param {Race} race */
export function winnerAnswer(race) {
  const choice = finalChoice(race);
  if (choice !== null) return [choice];
  return isFinished(race) && !isRunning() ? [] : null;
}

/** The right choice, once playing on cannot change it. @param {Race} race */
function finalChoice(race) {
  const { standings, panes } = race.frame;
  const { winners } = standings;
  if (!winners.length) return null;
  const fewest = standings.measure === "steps-to-route" ? (standings.results[winners[0]]?.steps ?? 0) : Infinity;
  const isOut = (/** @type {number} */ pane) => standings.measure !== "error" && learnerOf(race, pane).predicts;
  // Counted in episodes, a pane may be behind in steps, and still win.
  const isFinal = panes.every(
    ({ steps, finished }, pane) => finished || steps >= fewest || hasRoute(race, pane) || isOut(pane),
  );
  // While the race plays, returns may be worked out only in part.
  if (!isFinal || (standings.measure === "return" && state.playing)) return null;
  return winners.length > 1 ? panes.length : winners[0];
}

/**
 * @param {Race} race
 * @param {number} pane
 */
function hasRoute({ frame: { standings } }, pane) {
  return standings.measure === "steps-to-route" && standings.results[pane] !== null;
}
