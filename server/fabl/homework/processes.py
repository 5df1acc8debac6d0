"""A few processes that all own learners share, and the limits at which one is ended."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fabl.errors import InputError
from fabl.homework.messages import MOST_MEMORY, Code, Fault, Heartbeat, Question, Request, code_in
from fabl.homework.running.mistakes import TOO_MUCH_MEMORY, too_slow
from fabl.maze.table import Table
from fabl.runtime.pool import WorkerPool

# psutil is imported where it is used, because a browser has none.
if TYPE_CHECKING:
    import psutil

# One file never has them all, so that its endless loop holds up no other file.
MOST_PROCESSES, MOST_FOR_A_FILE = 4, 3

# Limits count processor time, so that a busy machine does not make a rule look endless.
# For code that waits without computing, wall-clock time may be this many times as long.
_WALL_FACTOR = 5
_POLL_SECONDS = 0.02
# A process is silent during one long call into C, so an older heartbeat may name the wrong line.
_FRESH_SECONDS = 1.5

_START = (
    f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); "
    "from fabl.homework.running.worker import main; main()"
)
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Processes:
    def __init__(self, folder: Path | None = None) -> None:
        """Given a `folder`, the processes work there, and can write nothing to the terminal."""
        self._folder = folder
        self._pool = WorkerPool(MOST_PROCESSES)
        self._pool_of_file: dict[str, WorkerPool] = defaultdict(lambda: WorkerPool(MOST_FOR_A_FILE))
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._fatal: dict[Code, tuple[int, Fault]] = {}
        self._closed = threading.Event()

    def ask(self, request: Question) -> Any:
        """See `Runner`. Any thread may call it."""
        code = code_in(request)
        with self._lock:
            pool_of_file, ended_before = self._pool_of_file[code.file], self._ended(code)
        with pool_of_file.place(), self._pool.place():
            # If a whole class runs the same endless loop, the first few pages find that out for all who are waiting.
            if self._ended(code) >= ended_before + MOST_FOR_A_FILE:
                return replace(self._fatal[code][1], step=0, fatal=False)
            with self._lock:
                process = self._idle.pop() if self._idle else None
            if process is None or process.ended:
                process = _Process(self._closed, self._folder)
            try:
                answer = process.ask(code, request)
            except BaseException:
                process.end()
                raise
            with self._lock:
                fatal = isinstance(answer, Fault) and answer.fatal
                if fatal:
                    self._fatal[code] = (self._ended(code) + 1, answer)
                elif not self._closed.is_set():
                    self._idle.append(process)
                    return answer
            process.end()
            return answer

    def close(self) -> None:
        """Those that are busy are ended by the threads that wait for them."""
        with self._lock:
            self._closed.set()
            idle, self._idle = self._idle, []
        for process in idle:
            process.end()

    def _ended(self, code: Code) -> int:
        return self._fatal[code][0] if code in self._fatal else 0


class _Process:
    def __init__(self, closed: threading.Event, folder: Path | None) -> None:
        self._closed, self._folder = closed, folder
        self._check_open()
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._table: Table | None = None
        self._python: psutil.Process | None = None
        threading.Thread(target=self._start_and_listen, name="own-learner", daemon=True).start()
        started = self._messages.get()
        if isinstance(started, OSError):
            raise InputError(f"No process could be started for an own learner: {started}")
        self._popen: subprocess.Popen[bytes] = started

    @property
    def ended(self) -> bool:
        return self._popen.poll() is not None

    def ask(self, code: Code, request: Question) -> Any:
        import psutil

        while self._python is None:
            if (message := self._next()) is EOFError:
                raise InputError("The process for an own learner ended as it started.")
            # On Windows a virtual environment's Python is a child of the process that we started.
            self._python = message and psutil.Process(message)
        if isinstance(request, Request):
            table, self._table = self._table, request.table
            request = replace(request, table=None) if table is request.table else request
        assert self._popen.stdin
        with contextlib.suppress(OSError):  # if it has died, the answer says so
            pickle.dump(request, self._popen.stdin, pickle.HIGHEST_PROTOCOL)
            self._popen.stdin.flush()
        return self._await_answer(code, self._python)

    def end(self) -> None:
        import psutil

        if self._python:
            with contextlib.suppress(psutil.Error):
                for process in (*self._python.children(recursive=True), self._python):
                    process.kill()
        if sys.platform != "win32":  # what it started has no parent to be found by, if it has died
            with contextlib.suppress(OSError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.kill()
        self._popen.wait()
        with contextlib.suppress(OSError):
            assert self._popen.stdin
            self._popen.stdin.close()

    def _await_answer(self, code: Code, python: "psutil.Process") -> Any:
        import psutil

        beat, since, waited, heard_at = Heartbeat(0, None, 0), None, 0.0, 0.0
        while True:
            began, message = time.monotonic(), self._next()
            if isinstance(message, Heartbeat):
                since, beat = since if message.step == beat.step else None, message
                heard_at = began
            elif message is EOFError:
                return Fault(code.file, None, "It ended or crashed the process that ran it.", beat.step, fatal=True)
            elif message:
                return message
            try:
                computed, memory = sum(python.cpu_times()[:2]), python.memory_info().rss
            except psutil.Error:
                continue
            if since is None:
                since, waited = computed, 0.0
            waited += min(time.monotonic() - began, 10 * _POLL_SECONDS)  # a laptop's sleep does not count
            limit = beat.allowed_seconds
            if memory > MOST_MEMORY:
                text = TOO_MUCH_MEMORY
            elif computed - since > limit or waited > _WALL_FACTOR * limit:
                text = too_slow(limit)
            else:
                continue
            line = beat.line if began - heard_at < _FRESH_SECONDS else None
            return Fault(code.file, line, text, beat.step, fatal=True)

    def _next(self) -> Any:
        """The next message, None if there is none yet, or `EOFError` if the process has ended."""
        self._check_open()
        try:
            return self._messages.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return None

    def _check_open(self) -> None:
        if self._closed.is_set():
            raise InputError("The lab is stopping.")

    def _start_and_listen(self) -> None:
        # Linux ends the process with the thread that started it, so that must be one that lives as long.
        try:
            popen = subprocess.Popen(
                [sys.executable, "-P", "-c", _START],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL if self._folder else None,
                cwd=self._folder,
                env=os.environ | _ENVIRONMENT,
                # Ctrl-C is for the lab, which then ends the process. Each system ignores the other's option.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            self._messages.put(error)
            return
        self._messages.put(popen)
        assert popen.stdout
        with popen.stdout, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(popen.stdout))
        self._messages.put(EOFError)
