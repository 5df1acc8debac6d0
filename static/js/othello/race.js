// Race: the form that sets a contest.

import { find } from "../shared/dom.js";
import { catalogue } from "./catalogue.js";
import { Standings } from "./standings.js";

/** @type {Record<string, {moves: number, seeds: number, order: string}>} At most about 15 seconds on two cores. */
const USUAL = {
  4: { moves: 100_000, seeds: 50, order: "newest" },
  6: { moves: 200_000, seeds: 12, order: "oldest" },
  8: { moves: 200_000, seeds: 8, order: "oldest" },
};

export function mountRace() {
  const form = find("#contest", HTMLFormElement);
  const standings = new Standings(find("#race-part", HTMLElement));
  const [size, moves, order] = ["size", "moves", "order"].map((name) =>
    find(`[name=${name}]`, HTMLSelectElement, form),
  );
  const [seeds, start] = [find("[name=seeds]", HTMLInputElement, form), find("#start-race", HTMLButtonElement)];

  const fitToBoard = () => {
    const usual = USUAL[size.value];
    [moves.value, seeds.value, order.value] = [`${usual.moves}`, `${usual.seeds}`, usual.order];
    seeds.max = `${catalogue.race_seeds[Number(size.value)]}`;
  };
  size.onchange = fitToBoard;
  fitToBoard();

  form.onsubmit = async () => {
    const contest = { size: Number(size.value), moves: Number(moves.value), seeds: seeds.valueAsNumber };
    const racing = standings.run({ ...contest, order: order.value });
    // Cancel and Start take each other's place, and the focus goes along.
    if (document.activeElement === start) find(".job button", HTMLButtonElement, form).focus();
    start.hidden = true;
    await racing;
    start.hidden = standings.job.running;
    if (document.activeElement === document.body || document.activeElement?.closest(".job"))
      start.focus({ preventScroll: true });
  };
}
