import { mountFiles } from "../share/files.js";
import { find } from "../shared/dom.js";
import { mountShell } from "../shared/shell.js";

const picker = find("#lesson-file", HTMLInputElement);

mountShell();
mountFiles(
  picker,
  (fragment) => location.assign(`./#${fragment}`),
  () => true,
);
find("#open-lesson", HTMLButtonElement).onclick = () => picker.click();
