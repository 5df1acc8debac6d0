// Takes in runs, lessons and libraries that are picked, dropped or pasted. The first two become the fragment of a link.

import { loadLibrary } from "../maze/library/file.js";
import { request } from "./transport/api.js";
import { complain, notify } from "./ui/notices.js";

// A browser saves a second copy as "name.fabl (1).json".
const OUR_FILE = /\.fabl\b.*\.json$|\.toml(\.txt)?$/i;
const OUR_LINK = /^\s*<?\S*#(run|lesson)=/;
const OUR_TEXT = /format"?\s*[:=]\s*["']fabl-(run|lesson|library)["']/;

/**
 * @param {HTMLInputElement} picker
 * @param {(fragment: string) => unknown} open
 * @param {() => boolean} takesAll whether nothing else on the page wants what is dropped or pasted
 */
export function mountFiles(picker, open, takesAll) {
  /**
   * @param {Blob} file
   * @param {string} name
   */
  async function read(file, name) {
    try {
      if (/"format"\s*:\s*"fabl-library"/.test(await file.text())) return notify(await loadLibrary(file));
      open((await (await request("api/files/read", file)).json()).fragment);
    } catch (error) {
      complain(`${name} cannot be opened. ${/** @type {Error} */ (error).message}`);
    }
  }

  /**
   * @param {Event} event
   * @param {DataTransfer | null} transfer
   */
  function take(event, transfer) {
    const [file, text] = [transfer?.files[0], transfer?.getData("text") ?? ""];
    if (!file && event.target instanceof Element && event.target.closest("textarea, input[type=text]")) return;
    if (file && (OUR_FILE.test(file.name) || takesAll())) read(file, file.name);
    else if (OUR_LINK.test(text)) open(text.slice(text.indexOf("#") + 1));
    else if (OUR_TEXT.test(text)) read(new Blob([text]), "That text");
    else if (!takesAll()) return;
    event.preventDefault();
    event.stopPropagation();
    // Those who lit up for the drag never hear of this drop.
    dispatchEvent(new DragEvent("dragleave"));
  }

  picker.onchange = () => {
    const file = picker.files?.[0];
    picker.closest("dialog")?.close();
    if (file) read(file, file.name).then(() => Object.assign(picker, { value: "" }));
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(event, event.dataTransfer), true);
  addEventListener("paste", (event) => take(event, event.clipboardData), true);
}
