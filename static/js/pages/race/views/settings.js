// The settings of one pane, all of them with what its learner does, or a single one from its header.

import { button, changed, find, make, setText } from "../../../shared/dom.js";
import { formula } from "../../../shared/formula.js";
import { settingsForm } from "../../../shared/ui/settings-form.js";
import { makeChange, replacePane, tune } from "../actions.js";
import { settingsOnShow } from "../pane-text.js";
import { addView, labelOf, learnerOf, redraw } from "../state.js";

/** @import { Lineup } from "../state.js" */

let [shown, only] = [0, ""];

/**
 * The button's own `popovertarget` does the opening.
 * @param {number} pane
 * @param {string} [name] of the one setting to show
 */
export function openSettings(pane, name = "") {
  [shown, only] = [pane, name];
  redraw();
}

/**
 * A button for each setting that the pane shows. They outlast a change of value, as one may have opened the settings.
 * @param {HTMLElement} holder
 * @param {Lineup} race
 * @param {number} pane
 */
export function showTweaks(holder, race, pane) {
  const tweaks = settingsOnShow(race, pane);
  const settings = tweaks.map(({ setting }) => setting);
  if (changed(holder, settings)) {
    holder.replaceChildren();
    for (const { name, label, help } of settings) {
      const opener = holder.appendChild(button("", () => openSettings(pane, name), "chip"));
      opener.title = `${label}. ${help}`;
      opener.setAttribute("popovertarget", "settings");
    }
  }
  for (const [index, { text }] of tweaks.entries()) setText(holder.children[index], text);
}

export function mountSettings() {
  const [title, about, holder] = ["title", "about", "form"].map((part) => find(`#settings-${part}`, HTMLElement));
  find("#settings-defaults", HTMLButtonElement).onclick = () =>
    replacePane(shown, ({ learner }) => ({ learner, settings: {} }));
  find("#settings-forget", HTMLButtonElement).onclick = () => makeChange({ kind: "forget", pane: shown });
  let form = settingsForm([], () => {});
  addView((race) => {
    shown = Math.min(shown, race.panes.length - 1);
    const [learner, { settings }] = [learnerOf(race, shown), race.panes[shown]];
    setText(title, labelOf(race, shown));
    if (changed(holder, [learner.name, learner.own && learner, only])) {
      const single = learner.settings.find(({ name }) => name === only);
      find("#settings", HTMLElement).classList.toggle("single", single !== undefined);
      about.replaceChildren(
        make("p", {}, learner.summary),
        ...learner.formulas.map(({ symbols }) => formula(symbols)),
        make(
          "p",
          { className: "hint" },
          `${learner.workings ? `${learner.workings.tiles ? "Squares and rings" : "Rings"}: ${learner.workings.help} ` : ""}Source: ${learner.source}.`,
        ),
      );
      const table = single ? [{ ...single, advanced: false }] : learner.settings;
      form = settingsForm(table, ({ name, restarts }, value) => tune(shown, { [name]: value }, restarts));
      holder.replaceChildren(form.element);
    }
    if (changed(form, settings)) form.show(settings);
  });
}
