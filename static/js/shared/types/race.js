// The shapes that the server sends and takes. Their Python twins are in fabl/lab and fabl/maze/model.py.

/** @import { Setting, Settings } from "../ui/settings-form.js" */

/**
 * @typedef {object} Maze
 * @property {string[]} grid one string a row, of . # S G H C
 * @property {string[]} thin a digit a cell (1 for a wall to the right, plus 2 for one below), or empty
 * @property {[number, number][]} rewards
 * @property {Rules} rules
 * @property {string} name
 * @property {string} note
 * @property {Record<string, Record<string, number>>} settings
 */
/** @typedef {{step_reward: number, goal_reward: number, hole_reward: number, cliff_reward: number, slip: number, bump: boolean}} Rules */
/** @typedef {{path: number[], shortest_steps: number | null, routes: "none" | "one" | "several", unreachable: number[]}} Analysis */
/** @typedef {{maze: Maze, analysis: Analysis, rewards_only_the_goal: boolean}} World */

/** @typedef {{learner: string, settings: Settings, chosen?: string[] | null}} Pane */
/** @typedef {{tint: string, dash: number}} LineStyle */
/** @typedef {"own" | "hand" | number} Driver */
/** @typedef {{kind: "edit" | "tune" | "forget" | "drive" | "walk", at?: number[]} & Record<string, unknown>} Change */
/** @typedef {{version?: number, maze: Maze, panes: Pane[], seed: number, changes?: Change[], episodes?: number}} Recipe */
/** @typedef {{recipe: Recipe, moment?: number[] | null, furthest?: number[] | null}} Run */

/**
 * @typedef {object} Learner
 * @property {string} name
 * @property {string} label
 * @property {string} summary
 * @property {string} source
 * @property {string} group
 * @property {string} caveat
 * @property {number | null} colour
 * @property {Setting[]} settings
 * @property {{symbols: string, numbers: string, remark: string}[]} formulas
 * @property {"step" | "backward" | "at-once"} timing
 * @property {"return" | "confidence"} values
 * @property {"policy" | "final"} arrows
 * @property {boolean} on_policy
 * @property {boolean} plans
 * @property {boolean} walks
 * @property {boolean} own whether it comes from a file given with --learner
 * @property {{label: string, help: string} | null} workings
 */

/** @typedef {{kind: "log" | "linear" | "signed", low: number, high: number}} Scale */
/** @typedef {{label: string, action: "edit" | "forget" | "tune" | "learner" | "seed" | "truth" | "reset", settings?: Settings, learner?: string}} Remedy */
/** @typedef {{kind: string, title: string, text: string, cells: number[], remedies: Remedy[]}} Diagnosis */
/** @typedef {{gamma: number, solved: boolean, arrows: number, wrong_arrows: number, final_actions: number, right_final_actions: number, error: number | null}} Verdict */
/** @typedef {Record<"step" | "action" | "formula" | "old" | "new" | "alpha" | "gamma" | "x" | "y", number>} Update */

/**
 * @typedef {object} Inspection
 * @property {number} cell
 * @property {number | null} action
 * @property {(number | null)[]} q
 * @property {(number | null)[] | null} best_q
 * @property {number} visits
 * @property {number | null} final
 * @property {boolean} final_is_fresh
 * @property {Update | null} last_update
 * @property {Update[] | null} updates
 * @property {boolean} all_listed
 * @property {number} known_since
 * @property {number | null} forgotten_at
 */

/**
 * @typedef {object} PaneFrame
 * @property {number} steps
 * @property {number} episodes finished ones
 * @property {number} episode_steps
 * @property {number} updates
 * @property {number} goals
 * @property {number} cell
 * @property {"goes-on" | "goal" | "hole" | "cut-off" | "not-begun"} ending
 * @property {boolean} finished
 * @property {number | null} route
 * @property {"unlearnt" | "loops" | "falls" | "ties" | null} fault
 * @property {Partial<Record<"goal" | "route" | "shortest", [episode: number, step: number, time: number]>>} firsts
 * @property {Scale} scale
 * @property {number} curve_from
 * @property {Diagnosis | null} diagnosis
 * @property {[number, number]} [jump]
 * @property {string} [printed]
 * @property {number} [most_visits]
 * @property {Verdict} [truth]
 * @property {Inspection} [inspection]
 */

/** @typedef {{measure: "steps-to-route", winners: number[], results: ({episodes: number, steps: number} | null)[]}} RouteStandings */
/** @typedef {{measure: "return", winners: number[], results: ({success: string, value: string, optimal: boolean} | null)[], gamma: number, best: string | null}} PolicyStandings */
/** @typedef {RouteStandings | PolicyStandings} Standings */

/**
 * @typedef {object} RaceFrame
 * @property {number[]} moment
 * @property {number[]} furthest
 * @property {number} time
 * @property {number} furthest_time
 * @property {number} applied
 * @property {number} finish
 * @property {number} forks
 * @property {PaneFrame[]} panes
 * @property {Standings} standings
 * @property {boolean} one_random_walk
 * @property {Recipe} [recipe]
 * @property {Learner[]} [learners]
 * @property {{keep: number, added: Change[], times: number[]}} [changes]
 * @property {World} [world]
 * @property {{panes: Pane[], styles: LineStyle[], driver: Driver}} [cast]
 */

/** @typedef {import("../transport/connection.js").Frame & {playing: boolean, holding: boolean, progress: number | null, race?: RaceFrame}} Frame */

/**
 * What is on show. It never alters a result.
 * @typedef {object} View
 * @property {"heat" | "wedges" | "visits" | "none"} fill
 * @property {"auto" | "policy" | "final" | "none"} arrows
 * @property {boolean} route
 * @property {boolean} trail
 * @property {boolean} workings
 * @property {boolean} truth
 * @property {"steps" | "route" | "reward"} measure
 * @property {"steps" | "episodes"} clock
 * @property {number | null} speed
 * @property {number | null} cell the one inspected
 */

export {};
