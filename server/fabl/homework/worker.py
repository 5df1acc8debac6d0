"""A learner's process: answers the lab's requests one by one, and ends when the lab does."""

import contextlib
import ctypes
import faulthandler
import io
import math
import os
import pickle
import queue
import signal
import sys
import threading
import time
import traceback
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from fabl.homework import stepping
from fabl.homework.messages import MOST_MEMORY, Code, Fault, FileSummary, Heartbeat, Request, Result
from fabl.homework.mistakes import Mistake, describe, line_in
from fabl.homework.program import OFFERED, Program
from fabl.learning.log import AT, Log
from fabl.maze.table import Table

_HEARTBEAT_SECONDS = 0.05
# If one call into C blocks all other threads for this long, the process ends itself, in case the lab is gone.
_BLOCKED_SECONDS = 20
_PROGRAMS_KEPT = 64
_MOST_PRINTED = 1 << 16
_SET_PARENT_DEATH_SIGNAL = 1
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


class Worker:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers, self._sending = answers, threading.Lock()
        self._programs: dict[Code, Program] = {}
        self._printed = Printed()
        self._table: Table
        self._busy_with: Code | None = None
        self._step = self._episode_steps = 0

    def send(self, message: object) -> None:
        with self._sending:
            pickle.dump(message, self._answers, pickle.HIGHEST_PROTOCOL)
            self._answers.flush()

    def answer(self, request: Code | Request) -> FileSummary | Result | Fault:
        code = request.code if isinstance(request, Request) else request
        self._busy_with, self._step, self._episode_steps = code, 0, 0
        sys.stdout = sys.stderr = self._printed = Printed()
        sys.stdin = io.StringIO()
        try:
            return self._do(request) if isinstance(request, Request) else self._outline(code)
        except BaseException as error:
            self._programs.pop(code, None)
            return Fault(
                describe(code, error, OFFERED), self._step, self._printed.take(), isinstance(error, MemoryError)
            )
        finally:
            self._busy_with = None

    def send_heartbeats(self) -> None:
        """Tells the lab where a long request is, so that it can name the line if it has to end the process."""
        while True:
            # Also while idle, since a request can block this thread from its first moment.
            faulthandler.dump_traceback_later(_BLOCKED_SECONDS, exit=True, file=1)
            time.sleep(_HEARTBEAT_SECONDS)
            if code := self._busy_with:
                frame = sys._current_frames()[threading.main_thread().ident or 0]
                self.send(Heartbeat(self._step, line_in(code, traceback.walk_stack(frame)), self._episode_steps))

    def _outline(self, code: Code) -> FileSummary:
        first = Program(code).variables.first
        self._printed.take()
        program = self._programs[code] = Program(code)
        if program.variables.first != first:
            raise Mistake(f"Its top-level variables differ each time that it is loaded. {_USE_RANDOM}")
        return program.summary(self._printed.take())

    def _do(self, request: Request) -> Result:
        self._table = request.table or self._table
        if request.code not in self._programs:
            self._programs = dict(list(self._programs.items())[-_PROGRAMS_KEPT:])
            self._programs[request.code] = Program(request.code)
            self._printed.take()
        program = self._programs[request.code]
        done = stepping.do(program, request, self._table, request.steps, request.seconds, self._note_step)
        self._step = 0  # what fails from here on is no one step's fault
        done = replace(done, printed=self._printed.take(), variables=program.variables.save())
        first = request.log.counts.item(AT.steps)
        # Each time that the run has doubled in length, check that its steps can be repeated.
        if first.bit_length() != (first + done.steps).bit_length() and done.seconds < 2 * request.seconds:
            again = stepping.do(program, request, self._table, done.steps, math.inf, self._note_step)
            self._step = 0
            if not np.array_equal(again.q, done.q):
                raise Mistake(f"The same steps gave other values when repeated, so it cannot be rewound. {_USE_RANDOM}")
        return done

    def _note_step(self, log: Log) -> None:
        self._step = log.counts.item(AT.steps) + 1
        self._episode_steps = log.counts.item(AT.trajectory_steps)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pipes move out of the rule's way, whatever it reads or prints.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    if sys.platform == "linux":
        import resource

        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        # The lab watches memory on any system. This limit acts sooner, and so names the line.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    np.seterr(over="ignore")  # the loop's random numbers wrap around
    worker = Worker(answers)
    inbox: queue.SimpleQueue[Code | Request] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)

    for target in (listen, worker.send_heartbeats):
        threading.Thread(target=target, daemon=True).start()
    worker.send(os.getpid())
    while True:
        worker.send(worker.answer(inbox.get()))
