// Compiles the Python files in a folder with Pyodide's own Python, because bytecode suits only one version.

const { pathToFileURL } = require("node:url");

const PROGRAM = `
import pathlib, py_compile

for path in pathlib.Path("/files").rglob("*.py"):
    name = path.relative_to("/files").as_posix()
    # The packages' docstrings are a quarter of their size. The lab's own assertions stay.
    level = 0 if name.startswith("fabl/") else 2
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(path, path.with_suffix(".pyc"), name, True, level, unchecked)
    path.unlink()
`;

const [pyodideFolder, folder] = process.argv.slice(2);
import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`).href).then(async ({ loadPyodide }) => {
  // Tracebacks then lack columns, and the bytecode is a tenth smaller.
  const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
  pyodide.mountNodeFS("/files", folder);
  pyodide.runPython(PROGRAM);
});
