// Training, saving and loading the agent that Play uses.

import { find, setText } from "../../../shared/dom.js";
import { pickFiles } from "../../../shared/files.js";
import { plural } from "../../../shared/format.js";
import { stash } from "../../../shared/storage.js";
import { download } from "../../../shared/transport/api.js";
import { showError } from "../../../shared/ui/notices.js";
import { fromBase64 } from "../../../shared/values.js";
import { catalogue, percent, usualTraining } from "../catalogue.js";
import { mountMenus } from "../forms.js";
import { Job } from "../progress.js";
import { addView, showPart, state, update } from "../state.js";
import { fileOf, newGame } from "./game.js";

/** @import { Trained, Training as TrainingRequest } from "../../../shared/server.js" */
/** @import { Training } from "../state.js" */

const job = new Job(find("#play-part", HTMLElement), () => update({ training: "cancelled" }));

/** @type {import("../../../shared/files.js").Reader} */
export const agentReader = { kind: "agent", open: ({ file }) => load(file) };

export function mountAgent() {
  const form = find("#training", HTMLFormElement);
  mountMenus(form, "regimen", "play", usualTraining);
  const trainNew = () => {
    const { moves, ...settings } = state.regimen;
    trainAgent({ settings, moves });
  };
  form.onsubmit = trainNew;
  for (const button of find("#quick-start", HTMLElement).querySelectorAll("button")) {
    button.onclick = () => {
      update({ regimen: usualTraining(Number(button.value)) });
      trainNew();
    };
  }
  const [more, saver] = [find("#train-more", HTMLButtonElement), find("#save-agent", HTMLButtonElement)];
  more.onclick = () => {
    const [{ file, size, learner }, { method, moves }] = [/** @type {Trained} */ (state.game.agent), state.regimen];
    trainAgent({ agent: file, settings: { size, learner, method }, moves });
  };
  saver.onclick = () => save(/** @type {Trained} */ (state.game.agent)).catch(showError);
  find("#load-agent", HTMLElement).onclick = () => pickFiles(agentReader);

  const [about, cancelled] = [find("#agent-about", HTMLElement), find("#training-cancelled", HTMLElement)];
  addView(() => {
    const { agent } = state.game;
    more.disabled = saver.disabled = !agent;
    setText(about, agent ? describe(agent) : "None yet. Train one, or load one that you saved.");
    setText(cancelled, state.training === "cancelled" ? "The training was cancelled, and changed nothing." : "");
  });
  // One that a reload cut off runs again to the same result.
  if (state.training && state.training !== "cancelled") trainAgent(state.training);
}

/** The new agent takes the old one's place only when it is ready. @param {Training} training */
export function trainAgent(training) {
  update({ training });
  const wanted = /** @type {TrainingRequest} */ (training);
  const body = wanted.agent ? fileOf(wanted.agent).then((agent) => ({ ...wanted, agent })) : wanted;
  job.start("api/othello/train", body, {
    onResult(trained) {
      const { size } = trained;
      // A file that is refused leaves the user where they were.
      if (wanted.moves === 0) showPart("play");
      update({ training: null, regimen: size === state.regimen.size ? state.regimen : usualTraining(size) });
      const notice = state.game.agent ? "A new agent and a new game." : undefined;
      newGame({ agent: { ...trained, file: stash(trained.file) } }, notice);
    },
    onFailure(error) {
      update({ training: null });
      showError(error);
    },
  });
}

/** @param {Trained} agent */
function describe(agent) {
  const measures = /** @type {Record<string, number>} */ (agent.measures);
  const { white_win_chance: chance, score_vs_random: random, score_vs_heuristic: heuristic } = measures;
  const strength =
    agent.size > 4
      ? `In ${catalogue.scoring_games} games each, it scores ${percent(random)} against random moves, and ${percent(heuristic)} against a player that prefers corners and edges.`
      : chance === 100
        ? "As White it wins, whatever Black plays."
        : `As White it wins ${percent(chance)} of its games against random moves.`;
  const kind = `A ${agent.learner} for ${agent.size} × ${agent.size}, after ${plural(agent.moves, "move")} of self-play.`;
  return `${kind} ${strength}${agent.full ? " Its table is full, so it cannot learn new moves." : ""}`;
}

/** @param {Trained} agent */
async function save({ file, size, moves }) {
  const bytes = fromBase64(await fileOf(file));
  download(new Blob([bytes]), `othello-${size}x${size}-${moves}-moves${catalogue.suffix}`);
}

/** @param {File} file */
async function load(file) {
  // One byte over the limit is enough for the server to name the cause.
  const bytes = new Uint8Array(await file.slice(0, catalogue.most_bytes + 1).arrayBuffer());
  trainAgent({ agent: stash(btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))), moves: 0 });
}
