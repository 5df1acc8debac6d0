// Play: a game against the agent. The server knows the rules; the page sends it the agent and the moves so far.

import { request } from "../shared/api.js";
import { find, reducedMotion, setText } from "../shared/dom.js";
import { list } from "../shared/format.js";
import { patiently } from "../shared/jobs.js";
import { bindKeys } from "../shared/keys.js";
import { complain } from "../shared/notices.js";
import { Board } from "./board.js";
import { SIDES } from "./catalogue.js";
import { match, updateMatch } from "./match.js";
import { currentPart } from "./parts.js";

/** @import { Match } from "./match.js" */
/** @import { Colour, Position } from "./types.js" */

// Long enough to see your own move, and to read that you must pass.
const [REPLY_MS, PASS_MS] = [600, 1500];

const board = new Board(find("#play-board", HTMLElement), pick);
const [status, you] = [find("#game-status", HTMLElement), find("#you", HTMLSelectElement)];
const [undoButton, hintsButton] = [find("#undo", HTMLButtonElement), find("#hints", HTMLButtonElement)];

/** @type {Position | undefined} */
let shown;
/** @type {AbortController | null} Set while the agent's answer is awaited or shown. */
let waiting = null;

export function mountGame() {
  const playing = () => currentPart() === "play" && match.agent !== null;
  const toggleHints = () => {
    updateMatch({ hints: !match.hints });
    if (shown) showBoard(shown);
  };
  find("#new-game", HTMLElement).onclick = () => newGame();
  you.onchange = () => newGame({ you: /** @type {Colour} */ (you.value) });
  [undoButton.onclick, hintsButton.onclick] = [undo, toggleHints];
  bindKeys(
    ["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"],
    "Play: choose a square; Enter plays it",
    () => board.focus(),
    playing,
  );
  bindKeys(["u", "Ctrl+z"], "Play: undo", undo, playing);
  bindKeys(["h"], "Play: hints", toggleHints, playing);
  bindKeys(["n"], "Play: new game", () => newGame(), playing);
  if (match.agent) goTo({});
}

/** @param {Partial<Match>} [changes] */
export function newGame(changes) {
  return goTo({ moves: [], turns: [], seed: match.seed + 1, ...changes });
}

/** @param {string} move */
function pick(move) {
  if (waiting || !shown?.turn) return;
  if (move in shown.values) return goTo({ moves: [...shown.moves, move], turns: [...match.turns, shown.moves.length] });
  tell(
    "Your move",
    `You cannot play ${move}. A move must flip a disc: choose from ${list(Object.keys(shown.values))}.`,
    "",
  );
}

function undo() {
  if (match.turns.length) goTo({ moves: match.moves.slice(0, match.turns.at(-1)), turns: match.turns.slice(0, -1) });
}

/** Changes the match, and shows the position and then the agent's answers. @param {Partial<Match>} changes */
async function goTo(changes) {
  waiting?.abort();
  waiting = new AbortController();
  const { signal } = waiting;
  updateMatch(changes);
  [status.ariaBusy, you.value, undoButton.disabled] = ["true", match.you, !match.turns.length];
  const turn = { agent: match.agent?.file, moves: match.moves, you: match.you, seed: match.seed };
  try {
    /** @type {Position[]} */
    const positions = await patiently(async () => (await request("api/othello/turn", turn, signal)).json(), signal);
    for (const [index, position] of positions.entries()) {
      const pause = shown?.passed ? PASS_MS : reducedMotion.matches ? REPLY_MS / 3 : REPLY_MS;
      if (index) await new Promise((wake) => setTimeout(wake, pause));
      signal.throwIfAborted();
      updateMatch({ moves: position.moves });
      show(
        position,
        positions.slice(0, index).some(({ passed }) => passed === match.you),
      );
    }
  } catch (error) {
    if (signal.aborted) return;
    complain(error);
  }
  [waiting, status.ariaBusy] = [null, "false"];
}

/**
 * @param {Position} position
 * @param {boolean} youPassed on the way to it
 */
function show(position, youPassed) {
  const { turn, passed, result, discs, moves } = position;
  shown = position;
  for (const selector of ["#play-board", "#score"]) find(selector, HTMLElement).hidden = false;
  find("#game-controls", HTMLFieldSetElement).disabled = false;
  showBoard(position);
  const quickStart = find("#quick-start", HTMLElement);
  if (quickStart.contains(document.activeElement)) board.focus();
  quickStart.hidden = true;
  for (const [index, side] of [...document.querySelectorAll("#score > span")].entries()) {
    setText(find("span", HTMLElement, side), (index === 0) === (match.you === "black") ? "You" : "Agent");
    setText(find("b", HTMLElement, side), `${discs[index]}`);
  }

  const score = `${Math.max(...discs)}–${Math.min(...discs)}`;
  const last = `${youPassed ? "You had to pass, and the" : "The"} agent played ${moves.at(-1)}.`;
  const over = `${youPassed ? `${last} ` : ""}Neither side can move.`;
  if (result === "draw") tell(`A draw, ${score}`, over, "draw");
  else if (result === match.you) tell(`You win ${score}`, over, "won");
  else if (result) tell(`The agent wins ${score}`, `${over} ${consolation()}`, "lost");
  else if (passed === match.you) tell("You must pass", "You have no legal move, so the agent moves again.", "pass");
  else if (passed) tell("The agent passes", "It has no legal move, so you move again.", "pass");
  else if (turn !== match.you)
    tell("The agent's move", moves.length ? `You played ${moves.at(-1)}.` : "Black begins.", "");
  else
    tell(
      "Your move",
      moves.length ? last : `You are ${SIDES[match.you]}. Choose a marked square.`,
      youPassed ? "pass" : "",
    );
}

function consolation() {
  const perfect = match.you === "black" && match.agent?.measures.white_win_chance === 100;
  return perfect ? "No Black line beats this agent: try playing White." : "Undo, or try a new game with hints.";
}

/** @param {Position} position */
function showBoard({ rows, turn, values, moves }) {
  const legal = turn === match.you ? values : {};
  const worths = Object.values(legal).map((value) => value ?? 0);
  const best = Object.keys(legal).filter((_, index) => worths[index] === Math.max(...worths));
  const chosen = match.hints && best.length < worths.length ? best : [];
  board.show(rows, { moves: legal, numbers: match.hints, chosen, last: moves.at(-1), animate: true });
  board.element.dataset.you = match.you;
  hintsButton.ariaPressed = String(match.hints);
  find("#hint-key", HTMLElement).classList.toggle("unshown", !match.hints);
}

/**
 * @param {string} headline
 * @param {string} sentence
 * @param {string} kind
 */
function tell(headline, sentence, kind) {
  find(".story", HTMLElement, status).dataset.kind = kind;
  setText(find("h2", HTMLElement, status), headline);
  setText(find(".story p", HTMLElement, status), sentence);
}
