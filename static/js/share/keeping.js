// Keeps the tab's own run through a reload, or a visit to another page.

/** @import { SavedRun } from "./saved.js" */

// Two labs may share a host, each under its own path.
const KEY = `fabl-run:${location.pathname}`;

/** @returns {SavedRun | null} */
export function keptRun() {
  try {
    const saved = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    return saved?.format === "fabl-run" && saved.version === 1 && saved.view ? saved : null;
  } catch {
    return null;
  }
}

/**
 * Returns false if storage is refused or full.
 * @param {SavedRun} saved
 */
export function keepRun(saved) {
  try {
    // An older run must not come back in place of one that did not fit.
    sessionStorage.removeItem(KEY);
    sessionStorage.setItem(KEY, JSON.stringify(saved));
    return true;
  } catch {
    return false;
  }
}
