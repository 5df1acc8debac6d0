// What the server sends, and what the page keeps. The other end is fabl/lab/othello/.

/** @import { Figure } from "../figure.js" */
/** @import { Setting, Settings } from "../ui/settings-form.js" */

/** @typedef {"black" | "white"} Colour */
/** @typedef {[number, number]} Discs Black's and White's */

/**
 * @typedef {object} Catalogue
 * @property {{size: number, learner: string, method: string}[]} sizes
 * @property {Record<string, Record<string, Settings>>} defaults by learner and method
 * @property {Record<string, {label: string, help: string, backward: boolean, backtracks: boolean}>} methods
 * @property {Setting[]} settings
 * @property {Record<string, [number, number]>} looks each method's colour and dash
 * @property {string} suffix
 * @property {number} most_bytes
 * @property {Record<number, number>} race_seeds
 */

/**
 * @typedef {object} Position
 * @property {string[]} moves
 * @property {string[]} rows
 * @property {Discs} discs
 * @property {Colour | null} turn
 * @property {Colour | null} passed
 * @property {Colour | "draw" | null} result
 * @property {Record<string, number | null>} values by legal move; null if never tried
 */

/**
 * @typedef {object} Step
 * @property {"restart" | "move" | "explore" | "flag" | "end" | "drop" | "return"} kind
 * @property {string[]} line
 * @property {string} move
 * @property {string[]} others
 */

/** @typedef {Settings & {size: number, method: string}} RunSettings */

/**
 * @typedef {object} Scene
 * @property {RunSettings} settings
 * @property {number} seed
 * @property {boolean} finished
 * @property {number} step
 * @property {number} moves
 * @property {number} games
 * @property {number} returns
 * @property {number} flag_count
 * @property {Step} event
 * @property {Position} position
 * @property {Position | null} before where the move was made
 * @property {string} movers
 * @property {{line: string[], movers: string, discs: Discs}[]} recent
 * @property {{line: string[], remaining: string[]}[]} flags
 * @property {string[][]} rewind
 * @property {number | null} moves_to_win
 */

/**
 * @typedef {object} Agent
 * @property {string} file in base 64 from the server; in the state, its id in the stash
 * @property {number} size
 * @property {"table" | "network"} learner
 * @property {number} moves
 * @property {number} games
 * @property {boolean} full
 * @property {Record<string, number>} measures
 */

/** @typedef {{size: number, moves: number, seeds: number, order?: string}} Contest */

/**
 * @typedef {object} Results
 * @property {number} seeds
 * @property {Record<string, Record<string, number | null>>} rows
 * @property {{winner: "backtrack" | "restart" | null, text: string}[]} verdicts
 * @property {Figure} figure
 */

/** @typedef {{settings: RunSettings, seed: number, step: number, moves: number}} Run */

/**
 * @typedef {object} Race
 * @property {Contest} contest
 * @property {"running" | "done" | "cancelled" | "failed"} status
 * @property {Results | null} results of the seeds so far
 * @property {string} [problem] why it failed
 * @property {string} [prediction] in the lesson
 */

/**
 * @typedef {object} Game
 * @property {Agent | null} agent
 * @property {Colour} you
 * @property {string[]} moves
 * @property {number[]} turns how many moves had been made before each of yours
 * @property {number} seed breaks the agent's ties, and is new in each game
 */

/** @typedef {{size: number, method: string, moves: number}} Regimen */
/** @typedef {{settings?: Settings, agent?: string, moves: number, seed?: number}} Training `agent` is an id in the stash */

export {};
