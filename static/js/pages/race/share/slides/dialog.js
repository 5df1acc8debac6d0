// The dialog that makes a picture or a film for a slide.

import { find, replaced, setText } from "../../../../shared/dom.js";
import { whole } from "../../../../shared/format.js";
import { themeInUse } from "../../../../shared/palette.js";
import { tabStore } from "../../../../shared/storage.js";
import { saveFile } from "../../../../shared/transport/api.js";
import { notify, statusLine } from "../../../../shared/ui/notices.js";
import { extentOf, hasAnyCurve } from "../../canvas/curve.js";
import { numberedCells } from "../../canvas/numbers.js";
import { addView, redraw, state } from "../../state.js";
import { endOf, film } from "./film.js";
import { gifEncoder } from "./gif.js";
import { drawSlide, placeNow, unitName } from "./slide.js";
import { svgOf } from "./svg.js";
import { videoEncoder, whyNoVideo } from "./video.js";

/** @import { Race } from "../../state.js" */
/** @import { Stretch } from "./film.js" */
/** @import { Design } from "./slide.js" */

/** @typedef {Design & Stretch & {format: string}} Choices */

const [CHOICES_KEY, FILMING_KEY] = ["fabl-slide-1", "fabl-filming-1"];
const [LEAST_SIDE, MOST_SIDE, MOST_FILM_PIXELS, MOST_SECONDS] = [320, 4096, 1920 * 1080, 60];
const NO_CURVE = "A planner does not walk, so it has no curve here. On the page, choose the length of the route.";
// By the file's suffix. A film has an encoder.
/** @type {Record<string, {name: string, hint: string, encoder?: typeof gifEncoder}>} */
const FORMATS = {
  png: { name: "PNG", hint: "A picture of this moment, with the layers that you chose." },
  svg: { name: "SVG", hint: "A picture that is sharp at any size. Its text can be edited." },
  gif: {
    name: "GIF",
    hint: "A film that repeats. This is its last frame, which stays a little longer.",
    encoder: gifEncoder,
  },
  mp4: {
    name: "video",
    hint: "An MP4 film. This is its last frame, which stays a little longer.",
    encoder: videoEncoder,
  },
};

const dialog = find("#slide-dialog", HTMLDialogElement);
const form = find("form", HTMLFormElement, dialog);
const canvas = find("canvas", HTMLCanvasElement, dialog);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
const sizes = find("#slide-size", HTMLSelectElement);
const [saveButton, cancel] = ["save", "cancel"].map((name) => find(`#slide-${name}`, HTMLButtonElement));
const progress = find("progress", HTMLProgressElement, dialog);
const say = statusLine(find("#slide-status", HTMLElement));
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** The preview or the film that is being made. */
let work = new AbortController();
/** The last moment of the stretch, once it has been replayed. @type {{key: string, to: number, last: Race} | null} */
let end = null;
/** Whether the stretch is still to be found by running ahead. */
let looksAhead = false;

export function mountSlides() {
  form.oninput = ({ target }) => {
    if (target === sizes) [field("width").value, field("height").value] = sizes.value.split(" ");
    if (target === field("to")) looksAhead = false;
    preview();
  };
  form.onsubmit = save;
  cancel.onclick = () => work.abort();
  dialog.onclose = () => {
    work.abort();
    state.slideGeometries = [];
    redraw();
  };
  // Back or a pasted link can open another race behind the dialog, and its layers would get into the film.
  addEventListener("run-opening", () => {
    if (!cancel.hidden) notify("Another race was opened before your film was ready, so it was not saved.");
    dialog.close();
  });
  addView((race) => dialog.open && !FORMATS[choices().format].encoder && replaced(canvas, [race.frame]) && preview());
  if (tabStore.read(FILMING_KEY))
    notify("The page was left before your film was ready, so it was not saved. Make it again from Share.");
  tabStore.write(FILMING_KEY, null);
}

export function openSlides() {
  if (!state.race) return;
  const { now, furthest } = extentOf(state.race);
  const { moment, title, from, to, ...kept } = tabStore.read(CHOICES_KEY) ?? {};
  const fresh = { title: state.caption, from: 0, to: Math.ceil(now || furthest) || "" };
  const values = { theme: themeInUse(), ...kept, ...(moment === momentKey() ? { title, from, to } : fresh) };
  for (const [name, value] of Object.entries(values)) field(name).value = String(value ?? "");
  for (const unit of dialog.querySelectorAll(".unit")) setText(unit, unitName(state.race));
  [end, looksAhead] = [null, !furthest && !Number(field("to").value)];
  dialog.showModal();
  preview();
}

/** A title and a stretch are kept only for the moment that they were chosen at. */
function momentKey() {
  const { frame, opening, panes } = /** @type {Race} */ (state.race);
  return JSON.stringify([frame.moment, opening.seed, panes, state.work.maze.name, state.caption, state.view.clock]);
}

/** @returns {Choices} */
function choices() {
  const [format, shows, theme, title] = ["format", "shows", "theme", "title"].map((name) => field(name).value.trim());
  const numbers = ["width", "height", "from", "to", "seconds"].map((name) => field(name).valueAsNumber);
  const [width, height, from, to, seconds] = numbers;
  return { format, shows, theme, title, width, height, from, to, seconds };
}

