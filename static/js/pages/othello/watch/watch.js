// Watch: the controls, and the socket to self-play. The page holds the run, so any server can take it up.

import { changed, find, setText } from "../../../shared/dom.js";
import { plural } from "../../../shared/format.js";
import { Connection } from "../../../shared/transport/connection.js";
import { field } from "../../../shared/ui/fields.js";
import { notifyIfSlow } from "../../../shared/ui/notices.js";
import { mountPlayback } from "../../../shared/ui/playback.js";
import { settingsForm } from "../../../shared/ui/settings-form.js";
import { same } from "../../../shared/values.js";
import { catalogue, defaultSettings, firstRun, SLOW_MS } from "../catalogue.js";
import { trainAgent } from "../play/agent.js";
import { addView, showPart, state, undoablePiece, update } from "../state.js";
import { mountWatchView } from "./view.js";

/** @import { WatchCommand, WatchFrame } from "../../../shared/server.js" */
/** @import { Run } from "../catalogue.js" */

const REPLAY_NOTICE_MS = 1000;

const part = find("#watch-part", HTMLElement);
const remember = undoablePiece("run", "watch", labelOf, open);
/** @type {Connection<WatchFrame, WatchCommand> | undefined} */
let connection;
/** @type {WatchFrame | undefined} */
let latest;
/** Commands whose effect the state already has. Until they are answered, a frame would take it back. */
let ahead = 0;

export function mountWatch() {
  mountControls();
  mountSettings();
  mountWatchView();
  find("#challenge", HTMLElement).onclick = () => {
    const { settings, seed, moves } = state.run;
    showPart("play");
    trainAgent({ settings, seed, moves });
  };
  document.addEventListener("visibilitychange", () => send(pace()));
  addView(() => {
    // Those who only race or play take none of the server's sockets.
    if (state.part === "watch") connection ??= connect();
    else if (state.pace.playing) setPlaying(false);
  });
}

/** The paper's method on 4 × 4, from its first step. */
export function watchThePaper() {
  restart(firstRun(), state.run.step ? "This has replaced the run that you had open in Watch." : undefined);
}

function mountControls() {
  const show = mountPlayback({
    toggle: () => setPlaying(!state.pace.playing),
    step: () => send({ type: "step" }),
    back: () => send({ type: "step", back: true }),
    finish: () => send({ type: "episode" }),
    reset: () => restart({}),
    setSpeed(speed) {
      update({ pace: { ...state.pace, speed } });
      send(pace());
    },
  });
  addView(() => {
    show(state.pace);
    const finished = state.scene?.finished;
    const stuck = { play: finished, step: finished, finish: finished, back: !state.run.step && !connection?.busy };
    // The keys follow the buttons, so they are off while another part is on show.
    for (const [id, off] of Object.entries({ ...stuck, reset: false })) {
      find(`#${id}`, HTMLButtonElement).disabled = state.part !== "watch" || Boolean(off);
    }
    part.ariaBusy = String(!state.scene || Boolean(connection?.busy));
  });
}

function mountSettings() {
  const settings = () => state.run.settings;
  /** @type {(size: number, method: string) => void} */
  const useDefaults = (size, method) => restart({ settings: defaultSettings(size, method) });
  const form = settingsForm(catalogue.settings, ({ name }, value) =>
    restart({ settings: { ...settings(), [name]: value } }),
  );
  find("#watch-form", HTMLElement).append(form.element);
  find("#watch-defaults", HTMLElement).onclick = () => useDefaults(settings().size, settings().method);

  const seed = find("#watch-seed", HTMLInputElement);
  const changeSeed = () => {
    if (seed.checkValidity() && seed.valueAsNumber !== state.run.seed) restart({ seed: seed.valueAsNumber });
  };
  /** @param {string} size */
  const changeSize = (size) => useDefaults(Number(size), settings().method);
  /** @param {string} method */
  const changeMethod = (method) => useDefaults(settings().size, method);
  addView(field(seed, () => state.run.seed, changeSeed));
  addView(field(find("#watch-size", HTMLSelectElement), () => settings().size, changeSize));
  addView(field(find("#watch-method", HTMLSelectElement), () => settings().method, changeMethod));
  addView(() => {
    if (!changed(form, settings())) return;
    const { help, backward, backtracks } = catalogue.methods[settings().method];
    setText(find("#watch-about", HTMLElement), help);
    form.show({ ...settings(), backward, backtracks });
  });
}

/** @param {Run} run */
function labelOf({ settings: { size, method }, seed, step, moves }) {
  const name = `${catalogue.methods[method].label} on ${size} × ${size}`;
  return step ? `Watch: ${name}, seed ${seed}, after ${plural(moves, "move")}` : null;
}

/**
 * @param {Partial<Run>} changes
 * @param {string} [notice]
 */
function restart(changes, notice) {
  const run = { ...state.run, ...changes, step: 0, moves: 0 };
  if (!same(run, state.run)) remember(run, notice);
  open(run);
}

/** @param {Run} run */
async function open(run) {
  update({ run, pace: { ...state.pace, playing: false } });
  // The last scene stays for a moment, so that a quick answer causes no flicker.
  const slow = setTimeout(() => update({ scene: null }), SLOW_MS);
  await sendAhead(opening());
  clearTimeout(slow);
}

/** @param {boolean} playing */
function setPlaying(playing) {
  update({ pace: { ...state.pace, playing } });
  sendAhead({ type: playing ? "play" : "pause" });
}

/** @param {WatchCommand} command */
async function sendAhead(command) {
  ahead++;
  await send(command);
  ahead--;
  follow();
}

/** @param {WatchCommand} command */
async function send(command) {
  if (!connection) return;
  const answer = connection.send(command);
  update();
  await ("back" in command ? notifyIfSlow(answer, "Replaying the run up to that step…", REPLAY_NOTICE_MS) : answer);
  update();
}

/** @returns {WatchCommand} */
function opening() {
  const { settings, seed, step } = state.run;
  return { type: "open", settings, seed, step };
}

/** @returns {WatchCommand} */
function pace() {
  return { type: "pace", speed: state.pace.speed, hidden: document.hidden };
}

/** @returns {Connection<WatchFrame, WatchCommand>} */
function connect() {
  /** @type {() => WatchCommand[]} */
  const resume = () => (state.pace.playing ? [pace(), opening(), { type: "play" }] : [pace(), opening()]);
  return new Connection("ws/othello", resume, (frame, resuming) => {
    if (resuming) return;
    latest = frame;
    // By then the connection has noted which commands this frame answers.
    queueMicrotask(follow);
  });
}

/** Takes the server's last word into the state. */
function follow() {
  if (ahead || !latest?.scene) return;
  const { scene, playing } = latest;
  const { settings, seed, step, moves } = scene;
  update({ scene, run: { settings, seed, step, moves }, pace: { ...state.pace, playing } });
}
