// Runs a job on the server, and follows its progress. The other end is fabl/web/jobs.py.

import { request, Unavailable } from "./api.js";

/** @typedef {{done: number, total: number, compiling: boolean}} Progress */

/**
 * Resolves to the result. Aborting `signal` stops the job, and rejects with the signal's reason.
 * @template Result
 * @param {string} path
 * @param {unknown} body
 * @param {{signal?: AbortSignal, onProgress?: (progress: Progress) => void, onPartial?: (partial: Result) => void}} [options]
 * @returns {Promise<Result>}
 */
export async function runJob(path, body, { signal, onProgress, onPartial } = {}) {
  const stream = /** @type {ReadableStream} */ ((await request(path, body, signal)).body);
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  for (let unfinished = ""; ; ) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    signal?.throwIfAborted();
    if (value === undefined)
      throw new Unavailable("The server went away before the job was done. Is fabl still running?");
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
