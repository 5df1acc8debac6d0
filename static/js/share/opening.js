// Decides what the Race page opens on.

import { openingMaze } from "../editor/editor.js";
import { defaultRecipe, openRun } from "../race/actions.js";
import { state } from "../race/state.js";
import { request } from "../shared/api.js";
import { complain } from "../shared/notices.js";

export function openFirstRun() {
  addEventListener("hashchange", followAddress);
  followAddress();
}

async function followAddress() {
  const fragment = location.hash.slice(1);
  // Left in the address bar, it would undo later work at a reload.
  history.replaceState(null, "", location.pathname + location.search);
  if (fragment && (await openLink(fragment))) return;
  if (!state.race) openRun({ recipe: defaultRecipe(openingMaze()) });
}

/** @param {string} fragment */
async function openLink(fragment) {
  try {
    const { recipe, moment, furthest, view } = await (await request("api/links/read", { fragment })).json();
    const { why, camera, ...layers } = view;
    return await openRun({ recipe, moment, furthest }, layers);
  } catch (error) {
    complain(`This link cannot be opened. ${/** @type {Error} */ (error).message}`);
    return false;
  }
}
