// A copy of the run on a socket of its own, so that filming never moves the user's race.

import { Connection } from "../../../../shared/transport/connection.js";
import { extentOf } from "../../canvas/curve.js";
import { numberedCells } from "../../canvas/numbers.js";
import { lookCommand, withFrame } from "../../client.js";
import { marksOf } from "../../marks.js";
import { learnerOf, state } from "../../state.js";
import { placeNow } from "./slide.js";

/** @import { RaceCommand, SessionFrame, SetView } from "../../../../shared/server.js" */
/** @import { Run } from "../../runs.js" */
/** @import { Race } from "../../state.js" */

// How many steps are searched for the learners' routes, and how much longer the film then goes on.
const [LOOK_AHEAD, AFTERWARDS] = [1_000_000, 1.2];
// Where there is no route to wait for, a film shows this many episodes.
const [PREDICTED_EPISODES, ENDLESS_EPISODES] = [100, 20];

export class Replay {
  #race = /** @type {Race} */ (/** @type {unknown} */ (null));
  #playing = false;
  #onFrame = () => {};
  /** A run with a rule moves the socket, and the new session needs these too. @type {RaceCommand[]} */
  #settings = [];
  /** @type {Connection<SessionFrame, RaceCommand>} */
  #connection;
  /** @type {Promise<never>} */
  #aborted;

  /** @param {AbortController} work aborting it closes the socket, and a failure aborts it with the error */
  constructor(work) {
    const fail = (/** @type {string} */ why) => work.abort(new Error(why));
    this.#connection = new Connection(
      "ws/race",
      () => this.#settings,
      ({ race, planes, playing, refusals }) => {
        if (refusals.length) return fail(refusals[0].text);
        if (race) this.#race = withFrame(this.#race, race, planes);
        this.#playing = playing;
        this.#onFrame();
      },
      (why) => fail(`${why} No film was saved, and your race is as it was.`),
    );
    this.#aborted = new Promise((_, reject) => {
      work.signal.addEventListener("abort", () => reject(work.signal.reason));
    });
    this.#aborted.catch(() => this.#connection.close());
  }

  /**
   * Runs as far as `to` on the timeline, which may lie ahead of the user's race. With null, it runs until the learners
   * have their routes. Resolves to the place, which is earlier if the race ends before it.
   * @param {Run} run
   * @param {number | null} to
   */
  async open({ recipe, moment, furthest = moment }, to) {
    const { clock } = state.view;
    // The panes of a rewound race may stand at different steps, and a film up to now must end just there.
    const isPast = to !== null && state.race && to <= placeNow(state.race);
    const needed = (isPast ? moment : furthest)?.map((steps) =>
      clock === "steps" ? Math.min(steps, to ?? steps) : steps,
    );
    const look = /** @type {SetView} */ (lookCommand(numberedCells(state.slideGeometries)));
    this.#settings = [
      { ...look, cell: null, why: null, hidden: false },
      { type: "pace", speed: null, clock },
    ];
    await Promise.all([
      ...this.#settings.map((command) => this.#send(command)),
      this.#send({ type: "open", recipe, moment: needed ?? null, furthest: null }),
    ]);
    const reach = () => Math.ceil(extentOf(this.#race).furthest);
    if (to !== null) {
      // Any pane may be in the middle of the episode in which the others have arrived.
      if (reach() < to) await this.#playUntil(() => reach() > to + 1);
      return Math.min(to, reach());
    }
    const routes = () => marksOf(this.#race).filter(({ kind, time }) => kind === "route" && time <= LOOK_AHEAD);
    const seekers = this.#race.panes.filter((_, pane) => !learnerOf(this.#race, pane).predicts).length;
    const { endless } = this.#race.world.maze.rules;
    if (endless || !seekers) return this.#placeAfter(endless ? ENDLESS_EPISODES : PREDICTED_EPISODES);
    await this.#playUntil(() => routes().length === seekers || this.#race.frame.time >= LOOK_AHEAD);
    const last = Math.max(0, ...routes().map(({ place }) => place));
    return last ? Number(Math.ceil(AFTERWARDS * last).toPrecision(2)) : Math.min(reach(), LOOK_AHEAD);
  }

  /** Where every pane has had that many episodes, or has finished. @param {number} count */
  async #placeAfter(count) {
    const isThere = () => this.#race.frame.panes.every(({ episodes, finished }) => finished || episodes >= count);
    await this.#playUntil(() => isThere() || this.#race.frame.time >= LOOK_AHEAD);
    const ends = this.#race.curves.map((bins) => bins[count - 1] ?? bins.at(-1));
    const places = ends.map((bin) => (state.view.clock === "steps" ? bin?.endTime : bin?.lastEpisode) ?? LOOK_AHEAD);
    return Math.min(Math.max(...places), LOOK_AHEAD, Math.ceil(extentOf(this.#race).furthest));
  }

  /** The race at that place on the timeline. The next call changes it. @param {number} to */
  async at(to) {
    await this.#send({ type: "seek", axis: state.view.clock, to });
    return this.#race;
  }

  /** @param {() => boolean} isThere */
  async #playUntil(isThere) {
    await this.#send({ type: "play", until: null });
    while (this.#playing && !isThere()) {
      const nextFrame = new Promise((wake) => {
        this.#onFrame = () => wake(null);
      });
      await Promise.race([this.#aborted, nextFrame]);
    }
    await this.#send({ type: "pause" });
  }

  /** @param {RaceCommand} command */
  async #send(command) {
    if (!(await Promise.race([this.#aborted, this.#connection.send(command)])))
      throw new Error("The lab could not replay this race.");
  }
}
