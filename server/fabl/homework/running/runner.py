"""Answers the lab's questions about a student's code, by running it here."""

import io
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from fabl.homework.kinds import bytes_of
from fabl.homework.messages import Code, Fault, FileSummary, Question, Replay, Replayed, Request, Result, code_in
from fabl.homework.running import stepping
from fabl.homework.running.hooks import OFFERED_TO
from fabl.homework.running.mistakes import Mistake, fault_of
from fabl.homework.running.program import Program
from fabl.homework.running.replay import replay
from fabl.learning.log import AT
from fabl.maze.table import Table

_PROGRAMS_KEPT = 64
_MOST_PRINTED = 1 << 16
_USE_RANDOM = "Take chance from random or numpy.random, which the lab seeds, and not from a clock or a new generator."


class Printed(io.StringIO):
    """Keeps the end of what was printed, however much that is."""

    def write(self, text: str) -> int:
        if self.tell() > 2 * _MOST_PRINTED:
            super().write(self.take())
        super().write(text[-_MOST_PRINTED:])
        return len(text)

    def take(self) -> str:
        text = self.getvalue()[-_MOST_PRINTED:]
        self.seek(0)
        self.truncate()
        return text.encode(errors="replace").decode()


class LocalRunner:
    """It cannot stop an endless loop. Whoever uses it watches `busy_with` and `step` for that."""

    def __init__(self) -> None:
        self.busy_with: Code | None = None
        self.step = self.episode_steps = 0
        self._programs: dict[Code, Program] = {}
        self._printed = Printed()
        self._table: Table

    def ask(self, question: Question) -> FileSummary | Result | Replayed | Fault:
        code = code_in(question)
        with self._running(code):
            try:
                if isinstance(question, Code):
                    return self._outline(code)
                return self._do(question) if isinstance(question, Request) else self._replay(question)
            except BaseException as error:
                return self._fault(code, error)

    @contextmanager
    def _running(self, code: Code) -> Iterator[None]:
        streams = sys.stdin, sys.stdout, sys.stderr
        self.busy_with, self.step, self.episode_steps = code, 0, 0
        sys.stdout = sys.stderr = self._printed = Printed()
        sys.stdin = io.StringIO()
        try:
            with np.errstate(all="ignore"):  # the loop's random numbers wrap around, and a wall's value is -inf
                yield
        finally:
            self.busy_with = None
            sys.stdin, sys.stdout, sys.stderr = streams

    def _fault(self, code: Code, error: BaseException) -> Fault:
        self._programs.pop(code, None)
        fault = fault_of(error, code.file, [code.file], OFFERED_TO)
        return replace(fault, step=self.step, printed=self._printed.take())

    def _outline(self, code: Code) -> FileSummary:
        first = Program(code).variables.first
        self._printed.take()
        program = self._keep(code)
        cannot_rewind = program.variables.cannot_rewind
        if not cannot_rewind and program.variables.first != first:
            cannot_rewind = f"Its top-level variables differ each time that it is loaded. {_USE_RANDOM}"
        return replace(program.summary(self._printed.take()), cannot_rewind=cannot_rewind)

    def _keep(self, code: Code) -> Program:
        self._programs = dict(list(self._programs.items())[-_PROGRAMS_KEPT:]) | {code: Program(code)}
        return self._programs[code]

    def _program(self, code: Code) -> Program:
        if code not in self._programs:
            self._keep(code)
            self._printed.take()
        return self._programs[code]

    def _do(self, request: Request) -> Result:
        self._table = request.table or self._table
        program = self._program(request.code)
        done = stepping.do(program, request, self._table, request.steps, request.seconds, self._note_step)
        self.step = 0  # what fails from here on is no one step's fault
        done = replace(done, printed=self._printed.take(), variables=program.variables.save())
        first = request.log.counts.item(AT.steps)
        # Each time that the run has doubled in length, check that its steps can be repeated.
        if first.bit_length() != (first + done.steps).bit_length() and done.seconds < 2 * request.seconds:
            again = stepping.do(program, request, self._table, done.steps, math.inf, self._note_step)
            self.step = 0
            if bytes_of(again.state) != bytes_of(done.state):
                raise Mistake(f"The same steps gave other values when repeated, so it cannot be rewound. {_USE_RANDOM}")
        return done

    def _replay(self, request: Replay) -> Replayed:
        program, done = self._program(request.code), Replayed([], [], [])
        try:
            replay(program, request, done, self._note_step)
        except BaseException as error:
            done.fault = self._fault(request.code, error)
        done.printed = done.fault.printed if done.fault else self._printed.take()
        return done

    def _note_step(self, step: int, episode_steps: int) -> None:
        self.step, self.episode_steps = step, episode_steps
