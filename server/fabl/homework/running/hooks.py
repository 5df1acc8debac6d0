"""The functions of a rule that the lab calls, and what each of them asks for."""

import difflib
import dis
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from numbers import Integral, Real
from types import CodeType, FunctionType
from typing import Any, Protocol

from fabl.homework.kinds import BORROWED_SETTINGS, ONLY_Q, ONLY_V, RULES, SHARED_SETTINGS, Tables
from fabl.homework.running.mistakes import Mistake
from fabl.learning.prediction.predictor import POLICY, START_ANYWHERE
from fabl.wording import listed

HOOKS = {
    "begin_episode": ("Q",),
    "choose_action": ("Q", "s"),
    "step": ("Q", "s", "a", "r", "s2", "a2", "done"),
    "end_episode": ("Q", "episode", "reached_goal", "done"),
}
LONG_NAMES = {"q": "Q", "state": "s", "action": "a", "reward": "r", "next_state": "s2", "next_action": "a2"}
# Any function can ask for these too. But if a parameter of that name has a default, it is the rule's own setting.
_UNLESS_A_SETTING = {"V": "V", "v": "V", "H": "H", "h": "H", "cols": "cols"}
_ALWAYS_OFFERED = {
    hook: {*names, *SHARED_SETTINGS, *(long for long, short in LONG_NAMES.items() if short in names)}
    for hook, names in HOOKS.items()
}
OFFERED_TO = {hook: {*names, "V", "H", "cols", *BORROWED_SETTINGS} - {"n"} for hook, names in _ALWAYS_OFFERED.items()}
"""For advice on a name that is not defined. An n could be anything."""
_OFFERED = set().union(*_ALWAYS_OFFERED.values())
# What other courses call them. Their spelling alone would suggest r for lr.
_ELSEWHERE_CALLED = {
    "alpha": ("lr", "learning_rate", "step_size", "alpha_theta", "alpha_h"),
    "value_alpha": ("beta", "alpha_w", "alpha_v"),
    "H": ("theta", "preferences"),
    "V": ("w", "values"),
    "cols": ("width", "columns"),
    "tilings": ("num_tilings", "n_tilings"),
    "tile_size": ("size", "tile_width"),
    "gamma": ("discount", "discount_factor"),
    "epsilon": ("eps",),
    "s2": ("s_", "s1", "sp", "ns", "s_prime", "s_next", "next_s", "new_state"),
    "a2": ("a_", "a1", "ap", "na", "a_prime", "a_next", "next_a", "new_action"),
    "done": ("terminal", "terminated"),
}
_MOST_SETTINGS = 20
_TAKEN = "{} means something else in the lab. Give the setting another name."


class Hooks:
    def __init__(self, names: Mapping[str, Any]) -> None:
        """`names` may hold other things beside the hooks."""
        self._functions = {name: names[name] for name in HOOKS if name in names}
        self.settings: dict[str, bool | int | float | None] = {}
        self._with_defaults = {
            parameter.name
            for function in self._functions.values()
            if isinstance(function, FunctionType)
            for parameter in inspect.signature(function).parameters.values()
            if parameter.default is not parameter.empty
        }
        self.parameters = {name: self._read_hook(name) for name in self._functions}
        asked = {name for wanted in self.parameters.values() for name in wanted} - self.settings.keys()
        self._asked_tables: Tables = tuple(name for name in "QHV" if name in asked)
        self.tables = self._asked_tables or ONLY_Q
        self.notes: tuple[str, ...] = ()
        if self.tables != ONLY_Q and self.parameters.pop("choose_action", None) is not None:
            line = self._functions["choose_action"].__code__.co_firstlineno
            how = "follows the policy to predict" if self.tables == ONLY_V else "picks each move by the softmax of H"
            self.notes = (f"Line {line}: Nothing calls choose_action. The lab {how}.",)

    def check_that_it_acts(self) -> None:
        if not self.parameters.keys() - {"begin_episode"}:
            text = "It needs a top-level function called step or end_episode, such as step(Q, s, a, r, s2)."
            raise Mistake(f"{text} One that chooses moves is called choose_action.")
        learns = self.parameters.keys() & {"step", "end_episode"}
        if learns and not self._asked_tables:
            raise Mistake(
                "No function has the parameter Q, V or H, so it could learn nothing. The lab brings the table."
            )
        if self.tables not in RULES:
            text = f"It asks for {listed(self.tables)}, but a rule that learns Q gets no other table."
            raise Mistake(f"{text} Leave out Q, or keep the other in a top-level variable.")
        for name in (POLICY.name, START_ANYWHERE.name) if self.tables == ONLY_V else ():
            if name in self.settings:
                raise Mistake(_TAKEN.format(name))

    def caller(self, name: str) -> Callable[[dict[str, Any]], Any]:
        """Calls the hook with those of the given values that it asks for."""
        if name not in self.parameters:
            return lambda _: None
        function, wanted = self._functions[name], self.parameters[name]
        line = function.__code__.co_firstlineno
        tables = [table for table in self.tables if table in wanted]
        may_forget = tables and not _assigns_items(function.__code__)

        def assignments(values: dict[str, Any]) -> list[int]:
            return [values[table].assignments for table in tables]

        def call(values: dict[str, Any]) -> None:
            before = may_forget and assignments(values)
            result = function(*[values[parameter] for parameter in wanted])
            # To return Q or the error as well does no harm. To return the new value in place of assigning it does.
            if may_forget and isinstance(result, float) and result and assignments(values) == before:
                entry = "V[s]" if tables[0] == "V" else f"{tables[0]}[s, a]"
                text = f"{name} returns a value, which nothing uses. To learn, assign to the table: {entry} = ..."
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
            if name in _UNLESS_A_SETTING and name not in self._with_defaults:
                name = _UNLESS_A_SETTING[name]
            elif name not in HOOKS[hook]:
                self._read_setting(hook, name, parameter.default, line)
            wanted.append(name)
        return tuple(wanted)

    def _read_setting(self, hook: str, name: str, default: Any, line: int) -> None:
        shared = SHARED_SETTINGS.get(name)
        if default is inspect.Parameter.empty:
            if not shared and name not in BORROWED_SETTINGS and name not in self.settings:
                names = ("Q", "V", "H", *HOOKS[hook][1:], "alpha", "gamma", "epsilon")
                meant = (
                    ours for ours, others in _ELSEWHERE_CALLED.items() if name in others and ours in OFFERED_TO[hook]
                )
                advice = next((f" Did you mean {ours}?" for ours in meant), suggestion(name, names))
                text = f"{hook} cannot be given {name}.{advice} It can ask for {', '.join(names)}"
                raise Mistake(f"{text}, or a setting with a default, such as n=5.", line)
            self.settings.setdefault(name, None)
            return
        if type(default) not in (bool, int, float) or not abs(default) <= 1e9:
            text = f"The default of {name} makes it a setting, so it must be True, False or a number up to 1e9."
            raise Mistake(f"{text} Keep other things in top-level variables.", line)
        if not shared and (name in _OFFERED or name in ("seed", "episodes", "moves")):
            raise Mistake(_TAKEN.format(name), line)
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
