// Shows the game against the agent: the board, the score and whose move it is.

import { changed, find, setText } from "../../../shared/dom.js";
import { list } from "../../../shared/format.js";
import { SIDES, scoreText } from "../catalogue.js";
import { addView, state } from "../state.js";

/** @import { Position } from "../../../shared/server.js" */
/** @import { Board } from "../board.js" */

/** @param {Board} board */
export function mountGameView(board) {
  const [status, quickStart] = [find("#game-status", HTMLElement), find("#quick-start", HTMLElement)];
  const score = find("#score", HTMLElement);
  addView(() => {
    const { part, game, position, thinking, slow, hints, missed } = state;
    if (part !== "play" || !changed(status, [game, position, thinking, slow, hints, missed, isLearning()])) return;
    const { agent, you, turns, moves } = game;
    status.ariaBusy = String(thinking);
    find("#game-controls", HTMLFieldSetElement).disabled = !agent;
    find("#take-back", HTMLButtonElement).disabled = !turns.length;
    find("#hints", HTMLElement).ariaPressed = String(hints);
    find("#hint-key", HTMLElement).classList.toggle("unshown", !(hints && agent));
    find("#hint-key .for-tables", HTMLElement).hidden = agent?.learner === "network";
    find("#play-board", HTMLElement).hidden = score.hidden = !agent;
    if (position) showBoard(board, position);
    else if (agent) board.showWaiting(agent.size, moves.length === 0);
    if (agent && quickStart.contains(document.activeElement)) board.focus();
    quickStart.hidden = agent !== null;
    for (const [index, side] of [...score.children].entries()) {
      setText(find("span", HTMLElement, side), (index === 0) === (you === "black") ? "You" : "Agent");
      setText(find("b", HTMLElement, side), `${position?.discs[index] ?? "–"}`);
    }
    // Words about a position that is on its way out would be read aloud.
    if (position && !slow && position.moves.join() !== moves.join()) return;
    const [headline, sentence, kind = ""] = position && !slow ? describe(position) : describeWithoutPosition();
    find(".caption", HTMLElement, status).dataset.kind = kind;
    setText(find("h2", HTMLElement, status), headline);
    const warning = agent && isLearning() ? " When the training ends, a new game begins." : "";
    setText(find(".caption p", HTMLElement, status), sentence + warning);
  });
}

/** A file that is only being loaded is a training too, but of no moves. */
function isLearning() {
  const { training } = state;
  return training !== null && training !== "cancelled" && training.moves > 0;
}

/**
 * @param {Board} board
 * @param {Position} position
 */
function showBoard(board, { rows, turn, values, moves }) {
  const { game, hints, slow } = state;
  const legal = turn === game.you && !slow ? values : {};
  const worths = Object.values(legal).map((value) => value ?? 0);
  const best = Object.keys(legal).filter((_, index) => worths[index] === Math.max(...worths));
  const chosen = hints && best.length < worths.length ? best : [];
  board.show(rows, { moves: legal, numbers: hints, chosen, last: moves.at(-1), animate: true });
  board.element.dataset.you = game.you;
}

function describeWithoutPosition() {
  const { game, thinking } = state;
  if (!game.agent && isLearning())
    return ["The agent is learning", "It plays against itself first, and then against you."];
  if (!game.agent)
    return ["Choose a board", "An agent learns it by self-play in a few seconds, and then plays against you."];
  if (thinking) return ["One moment", "Waiting for the lab. Your game is kept."];
  return ["This game cannot go on", "Train a new agent, or load one."];
}

/** A headline, a sentence, and perhaps a kind for their colour. @param {Position} position */
function describe({ turn, passed, result, discs, moves, values }) {
  const { game, missed } = state;
  const { you, turns } = game;
  const youPassed = moves.length - (turns.at(-1) ?? -1) > 2;
  const score = scoreText(discs);
  const last = `${youPassed ? "You had to pass, and the" : "The"} agent played ${moves.at(-1)}.`;
  const over = `${youPassed ? `${last} ` : ""}Neither side can move.`;
  if (result === "draw") return [`A draw, ${score}`, over, "draw"];
  if (result === you) return [`You win ${score}`, over, "won"];
  if (result) return [`The agent wins ${score}`, `${over} ${adviceAfterLoss()}`, "lost"];
  if (missed) {
    const legal = list(Object.keys(values));
    return ["Your move", `You cannot play ${missed}. A move must flip a disc: choose from ${legal}.`];
  }
  if (passed === you) return ["You must pass", "You have no legal move, so the agent moves again.", "pass"];
  if (passed) return ["The agent passes", "It has no legal move, so you move again.", "pass"];
  if (turn !== you) return ["The agent's move", moves.length ? `You played ${moves.at(-1)}.` : "Black begins."];
  return ["Your move", moves.length ? last : `You are ${SIDES[you]}. Choose a marked square.`, youPassed ? "pass" : ""];
}

function adviceAfterLoss() {
  const { you, agent } = state.game;
  const perfect = you === "black" && agent?.measures.white_win_chance === 100;
  return perfect
    ? "Black cannot win against this agent. Try playing White."
    : "Take back a move, or try a new game with hints.";
}
