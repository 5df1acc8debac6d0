// The set-up of each tab outlasts a reload, or a visit to the Race page to change the maze.

/** @import { Kind, Plan } from "./types.js" */

const KEY = "fabl-experiments-1";

/** @param {Record<Kind, Plan>} plans */
export function keepPlans(plans) {
  // Storage may be refused, and then the set-up lasts until the page is left.
  try {
    sessionStorage.setItem(KEY, JSON.stringify(plans));
  } catch {}
}

/**
 * @param {(plan: Plan) => boolean} usable
 * @returns {Partial<Record<Kind, Plan>>}
 */
export function keptPlans(usable) {
  try {
    const plans = Object.entries(JSON.parse(sessionStorage.getItem(KEY) ?? "{}"));
    return Object.fromEntries(plans.filter(([, plan]) => usable(plan)));
  } catch {
    return {};
  }
}
