// What a file is and where it opens, for when it is brought to a page that does not read it.

/** @import { Incoming } from "./files.js" */

const PICTURE_OR_TABLE = /\.(png|jpe?g|gif|bmp|webp|tiff?|xls[xm]|[ct]sv)$/i;

/** @type {{name: string, is: (incoming: Incoming) => boolean, advice: string}[]} */
const KINDS = [
  {
    name: "agent",
    is: ({ text }) => text.startsWith("FABL-OTHELLO"),
    advice: "It is an Othello agent. Open it on the Othello page.",
  },
  {
    name: "experiment",
    is: ({ text }) => /"format"\s*:\s*"fabl-experiment"/.test(text),
    advice: "It is an exported experiment, which no page opens. The command “fabl rerun” runs it again.",
  },
  {
    name: "library",
    is: ({ text }) => /"format"\s*:\s*"fabl-library"/.test(text),
    advice: "It is a library of mazes. Open it on the Race page.",
  },
  {
    name: "maze",
    is: ({ text }) => /^\s*FABL maze\b/.test(text),
    advice: "It is a maze. Open it on the Race page.",
  },
  {
    name: "maze",
    is: ({ file }) => PICTURE_OR_TABLE.test(file.name),
    advice: "It is a picture or a table. If it shows a maze, open it on the Race page.",
  },
];

/** @param {Incoming} incoming */
export function kindOf(incoming) {
  return KINDS.find(({ is }) => is(incoming));
}