/** @param {Choices} chosen */
function check({ format, width, height, from, to, seconds }) {
  /** @type {(value: number, least: number, most: number) => boolean} */
  const isIn = (value, least, most) => Number.isInteger(value) && value >= least && value <= most;
  if (![width, height].every((side) => isIn(side, LEAST_SIDE, MOST_SIDE)))
    throw new Error(`The width and the height must be whole numbers from ${LEAST_SIDE} to ${whole(MOST_SIDE)}.`);
  if (Math.max(width / height, height / width) > 3) throw new Error("One side can be at most 3 times the other.");
  if (!FORMATS[format].encoder) return;
  if (width * height > MOST_FILM_PIXELS) throw new Error("A film can have at most as many pixels as 1920 × 1080.");
  if (format === "mp4" && (width % 2 || height % 2)) throw new Error("A video's width and height must be even.");
  if (!isIn(seconds, 1, MOST_SECONDS)) throw new Error(`The length must be from 1 to ${MOST_SECONDS} whole seconds.`);
  const most = state.view.clock === "steps" ? 1e9 : 1e6;
  if (!isIn(from, 0, most) || !(looksAhead || isIn(to, 0, most)))
    throw new Error(`“From” and “To” must be whole numbers from 0 to ${whole(most)}.`);
  if (!looksAhead && to <= from) throw new Error("“To” must be larger than “From”.");
}

/**
 * Runs a task in place of the one before it, and says how it went.
 * @param {(work: AbortController) => Promise<string>} task resolves to what is said
 */
async function attempt(task) {
  work.abort();
  work = new AbortController();
  const own = work;
  dialog.ariaBusy = "true";
  const outcome = await task(own).catch((error) => (own.signal.aborted ? own.signal.reason : error));
  own.abort();
  if (own !== work) return;
  dialog.ariaBusy = "false";
  say(outcome.name === "AbortError" ? "Cancelled. Nothing was saved." : outcome);
}

function preview() {
  const chosen = choices();
  const { name, hint, encoder } = FORMATS[chosen.format];
  sizes.value = `${chosen.width} ${chosen.height}`;
  if (!sizes.value) sizes.value = "";
  find("#slide-stretch", HTMLElement).hidden = !encoder;
  setText(saveButton, `Save the ${name}`);
  setText(find("#slide-hint", HTMLElement), hint);
  tabStore.write(CHOICES_KEY, { ...chosen, moment: momentKey() });
  attempt(prepare);
}

/**
 * Checks the choices, and draws the picture or the film's last frame. Resolves to what the user should know.
 * @param {AbortController} work
 */
async function prepare(work) {
  const [chosen, race] = [choices(), /** @type {Race} */ (state.race)];
  canvas.className = "old";
  check(chosen);
  if (chosen.shows === "curve" && !hasAnyCurve(race)) throw new Error(NO_CURVE);
  Object.assign(canvas, { width: chosen.width, height: chosen.height });
  state.slideGeometries = drawSlide(context, chosen, race);
  redraw();
  const news = FORMATS[chosen.format].encoder ? await prepareFilm(chosen, work) : "";
  canvas.className = "";
  return news || (chosen.shows === "both" && !hasAnyCurve(race) ? NO_CURVE : "");
}

/** @param {Choices} chosen @param {AbortController} work */
async function prepareFilm(chosen, work) {
  const obstacle = chosen.format === "mp4" && (await whyNoVideo(chosen));
  if (obstacle) throw new Error(obstacle);
  work.signal.throwIfAborted();
  const key = () => JSON.stringify([choices().to, numberedCells(state.slideGeometries)]);
  if (end?.key !== key()) {
    say("Replaying the race…");
    const { to, last } = await endOf(looksAhead ? null : chosen.to, work);
    if (looksAhead) field("to").valueAsNumber = to;
    [end, looksAhead] = [{ key: key(), to, last }, false];
  }
  drawSlide(context, chosen, end.last);
  const ending = `This race ends at ${unitName(end.last)} ${whole(end.to)}`;
  if (end.to <= chosen.from) throw new Error(`${ending}, so there is nothing to film.`);
  return end.to < chosen.to ? `${ending}, so the film ends there.` : "";
}

async function save() {
  const makeEncoder = FORMATS[choices().format].encoder;
  if (makeEncoder) showFilming(true);
  await attempt(async (work) => {
    await prepare(work);
    const [chosen, race] = [choices(), /** @type {Race} */ (state.race)];
    let file;
    if (makeEncoder) {
      say("Making the film. Keep this tab in view.");
      file = await film(context, chosen, await makeEncoder(context, work.signal), work, (value) =>
        Object.assign(progress, { value }),
      );
    } else {
      file = chosen.format === "svg" ? svgOf(chosen, (svg) => drawSlide(svg, chosen, race)) : await pngOf(canvas);
    }
    const when = unitName(race) + (makeEncoder ? `s ${chosen.from} to ${end?.to}` : ` ${placeNow(race)}`);
    return `Saved ${saveFile(file, `${state.work.maze.name || "race"} ${when}`, `.${chosen.format}`)}.`;
  });
  if (makeEncoder) showFilming(false);
}

/** @param {boolean} filming */
function showFilming(filming) {
  tabStore.write(FILMING_KEY, filming || null);
  find("fieldset", HTMLFieldSetElement, form).disabled = saveButton.hidden = filming;
  cancel.hidden = progress.hidden = !filming;
  progress.removeAttribute("value");
  (filming ? cancel : saveButton).focus();
}

/** @param {HTMLCanvasElement} canvas @returns {Promise<Blob>} */
async function pngOf(canvas) {
  const png = await new Promise((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("The browser has too little memory for a picture of this size.");
  return png;
}
