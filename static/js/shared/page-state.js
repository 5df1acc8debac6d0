// A page's one state object. Every view is drawn from it, and its kept parts outlast a reload.

import { stash, tabStore, unstash } from "./storage.js";

/**
 * Parts are replaced by `update` and never altered, so a snapshot for Undo needs no copy.
 * @template {Record<string, unknown>} State
 * @param {string} key names the page's storage
 * @param {State} state the defaults
 * @param {{small: (keyof State & string)[], large?: (keyof State & string)[]}} kept large parts come back with `load`
 */
export function pageState(key, state, { small, large = [] }) {
  /** @type {(() => void)[]} */
  const views = [];
  /** @param {string} name */
  const keyOf = (name) => `${key}:${name}`;
  for (const name of small) state[name] = tabStore.read(keyOf(name)) ?? state[name];

  return {
    /** @type {Readonly<State>} */
    state,
    /** @param {() => void} view */
    addView(view) {
      views.push(view);
    },
    /** @param {Partial<State>} [changes] */
    update(changes = {}) {
      const names = Object.keys(changes).filter((name) => changes[name] !== state[name]);
      Object.assign(state, changes);
      for (const name of names) {
        if (small.includes(name)) tabStore.write(keyOf(name), state[name]);
        if (large.includes(name)) tabStore.write(keyOf(name), state[name] === null ? null : stash(state[name]));
      }
      for (const view of views) view();
    },
    async load() {
      for (const name of large) {
        const id = tabStore.read(keyOf(name));
        if (id) state[name] = (await unstash(id)) ?? state[name];
      }
    },
  };
}
