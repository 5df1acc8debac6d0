// This page's part in a live class. Whoever changes it calls redraw().

/** @import { Broadcast, RoomState } from "../../../shared/server.js" */

export const live = {
  /** @type {"lecturer" | "student" | null} */
  role: null,
  code: "",
  /** @type {RoomState | null} as the server last told it */
  room: null,
  /** @type {Broadcast | null} what makes the lecturer's race show itself to the class */
  broadcast: null,
  /** Whether a student has gone off to a copy of the race. */
  exploring: false,
  /** @type {{poll: string, choice: number} | null} a student's vote that the server has not yet counted */
  unsent: null,
  /** @type {((poll: string, choice: number) => void) | null} only a student can */
  vote: null,
};

/** Whether the race on show is the lecturer's, on a student's page. */
export function isFollowing() {
  return live.role === "student" && !live.exploring;
}

/** The question that the class is answering now. */
export function openPoll() {
  const poll = live.room?.status === "open" ? live.room.screen?.polls.at(-1) : undefined;
  return poll && !live.room?.tallies[poll.id]?.revealed ? poll : null;
}
