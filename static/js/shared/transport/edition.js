// A tab may stay open while the lab is upgraded, and its scripts would then misread the server.

import { pageData } from "../dom.js";

const { edition } = pageData();
let current = true;

/**
 * Reloads the page if the server has changed since it came. Gives whether the answer may be used.
 * @param {string | null | undefined} served the edition that an answer names, if it names one
 */
export function checkEdition(served) {
  if (current && served && served !== edition) {
    current = false;
    location.reload();
  }
  return current;
}
