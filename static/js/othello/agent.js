// Training, saving and loading the agent that Play uses.

import { download } from "../shared/api.js";
import { find, setText } from "../shared/dom.js";
import { plural } from "../shared/format.js";
import { complain, notify } from "../shared/notices.js";
import { catalogue, percent } from "./catalogue.js";
import { newGame } from "./game.js";
import { Job } from "./job.js";
import { match } from "./match.js";

/** @import { Agent } from "./types.js" */

const job = new Job(find("#play-part", HTMLElement));
const form = find("#training", HTMLFormElement);
const [size, method, moves] = ["size", "method", "moves"].map((name) =>
  find(`[name=${name}]`, HTMLSelectElement, form),
);

export function mountAgent() {
  const trainNew = () =>
    trainAgent({ settings: { size: Number(size.value), method: method.value }, moves: Number(moves.value) });
  form.onsubmit = trainNew;
  size.onchange = () => fitToBoard(Number(size.value));
  for (const button of find("#quick-start", HTMLElement).querySelectorAll("button")) {
    button.onclick = () => {
      fitToBoard(Number(button.value));
      trainNew();
    };
  }
  find("#train-more", HTMLElement).onclick = () => {
    const { file, size, learner } = /** @type {Agent} */ (match.agent);
    trainAgent({ agent: file, settings: { size, learner, method: method.value }, moves: Number(moves.value) });
  };
  find("#save-agent", HTMLElement).onclick = () => save(/** @type {Agent} */ (match.agent));
  const picker = find("#agent-file", HTMLInputElement);
  find("#load-agent", HTMLElement).onclick = () => picker.click();
  picker.onchange = () => {
    const file = picker.files?.[0];
    picker.value = "";
    if (file) load(file).catch(complain);
  };
  fitToBoard(match.agent?.size ?? 4);
  describe();
}

/** The new agent takes the old one's place only when it is ready. @param {object} training */
export async function trainAgent(training) {
  /** @type {Agent | null} */
  const agent = await job.run("api/othello/train", training);
  if (!agent) return;
  const before = { ...match };
  newGame({ agent });
  describe();
  if (!before.agent) return;
  const run = () => {
    newGame(before);
    describe();
  };
  notify("A new agent and a new game.", { key: "agent", offer: { label: "Bring back the last ones", run } });
}

/** @param {number} board */
function fitToBoard(board) {
  const usual = catalogue.sizes.find((row) => row.size === board) ?? catalogue.sizes[0];
  [size.value, method.value, moves.value] = [`${board}`, usual.method, board === 4 ? "100000" : "1000000"];
}

function describe() {
  const { agent } = match;
  for (const selector of ["#save-agent", "#train-more"]) find(selector, HTMLButtonElement).disabled = !agent;
  if (!agent) return;
  if (size.value !== `${agent.size}`) fitToBoard(agent.size);
  const { white_win_chance: chance, score_vs_random: random, score_vs_heuristic: heuristic } = agent.measures;
  const strength =
    agent.size > 4
      ? `It scores ${percent(random)} against random moves, and ${percent(heuristic)} against a player that prizes corners and edges.`
      : chance === 100
        ? "As White it beats every Black line."
        : `As White it beats a random Black ${percent(chance)} of the time.`;
  const kind = `A ${agent.learner} for ${agent.size} × ${agent.size}, after ${plural(agent.moves, "move")} of self-play.`;
  const full = agent.full ? " Its table is full, and takes no new moves." : "";
  setText(find("#agent-about", HTMLElement), `${kind} ${strength}${full}`);
}

/** @param {Agent} agent */
function save({ file, size, moves }) {
  const bytes = Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0));
  download(new Blob([bytes]), `othello-${size}x${size}-${moves}-moves${catalogue.suffix}`);
}

/** @param {File} file */
async function load(file) {
  // One byte over the limit is enough for the server to name the cause.
  const bytes = new Uint8Array(await file.slice(0, catalogue.most_bytes + 1).arrayBuffer());
  await trainAgent({ agent: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")), moves: 0 });
}
