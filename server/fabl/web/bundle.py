"""Joins a page's ES modules into one script. Over six connections, each six files would cost a visitor a round trip.

Each module keeps its text and becomes a function, which runs when the module would. This reads only the forms that
Biome leaves at the start of a line: `import { a, b as c }`, `import * as a`, `import "a"`, and `export` before a
declaration. Names that are imported round a cycle are set once their module has run.
"""

import json
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

_IMPORT = re.compile(r'^import (?:(?:\{(?P<names>[^}]*)\}|\* as (?P<whole>\w+)) from )?"(?P<path>\.[^"]+)";', re.M)
_EXPORT = re.compile(
    r"^export (?:\{\};|let (?=(\w+))|(?=(?:const|class|(?:async )?function\*?) (\w+|\[[\w\s,]+\]|\{[\w\s,]+\})))", re.M
)
_UNREADABLE = re.compile(r"^(?:import|export)\b.*|^[^*/\n]*\bimport(?:\(|\.meta).*", re.M)
_WAITS = re.compile(r"^(?:\w[^=\n]* = )?await\b", re.M)

_RUNTIME = """export const $modules = {};
const $waiting = [];
function $define(name, body) {
  $modules[name] = body();
  for (const [wanted, link] of $waiting) if (wanted === name) link($modules[name]);
}
"""


class BundleError(Exception):
    pass


class Module:
    def __init__(self, name: str, text: str) -> None:
        """`name` is its path in the static folder."""
        self.name = name
        exports = _EXPORT.findall(text)
        self.constants = [found for _, names in exports for found in re.findall(r"\w+", names)]
        self.variables = [variable for variable, _ in exports if variable]
        """Exported with `let`. All modules must see them change, so they are declared once, outside."""
        self.needs = [self._resolve(found["path"]) for found in _IMPORT.finditer(text)]
        self._text = _EXPORT.sub("", text)
        if found := _UNREADABLE.search(_IMPORT.sub("", self._text)):
            raise BundleError(f"{name} has a form that cannot be bundled: {found[0].strip()}")

    def definition(self, modules: dict[str, "Module"], has_run: set[str]) -> str:
        """Its lines keep their numbers."""

        def binding(found: re.Match[str]) -> str:
            source = modules[self._resolve(found["path"])]
            names = re.findall(r"(\w+)(?: as (\w+))?", found["names"] or "")
            names = [(name, alias or name) for name, alias in names if alias or name not in source.variables]
            if missing := [name for name, _ in names if name not in source.constants]:
                raise BundleError(f"{self.name} imports {missing[0]}, which is no constant that {source.name} exports.")
            pattern = found["whole"] or "{" + ",".join(a if a == b else f"{a}:{b}" for a, b in names) + "}"
            if source.name in has_run:
                code = f'const {pattern} = $modules["{source.name}"];'
            else:
                declared = found["whole"] or ",".join(alias for _, alias in names)
                code = declared and f'let {declared}; $waiting.push(["{source.name}", ($) => ({pattern} = $)]);'
            return code + "\n" * found[0].count("\n")

        exports = [*self.constants, *(f"get {name}() {{ return {name}; }}" for name in self.variables)]
        body = _IMPORT.sub(binding, self._text)
        may_wait = len(has_run) == len(modules) - 1 and not exports
        if not may_wait and _WAITS.search(body):
            raise BundleError(f"{self.name} awaits outside a function, which only a page's own script may do.")
        return f'$define("{self.name}", {"async " * may_wait}() => {{ {body}\nreturn {{{",".join(exports)}}}; }});\n'

    def alias(self) -> str:
        """A module with this one's exports, taken from the bundle that the import map calls "page"."""
        return (
            f'import {{ $modules }} from "page";\nexport {{ {", ".join(self.variables)} }} from "page";\n'
            f'export const {{ {", ".join(self.constants)} }} = $modules["{self.name}"];\n'
        )

    def _resolve(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.name), path))


@dataclass(frozen=True)
class Bundle:
    modules: tuple[Module, ...]
    """In the order in which they run."""

    @classmethod
    def of(cls, entry: str, load: Callable[[str], Module]) -> "Bundle":
        seen: set[str] = set()
        order: list[Module] = []

        def visit(name: str) -> None:
            if name not in seen:
                seen.add(name)
                module = load(name)
                for need in module.needs:
                    visit(need)
                order.append(module)

        visit(entry)
        return cls(tuple(order))

    def script(self) -> str:
        return "".join(self._parts)

    def source_map(self, static: str) -> str:
        """Lets a browser's tools show the files themselves. `static` is the address of their folder."""
        sections, line = [], self._parts[0].count("\n")
        for module, part in zip(self.modules, self._parts[1:], strict=True):
            # In a source map's code: the file's first line, and then each time the next.
            mappings = "AAAA" + ";AACA" * (part.count("\n") - 1)
            one = {"version": 3, "sources": [static + module.name], "names": [], "mappings": mappings}
            sections.append({"offset": {"line": line, "column": 0}, "map": one})
            line += part.count("\n")
        return json.dumps({"version": 3, "sections": sections})

    @cached_property
    def _parts(self) -> list[str]:
        by_name, has_run = {module.name: module for module in self.modules}, set[str]()
        variables = [name for module in self.modules for name in module.variables]
        if twice := {name for name in variables if variables.count(name) > 1}:
            raise BundleError(f"Two modules of one page export a variable called {min(twice)}.")
        parts = [_RUNTIME + "".join(f"export let {name};\n" for name in variables)]
        for module in self.modules:
            parts.append(module.definition(by_name, has_run))
            has_run.add(module.name)
        return parts
