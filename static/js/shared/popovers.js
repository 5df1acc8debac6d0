// Menus and panels that open from a button.
//
// A button names its popover in `popovertarget`. The popover gets the event "opening" just before it shows, and
// "closed" afterwards. While it shows, it has the class "open".

/** The popover that is open, if any. @returns {HTMLElement | null} */
export function openPopover() {
  return document.querySelector("[popover].open");
}

export function closePopover() {
  openPopover()?.hidePopover();
}

export function mountPopovers() {
  for (const popover of document.querySelectorAll("[popover]")) {
    popover.addEventListener("beforetoggle", () => {
      if (popover.classList.toggle("open")) popover.dispatchEvent(new Event("opening"));
      else queueMicrotask(() => popover.dispatchEvent(new Event("closed")));
    });
  }
}
