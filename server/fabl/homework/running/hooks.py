"""The functions of a rule that the lab calls, and what each of them asks for."""

import difflib
import dis
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from numbers import Integral, Real
from types import CodeType, FunctionType
from typing import Any, Protocol

from fabl.homework.running.mistakes import Mistake
from fabl.learning.settings import ALPHA, COMMON, GAMMA

HOOKS = {
    "begin_episode": ("Q",),
    "choose_action": ("Q", "s"),
    "step": ("Q", "s", "a", "r", "s2", "a2", "done"),
    "end_episode": ("Q", "episode", "reached_goal", "done"),
}
LONG_NAMES = {"q": "Q", "state": "s", "action": "a", "reward": "r", "next_state": "s2", "next_action": "a2"}
_SHARED_SETTINGS = {setting.name: setting for setting in (ALPHA, GAMMA, *COMMON)}
OFFERED_TO = {
    hook: {*names, *_SHARED_SETTINGS, *(long for long, short in LONG_NAMES.items() if short in names)}
    for hook, names in HOOKS.items()
}
_OFFERED = set().union(*OFFERED_TO.values())
# What other courses call them. Their spelling alone would suggest r for lr.
_ELSEWHERE_CALLED = {
    "alpha": ("lr", "learning_rate", "step_size"),
    "gamma": ("discount", "discount_factor"),
    "epsilon": ("eps",),
    "s2": ("s_", "s1", "sp", "ns", "s_prime", "s_next", "next_s", "new_state"),
    "a2": ("a_", "a1", "ap", "na", "a_prime", "a_next", "next_a", "new_action"),
    "done": ("terminal", "terminated"),
}
_MOST_SETTINGS = 20


class Hooks:
    def __init__(self, names: Mapping[str, Any]) -> None:
        """`names` may hold other things beside the hooks."""
        self._functions = {name: names[name] for name in HOOKS if name in names}
        self.settings: dict[str, bool | int | float | None] = {}
        self.parameters = {name: self._read_hook(name) for name in self._functions}

    def check_that_it_acts(self) -> None:
        if not self.parameters.keys() - {"begin_episode"}:
            text = "It needs a top-level function called step or end_episode, such as step(Q, s, a, r, s2)."
            raise Mistake(f"{text} One that chooses moves is called choose_action.")
        learns = self.parameters.keys() & {"step", "end_episode"}
        if learns and not any("Q" in wanted for wanted in self.parameters.values()):
            raise Mistake("No function has the parameter Q, so it could learn nothing. The lab brings the table.")

    def caller(self, name: str) -> Callable[[dict[str, Any]], Any]:
        """Calls the hook with those of the given values that it asks for."""
        if name not in self.parameters:
            return lambda _: None
        function, wanted = self._functions[name], self.parameters[name]
        line = function.__code__.co_firstlineno
        may_forget = "Q" in wanted and not _assigns_items(function.__code__)

        def call(values: dict[str, Any]) -> None:
            before = values["Q"].assignments
            result = function(*[values[parameter] for parameter in wanted])
            # To return Q or the error as well does no harm. To return the new value in place of assigning it does.
            if may_forget and isinstance(result, float) and result and values["Q"].assignments == before:
                text = f"{name} returns a value, which nothing uses. To learn, assign to the table: Q[s, a] = ..."
                raise Mistake(text, line)

        def choose(values: dict[str, Any]) -> int:
            action, possible = function(*[values[parameter] for parameter in wanted]), values["Q"].actions(values["s"])
            if isinstance(action, Integral) and not isinstance(action, bool) and action in possible:
                return int(action)
            returned = "nothing" if action is None else action if isinstance(action, Real) else repr(action)[:40]
            text = f"{name} returned {returned}. It must return one of Q.actions(s), which are {possible} here."
            raise Mistake(text, line)

        return choose if name == "choose_action" else call

    def _read_hook(self, hook: str) -> tuple[str, ...]:
        function = self._functions[hook]
        if not isinstance(function, FunctionType):
            raise Mistake(f"{hook} must be a function. Give the variable of that name another one.")
        line, wanted = function.__code__.co_firstlineno, []
        for parameter in inspect.signature(function).parameters.values():
            name = LONG_NAMES.get(parameter.name, parameter.name)
            if parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
                raise Mistake(f"The parameters of {hook} must be plain names, without a *.", line)
            if name not in HOOKS[hook]:
                self._read_setting(hook, name, parameter.default, line)
            wanted.append(name)
        return tuple(wanted)

    def _read_setting(self, hook: str, name: str, default: Any, line: int) -> None:
        shared = _SHARED_SETTINGS.get(name)
        if default is inspect.Parameter.empty:
            if not shared and name not in self.settings:
                names = (*HOOKS[hook], "alpha", "gamma", "epsilon")
                meant = next((ours for ours in names if name in _ELSEWHERE_CALLED.get(ours, ())), name)
                text = f"{hook} cannot be given {name}.{suggestion(meant, names)} It can ask for {', '.join(names)}"
                raise Mistake(f"{text}, or a setting with a default, such as n=5.", line)
            self.settings.setdefault(name, None)
            return
        if type(default) not in (bool, int, float) or not abs(default) <= 1e9:
            text = f"The default of {name} makes it a setting, so it must be True, False or a number up to 1e9."
            raise Mistake(f"{text} Keep other things in top-level variables.", line)
        if not shared and (name in _OFFERED or name in ("seed", "episodes", "moves")):
            raise Mistake(f"{name} means something else in the lab. Give the setting another name.", line)
        if self.settings.get(name) not in (None, default):
            raise Mistake(f"{name} has two defaults, {self.settings[name]} and {default}.", line)
        if len(self.settings) >= _MOST_SETTINGS:
            raise Mistake(f"A learner has at most {_MOST_SETTINGS} settings.", line)
        try:
            if shared:
                shared.checked(default)
        except ValueError as error:
            raise Mistake(str(error), line) from None
        self.settings[name] = default


class Loaded(Protocol):
    """A rule that is ready to be called."""

    hooks: Hooks
    formula_of_line: dict[int, int]

    def resume(self, variables: bytes, seed: int) -> None:
        """Go back to saved variables or, if they are empty, to the beginning of a run with this seed."""


@lru_cache(64)
def _assigns_items(code: CodeType) -> bool:
    return any(instruction.opname == "STORE_SUBSCR" for instruction in dis.get_instructions(code))


def suggestion(name: str, known: Iterable[str], likeness: float = 0.6) -> str:
    close = difflib.get_close_matches(name.lower(), list(known), 1, likeness)
    return f" Did you mean {close[0]}?" if close else ""
