import { libraryReader } from "../maze/library/file.js";
import { find } from "../shared/dom.js";
import { mountFiles, pickFiles } from "../shared/files.js";
import { RUN_FILES, runReader } from "../shared/run-reader.js";
import { mountShell } from "../shared/ui/shell.js";

const runs = runReader();

mountShell();
mountFiles("Drop a lesson or a saved run", [libraryReader, runs], () => runs);
find("#open-lesson", HTMLButtonElement).onclick = () => pickFiles(runs, RUN_FILES);
