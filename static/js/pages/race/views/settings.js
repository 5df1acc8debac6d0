// The settings of one pane, with what its learner does.

import { changed, find, make, setText } from "../../../shared/dom.js";
import { formula } from "../../../shared/formula.js";
import { settingsForm } from "../../../shared/ui/settings-form.js";
import { makeChange, replacePane, tune } from "../actions.js";
import { addView, labelOf, learnerOf, redraw } from "../state.js";

let shown = 0;

/** The button's own `popovertarget` does the opening. @param {number} pane */
export function openSettings(pane) {
  shown = pane;
  redraw();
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
    if (changed(holder, [learner.name, learner.own && learner])) {
      about.replaceChildren(
        make("p", {}, learner.summary),
        ...learner.formulas.map(({ symbols }) => formula(symbols)),
        make(
          "p",
          { className: "hint" },
          `${learner.workings ? `Rings: ${learner.workings.help} ` : ""}Source: ${learner.source}.`,
        ),
      );
      form = settingsForm(learner.settings, ({ name, restarts }, value) => tune(shown, { [name]: value }, restarts));
      holder.replaceChildren(form.element);
    }
    if (changed(form, settings)) form.show(settings);
  });
}
