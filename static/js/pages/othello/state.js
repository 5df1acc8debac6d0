// The Othello page's one state object, and how its parts are undone.

import { pageState } from "../../shared/page-state.js";
import { stash, tabStore } from "../../shared/storage.js";
import { undoable } from "../../shared/ui/undo.js";
import { firstRun, usualContest, usualTraining } from "./catalogue.js";

/** @import { Colour, Contest, ContestResults, OthelloSettings, Position, SelfPlayScene, Trained, Training as TrainingRequest } from "../../shared/server.js" */

/**
 * @typedef {object} Race
 * @property {Contest} contest
 * @property {"running" | "done" | "cancelled" | "failed"} status
 * @property {ContestResults | null} results of the seeds so far
 * @property {string} [problem] why it failed
 * @property {string} [prediction] in the lesson
 */

/**
 * Its `agent` is an id in the stash. The server fills in the settings that are left out.
 * @typedef {Omit<TrainingRequest, "settings"> & {settings?: Partial<OthelloSettings>}} Training
 */

/**
 * @typedef {object} Game
 * @property {Trained | null} agent its `file` is an id in the stash
 * @property {Colour} you
 * @property {string[]} moves
 * @property {number[]} turns how many moves had been made before each of yours
 * @property {number} seed breaks the agent's ties, and is new in each game
 */

export const PARTS = ["watch", "race", "play", "lesson"];

const kept = {
  /** Watch's run as it was last asked for, which may be ahead of `scene`. */
  run: firstRun(),
  /** @type {{playing: boolean, speed: import("../../shared/ui/playback.js").Speed}} */
  pace: { playing: false, speed: 2 },
  /** What the Race form says. `race` has the contest that was run. */
  contest: usualContest(4),
  race: /** @type {Race | null} */ (null),
  lesson: /** @type {Race | null} */ (null),
  /** @type {Game} */
  game: { agent: null, you: "black", moves: [], turns: [], seed: 0 },
  hints: false,
  /** The square last picked, if it was no legal move. */
  missed: "",
  /** What the training form says. */
  regimen: usualTraining(4),
  training: /** @type {Training | "cancelled" | null} */ (null),
};

export const { state, update, addView } = pageState(
  "fabl-othello-2",
  {
    ...kept,
    part: partInAddress(),
    /** Null while the server is slow to show `run`. */
    scene: /** @type {SelfPlayScene | null} */ (null),
    /** It may be behind `game`, and is null while the server is slow to show another game. */
    position: /** @type {Position | null} */ (null),
    /** Whether the agent's answer is awaited. */
    thinking: false,
    /** Whether it has been awaited for long enough to say so. */
    slow: false,
  },
  { small: /** @type {(keyof typeof kept)[]} */ (Object.keys(kept)) },
);

/** The address's fragment names the part on show, so Back works. */
export function partInAddress() {
  return PARTS.find((part) => location.hash === `#${part}`) ?? "watch";
}

/** @param {string} part */
export function showPart(part) {
  if (part !== partInAddress()) location.hash = part;
  update({ part });
}

/**
 * Makes a piece of the state undoable. Call the result just before an action replaces that piece.
 * @template {keyof typeof kept} Name
 * @param {Name} name
 * @param {string} part where it is shown
 * @param {(value: (typeof kept)[Name], next: (typeof kept)[Name]) => string | null} label null for a small step
 * @param {(value: (typeof kept)[Name]) => unknown} [restore]
 */
export function undoablePiece(name, part, label, restore = (value) => update({ [name]: value })) {
  /** @param {{value: (typeof kept)[Name]}} next */
  const capture = (next) => {
    const value = /** @type {typeof kept} */ (state)[name];
    const text = label(value, next.value);
    return { state: { value }, label: text ?? "", minor: text === null };
  };
  const remember = undoable(`othello-${name}`, capture, ({ value }) => {
    restore(value);
    showPart(part);
  });
  /** @type {(next: (typeof kept)[Name], notice?: string) => () => void} */
  return (next, notice) => remember(capture({ value: next }), notice);
}

/** Version 1 kept the game alone, with the agent's file inside it. */
export function migrate() {
  const key = "fabl-othello-1";
  const { agent, hints = false, ...game } = tabStore.read(key) ?? {};
  tabStore.write(key, null);
  if (!agent) return;
  update({
    game: { ...game, agent: { ...agent, file: stash(agent.file) } },
    hints,
    regimen: usualTraining(agent.size),
  });
}
