// Which students' rules may run in this tab, and the end that runs them. It is in the browser, even beside a server.

import { pageData } from "../dom.js";
import { tabStore } from "../storage.js";
import { end } from "./end.js";
import { RuleEngine } from "./rule-engine.js";
import { workerEnd } from "./worker-end.js";

const KEY = "fabl-allowed-rules";
// Only the newest outlast a reload, because the tab's run needs the same storage.
const MOST_STORED_CHARACTERS = 300_000;

const files = pageData().rule_engine;
const ruleEnd = files && workerEnd(() => new RuleEngine(files, takeBack));
const stored = tabStore.read(KEY);
/** The oldest first. @type {Set<string>} */
const allowed = new Set(Array.isArray(stored) ? stored.filter((code) => typeof code === "string") : []);
/** @type {((code: string, why: string) => void)[]} */
const listeners = [];

/** Null where no rule can run. `editor` is the whole address of a module that exports CodeMirror. */
export const ruleEngine = files && { editor: new URL(files.editor, location.href).href };

/** Call it only because the user has asked to run this very text. @param {string} code */
export function allowRule(code) {
  allowed.delete(code);
  allowed.add(code);
  remember();
}

/** @param {string | null | undefined} code */
export function isAllowed(code) {
  return ruleEnd !== null && typeof code === "string" && allowed.has(code);
}

/** Starts the engine, so that the first rule need not wait for it. */
export function prepareRules() {
  ruleEnd?.prepare();
}

/** @param {(code: string, why: string) => void} listener is told of a rule that hung or crashed, and is no longer allowed */
export function onRuleStopped(listener) {
  listeners.push(listener);
}

/**
 * For the transport: where a request's body or an `open` command must go, and the allowed rule in it, if any.
 * @param {any} message
 */
export function routeOf(message) {
  /** @type {string | null} */
  const code = [message?.code, message?.recipe?.code].find(isAllowed) ?? null;
  return { end: ruleEnd && code !== null ? ruleEnd : end, code };
}

/** @param {string} code @param {string} why */
function takeBack(code, why) {
  allowed.delete(code);
  remember();
  // After the transport has dealt with the loss, which no listener can then hold up.
  for (const listener of listeners) queueMicrotask(() => listener(code, why));
}

function remember() {
  const newest = [...allowed];
  while (newest.join("").length > MOST_STORED_CHARACTERS) newest.shift();
  tabStore.write(KEY, newest);
}
