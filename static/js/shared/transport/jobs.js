// Runs a job on the server, and follows its progress. The other end is fabl/web/jobs.py.

import { dismiss, notify } from "../ui/notices.js";
import { request } from "./api.js";
import { end } from "./end.js";
import { routeOf } from "./rules.js";
import { retryDelay, Unavailable } from "./unavailable.js";

/** @import { Api, JobProgress } from "../server.js" */

/** @typedef {Omit<JobProgress, "type">} Progress */

// The server reports ten times a second, so a job that is silent for this long has lost its connection.
const SILENT_MILLISECONDS = 10_000;

/**
 * Tries until the server answers. `attempt` must give the same result each time.
 * @template Result
 * @param {() => Promise<Result>} attempt
 * @param {AbortSignal} [signal]
 */
export async function withRetries(attempt, signal) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      // Under the socket's key, so that one outage makes one notice.
      const why = end.canFallSilent ? "The server is offline or busy." : error.message;
      notify(`${why} Trying again… Nothing is lost.`, { key: "connection", problem: true });
    }
    await new Promise((wake) => {
      setTimeout(wake, retryDelay(400, failures));
      signal?.addEventListener("abort", wake);
    });
    // A hidden tab gets no animation frames, so it asks for nothing.
    await new Promise(requestAnimationFrame);
    dismiss("connection");
    signal?.throwIfAborted();
  }
}

/**
 * Resolves to the result. Aborting `signal` stops the job, and rejects with the signal's reason.
 * @template {keyof Api} Path
 * @param {Path} path
 * @param {Api[Path]["body"]} body
 * @param {{signal?: AbortSignal, onProgress?: (progress: Progress) => void, onPartial?: (partial: Api[Path]["reply"]) => void}} [options]
 * @returns {Promise<Api[Path]["reply"]>}
 */
export async function runJob(path, body, { signal, onProgress, onPartial } = {}) {
  const { canFallSilent } = routeOf(body).end;
  const stream = /** @type {ReadableStream} */ ((await request(path, body, signal, true)).body);
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  for (let unfinished = ""; ; ) {
    const alarm = setTimeout(() => canFallSilent && reader.cancel(), SILENT_MILLISECONDS);
    const { value } = await reader
      .read()
      .catch((error) => (canFallSilent ? { value: undefined } : Promise.reject(error)))
      .finally(() => clearTimeout(alarm));
    signal?.throwIfAborted();
    if (value === undefined) throw new Unavailable("The connection to the lab was lost before the job was done.");
    const lines = value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const message = JSON.parse(line);
      if (message.type === "result") return message.value;
      if (message.type === "error") throw new Error(message.error);
      if (message.type === "partial") onPartial?.(message.value);
      else onProgress?.(message);
    }
  }
}
