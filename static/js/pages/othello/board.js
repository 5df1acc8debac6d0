// The board, made of elements so that it can be read aloud and played from the keyboard.

import { make, reducedMotion, setText } from "../../shared/dom.js";
import { valueText } from "./catalogue.js";

/**
 * @typedef {object} Marks
 * @property {Record<string, number | null>} [moves] the legal moves, with their Q
 * @property {boolean} [numbers] whether Q is written on them
 * @property {string[]} [chosen] ringed
 * @property {string[]} [flagged]
 * @property {string} [last] the disc just placed
 * @property {boolean} [animate]
 */

/** @type {Record<string, string>} */
const COLOURS = { B: "black", W: "white", ".": "" };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Board {
  /** @type {{name: string, square: HTMLElement, disc: HTMLElement, mark: HTMLElement, colour: string}[]} */
  #cells = [];
  #size = 0;
  #onPick;

  /**
   * @param {HTMLElement} box
   * @param {(move: string) => void} [onPick] without it, the board is only a picture
   */
  constructor(box, onPick) {
    this.#onPick = onPick;
    this.element = box.appendChild(make("div", { className: "felt", role: onPick ? "group" : "img" }));
    this.element.ariaLabel = "Board";
    this.element.onkeydown = (event) => this.#steer(event);
  }

  /**
   * @param {string[]} rows
   * @param {Marks} [marks]
   */
  show(rows, { moves = {}, numbers = false, chosen = [], flagged = [], last, animate = false } = {}) {
    if (rows.length !== this.#size) this.#build(rows.length);
    const letters = rows.join("");
    for (const [index, cell] of this.#cells.entries()) {
      const { name, square, disc, mark } = cell;
      const [colour, value] = [COLOURS[letters[index]], moves[name]];
      if (colour !== cell.colour) {
        if (colour) disc.className = `disc ${colour}`;
        disc.classList.toggle("gone", !colour);
        if (animate && !reducedMotion.matches) animateDisc(disc, cell.colour, colour);
        cell.colour = colour;
      }
      const legal = value !== undefined;
      mark.className = legal ? (numbers ? `q ${toneOf(value)}` : "dot") : "";
      setText(mark, legal && numbers ? valueText(value) : "");
      const states = { legal, chosen: chosen.includes(name), flagged: flagged.includes(name), last: name === last };
      for (const [state, on] of Object.entries(states)) square.classList.toggle(state, on);
      const hint = legal && numbers ? `, ${value === null ? "never tried" : `Q ${valueText(value)}`}` : "";
      if (this.#onPick) square.ariaLabel = `${name}, ${colour || (legal ? "legal move" : "empty")}${hint}`;
    }
  }

  /**
   * Until the server gives the position: the first four discs, or none if the game is past its start.
   * @param {number} size
   * @param {boolean} atStart
   */
  showWaiting(size, atStart) {
    const rows = Array.from({ length: size }, () => ".".repeat(size));
    const side = ".".repeat(size / 2 - 1);
    if (atStart) rows.splice(size / 2 - 1, 2, `${side}WB${side}`, `${side}BW${side}`);
    this.show(rows);
  }

  /** Puts the focus on a legal move, unless it is on the board already. */
  focus() {
    if (this.element.contains(document.activeElement)) return;
    const cell = this.#cells.find(({ square }) => square.matches(".legal")) ?? this.#cells[0];
    cell?.square.focus({ preventScroll: true });
  }

  /** @param {number} size */
  #build(size) {
    this.#size = size;
    this.#cells = Array.from({ length: size * size }, (_, index) => {
      const name = `${"abcdefgh"[index % size]}${Math.floor(index / size) + 1}`;
      const [disc, mark] = [make("i", { className: "disc gone" }), make("i")];
      const square = make(this.#onPick ? "button" : "div", { className: "cell" }, disc, mark);
      square.dataset.square = name;
      if (index < size) square.dataset.column = name[0];
      if (index % size === 0) square.dataset.row = name[1];
      if (this.#onPick) this.#makePlayable(square, name, index === 0);
      return { name, square, disc, mark, colour: "" };
    });
    this.element.style.setProperty("--size", `${size}`);
    this.element.replaceChildren(...this.#cells.map(({ square }) => square));
  }

  /**
   * The whole board is one stop for Tab.
   * @param {HTMLElement} square
   * @param {string} name
   * @param {boolean} first
   */
  #makePlayable(square, name, first) {
    square.tabIndex = first ? 0 : -1;
    square.onclick = () => this.#onPick?.(name);
    square.onfocus = () => {
      for (const cell of this.#cells) cell.square.tabIndex = cell.square === square ? 0 : -1;
    };
  }

  /** @param {KeyboardEvent} event */
  #steer(event) {
    const [size, index] = [this.#size, this.#cells.findIndex(({ square }) => square === event.target)];
    if (!(event.key in ARROWS) || event.altKey || index < 0) return;
    event.preventDefault();
    const [down, across] = ARROWS[event.key];
    const [row, column] = [Math.floor(index / size) + down, (index % size) + across];
    if (Math.min(row, column) >= 0 && Math.max(row, column) < size) this.#cells[row * size + column].square.focus();
  }
}

/** @param {number | null} value */
function toneOf(value) {
  return value === null ? "untried" : value > 0 ? "for" : value < 0 ? "against" : "";
}

/**
 * @param {HTMLElement} disc
 * @param {string} from a colour, or "" for none
 * @param {string} to
 */
function animateDisc(disc, from, to) {
  if (!from) return disc.animate({ scale: [0.3, 1], opacity: [0, 1] }, 160);
  if (!to) return disc.animate({ scale: [1, 1.35], opacity: [1, 0] }, 220);
  const [before, after] = [from, to].map((colour) => `var(--${colour}-disc)`);
  const frames = { scale: ["1 1", "0 1", "0 1", "1 1"], backgroundColor: [before, before, after, after] };
  return disc.animate({ ...frames, offset: [0, 0.5, 0.5, 1] }, 320);
}
