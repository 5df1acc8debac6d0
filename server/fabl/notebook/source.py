"""Writes plain functions out as one file, with the imports, helpers and values that they use, for a link to carry."""

import ast
import dis
import inspect
import math
import re
import sys
import textwrap
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from fabl.errors import InputError
from fabl.race.recipe import MOST_CODE_BYTES

_IN_THE_PAGE = {*sys.stdlib_module_names, "numpy"}
# Some of their functions do not say where they come from.
_USUAL_MODULES = ("random", "numpy", "numpy.random")
_TOO_LONG = f"With the values that it uses, the rule takes more than {MOST_CODE_BYTES:,} bytes."


class Source(NamedTuple):
    text: str | None
    why_not: str = ""

    def required(self) -> str:
        if self.text is None:
            raise InputError(self.why_not)
        return self.text


def source_of(hooks: Mapping[str, FunctionType]) -> Source:
    """With every value as it is now. It refuses nothing, since most callers never ask for a link."""
    file = _File()
    try:
        for name, function in hooks.items():
            file.define(name, function)
    except InputError as error:
        return Source(None, str(error))
    except RecursionError:
        return Source(None, "One of its values holds itself.")
    parts = ["\n".join(sorted(file.imports)), "\n".join(file.values), *file.functions]
    text = "\n\n\n".join(filter(None, parts)) + "\n"
    return Source(text) if len(text.encode()) <= MOST_CODE_BYTES else Source(None, _TOO_LONG)


class _File:
    def __init__(self) -> None:
        self.imports: list[str] = []
        self.values: list[str] = []
        self.functions: list[str] = []
        self._defined: dict[str, object] = {}
        self._items_left = MOST_CODE_BYTES

    def define(self, name: str, value: Any) -> None:
        if name in self._defined:
            if self._defined[name] is not value:
                raise InputError(f"It uses the name {name} for two different things. Rename one of them.")
            return
        self._defined[name] = value
        if statement := _import_of(name, value):
            self.imports.append(statement)
        elif isinstance(value, FunctionType):
            self.functions.append(self._function(name, value))
        else:
            self.values.append(f"{name} = {self._literal(name, value)}")

    def _function(self, name: str, function: FunctionType) -> str:
        if function.__code__.co_name == "<lambda>":
            return f"{name} = {self._literal(name, function)}"
        node, text = self._gathered(name, function)
        assert isinstance(node, ast.FunctionDef)
        node.name = name
        # The student's own text has their comments, so it is kept where it says the same.
        text = re.sub(r"def\s+\w+", f"def {name}", textwrap.dedent(text), count=1).rstrip()
        same = text.startswith("def") and ast.dump(ast.parse(text).body[0]) == ast.dump(node)
        return text if same else ast.unparse(node)

    def _gathered(self, name: str, function: FunctionType) -> tuple[ast.FunctionDef | ast.Lambda, str]:
        """Defines what the function uses. Its tree is left with nothing that would be looked up as it is defined."""
        node, text = _definition_of(name, function.__code__)
        for used, value in _variables_of(function):
            self.define(used, value)
        if any(
            isinstance(part, ast.Nonlocal) and {*part.names} & {*function.__code__.co_freevars}
            for part in ast.walk(node)
        ):
            raise InputError(f"{name} changes a nonlocal variable. Use a top-level one, with global.")

        def tree_of(value: object) -> ast.expr:
            return ast.parse(self._literal(f"A default of {name}", value), mode="eval").body

        keywords = function.__kwdefaults__ or {}
        node.args.defaults = [tree_of(value) for value in function.__defaults__ or ()]
        node.args.kw_defaults = [
            tree_of(keywords[one.arg]) if one.arg in keywords else None for one in node.args.kwonlyargs
        ]
        if isinstance(node, ast.FunctionDef):
            node.decorator_list, node.returns = [], None
        for parameter in ast.walk(node):
            if isinstance(parameter, ast.arg):
                parameter.annotation = None
        return node, text

    def _literal(self, name: str, value: Any) -> str:
        def of(part: object) -> str:
            return self._literal(name, part)

        def made(maker: Any, *arguments: str) -> str:
            self.define(maker.__name__, maker)
            return f"{maker.__name__}({', '.join(arguments)})"

        kind = type(value)
        self._items_left -= 1
        if self._items_left < 0:
            raise InputError(_TOO_LONG)
        if kind is float and not math.isfinite(value):
            return f'float("{value}")'
        if value is None or kind in (bool, float, str, bytes, range) or (kind is int and value.bit_length() < 4096):
            return repr(value)
        if isinstance(value, type) and value.__module__ == "builtins":
            return str(value.__name__)
        if kind is list:
            return f"[{', '.join(map(of, value))}]"
        if kind is tuple:
            return f"({', '.join(map(of, value))}{',' * (len(value) == 1)})"
        if kind is dict:
            return "{" + ", ".join(f"{of(key)}: {of(item)}" for key, item in value.items()) + "}"
        if kind in (set, frozenset):
            return f"{kind.__name__}({of(list(value)) if value else ''})"
        if kind is defaultdict:
            return made(kind, of(value.default_factory), of(dict(value)))
        if kind is Counter:
            return made(kind, of(dict(value)))
        if kind is deque:
            return made(kind, of(list(value)), of(value.maxlen))
        if (kind is np.ndarray or isinstance(value, np.generic)) and value.dtype.kind in "biuf":
            self.define("np", np)
            if kind is not np.ndarray:
                return f"np.{value.dtype}({of(value.item())})"
            if not value.any():
                return f'np.zeros({value.shape}, "{value.dtype}")'
            if value.size > MOST_CODE_BYTES:
                raise InputError(_TOO_LONG)
            return f'np.array({of(value.tolist())}, "{value.dtype}")'
        if kind is FunctionType and value.__code__.co_name == "<lambda>":
            return ast.unparse(self._gathered(name, value)[0])
        what = "a class" if isinstance(value, type) else f"a {kind.__name__}"
        raise InputError(
            f"{name} is or holds {what}. A link can carry only functions, numbers, text, lists, tuples, sets, "
            "dictionaries and arrays."
        )


