"""Runs a learner's file, and finds its hooks and what they ask for."""

import ast
import builtins
import difflib
import inspect
import re
import sys
from collections.abc import Callable, Iterable
from importlib.util import decode_source
from types import FunctionType, ModuleType
from typing import Any, TypeGuard

from fabl.homework.messages import Code, FileSummary
from fabl.homework.mistakes import Mistake
from fabl.homework.variables import SortedSet, Variables, seed_generators
from fabl.learning.settings import ALPHA, COMMON, GAMMA

HOOKS = {
    "begin_episode": ("Q",),
    "step": ("Q", "s", "a", "r", "s2", "a2", "done"),
    "end_episode": ("Q", "episode", "reached_goal", "done"),
}
_LONG_NAMES = {"q": "Q", "state": "s", "action": "a", "reward": "r", "next_state": "s2", "next_action": "a2"}
_SHARED_SETTINGS = {setting.name: setting for setting in (ALPHA, GAMMA, *COMMON)}
OFFERED = {*_LONG_NAMES, *_SHARED_SETTINGS, *(name for names in HOOKS.values() for name in names)}

_MODULE = "own_learner"
_MOST_SETTINGS = 20


class Program:
    def __init__(self, code: Code) -> None:
        text = _text_of(code)
        tree = ast.parse(text, code.file)
        compiled = compile(tree, code.file, "exec")
        self._module = ModuleType(_MODULE)
        vars(self._module)["__builtins__"] = {**vars(builtins), "set": SortedSet}
        self.enter()
        seed_generators(0)
        exec(compiled, vars(self._module))
        self.variables = Variables(self._module, compiled)

        self._settings: dict[str, bool | int | float | None] = {}
        self.parameters = {name: self._read_hook(name) for name in HOOKS if name in vars(self._module)}
        self._check_hooks()
        self._updates = sorted({node.lineno: node for node in ast.walk(tree) if _assigns_to_q(node)}.items())
        self.formula_of_line = {
            line: index
            for index, (first, node) in enumerate(self._updates)
            for line in range(first, (node.end_lineno or first) + 1)
        }

    def enter(self) -> None:
        """Lets pickle find this file's classes."""
        sys.modules[_MODULE] = self._module

    def summary(self, printed: str) -> FileSummary:
        summary = " ".join(str(self._module.__doc__ or "").strip().split("\n\n")[0].split())
        updates = tuple((line, ast.unparse(node)) for line, node in self._updates)
        return FileSummary(summary[:200], self.parameters, self._settings, updates, printed)

    def hook(self, name: str) -> Callable[[dict[str, Any]], None]:
        """Calls the hook with those of the given values that it asks for."""
        if name not in self.parameters:
            return lambda _: None
        function, wanted = vars(self._module)[name], self.parameters[name]

        def call(values: dict[str, Any]) -> None:
            if function(*[values[parameter] for parameter in wanted]) is not None:
                text = f"{name} returns a value, which nothing uses. To learn, assign to the table: Q[s, a] = ..."
                raise Mistake(text, function.__code__.co_firstlineno)

        return call

    def _read_hook(self, hook: str) -> tuple[str, ...]:
        function = vars(self._module)[hook]
        if not isinstance(function, FunctionType):
            raise Mistake(f"{hook} must be a function. Give the variable of that name another one.")
        line, wanted = function.__code__.co_firstlineno, []
        for parameter in inspect.signature(function).parameters.values():
            name = _LONG_NAMES.get(parameter.name, parameter.name)
            if parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
                raise Mistake(f"The parameters of {hook} must be plain names, without a *.", line)
            if name not in HOOKS[hook]:
                self._read_setting(hook, name, parameter.default, line)
            wanted.append(name)
        return tuple(wanted)

    def _read_setting(self, hook: str, name: str, default: Any, line: int) -> None:
        shared = _SHARED_SETTINGS.get(name)
        if default is inspect.Parameter.empty:
            if not shared and name not in self._settings:
                names = (*HOOKS[hook], "alpha", "gamma", "epsilon")
                text = f"{hook} cannot be given {name}.{_suggestion(name, names)} It can ask for {', '.join(names)}"
                raise Mistake(f"{text}, or a setting with a default, such as n=5.", line)
            self._settings.setdefault(name, None)
            return
        if type(default) not in (bool, int, float) or not abs(default) <= 1e9:
            text = f"The default of {name} makes it a setting, so it must be True, False or a number up to 1e9."
            raise Mistake(f"{text} Keep other things in top-level variables.", line)
        if not shared and (name in OFFERED or name in ("seed", "episodes", "moves")):
            raise Mistake(f"{name} means something else in the lab. Give the setting another name.", line)
        if self._settings.get(name) not in (None, default):
            raise Mistake(f"{name} has two defaults, {self._settings[name]} and {default}.", line)
        if len(self._settings) >= _MOST_SETTINGS:
            raise Mistake(f"A learner has at most {_MOST_SETTINGS} settings.", line)
        try:
            if shared:
                shared.checked(default)
        except ValueError as error:
            raise Mistake(str(error), line) from None
        self._settings[name] = default

    def _check_hooks(self) -> None:
        names = vars(self._module)
        # A function that is called from nowhere, with a name close to a hook's, was meant to be that hook.
        functions = [value for value in names.values() if isinstance(value, FunctionType)]
        used = {name for function in functions for name in function.__code__.co_names}
        for function in functions:
            name, missing = function.__name__, [hook for hook in HOOKS if hook not in self.parameters]
            unused = function.__module__ == _MODULE and name not in used and name not in HOOKS
            if unused and (suggestion := _suggestion(name.replace("start", "begin"), missing, 0.8)):
                raise Mistake(f"Nothing calls {name}.{suggestion}", function.__code__.co_firstlineno)
        if not self.parameters.keys() & {"step", "end_episode"}:
            raise Mistake("It needs a top-level function called step or end_episode, such as step(Q, s, a, r, s2).")
        if not any("Q" in wanted for wanted in self.parameters.values()):
            raise Mistake("No function has the parameter Q, so it could learn nothing. The lab brings the table.")


def _text_of(code: Code) -> str:
    try:
        text = decode_source(code.source)
    except (SyntaxError, UnicodeDecodeError):
        text = None
    if text is None or "\0" in text:
        raise Mistake("It is not UTF-8 text. Save it as UTF-8.")
    return text


def _assigns_to_q(node: ast.AST) -> TypeGuard[ast.stmt]:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AugAssign) else []
    return any(re.match(r"\(?[Qq]\[", ast.unparse(target)) for target in targets)


def _suggestion(name: str, known: Iterable[str], likeness: float = 0.6) -> str:
    close = difflib.get_close_matches(name.lower(), list(known), 1, likeness)
    return f" Did you mean {close[0]}?" if close else ""
