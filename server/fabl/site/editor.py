"""Makes CodeMirror's packages into modules that a browser can import with no import map."""

import json
import re

from fabl.site.packages import Files, NpmPackage

ENTRY = "editor.js"
_NAMESPACES = {
    "state": "@codemirror/state",
    "view": "@codemirror/view",
    "language": "@codemirror/language",
    "commands": "@codemirror/commands",
    "autocomplete": "@codemirror/autocomplete",
    "python": "@codemirror/lang-python",
    "lint": "@codemirror/lint",
    "highlight": "@lezer/highlight",
}
_IMPORT = re.compile(r"""^((?:import|export) .* from )['"](.+)['"];$""", re.MULTILINE)


def editor_scripts(packages: dict[NpmPackage, Files]) -> Files:
    """One module for each package, and an entry that exports those which a page needs."""
    file_names = {package.name: f"{package.name.removeprefix('@').replace('/', '-')}.js" for package in packages}
    sources = {ENTRY: "".join(f'export * as {space} from "{name}";\n' for space, name in _NAMESPACES.items())}
    for package, files in packages.items():
        module = json.loads(files["package.json"])["exports"]["import"]
        sources[file_names[package.name]] = files[module.removeprefix("./")].decode()
    return {
        name: _IMPORT.sub(lambda found: f'{found[1]}"./{file_names[found[2]]}";', source).encode()
        for name, source in sources.items()
    }
