"""A rule that is given as plain functions, as in a notebook. They run in the caller's own process and variables."""

import inspect
import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from types import FunctionType
from typing import Any, Self

import numpy as np

from fabl.errors import InputError
from fabl.homework.learners import learner_of
from fabl.homework.messages import Code, Fault, FileSummary, Question, Replay, Replayed, Request, Result, Script
from fabl.homework.running import stepping
from fabl.homework.running.hooks import HOOKS, LONG_NAMES, OFFERED_TO, Hooks
from fabl.homework.running.mistakes import Mistake, fault_of
from fabl.homework.running.replay import replay
from fabl.homework.running.variables import seed_generators
from fabl.homework.version import Version
from fabl.learning.learner import Learner
from fabl.learning.state import ActionValues
from fabl.race.recipe import OWN_RULE
from fabl.wording import listed, shown

RuleFunctions = Callable[..., Any] | Sequence[Callable[..., Any]]

_BEGUN = b"begun"


class Functions:
    """A `Runner`. Use it in a `with`, which puts back the random generators that a run seeds."""

    def __init__(self, functions: RuleFunctions) -> None:
        self.by_hook: dict[str, FunctionType] = {}
        for function in functions if isinstance(functions, list | tuple) else [functions]:
            if not isinstance(function, FunctionType):
                given = "None. Give the function itself, without ()" if function is None else shown(function)
                raise InputError(f"A rule is a plain function or a list of them, but this has {given}.")
            if (first := self.by_hook.setdefault(hook := _hook_of(function), function)) is not function:
                raise InputError(f"Both {first.__name__} and {function.__name__} would be the rule's {hook}.")
        self.code = Code(listed([function.__name__ for function in self.by_hook.values()] or ["The rule"]), b"")
        self.formula_of_line: dict[int, int] = {}
        self.error: BaseException | None = None
        """The first that the functions raised in a check."""
        self._seen: list[tuple[Script, list[ActionValues]]] = []
        try:
            self.hooks = Hooks(self.by_hook)
            self.hooks.check_that_it_acts()
        except Mistake as mistake:
            raise InputError(self._fault(mistake).text) from None

    def __enter__(self) -> Self:
        self._generators = random.getstate(), np.random.get_state()
        return self

    def __exit__(self, *_: object) -> None:
        random.setstate(self._generators[0])
        np.random.set_state(self._generators[1])

    def learner(self) -> Learner:
        return learner_of(Version(self.code, self, reports_faults=False), OWN_RULE, "plain functions", "")

    def resume(self, variables: bytes, seed: int) -> None:
        if not variables:
            seed_generators(seed)

    def ask(self, question: Question) -> FileSummary | Result | Replayed:
        if isinstance(question, Code):
            hooks = self.hooks
            return FileSummary("", hooks.parameters, hooks.settings, (), "", hooks.notes, tables=hooks.tables)
        with np.errstate(all="ignore"):
            return self._do(question) if isinstance(question, Request) else self._replay(question)

    def _do(self, request: Request) -> Result:
        assert request.table
        try:
            done = stepping.do(self, request, request.table, request.steps, request.seconds, _unwatched)
        except (Exception, Mistake) as error:
            # With its cause, so that the student's own traceback and debugger are at hand.
            raise InputError(self._fault(error).text) from error
        return replace(done, variables=_BEGUN)

    def _replay(self, request: Replay) -> Replayed:
        done = Replayed([], [], [])
        try:
            replay(self, request, done, _unwatched)
        except (Exception, Mistake) as error:
            done.fault, self.error = self._fault(error), self.error or error
        if not request.explained:
            self._seen += zip(request.scripts, done.tables, strict=False)
        elif done.assignments:
            # The caller's variables cannot be put back, so a second run may differ. Its sums would explain nothing.
            turn, *entry = request.explained
            first = next(tables[turn].item(*entry) for script, tables in self._seen if script.q is request.scripts[0].q)
            if done.assignments[-1].value != first:
                done.assignments[:] = [done.assignments[-1]._replace(numbers="", value=first)]
        return done

    def _fault(self, error: BaseException) -> Fault:
        files = {function.__code__.co_filename for function in self.by_hook.values()}
        offered = {function.__code__.co_name: OFFERED_TO[hook] for hook, function in self.by_hook.items()}
        return fault_of(error, self.code.file, files, offered)


def _hook_of(function: FunctionType) -> str:
    """By its name or, as a notebook holds several rules at once, by what it asks for."""
    if function.__name__ in HOOKS:
        return function.__name__
    asked = {LONG_NAMES.get(name, name) for name in inspect.signature(function).parameters}
    if asked & {"episode", "reached_goal"}:
        return "end_episode"
    if not (of_a_step := asked & {*HOOKS["step"]} - {"Q"}):
        raise InputError(f"It is not clear when {function.__name__} should be called. Name it {listed(HOOKS, 'or')}.")
    return "choose_action" if of_a_step == {"s"} else "step"


def _unwatched(_step: int, _episode_steps: int) -> None:
    """Ctrl-C stops an endless loop here."""
