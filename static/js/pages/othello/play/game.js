// Play: a game against the agent. The server knows the rules; the page sends it the agent and the moves so far.

import { find, reducedMotion } from "../../../shared/dom.js";
import { plural } from "../../../shared/format.js";
import { unstash } from "../../../shared/storage.js";
import { request } from "../../../shared/transport/api.js";
import { withRetries } from "../../../shared/transport/jobs.js";
import { field } from "../../../shared/ui/fields.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { showError } from "../../../shared/ui/notices.js";
import { Board } from "../board.js";
import { SLOW_MS } from "../catalogue.js";
import { addView, state, undoablePiece, update } from "../state.js";
import { mountGameView } from "./view.js";

/** @import { Colour, Position } from "../../../shared/server.js" */
/** @import { Game } from "../state.js" */

// Long enough to see your own move, and to read that you must pass.
const [REPLY_MS, PASS_MS] = [600, 1500];

const remember = undoablePiece("game", "play", labelOf, goTo);
let asking = new AbortController();

export function mountGame() {
  const board = new Board(find("#play-board", HTMLElement), pick);
  const playing = () => state.part === "play" && state.game.agent !== null;
  const toggleHints = () => update({ hints: !state.hints });
  /** @param {string} you */
  const changeSides = (you) => you === state.game.you || newGame({ you: /** @type {Colour} */ (you) });
  addView(field(find("#you", HTMLSelectElement), () => state.game.you, changeSides));
  find("#new-game", HTMLElement).onclick = () => newGame();
  find("#take-back", HTMLElement).onclick = takeBack;
  find("#hints", HTMLElement).onclick = toggleHints;
  bindKeys(
    ["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight"],
    "Play: choose a square; Enter plays it",
    () => board.focus(),
    playing,
  );
  bindKeys(["u"], "Play: take back your last move", takeBack, playing);
  bindKeys(["h"], "Play: hints", toggleHints, playing);
  bindKeys(["n"], "Play: new game", () => newGame(), playing);
  mountGameView(board);
  goTo(state.game, state.missed);
}

/**
 * @param {Partial<Game>} [changes]
 * @param {string} [notice]
 */
export function newGame(changes, notice) {
  change({ moves: [], turns: [], seed: state.game.seed + 1, ...changes }, notice);
}

/** An agent's file, in base 64. @param {string} id @returns {Promise<string>} */
export async function fileOf(id) {
  const file = await unstash(id);
  if (file === undefined) throw new Error("This browser did not keep the agent. Train a new one, or load its file.");
  return file;
}

/** @param {string} move */
function pick(move) {
  const { thinking, position, game } = state;
  if (thinking || !position?.turn) return;
  if (move in position.values) change({ moves: [...game.moves, move], turns: [...game.turns, game.moves.length] });
  else update({ missed: move });
}

function takeBack() {
  const { moves, turns } = state.game;
  if (turns.length) change({ moves: moves.slice(0, turns.at(-1)), turns: turns.slice(0, -1) });
}

/**
 * @param {Partial<Game>} changes
 * @param {string} [notice]
 */
function change(changes, notice) {
  const game = { ...state.game, ...changes };
  remember(game, notice);
  goTo(game);
}

/**
 * A step within one game is small. So is leaving a game in which you have not moved, if its agent stays.
 * @param {Game} game
 * @param {Game} next
 */
function labelOf({ agent, seed, you, moves, turns }, next) {
  const sameLine = moves.every((move, index) => move === (next.moves[index] ?? move));
  const sameGame = seed === next.seed && you === next.you && sameLine;
  if (!agent || (agent.file === next.agent?.file && (sameGame || !turns.length))) return null;
  const game = turns.length ? `, and your game after ${plural(moves.length, "move")}` : "";
  return `The ${agent.size} × ${agent.size} agent that trained for ${plural(agent.moves, "move")}${game}`;
}

/** Shows the game's position, and then the agent's answers. @param {Game} game */
async function goTo(game, missed = "") {
  asking.abort();
  asking = new AbortController();
  const [{ signal }, { agent, moves, you, seed }] = [asking, game];
  const position = agent && agent.size === state.position?.rows.length ? state.position : null;
  const training = state.training === "cancelled" && game !== state.game ? null : state.training;
  const goesOn = agent?.file === state.game.agent?.file && seed === state.game.seed;
  update({ game, missed, position, training, thinking: agent !== null, slow: false });
  if (!agent) return;
  // Even another game's position stays for a moment, so that a quick answer causes no flicker.
  const slow = setTimeout(() => signal.aborted || update({ slow: true, position: goesOn ? position : null }), SLOW_MS);
  try {
    const turn = { agent: await fileOf(agent.file), moves, you, seed };
    /** @type {Position[]} */
    const positions = await withRetries(async () => (await request("api/othello/turn", turn, signal)).json(), signal);
    clearTimeout(slow);
    for (const [index, position] of positions.entries()) {
      const pause = state.position?.passed ? PASS_MS : reducedMotion.matches ? REPLY_MS / 3 : REPLY_MS;
      if (index) await new Promise((wake) => setTimeout(wake, pause));
      signal.throwIfAborted();
      update({
        game: { ...game, moves: position.moves },
        position,
        slow: false,
        thinking: index < positions.length - 1,
      });
    }
  } catch (error) {
    if (signal.aborted) return;
    update({ position: null, thinking: false });
    showError(error);
  }
}
