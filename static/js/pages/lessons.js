import { find } from "../shared/dom.js";
import { mountFiles } from "../shared/files.js";
import { mountShell } from "../shared/ui/shell.js";

const picker = find("#lesson-file", HTMLInputElement);

mountShell();
mountFiles(
  picker,
  (fragment) => location.assign(`./#${fragment}`),
  () => true,
);
find("#open-lesson", HTMLButtonElement).onclick = () => picker.click();
