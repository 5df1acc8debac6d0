// What has just happened in self-play: a headline for the back of the hall, and a sentence under it.

import { list, plural, whole } from "../../../shared/format.js";
import { catalogue, SIDES, scoreText, valueText } from "../catalogue.js";

/** @import { Position, SelfPlayScene } from "../../../shared/server.js" */

export const OPENING = "An agent learns Othello by playing itself";

/**
 * @param {SelfPlayScene} scene
 * @returns {[string, string]}
 */
export function describe(scene) {
  const { event, position, settings } = scene;
  const { backward, backtracks } = catalogue.methods[settings.method];
  const [side, others] = [SIDES[position.turn ?? "black"], list(event.others)];
  if (scene.finished)
    return [`Done: ${plural(scene.moves, "move")} of self-play`, `${progress(scene)}Play against it, or reset.`];
  if (scene.step === 0) {
    const plan = backtracks
      ? "Where its best moves tie, it sets a flag, and comes back later."
      : "It begins every game from the start.";
    return [OPENING, `${plan} Press Play.`];
  }
  switch (event.kind) {
    case "flag": {
      const values = new Set([event.move ?? "", ...event.others].map((move) => position.values[move] ?? 0));
      return [
        values.size > 1 ? "Almost a tie: set a flag" : "A tie: set a flag",
        `${side} takes ${event.move} now. The flag keeps ${others} for later.`,
      ];
    }
    case "move":
    case "explore":
      return describeMove(scene, /** @type {Position} */ (scene.before), backward);
    case "end": {
      const lesson = backward
        ? "Every move of the game learns from it, last to first."
        : "Only the last move learns the result.";
      return [resultOf(position), `The game is over. ${lesson}`];
    }
    case "drop":
      return [
        "Re-check: no longer a tie",
        `At the flag ${placeOf(event.line)}, ${others} now ${event.others.length > 1 ? "look" : "looks"} worse than the best move, and will be skipped.`,
      ];
    case "return":
      return [
        "Back to the flag",
        `No restart: the agent jumps to the position ${placeOf(event.line)}, at no cost. ${side} now tries ${event.move}.`,
      ];
    case "restart": {
      const why = `No flag is left, or the limit of ${plural(Number(settings.limit), "return")} is reached. `;
      return ["Restart", `${backtracks ? why : ""}A new game begins, and the agent keeps what it has learnt.`];
    }
  }
}

/**
 * @param {SelfPlayScene} scene
 * @param {Position} before
 * @param {boolean} backward
 * @returns {[string, string]}
 */
function describeMove({ event, position }, before, backward) {
  const [side, value] = [SIDES[before.turn ?? "black"], before.values[event.move ?? ""]];
  const sentences = [
    event.kind === "explore" && "This is a random move, so it sets no flag.",
    Object.keys(before.values).length === 1 && "It is the only legal move.",
    value === null && "It was never tried before.",
    value !== null && `Its Q is ${backward ? "" : "now "}${valueText(value)}, from ${side}'s side.`,
    position.passed && `${SIDES[position.passed]} has no move, and passes.`,
  ];
  return [`${side} plays ${event.move}`, sentences.filter(Boolean).join(" ")];
}

/** @param {Position} position */
function resultOf({ result, discs }) {
  const score = scoreText(discs);
  return result === "black" || result === "white" ? `${SIDES[result]} wins ${score}` : `A draw, ${score}`;
}

/** @param {string[]} line */
function placeOf(line) {
  return line.length ? `after move ${line.length} (${line.at(-1)})` : "at the start";
}

/** @param {SelfPlayScene} scene */
function progress({ moves_to_win: won, settings }) {
  if (won) return `Since move ${whole(won)}, White wins whatever Black plays. `;
  return settings.size > 4 ? "" : "White does not yet win every game. ";
}
