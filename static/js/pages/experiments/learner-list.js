// The learners of the experiment, each with a drawer of settings.

import { button, changed, find, fromTemplate, make, setText } from "../../shared/dom.js";
import { styleAlone, swatch } from "../../shared/palette.js";
import { field } from "../../shared/ui/fields.js";
import { learnerOptions, settingsForm } from "../../shared/ui/settings-form.js";
import { changePlan } from "./actions.js";
import { inBrief } from "./plan-text.js";
import {
  addView,
  data,
  isStale,
  learnerOf,
  learners,
  panesOf,
  plan,
  shown,
  state,
  update,
  variableSettings,
} from "./state.js";

/** @import { Pane, Report } from "../../shared/server.js" */

export function mountLearnerList() {
  const [list, add] = [find("#learners", HTMLElement), find("#add-learner", HTMLButtonElement)];
  /** @type {ReturnType<typeof newRow>[]} */
  const rows = [];
  add.onclick = () => {
    const panes = panesOf(plan());
    const unused = [...learners.values()].find(
      ({ name, predicts }) => !predicts && !panes.some(({ learner }) => learner === name),
    );
    // A learner that predicts is compared only with others that have its policy and γ, so it is copied.
    const last = panes[panes.length - 1];
    const added = learnerOf(last).predicts ? last : { learner: unused?.name ?? "fabl", settings: {} };
    changePlan({ learners: [...panes, added] });
    list.lastElementChild?.querySelector("select")?.focus();
  };
  addView(() => {
    const count = panesOf(plan()).length;
    add.hidden = !plan().learners || count >= data.most_learners;
    for (const row of rows.splice(count)) row.element.remove();
    while (rows.length < count) rows.push(newRow(list, rows.length));
    for (const row of rows) row.show();
  });
}

/**
 * @param {HTMLElement} list
 * @param {number} index the row shows whichever learner has this place
 */
function newRow(list, index) {
  const element = list.appendChild(fromTemplate("#learner-row"));
  const select = find("select", HTMLSelectElement, element);
  const [open, remove] = ["open", "remove"].map((job) => find(`[data-does=${job}]`, HTMLButtonElement, element));
  const [mark, chosen, drawer] = [".key", ".hint", ".drawer"].map((part) => find(part, HTMLElement, element));
  const pane = () => panesOf(plan())[index];
  const others = () => state.drawers[state.kind].filter((place) => place !== index);
  let form = settingsForm([], () => {});
  /** @type {ReturnType<typeof fittedBy>} */
  let reported = null;

  select.append(...learnerOptions(learners.values()));
  select.ariaLabel = `Learner ${index + 1}`;
  const name = () => pane().learner;
  const showSelect = field(select, name, (learner) => learner === name() || setPane(index, { learner, settings: {} }));
  drawer.addEventListener("focusout", () => setTimeout(() => update()));
  open.onclick = () =>
    update({ drawers: { ...state.drawers, [state.kind]: drawer.hidden ? [...others(), index] : others() } });
  remove.onclick = () => {
    const moved = others().map((place) => (place > index ? place - 1 : place));
    changePlan({ learners: panesOf(plan()).filter((_, place) => place !== index) }, moved);
    find("#add-learner", HTMLElement).focus();
  };

  const show = () => {
    const learner = learnerOf(pane());
    showSelect();
    drawer.hidden = !state.drawers[state.kind].includes(index);
    open.ariaExpanded = String(!drawer.hidden);
    open.ariaLabel = `Settings of ${learner.label}`;
    remove.ariaLabel = `Remove ${learner.label}`;
    remove.hidden = panesOf(plan()).length === 1;
    if (changed(drawer, learner.name)) {
      form = settingsForm(
        learner.settings.map((setting) => ({ ...setting, restarts: false })),
        ({ name }, value) => setPane(index, { ...pane(), settings: { ...pane().settings, [name]: value } }),
      );
      const reset = button("Back to the defaults", () => setPane(index, { ...pane(), settings: {} }), "small");
      drawer.replaceChildren(make("p", { className: "hint" }, learner.summary), form.element, reset);
    }
    if (!isStale()) reported = fittedBy(shown().report, index);
    const { fitted = {}, key } = reported?.learner === learner.name ? reported : {};
    if (changed(mark, [learner.name, key])) mark.replaceChildren(swatch(key ?? styleAlone(learner.colour)));
    const settings = { ...fitted, ...pane().settings };
    // A report that arrives must not write over a number that is being typed.
    const typing = !changed(open, pane()) && drawer.querySelector("[type=number]:focus");
    const usual = Object.fromEntries(learner.settings.map((setting) => [setting.name, setting.default]));
    if (!typing && changed(form, settings)) form.show({ ...usual, ...settings });
    setText(chosen, [key?.letter, inBrief(pane(), settings, plan().axes)].filter(Boolean).join(" · "));
  };
  return { element, show };
}

/**
 * The server fits some defaults to the maze, and each report tells them.
 * @param {Report | null} report of the present plan
 * @param {number} index
 */
function fittedBy(report, index) {
  if (!report) return null;
  const [{ learner, settings }, chosen] = [panesOf(report.plan)[index], panesOf(plan())[index].settings];
  const fitted = Object.fromEntries(Object.entries(settings).filter(([name]) => !(name in chosen)));
  return { learner, fitted, key: report.keys.at(index) };
}

/**
 * @param {number} index
 * @param {Pane} pane
 */
function setPane(index, pane) {
  const { axes, score, learners: panes } = plan();
  if (panes) return changePlan({ learners: panes.map((other, place) => (place === index ? pane : other)) });
  // A sweep cannot vary a setting that its new learner lacks.
  const [settings, { predicts }] = [variableSettings(pane), learnerOf(pane)];
  const kept = (axes ?? []).filter((axis) => settings.some(({ name }) => name === axis.setting));
  const usualScore = predicts ? "final-error" : "final-policy";
  changePlan({
    learner: pane,
    axes: kept.length ? kept : [{ setting: settings[0].name, values: [] }],
    score: score && data.scores[score].predicts === predicts ? score : usualScore,
  });
}
