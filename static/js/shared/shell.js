// What every page has: the theme, presenter mode, help, and popovers and dialogs that behave alike.

import { find } from "./dom.js";
import { bindKeys } from "./keys.js";
import { themeChanged } from "./palette.js";
import { mountPopovers } from "./popovers.js";
import { browserStore } from "./storage.js";
import { mountUndo } from "./undo.js";

const THEME_KEY = "fabl-theme";
const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function mountShell() {
  mountTheme();
  mountPresenter();
  mountPopovers();
  mountUndo();
  const help = find("#help-dialog", HTMLDialogElement);
  find("#help", HTMLButtonElement).onclick = () => help.showModal();
  bindKeys(["?"], "Show this help", () => help.showModal());

  addEventListener("submit", (event) => event.preventDefault());
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    target.closest("[data-closes]")?.closest("dialog")?.close();
    const opener = target.closest("button");
    const popover = opener?.popoverTargetElement;
    if (popover instanceof HTMLElement && opener) requestAnimationFrame(() => place(popover, opener));
  });
}

function mountTheme() {
  root.dataset.theme = browserStore.read(THEME_KEY) ?? "";
  prefersDark.addEventListener("change", themeChanged);
  find("#theme", HTMLButtonElement).onclick = () => {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : prefersDark.matches;
    root.dataset.theme = dark ? "light" : "dark";
    themeChanged();
    browserStore.write(THEME_KEY, root.dataset.theme);
  };
}

function mountPresenter() {
  const toggle = find("#present", HTMLButtonElement);
  const presenting = () => root.classList.contains("presenting");
  /** @param {boolean} on */
  const present = (on) => {
    root.classList.toggle("presenting", on);
    toggle.ariaPressed = String(on);
    // Where full screen is refused, as in some frames, the large type is still worth having.
    if (on) root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  };
  toggle.onclick = () => present(!presenting());
  bindKeys(["f"], "Present: full screen and large type", () => present(!presenting()));
  bindKeys(["Escape"], "", () => present(false), presenting);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
}

/**
 * Puts a popover under its button, or above it where there is more room. `data-beside` names what it should not cover.
 * @param {HTMLElement} popover
 * @param {HTMLElement} opener
 */
function place(popover, opener) {
  const [gap, box] = [6, opener.getBoundingClientRect()];
  const [above, below] = [box.top - 2 * gap, innerHeight - box.bottom - 2 * gap];
  const [width, subject] = [
    popover.offsetWidth,
    opener.closest(opener.dataset.beside ?? "html")?.getBoundingClientRect(),
  ];
  const furthest = root.clientWidth - width - gap;
  const beside = subject && [subject.right + gap, subject.left - width - gap].find((at) => at >= gap && at <= furthest);
  const left = beside ?? Math.min(box.left + (box.width - width) / 2, furthest);
  Object.assign(popover.style, {
    left: `${Math.max(gap, left)}px`,
    top: below >= above ? `${box.bottom + gap}px` : "auto",
    bottom: below >= above ? "auto" : `${innerHeight - box.top + gap}px`,
    maxHeight: `${Math.max(above, below)}px`,
  });
}
