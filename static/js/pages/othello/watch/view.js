// Shows one step of self-play: the caption, the board, the tree and the tallies.

import { changed, find, make, reducedMotion, setText } from "../../../shared/dom.js";
import { whole } from "../../../shared/format.js";
import { Board } from "../board.js";
import { SIDES, valueText } from "../catalogue.js";
import { addView, state } from "../state.js";
import { describe, OPENING } from "./step-text.js";
import { RETURN_MS, Tree } from "./tree.js";

/** @import { SelfPlayScene } from "../../../shared/server.js" */
/** @import { Run } from "../catalogue.js" */

// After these, the tree needs the room.
const GAMES_BESIDE_KEY = 2;
const READABLE_SPEED = 8;

const board = new Board(find("#watch-board", HTMLElement));
const canvas = find("#tree", HTMLCanvasElement);
const tree = new Tree(canvas);
const caption = find("#caption", HTMLElement);
let rewinding = 0;

export function mountWatchView() {
  const waiting = find("#watch-waiting", HTMLElement);
  let lastStep = Number.NaN;
  addView(() => {
    const { scene, run, pace, part } = state;
    const rushing = pace.playing && (pace.speed ?? Infinity) > READABLE_SPEED;
    const { settings, seed, step } = scene ?? run;
    // A pause or a new speed must not cut an animation short.
    if (part !== "watch" || !changed(caption, [!scene, settings, seed, step, rushing])) return;
    [canvas.hidden, waiting.hidden] = [!scene, Boolean(scene)];
    find("#watch-part .for-tables", HTMLElement).hidden = settings.learner === "network";
    clearTimeout(rewinding);
    if (scene) showScene(scene, step === lastStep + 1 && !rushing, rushing);
    else showWaiting(run, waiting);
    lastStep = scene ? step : Number.NaN;
  });
  // While it plays, the steps come faster than they can be read aloud.
  const spoken = find("#spoken", HTMLElement);
  addView(() => setText(spoken, state.scene && !state.pace.playing ? describe(state.scene).join(". ") : ""));
}

/**
 * @param {Run} run
 * @param {HTMLElement} waiting
 */
function showWaiting({ settings, step, moves }, waiting) {
  showCaption(OPENING, "It will be ready in a moment.", "");
  board.showWaiting(settings.size, step === 0);
  board.element.ariaLabel = "Board";
  setText(
    find("p", HTMLElement, waiting),
    step ? `Replaying the run to move ${whole(moves)}…` : "Preparing the agent…",
  );
  find("#watch-side", HTMLElement).replaceChildren();
  find("#tree-key", HTMLElement).hidden = false;
  showTallies(["–", "–", "–", "–", settings.size === 4 ? "–" : ""]);
}

/**
 * @param {SelfPlayScene} scene
 * @param {boolean} animate
 * @param {boolean} rushing too fast to read single steps
 */
function showScene(scene, animate, rushing) {
  const [headline, sentence] = rushing
    ? ["Learning by self-play", "Pause, or slow down, to follow single steps."]
    : describe(scene);
  // At speed the colours of single steps would flash.
  showCaption(headline, sentence, rushing || scene.finished || !scene.step ? "" : scene.event.kind);

  const rewinds = animate && scene.rewind.length > 0 && !reducedMotion.matches;
  if (rewinds) rewind(scene, 0);
  else showBoard(scene, animate);
  tree.show(scene, animate);
  showSide(scene);
  find("#tree-key", HTMLElement).hidden = scene.games > GAMES_BESIDE_KEY;

  const won = scene.moves_to_win ? `since move ${whole(scene.moves_to_win)}` : "not yet";
  const counts = [scene.moves, scene.games, scene.flag_count, scene.returns].map(whole);
  showTallies([...counts, scene.settings.size === 4 ? won : ""]);
}

/**
 * @param {string} headline
 * @param {string} sentence
 * @param {string} kind
 */
function showCaption(headline, sentence, kind) {
  caption.dataset.kind = board.element.dataset.kind = kind;
  setText(find("h2", HTMLElement, caption), headline);
  setText(find("p", HTMLElement, caption), sentence);
}

/** @param {string[]} tallies an empty one is hidden */
function showTallies(tallies) {
  for (const [index, tally] of document.querySelectorAll("#tallies > div").entries()) {
    tally.toggleAttribute("hidden", !tallies[index]);
    setText(find("dd", HTMLElement, tally), tallies[index]);
  }
}

/**
 * Lifts the discs off, last first.
 * @param {SelfPlayScene} scene
 * @param {number} index
 */
function rewind(scene, index) {
  if (index === scene.rewind.length) return showBoard(scene, true);
  board.show(scene.rewind[index], { animate: true });
  rewinding = setTimeout(() => rewind(scene, index + 1), RETURN_MS / scene.rewind.length);
}

/**
 * @param {SelfPlayScene} scene
 * @param {boolean} animate
 */
function showBoard({ event, position }, animate) {
  const atFlag = event.kind === "flag" || event.kind === "return";
  const marks = atFlag ? { chosen: [event.move ?? ""], flagged: event.others } : { last: position.moves.at(-1) };
  board.show(position.rows, { moves: position.values, numbers: true, animate, ...marks });
  const values = Object.entries(position.values).map(
    ([move, value]) => `${move}: ${value === null ? "never tried" : valueText(value)}`,
  );
  board.element.ariaLabel = `Board: ${position.discs[0]} black discs, ${position.discs[1]} white. ${values.join(", ")}`;
}

/** @param {SelfPlayScene} scene */
function showSide({ position: { turn } }) {
  const disc = make("i", { className: `disc ${turn}` });
  const words = turn ? [disc, `${SIDES[turn]} to move: Q from ${SIDES[turn]}'s side`] : ["Neither side can move"];
  find("#watch-side", HTMLElement).replaceChildren(...words);
}
