// What every page has: the theme, presenter mode, help, and popovers and dialogs that behave alike.

import { find } from "../dom.js";
import { themeChanged } from "../palette.js";
import { browserStore } from "../storage.js";
import { mountFieldErrors } from "./fields.js";
import { bindKeys, showUsableKeys } from "./keys.js";
import { mountPopovers } from "./popovers.js";
import { mountUndo } from "./undo.js";

const THEME_KEY = "fabl-theme";
const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function mountShell() {
  mountTheme();
  mountPresenter();
  mountPopovers();
  mountFieldErrors();
  mountUndo();
  const help = find("#help-dialog", HTMLDialogElement);
  const showHelp = () => {
    showUsableKeys();
    help.showModal();
  };
  find("#help", HTMLButtonElement).onclick = showHelp;
  bindKeys(["?"], "Show this help", showHelp);

  addEventListener("submit", (event) => event.preventDefault());
  addEventListener("click", ({ target }) => {
    if (target instanceof Element) target.closest("[data-closes]")?.closest("dialog")?.close();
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
  bindKeys(["f"], "Present: full screen and large text", () => present(!presenting()));
  bindKeys(["Escape"], "", () => present(false), presenting);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
}
