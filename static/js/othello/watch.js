// Watch: the controls, and the socket to self-play. The page holds the run, so any server can take it up.

import { Connection } from "../shared/connection.js";
import { changed, find, setText } from "../shared/dom.js";
import { complain, dismiss, notify } from "../shared/notices.js";
import { settingsForm } from "../shared/settings-form.js";
import { mountTransport } from "../shared/transport.js";
import { trainAgent } from "./agent.js";
import { catalogue } from "./catalogue.js";
import { currentPart, onPartChange } from "./parts.js";
import { showScene } from "./watch-view.js";

/** @import { Command, Frame } from "../shared/connection.js" */
/** @import { RunSettings, Scene } from "./types.js" */
/** @typedef {Frame & {playing: boolean, scene?: Scene}} WatchFrame */

const FIRST_RUN = { settings: { size: 4, method: "paper" }, seed: 1 };
const READABLE_SPEED = 8;
const SLOW_MS = 1000;

const part = find("#watch-part", HTMLElement);
const [size, method] = [find("#watch-size", HTMLSelectElement), find("#watch-method", HTMLSelectElement)];
const seed = find("#watch-seed", HTMLInputElement);

/** @type {Scene | undefined} */
let scene;
/** @type {{settings: RunSettings, seed: number}} The run last asked for, which may be ahead of the scene. */
let wanted = FIRST_RUN;
let playing = false;
/** @type {import("../shared/transport.js").Speed} */
let speed = 2;
/** @type {Connection<WatchFrame> | undefined} */
let connection;

const form = settingsForm(catalogue.settings, ({ name }, value) => open({ ...wanted.settings, [name]: value }));
const showTransport = mountTransport(
  {
    toggle: () => send({ type: playing ? "pause" : "play" }),
    step: () => send({ type: "step" }),
    back: () => send({ type: "step", back: true }),
    finish: () => send({ type: "episode" }),
    reset: () => open(wanted.settings),
    setSpeed(chosen) {
      speed = chosen;
      send(pace());
      render();
    },
  },
  "step",
);

export function mountWatch() {
  find("#watch-form", HTMLElement).append(form.element);
  const openDefaults = () => open({ size: Number(size.value), method: method.value });
  size.onchange = method.onchange = find("#watch-defaults", HTMLElement).onclick = openDefaults;
  seed.onchange = () => {
    if (seed.validity.valid) return open(wanted.settings, seed.valueAsNumber);
    complain(`The seed must be a whole number from 0 to ${seed.max}.`);
    seed.valueAsNumber = wanted.seed;
  };
  find("#challenge", HTMLElement).onclick = () => {
    if (!scene) return;
    location.hash = "play";
    trainAgent({ settings: scene.settings, seed: scene.seed, moves: scene.moves });
  };
  document.addEventListener("visibilitychange", () => send(pace()));
  onPartChange(() => {
    // Those who only race or play take none of the server's sockets.
    if (currentPart() === "watch") connection ??= connect();
    else send({ type: "pause" });
    render();
  });
}

/** @returns {Connection<WatchFrame>} */
function connect() {
  return new Connection("ws/othello", resume, hear);
}

/** The paper's method on 4 × 4, from its first step. */
export function watchThePaper() {
  if (connection) open(FIRST_RUN.settings, FIRST_RUN.seed);
}

/** @param {Command} command */
async function send(command) {
  part.ariaBusy = "true";
  const replaying = () => notify("Replaying the run up to that step…", { key: "replay", sticky: true });
  const timer = command.back ? setTimeout(replaying, SLOW_MS) : undefined;
  const done = await connection?.send(command);
  clearTimeout(timer);
  dismiss("replay");
  part.ariaBusy = String(connection?.busy ?? false);
  return done;
}

/**
 * @param {RunSettings} settings
 * @param {number} [newSeed]
 */
async function open(settings, newSeed = wanted.seed) {
  wanted = { settings, seed: newSeed };
  if ((await send({ type: "open", ...wanted })) || !scene) return;
  wanted = { settings: scene.settings, seed: scene.seed };
  showSettings(scene);
}

function pace() {
  return { type: "pace", speed, hidden: document.hidden };
}

function resume() {
  const run = scene ? { settings: scene.settings, seed: scene.seed, step: scene.step } : FIRST_RUN;
  return [pace(), { type: "open", ...run }, ...(playing ? [{ type: "play" }] : [])];
}

/**
 * @param {WatchFrame} frame
 * @param {boolean} resuming
 */
function hear(frame, resuming) {
  if (resuming || !frame.scene) return;
  const animate = frame.scene.step === (scene?.step ?? 0) + 1;
  [scene, playing] = [frame.scene, frame.playing];
  if (changed(form, [scene.settings, scene.seed])) showSettings(scene);
  render(animate);
}

function render(animate = false) {
  showTransport({ playing, speed });
  // The transport's keys follow its buttons, so they rest while another part is on show.
  const idle = !scene || currentPart() !== "watch";
  const stuck = { play: scene?.finished, step: scene?.finished, finish: scene?.finished, back: !scene?.step };
  for (const [id, off] of Object.entries({ ...stuck, reset: false, challenge: false })) {
    find(`#${id}`, HTMLButtonElement).disabled = idle || Boolean(off);
  }
  const rushing = playing && (speed ?? Infinity) > READABLE_SPEED;
  // A pause or a new speed must not cut an animation short.
  if (scene && changed(part, [scene.settings, scene.seed, scene.step, rushing])) {
    showScene(scene, { animate: animate && !rushing, rushing, playing });
  }
}

/** @param {Scene} scene */
function showSettings({ settings, seed: shownSeed }) {
  const { help, backward, backtracks } = catalogue.methods[settings.method];
  [size.value, method.value, seed.value] = [`${settings.size}`, settings.method, `${shownSeed}`];
  setText(find("#watch-about", HTMLElement), help);
  form.show({ ...settings, backward, backtracks });
}
