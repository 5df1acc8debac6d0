// Whether an embed can be seen. A course's page may hold many, and an engine for each would fill a phone's memory.

const GONE_AFTER_MS = 15_000;

const embedded = window !== window.top;
let inSight = !embedded;
let timer = 0;
/** @type {(() => void)[]} */
const waiting = [];
/** @type {(() => void)[]} */
const leaving = [];

if (embedded) {
  new IntersectionObserver((entries) => {
    inSight = entries.at(-1)?.isIntersecting ?? false;
    clearTimeout(timer);
    if (inSight) for (const resume of waiting.splice(0)) resume();
    else timer = setTimeout(() => leaving.map((listener) => listener()), GONE_AFTER_MS);
  }).observe(document.documentElement);
}

/** @returns {Promise<void>} */
export function untilInSight() {
  return new Promise((resume) => (inSight ? resume() : waiting.push(resume)));
}

/** @param {() => void} listener is called when the page has been out of sight for a while */
export function onLongUnseen(listener) {
  leaving.push(listener);
}
