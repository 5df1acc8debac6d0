// The classes that this browser has started, and the one that this tab leads. A class's key is kept only here.

import { browserStore, tabStore } from "../../../../shared/storage.js";

/**
 * @typedef {object} OwnClass
 * @property {string} code
 * @property {string} key
 * @property {number} started in milliseconds
 * @property {boolean} ended
 * @property {Record<string, boolean>} revealed for each poll that it was asked. The server tells only of those on the screen
 * @property {Record<string, number>} repeats how often each of a lesson's questions was asked again
 */

const CLASSES_KEY = `fabl-classes-1:${location.pathname}`;
const LED_KEY = `fabl-led-class-1:${location.pathname}`;
const MOST_KEPT = 50;

/** For a browser that stores nothing. @type {OwnClass[]} */
let unstored = [];

/** The newest first. @returns {OwnClass[]} */
export function ownClasses() {
  const stored = browserStore.read(CLASSES_KEY);
  return !unstored.length && Array.isArray(stored) ? stored : unstored;
}

/** Another tab may have changed it since this copy was made. @param {OwnClass} own */
export function upToDate(own) {
  return ownClasses().find(({ code }) => code === own.code) ?? own;
}

/** @param {OwnClass} own */
export function keepClass(own) {
  const others = ownClasses().filter(({ code }) => code !== own.code);
  store([own, ...others].sort((one, other) => other.started - one.started).slice(0, MOST_KEPT));
}

/** @param {string} code */
export function forgetClass(code) {
  store(ownClasses().filter((own) => own.code !== code));
}

/** @param {OwnClass[]} classes */
function store(classes) {
  unstored = browserStore.write(CLASSES_KEY, classes) ? classes : [];
}

/** The class that this tab led before a reload, or before it went to another page. @returns {OwnClass | null} */
export function ledClass() {
  return tabStore.read(LED_KEY)?.own ?? null;
}

/**
 * @param {OwnClass | null} own
 * @param {string} tab it differs at each load, so a page that Back revives is reloaded, and leads again
 */
export function keepLedClass(own, tab) {
  tabStore.write(LED_KEY, own && { own, tab });
}
