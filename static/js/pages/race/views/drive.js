// Who picks the moves: each learner, a person, or one pane for all.

import { MOVES } from "../../../maze/grid.js";
import { button, changed, find, make } from "../../../shared/dom.js";
import { bindKeys } from "../../../shared/ui/keys.js";
import { closePopover } from "../../../shared/ui/popovers.js";
import { makeChange } from "../actions.js";
import { isLocked } from "../audience.js";
import { isFollowing } from "../class/state.js";
import { addView, labelOf, learnerOf, state } from "../state.js";
import { paneViews } from "./panes.js";

/** @import { Driver } from "../../../shared/server.js" */

export function isDriving() {
  return state.race?.driver === "hand" && !isFollowing();
}

/** @param {number} action */
function walk(action) {
  makeChange({ kind: "walk", moves: MOVES[action].letter });
}

/** For those with no arrow keys. A click on the maze inspects, as it always does. */
function mountPad() {
  const pad = make("div", { id: "drive-pad", className: "group", role: "group", ariaLabel: "Drive", hidden: true });
  for (const [action, { name, arrow }] of MOVES.entries()) {
    const control = pad.appendChild(button(arrow, () => walk(action), "square primary"));
    Object.assign(control, { ariaLabel: `Go ${name}`, title: `Go ${name} (${arrow})` }).toggleAttribute("data-repeats");
  }
  find("#caption-bar", HTMLElement).append(pad);
  addView(() => {
    pad.hidden = !isDriving() || isLocked();
  });
}

export function mountDrive() {
  mountPad();
  const [form, leaders] = [find("#drive", HTMLFormElement), find("#leaders", HTMLElement)];
  const opener = find("#drive-button", HTMLButtonElement);
  form.onchange = async () => {
    const value = String(new FormData(form).get("driver"));
    // On a phone this form is far below the mazes that are to be driven in.
    if (value === "hand") scrollTo(0, 0);
    await makeChange({ kind: "drive", driver: /** @type {Driver} */ (/\d/.test(value) ? Number(value) : value) });
    changed(form, null);
  };
  form.onclick = ({ target, detail }) => {
    if (detail && target instanceof HTMLInputElement) closePopover();
  };
  form.addEventListener("closed", () => {
    if (new FormData(form).get("driver") === "hand") paneViews[0].canvas.focus({ preventScroll: true });
  });
  const keys = MOVES.map(({ key }) => key);
  bindKeys(keys, "Drive by hand, or move the cursor in a maze", ({ key }) => walk(keys.indexOf(key)), isDriving);

  addView((race) => {
    const labels = race.panes.map((_, pane) =>
      race.panes.length > 1 && learnerOf(race, pane).walks ? labelOf(race, pane) : null,
    );
    if (changed(leaders, labels))
      leaders.replaceChildren(...labels.flatMap((label, pane) => (label ? [leaderChoice(label, pane)] : [])));
    if (!changed(form, [labels, race.driver])) return;
    for (const input of form.querySelectorAll("input")) input.checked = input.value === String(race.driver);
    opener.classList.toggle("active", race.driver !== "own");
  });
}

/**
 * @param {string} label
 * @param {number} pane
 */
function leaderChoice(label, pane) {
  const text = make(
    "span",
    {},
    `Same experience: ${label}'s`,
    make("small", {}, "All panes learn from this learner's walk."),
  );
  return make(
    "label",
    { className: "choice" },
    make("input", { type: "radio", name: "driver", value: String(pane) }),
    text,
  );
}
