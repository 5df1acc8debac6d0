// The learners of the experiment, each with a drawer of settings.

import { button, changed, find, fromTemplate, make, setText } from "../shared/dom.js";
import { groupBy } from "../shared/groups.js";
import { swatch } from "../shared/palette.js";
import { settingsForm } from "../shared/settings-form.js";
import { typed } from "./controls.js";
import { addView, data, learnerOf, learners, panesOf, plan, redraw, run, state } from "./state.js";

/** @import { Settings } from "../shared/settings-form.js" */
/** @import { Key, Pane } from "./types.js" */

/** @typedef {{element: HTMLElement, show: (defaults?: Settings, key?: Key) => void}} Row */

/** @type {WeakMap<Pane, Row>} */
const rows = new WeakMap();

export function mountEntrants() {
  const [list, add] = [find("#entrants", HTMLElement), find("#add-learner", HTMLButtonElement)];
  add.onclick = () => {
    const panes = panesOf(plan());
    const unused = [...learners.keys()].find((name) => !panes.some(({ learner }) => learner === name));
    panes.push({ learner: unused ?? "fabl", settings: {} });
    run();
    list.lastElementChild?.querySelector("select")?.focus();
  };
  addView(() => {
    const panes = panesOf(plan());
    const report = state.stale ? null : state.report;
    add.hidden = !plan().learners || panes.length >= data.most_learners;
    const elements = panes.map((pane, index) => {
      const row = rows.get(pane) ?? newRow(pane);
      rows.set(pane, row);
      row.show(report ? panesOf(report.plan)[index].settings : undefined, report?.keys[index]);
      return row.element;
    });
    if (changed(list, [state.kind, panes.length])) list.replaceChildren(...elements);
  });
}

/** @param {Pane} pane @returns {Row} */
function newRow(pane) {
  const element = fromTemplate("#entrant");
  const select = find("select", HTMLSelectElement, element);
  const [open, remove] = ["open", "remove"].map((job) => find(`[data-does=${job}]`, HTMLButtonElement, element));
  const [mark, chosen, drawer] = [".key", ".hint", ".drawer"].map((part) => find(part, HTMLElement, element));
  let form = settingsForm([], () => {});
  // The server fits some defaults to the maze, and each report tells them.
  /** @type {Settings} */
  let fitted = {};

  for (const [label, group] of groupBy(learners.values(), ({ group }) => group)) {
    select.append(make("optgroup", { label }, ...group.map((row) => new Option(row.label, row.name))));
  }
  select.value = pane.learner;
  const startAfresh = () => {
    Object.assign(pane, { learner: select.value, settings: {} });
    fitted = {};
    keepAxesValid(pane);
    run();
  };
  select.onchange = startAfresh;
  drawer.addEventListener("focusout", () => setTimeout(redraw));
  open.ariaExpanded = "false";
  open.onclick = () => {
    drawer.hidden = !drawer.hidden;
    open.ariaExpanded = String(!drawer.hidden);
  };
  remove.onclick = () => {
    const panes = panesOf(plan());
    panes.splice(panes.indexOf(pane), 1);
    run();
    find("#add-learner", HTMLElement).focus();
  };

  /** @type {Row["show"]} */
  const show = (defaults, key) => {
    const [learner, panes] = [learnerOf(pane), panesOf(plan())];
    fitted = defaults ?? fitted;
    select.ariaLabel = `Learner ${panes.indexOf(pane) + 1}`;
    open.ariaLabel = `Settings of ${learner.label}`;
    remove.ariaLabel = `Remove ${learner.label}`;
    remove.hidden = panes.length === 1;
    if (changed(drawer, learner.name)) {
      form = settingsForm(
        learner.settings.map((setting) => ({ ...setting, restarts: false })),
        ({ name }, value) => {
          pane.settings[name] = value;
          run();
        },
      );
      const about = make("p", { className: "hint" }, learner.summary);
      drawer.replaceChildren(about, form.element, button("Back to the defaults", startAfresh, "small"));
      mark.replaceChildren(swatch(learner.colour));
    }
    if (key && changed(mark, [learner.name, key])) mark.replaceChildren(swatch(key.dash, key.tint));
    const settings = { ...fitted, ...pane.settings };
    // A report that arrives must not write over a number that is being typed.
    const typing = !changed(open, pane.settings) && drawer.querySelector("[type=number]:focus");
    if (!typing && changed(form, settings)) form.show(settings);
    setText(chosen, inBrief(pane, settings));
  };
  return { element, show };
}

/**
 * The settings that have a Greek letter, and any others that the user has changed.
 * @param {Pane} pane
 * @param {Settings} settings
 */
function inBrief(pane, settings) {
  return learnerOf(pane)
    .settings.flatMap(({ name, label, advanced, default: usual }) => {
      const letter = advanced ? undefined : label.match(/\p{Script=Greek}$/u)?.[0];
      return letter || name in pane.settings ? `${letter ?? label} ${typed([settings[name] ?? usual])}` : [];
    })
    .join(", ");
}

/** A sweep cannot vary a setting that its new learner lacks. @param {Pane} pane */
function keepAxesValid(pane) {
  const [{ axes }, { settings }] = [plan(), learnerOf(pane)];
  if (!axes) return;
  const kept = axes.filter((axis) => settings.some(({ name }) => name === axis.setting));
  plan().axes = kept.length ? kept : [{ setting: settings[0].name, values: [] }];
}
