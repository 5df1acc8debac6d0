"""Makes the calls of a check's scripts, and notes what the rule does. It knows no right answer."""

import copy
import time
from collections.abc import Callable
from typing import Any

from fabl.homework.kinds import BORROWED_SETTINGS, SHARED_SETTINGS
from fabl.homework.messages import Replay, Replayed, Script
from fabl.homework.running.hooks import HOOKS, Loaded
from fabl.homework.running.mistakes import Mistake
from fabl.homework.running.q_table import QTable, assigning_frame
from fabl.homework.running.stepping import OnStep
from fabl.homework.running.sums import assignment_in
from fabl.homework.running.v_table import VTable
from fabl.learning.values import ILLEGAL

# Each step may be within its limit, and yet all of them take hours.
CHECK_SECONDS = 30


def replay(program: Loaded, request: Replay, done: Replayed, on_step: OnStep) -> None:
    """Fills `done` as it goes, so that an error leaves in it all that came before."""
    deadline, number = time.perf_counter() + CHECK_SECONDS, 0

    def begin_turn() -> None:
        nonlocal number
        on_step(number := number + 1, 0)
        if time.perf_counter() > deadline:
            raise Mistake(f"The check was stopped after {CHECK_SECONDS} seconds. A rule usually needs less than one.")

    for script in request.scripts:
        program.resume(b"", script.seed)
        _follow(program, request, script, done, begin_turn)


def _follow(program: Loaded, request: Replay, script: Script, done: Replayed, begin_turn: Callable[[], None]) -> None:
    q, callers = script.q.copy(), {name: program.hooks.caller(name) for name in HOOKS}
    done.tables.append([])
    done.choices.append([])
    tables, choices = done.tables[-1], done.choices[-1]

    def store(state: int, action: int, value: float) -> None:
        if request.explained == (len(tables), state, action):
            done.assignments.append(assignment_in(assigning_frame(), value))
        q[state, action] = value

    values: dict[str, Any] = {"cols": script.cols}
    for name, default in program.hooks.settings.items():
        values[name] = (SHARED_SETTINGS | BORROWED_SETTINGS)[name].default if default is None else default
    values |= script.settings
    for name in program.hooks.tables:
        values[name] = VTable(q[:, -1], q[:, -1] != ILLEGAL, store) if name == "V" else QTable(q[:, :4], store, name)
    for turn in script.turns:
        begin_turn()
        for hook, news in turn:
            # A rule may take its episode apart, and the script is used again.
            choice = callers[hook](values | {name: copy.copy(value) for name, value in news.items()})
        if choice is None:
            tables.append(q.copy())
        else:
            choices.append(choice)
