"""Runs a student's rule in the engine itself. A browser has no process to end, so a slow step is interrupted."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType
from typing import Any

from fastapi import FastAPI

from fabl.homework.carried import LABEL
from fabl.homework.messages import Heartbeat, Question
from fabl.homework.running.mistakes import TooSlow, too_slow
from fabl.homework.running.runner import LocalRunner

# Python 3.12 brought it. A browser has that, but a server, which the types are checked for, may not.
_monitoring: Any = getattr(sys, "monitoring", None)
_TOOL = 4
# In seconds. A phone may freeze the tab in the middle of a step, and that time does not count.
_LONGEST_GAP = 1.0
# One question may take a slow phone longer than the page waits. After so many signs of life, the page may end it.
_SECONDS_BETWEEN_SIGNS, _MOST_SIGNS = 1.0, 30


def allow(app: FastAPI, code: str, sign_of_life: Callable[[], None]) -> None:
    app.state.learner_files.carried.allow(code, _runner(sign_of_life))


class TimedRunner:
    """It looks at the clock at each call and each turn of a loop in the student's code.

    One endless call into C is out of its reach. The page ends the whole engine for that.
    """

    def __init__(self, sign_of_life: Callable[[], None]) -> None:
        self._runner, self._sign_of_life = LocalRunner(), sign_of_life
        self._step, self._spent, self._looked = 0, 0.0, 0.0
        self._signs, self._sign_due = 0, 0.0
        _monitoring.use_tool_id(_TOOL, "fabl")
        for event in (_monitoring.events.JUMP, _monitoring.events.PY_START):
            _monitoring.register_callback(_TOOL, event, self._look_at_clock)

    def ask(self, question: Question) -> Any:
        self._signs = 0
        with self._watching():
            return self._runner.ask(question)

    @contextmanager
    def _watching(self) -> Iterator[None]:
        self._step = -1
        _monitoring.set_events(_TOOL, _monitoring.events.JUMP | _monitoring.events.PY_START)
        try:
            yield
        finally:
            _monitoring.set_events(_TOOL, 0)

    def _look_at_clock(self, code: CodeType, *_offsets: int) -> object:
        if code.co_filename != LABEL:
            return _monitoring.DISABLE
        runner, now = self._runner, time.monotonic()
        self._spent = self._spent + min(now - self._looked, _LONGEST_GAP) if runner.step == self._step else 0.0
        self._step, self._looked = runner.step, now
        if now > self._sign_due and self._signs < _MOST_SIGNS:
            self._signs, self._sign_due = self._signs + 1, now + _SECONDS_BETWEEN_SIGNS
            self._sign_of_life()
        if self._spent > (allowed := Heartbeat(runner.step, None, runner.episode_steps).allowed_seconds):
            raise TooSlow(too_slow(allowed))
        return None


_runner = cache(TimedRunner)
