"""Joins a page's ES modules into one script. Over six connections, each six files would cost a visitor a round trip.

Each module keeps its text and becomes a function, which runs when the module would. This reads only the forms that
Biome leaves at the start of a line: `import { a, b as c }`, `import * as a`, `import "a"`, and `export` before a
constant, a class or a function. It refuses any other form, and modules that import each other in a cycle.
`import(address)` is left as it is, for a library whose whole address is in a variable.
"""

import json
import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

_IMPORT = re.compile(r'^import (?:(?:\{(?P<names>[^}]*)\}|\* as (?P<whole>\w+)) from )?"(?P<path>\.[^"]+)";', re.M)
_EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function\*?) (\w+|\[[\w\s,]+\]|\{[\w\s,]+\}))", re.M)
_UNREADABLE = re.compile(r"^(?:import|export)\b.*|^[^*/\n]*\bimport(?:\((?!\w+\))|\.meta).*", re.M)
_WAITS = re.compile(r"^(?:\w[^=\n]* = )?await\b", re.M)

_OPENING = "export const $modules = {};\n"


class BundleError(Exception):
    pass


class Module:
    def __init__(self, name: str, text: str) -> None:
        """`name` is its path in the static folder."""
        self.name = name
        self.exports = [name for names in _EXPORT.findall(text) for name in re.findall(r"\w+", names)]
        self.needs = [self._resolve(found["path"]) for found in _IMPORT.finditer(text)]
        self._text = _EXPORT.sub("", text)
        if found := _UNREADABLE.search(_IMPORT.sub("", self._text)):
            raise BundleError(f"{name} has a form that cannot be bundled: {found[0].strip()}")

    def definition(self, earlier: dict[str, "Module"], is_last: bool) -> str:
        """Its lines keep their numbers. `earlier` has the modules that run before it."""

        def binding(found: re.Match[str]) -> str:
            path = self._resolve(found["path"])
            if path not in earlier:
                raise BundleError(f"{self.name} and {path} import each other in a cycle.")
            names = re.findall(r"(\w+)(?: as (\w+))?", found["names"] or "")
            if missing := [name for name, _ in names if name not in earlier[path].exports]:
                raise BundleError(f"{self.name} imports {missing[0]}, which {path} does not export.")
            pattern = found["whole"] or "{" + ",".join(f"{a}:{b}" if b else a for a, b in names) + "}"
            return f'const {pattern} = $modules["{path}"];' + "\n" * found[0].count("\n")

        body = _IMPORT.sub(binding, self._text)
        may_wait = is_last and not self.exports
        if not may_wait and _WAITS.search(body):
            raise BundleError(f"{self.name} awaits outside a function, which only a page's own script may do.")
        function = f"{'async ' * may_wait}() => {{ {body}\nreturn {{{','.join(self.exports)}}}; }}"
        return f'$modules["{self.name}"] = ({function})();\n'

    def alias(self) -> str:
        """A module with this one's exports, taken from the bundle that the import map calls "page"."""
        names = ", ".join(self.exports)
        return f'import {{ $modules }} from "page";\nexport const {{ {names} }} = $modules["{self.name}"];\n'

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
        parts, earlier = [_OPENING], dict[str, Module]()
        for module in self.modules:
            parts.append(module.definition(earlier, module is self.modules[-1]))
            earlier[module.name] = module
        return parts
