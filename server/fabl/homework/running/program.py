"""Runs a learner's file, and finds its hooks and its updates."""

import ast
import builtins
import linecache
import re
import sys
from importlib.util import decode_source
from types import ModuleType
from typing import TypeGuard

from fabl.homework.kinds import Tables
from fabl.homework.messages import Code, FileSummary
from fabl.homework.running.hooks import Hooks
from fabl.homework.running.mistakes import Mistake
from fabl.homework.running.uncalled import notes_on_uncalled
from fabl.homework.running.variables import SortedSet, Variables, seed_generators, seeded_generator

_MODULE = "own_learner"


class Program:
    def __init__(self, code: Code) -> None:
        text = _text_of(code)
        if code.file.lower().endswith(".ipynb"):
            raise Mistake("This is a notebook. Copy the rule's functions into a .py file.")
        tree = ast.parse(text, code.file)
        compiled = compile(tree, code.file, "exec")
        self._file, self._lines, self._module = code.file, text.splitlines(keepends=True), ModuleType(_MODULE)
        vars(self._module)["__builtins__"] = {**vars(builtins), "set": SortedSet}
        self._enter()
        seeded_generator()
        seed_generators(0)
        exec(compiled, vars(self._module))
        self.variables = Variables(self._module, compiled)

        self.hooks = Hooks(vars(self._module))
        self._notes = (*notes_on_uncalled(tree, self.hooks.parameters.keys()), *self.hooks.notes)
        self.hooks.check_that_it_acts()
        updates = {node.lineno: node for node in ast.walk(tree) if _assigns_to(node, self.hooks.tables)}
        self._updates = sorted(updates.items())
        self.formula_of_line = {
            line: index
            for index, (first, node) in enumerate(self._updates)
            for line in range(first, (node.end_lineno or first) + 1)
        }

    def resume(self, variables: bytes, seed: int) -> None:
        self._enter()
        self.variables.load(variables, seed)

    def summary(self, printed: str) -> FileSummary:
        summary = " ".join(str(self._module.__doc__ or "").strip().split("\n\n")[0].split())
        updates = tuple((line, ast.unparse(node)) for line, node in self._updates)
        hooks = self.hooks
        return FileSummary(
            summary[:200], hooks.parameters, hooks.settings, updates, printed, self._notes, tables=hooks.tables
        )

    def _enter(self) -> None:
        """Lets pickle find this file's classes, and `sums` its lines."""
        sys.modules[_MODULE] = self._module
        linecache.cache[self._file] = (0, None, self._lines, self._file)


def _text_of(code: Code) -> str:
    try:
        text = decode_source(code.source)
    except (SyntaxError, UnicodeDecodeError):
        text = None
    if text is None or "\0" in text:
        raise Mistake("It is not UTF-8 text. Save it as UTF-8.")
    return text


def _assigns_to(node: ast.AST, tables: Tables) -> TypeGuard[ast.stmt]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AugAssign) else []
    return any(re.match(rf"\(?[{''.join(tables)}]\[", ast.unparse(target), re.IGNORECASE) for target in targets)
