// The editor's panels for the maze as a whole: its name and size, the generators, and the world's rules.

import { fullRules, PLAIN_RULES, sameMaze, sizeOf } from "../../../maze/grid.js";
import { onLibraryChange, storedEntry } from "../../../maze/library/store.js";
import { changed, find, make, replaced, setText } from "../../../shared/dom.js";
import { request } from "../../../shared/transport/api.js";
import { newestOnly } from "../../../shared/transport/connection.js";
import { notifyIfSlow, showError } from "../../../shared/ui/notices.js";
import { raceSnapshot } from "../history.js";
import { addView, state } from "../state.js";
import { editor } from "./drawing/tools.js";
import { exportMaze } from "./exporting.js";
import { replace, save, savedAs } from "./library-actions.js";
import { cleared, emptyMaze, resized } from "./mazes.js";
import { beginEdit, commit, currentMaze, open, workOn } from "./work.js";

/** @import { Maze, Rules } from "../../../shared/server.js" */

export function mountPanels() {
  const tabs = find("#editor-tabs", HTMLElement);
  const showTab = () => {
    for (const { value, checked } of tabs.querySelectorAll("input")) find(`#${value}`, HTMLElement).hidden = !checked;
  };
  tabs.onchange = showTab;
  showTab();
  mountName();
  mountSize();
  mountGenerator();
  mountWorld();
  for (const control of find("#export", HTMLElement).querySelectorAll("button")) {
    control.onclick = () => exportMaze(currentMaze(), control.value);
  }
}

/** @param {(maze: Maze) => Maze} alter */
function change(alter) {
  const edit = beginEdit();
  commit(edit, alter(edit.before));
}

/**
 * @param {HTMLFormElement} form
 * @param {string} name
 */
function field(form, name) {
  return find(`[name=${name}]`, HTMLInputElement, form);
}

function mountName() {
  const form = find("#naming", HTMLFormElement);
  const [name, replacing] = [field(form, "title"), find("#replace", HTMLButtonElement)];
  /** The name that the page put in the field. Anything else was typed, and stays until it is used. */
  let offered = "";
  const showReplace = () => {
    const namesake = savedAs(name.value.trim());
    replacing.hidden = !namesake || sameMaze(namesake.maze, currentMaze());
  };
  /** @param {(name: string) => void} keep */
  const use = (keep) => {
    offered = name.value;
    keep(name.value.trim());
    if (document.activeElement === replacing) name.focus();
  };
  name.oninput = showReplace;
  form.onsubmit = () => use(save);
  replacing.onclick = () => use(replace);
  onLibraryChange(() => replaced(form, []));
  addView((race) => {
    if (!editor.open || !replaced(form, [race.world, state.work])) return;
    const work = workOn(currentMaze());
    if (name.value === offered) name.value = offered = (storedEntry(work.source) ?? work).maze.name;
    showReplace();
  });
}

function mountSize() {
  const form = find("#sizing", HTMLFormElement);
  const [rows, cols] = [field(form, "rows"), field(form, "cols")];
  /** @param {(rows: number, cols: number) => void} use */
  const withSize = (use) => {
    if (!form.checkValidity()) return;
    if (rows.valueAsNumber * cols.valueAsNumber > 1) use(rows.valueAsNumber, cols.valueAsNumber);
    else showError("A maze needs at least two cells, for the start and the goal.");
  };
  form.onsubmit = () => withSize((...size) => change((maze) => resized(maze, ...size)));
  find("#new-maze", HTMLButtonElement).onclick = () => withSize((...size) => open({ maze: emptyMaze(...size) }));
  find("#clear-maze", HTMLButtonElement).onclick = () => change(cleared);
  addView(() => {
    const size = sizeOf(currentMaze());
    if (changed(form, size)) [rows.valueAsNumber, cols.valueAsNumber] = [size.rows, size.cols];
  });
}

function mountGenerator() {
  const form = find("#generating", HTMLFormElement);
  const [kind, loops, seed] = [find("select", HTMLSelectElement, form), field(form, "loops"), field(form, "seed")];
  /** @type {Maze | null} */
  let last = null;
  const generate = newestOnly(async () => {
    if (!form.checkValidity()) return;
    const blueprint = {
      generator: kind.value,
      ...Object.fromEntries(["rows", "cols", "seed"].map((name) => [name, field(form, name).valueAsNumber])),
      loops: loops.valueAsNumber / 100,
      thin: field(form, "thin").checked,
    };
    form.ariaBusy = "true";
    try {
      const maze = await (await notifyIfSlow(request("api/mazes/generate", blueprint), "Generating…")).json();
      const discarded = raceSnapshot();
      // Trying one after another is one step to undo.
      const untouched = discarded?.minor && state.work.maze === last;
      last = maze;
      await open({ maze }, untouched ? null : discarded);
    } finally {
      form.ariaBusy = "false";
    }
  });
  const describe = () => {
    setText(find("#generator-note", HTMLElement), kind.selectedOptions[0]?.title ?? "");
    setText(find("#loops-label", HTMLElement), `${loops.value}%`);
  };
  form.oninput = ({ target }) => {
    describe();
    // A number that is still being typed waits for Enter or the button.
    if (!(target instanceof HTMLInputElement && target.type === "number")) generate();
  };
  form.onsubmit = () => generate();
  find("#next-seed", HTMLButtonElement).onclick = () => {
    seed.stepUp();
    generate();
  };
  const listKinds = newestOnly(async () => {
    if (kind.length) return;
    /** @type {{name: string, label: string, note: string}[]} */
    const rows = await (await request("api/mazes/generators")).json();
    kind.append(...rows.map(({ name, label, note }) => make("option", { value: name, title: note }, label)));
    describe();
  });
  find("#editor-tabs", HTMLElement).addEventListener("change", () => listKinds());
}

function mountWorld() {
  const form = find("#world", HTMLFormElement);
  const slip = field(form, "slip");
  const showSlip = () => setText(find("#slip-label", HTMLElement), `${Math.round(100 * slip.valueAsNumber)}%`);
  slip.oninput = showSlip;
  /** @param {Partial<Rules>} rules */
  const setRules = (rules) => {
    if (rules.endless || currentMaze().grid.some((row) => row.includes("G")))
      return change((maze) => ({ ...maze, rules: fullRules(rules) }));
    field(form, "endless").checked = true;
    showError("A task with an end needs a goal. Add one with the Goal tool first.");
  };
  form.onchange = ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.checkValidity()) return;
    const value = target.type === "checkbox" ? target.checked : target.value ? target.valueAsNumber : null;
    setRules({ ...currentMaze().rules, [target.name]: value });
  };
  find("#plain-rules", HTMLButtonElement).onclick = () => {
    for (const input of form.querySelectorAll("input")) changed(input, null);
    setRules(PLAIN_RULES);
  };
  addView(() => {
    if (!editor.open) return;
    const { rules } = currentMaze();
    for (const [name, value] of Object.entries({ bump_reward: "", endless: false, ...rules })) {
      // One by one, as another may be half typed.
      const input = field(form, name);
      if (changed(input, value)) Object.assign(input, typeof value === "boolean" ? { checked: value } : { value });
    }
    const bumpReward = field(form, "bump_reward");
    bumpReward.placeholder = String(rules.step_reward);
    // A slip can end at a wall too.
    find("#bump-rule", HTMLElement).hidden = !rules.bump && !rules.slip && !bumpReward.value;
    showSlip();
  });
}
