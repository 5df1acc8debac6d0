// Plans and values, as people read and type them.

import { plural } from "../../shared/format.js";
import { learnerOf, panesOf } from "./state.js";

/** @import { Axis, Maze, Pane, Settings, Value } from "../../shared/server.js" */
/** @import { AnyPlan } from "./state.js" */

const TITLES = { compare: "Compare", paper: "The paper", sweep: "Sweep", survey: "Survey" };

/** A list as people type it: "0.1, 0.5" or "on off". The server checks each value. @param {string} text */
export function valuesIn(text) {
  /** @type {Map<string, Value>} */
  const words = new Map(Object.entries({ on: true, true: true, off: false, false: false }));
  const parts = text.replaceAll("−", "-").match(/[^\s,;]+/g) ?? [];
  return parts.map((part) => words.get(part.toLowerCase()) ?? (Number.isFinite(Number(part)) ? Number(part) : part));
}

/** @param {Value[]} values */
export function typed(values) {
  return values.map((value) => (typeof value === "boolean" ? (value ? "on" : "off") : value)).join(", ");
}

/**
 * The known settings that have a Greek letter, and any others that the user has changed or varies.
 * @param {Pane} pane
 * @param {Settings} known
 * @param {Axis[]} [axes]
 */
export function inBrief(pane, known, axes = []) {
  return learnerOf(pane)
    .settings.flatMap(({ name, label, advanced }) => {
      const letter = advanced ? undefined : label.match(/(\p{Script=Greek}|\bn)$/u)?.[0];
      if (axes.some(({ setting }) => setting === name)) return `${letter ?? label} varies`;
      return name in known && (letter || name in pane.settings) ? `${letter ?? label} ${typed([known[name]])}` : [];
    })
    .join(", ");
}

/**
 * Names an experiment in the list of what can be brought back.
 * @param {AnyPlan} plan
 * @param {Maze} [maze]
 */
export function summary(plan, maze) {
  const names = panesOf(plan).map((pane) => {
    const settings = inBrief(pane, pane.settings, plan.axes);
    return learnerOf(pane).label + (settings && ` (${settings})`);
  });
  const where = maze ? ` on ${maze.name || "your maze"}` : "";
  return `${TITLES[plan.kind]}${where}: ${[...names, plural(plan.trials, "trial"), `seed ${plan.seed}`].join(", ")}`;
}
