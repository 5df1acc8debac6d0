// The browser's storage. It may be switched off or full, and no page may fail for that.

/** @typedef {"full" | "off" | null} Refusal why a value was not stored */

/** @param {"localStorage" | "sessionStorage"} name */
function store(name) {
  return {
    /** Null for what is absent, barred or damaged. @param {string} key */
    read(key) {
      try {
        return JSON.parse(window[name].getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /**
     * @param {string} key
     * @param {unknown} value null to remove it
     * @returns {Refusal}
     */
    write(key, value) {
      try {
        // After a reload, the tab's older state must not pass for one that did not fit.
        if (value === null || name === "sessionStorage") window[name].removeItem(key);
        if (value !== null) window[name].setItem(key, JSON.stringify(value));
        return null;
      } catch (error) {
        return error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "off";
      }
    },
    keys() {
      try {
        return Object.keys(window[name]);
      } catch {
        return [];
      }
    },
  };
}

/** Lasts as long as the tab, through reloads. About 5 MB. */
export const tabStore = store("sessionStorage");
/** Shared by all tabs at this address. About 5 MB. */
export const browserStore = store("localStorage");

// Back may revive a page as it was left, and it would then write its older state over what the tab has done since.
let leftWith = "";
const everything = () => JSON.stringify(tabStore.keys().sort().map(tabStore.read));
// After the page's own listeners, which may still store something.
addEventListener("load", () =>
  addEventListener("pagehide", ({ persisted }) => {
    if (persisted) leftWith = everything();
  }),
);
addEventListener("pageshow", ({ persisted }) => persisted && leftWith !== everything() && location.reload());

export function newId() {
  // randomUUID needs https, which a classroom's server may not have.
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

/** For a live class: nobody can guess it. */
export function newSecret() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

// Nothing tells a page that a tab has closed for good, so what it stashed goes with age.
const STASH_MS = 30 * 24 * 3600 * 1000;

/** @type {Map<string, unknown>} what the browser has not stored yet, or will not */
const inMemory = new Map();
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * Keeps a value that may be too large for `tabStore`, and gives a short id to keep there. Do not alter it afterwards.
 * @param {unknown} value
 */
export function stash(value) {
  const id = `${Date.now()}-${newId()}`;
  inMemory.set(id, value);
  inStash((values) => values.put(value, id)).then((stored) => stored && inMemory.delete(id));
  return id;
}

/** Resolves to undefined if it is gone. @param {string} id @returns {Promise<any>} */
export async function unstash(id) {
  return inMemory.get(id) ?? inStash((values) => values.get(id));
}

/** @param {string} id */
export function dropStash(id) {
  inMemory.delete(id);
  inStash((values) => values.delete(id));
}

/** @param {(values: IDBObjectStore) => IDBRequest} use */
async function inStash(use) {
  try {
    database ??= openStash();
    const transaction = (await database).transaction("values", "readwrite");
    const request = use(transaction.objectStore("values"));
    // A reload may come at any moment.
    transaction.commit();
    await new Promise((oncomplete, onabort) => Object.assign(transaction, { oncomplete, onabort }));
    return request.result;
  } catch {
    return undefined;
  }
}

/** @returns {Promise<IDBDatabase>} */
async function openStash() {
  const request = indexedDB.open("fabl-stash", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("values");
  await new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }));
  const opened = request.result;
  const old = IDBKeyRange.upperBound(String(Date.now() - STASH_MS));
  opened.transaction("values", "readwrite").objectStore("values").delete(old);
  return opened;
}