def _import_of(name: str, value: Any) -> str | None:
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] not in _IN_THE_PAGE:
            raise InputError(f"It uses {value.__name__}, but the page has only NumPy and Python's own modules.")
        return f"import {value.__name__}" + f" as {name}" * (name != value.__name__)
    if callable(value) and isinstance(original := getattr(value, "__name__", None), str):
        for module in (str(getattr(value, "__module__", "")), *_USUAL_MODULES):
            if module.partition(".")[0] in _IN_THE_PAGE and getattr(sys.modules.get(module), original, None) is value:
                return f"from {module} import {original}" + f" as {name}" * (name != original)
    return None


def _definition_of(name: str, code: CodeType) -> tuple[ast.FunctionDef | ast.Lambda, str]:
    """Its tree, and its lines from `def` on."""
    try:
        lines, _ = inspect.findsource(code)
        tree = ast.parse("".join(lines))
    except (OSError, SyntaxError):
        raise InputError(f"Python has not kept the source of {name}. Define it in a notebook or a file.") from None
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) == code.co_firstlineno
    ]
    if len(found) != 1:
        raise InputError(f"The source of {name} cannot be told from the code around it. Define it anew, with def.")
    return found[0], "".join(lines[found[0].lineno - 1 : found[0].end_lineno])


def _variables_of(function: FunctionType) -> Iterator[tuple[str, object]]:
    """Those outside it that it reads, if they have a value yet."""
    for name in dict.fromkeys(_globals_in(function.__code__)):
        if name in function.__globals__ and not name.startswith("__"):
            yield name, function.__globals__[name]
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        if cell != CellType():
            yield name, cell.cell_contents


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from (one.argval for one in dis.get_instructions(code) if one.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant)
