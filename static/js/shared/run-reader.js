// Reads saved runs, lessons and links to them. Each becomes the fragment of an address on the Race page.

import { request } from "./transport/api.js";

// A browser saves a second copy as "name.fabl (1).json".
const OUR_FILE = /\.fabl\b.*\.json$|\.toml(\.txt)?$/i;
const OUR_LINK = /^\s*<?\S*#(run|lesson|exercise)=/;
const OUR_TEXT = /format"?\s*[:=]\s*["']fabl-(run|lesson)["']/;
// What a run or a lesson still has if its format is missing or mistyped.
const OUR_PARTS = /"recipe"|\[\[steps]]|fabl-(run|lesson)/;

/** For the browser's dialog that chooses a file. */
export const RUN_FILES = { accept: ".json,.toml,.txt" };

/**
 * @param {(fragment: string) => unknown} [show] by default, it goes to the Race page
 * @returns {import("./files.js").Reader}
 */
export function runReader(show = (fragment) => location.assign(`./#${fragment}`)) {
  return {
    recognises: ({ file, text }) => OUR_FILE.test(file.name) || OUR_LINK.test(text) || OUR_TEXT.test(text),
    async open({ file, text }) {
      if (OUR_LINK.test(text)) return show(text.slice(text.indexOf("#") + 1));
      // UTF-16 has a zero beside each letter.
      if (!OUR_FILE.test(file.name) && !OUR_PARTS.test(text.replaceAll("\0", "")))
        throw new Error("It is not a saved run or a lesson. If it is a maze, import it on the Race page.");
      show((await (await request("api/files/read", file)).json()).fragment);
    },
  };
}
