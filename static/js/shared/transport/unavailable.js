// How either end of the transport says "not now".

/** The other end is offline or full, so the same request may succeed later. */
export class Unavailable extends Error {}

/** The code with which a socket is closed when the reason is fit to show. */
export const TRY_AGAIN_LATER = 1013;
/** The code with which a socket is closed while nobody looks. It is opened again without a word. */
export const RESTING = 4000;

/**
 * How long to wait before trying again. It is partly random, so that a whole class does not come back at once.
 * @param {number} firstMs the wait doubles with each failure, up to a limit
 * @param {number} failures
 */
export function retryDelay(firstMs, failures) {
  return Math.min(firstMs * 2 ** failures, 3000) * (0.5 + Math.random());
}
