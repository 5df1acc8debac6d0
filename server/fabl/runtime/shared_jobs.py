"""Pages that ask for the same work share one job, and its result is kept for later ones.

A job lives as long as any page listens to it. It tells its progress as lines of JSON.
"""

import asyncio
import logging
import math
import threading
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Literal, TypedDict

from pydantic_core import to_json

from fabl.errors import REFUSALS, InputError, explain
from fabl.runtime.job import Job, Partial, Stopped
from fabl.runtime.pool import WorkerPool

MAX_JOBS = 32
MAX_SECONDS = 300
MAX_KEPT_BYTES = 32 * 2**20
# What a kept result costs beside its text.
_BYTES_AN_ENTRY = 256
# The more pages listen, the less often each is told, or telling them would cost as much as the job.
_BEAT_SECONDS, _SECONDS_A_LISTENER, _SLOWEST_BEAT_SECONDS = 0.1, 0.01, 1.0
_FIRST_PARTIAL_SECONDS = 0.4

Work = Callable[[Job], object]
"""Runs on a thread of its own, and returns a model or plain data. Its heavy parts go through the job."""


class JobProgress(TypedDict):
    type: Literal["progress"]
    done: float
    total: float
    compiling: bool


class SharedJob:
    """One computation. What it tells is serialised once, for all who listen."""

    def __init__(self, pool: WorkerPool, seconds: float = math.inf) -> None:
        self.job, self.listeners = Job(listener=self._note_progress, pool=pool, seconds=seconds), 0
        self.outcome: Future[bytes | Exception] = Future()
        """The result as JSON, or an error whose text is for the page."""
        self.outcome.set_running_or_notify_cancel()  # so that no listener who leaves can cancel it
        self._progress = (0.0, 0.0)
        self._partial = b""
        self._partial_due = time.monotonic() + _FIRST_PARTIAL_SECONDS

    def compute(self, work: Work) -> bytes | Exception:
        try:
            return _json(self.job.run(work))
        except Stopped:
            advice = "Ask for less, or use the command line."
            return InputError(f"The server stops a job after {MAX_SECONDS} seconds. {advice}")
        except (*REFUSALS, MemoryError) as error:
            return InputError(explain(error))
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            return RuntimeError("The job failed, because of a fault in the lab.")

    async def lines(self) -> AsyncIterator[bytes]:
        finished, sent = asyncio.wrap_future(self.outcome), b""
        while not self.outcome.done():
            (done, total), latest = self._progress, self._partial
            progress = _json(JobProgress(type="progress", done=done, total=total, compiling=self.job.compiling))
            yield progress + b"\n" + (b"" if latest is sent else latest)
            sent = latest
            beat = min(max(_BEAT_SECONDS, _SECONDS_A_LISTENER * self.listeners), _SLOWEST_BEAT_SECONDS)
            await asyncio.wait([finished], timeout=beat)
        if isinstance(outcome := self.outcome.result(), bytes):
            yield b'{"type":"result","value":%b}\n' % outcome
        else:
            yield _json({"type": "error", "error": str(outcome)}) + b"\n"

    def _note_progress(self, done: float, total: float, so_far: Partial | None) -> None:
        self._progress = (done, total)
        if so_far and done < total and time.monotonic() >= self._partial_due:
            with self.job.turn():
                began = time.monotonic()
                self._partial = _json({"type": "partial", "value": so_far()}) + b"\n"
            # Showing results may take a tenth of the time at most.
            self._partial_due = time.monotonic() + max(_FIRST_PARTIAL_SECONDS, 10 * (time.monotonic() - began))


class SharedJobs:
    """The jobs that are running, and the results that were last asked for, each under its key."""

    def __init__(
        self, pool: WorkerPool, places: int = MAX_JOBS, most_bytes: int = MAX_KEPT_BYTES, timed: bool = True
    ) -> None:
        """The jobs take turns in `pool` for their heavy parts. If `timed`, each is stopped after `MAX_SECONDS`."""
        self._timed = timed
        self._pool, self._leaders = pool, WorkerPool(places, "leader")
        self._free_places, self._free_bytes, self._most_bytes = places, most_bytes, most_bytes
        self._running: dict[object, SharedJob] = {}
        self._kept: OrderedDict[object, bytes] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def listening(self, key: object, work: Work) -> Iterator[SharedJob | None]:
        """None if it would be a new job, and there is no place for it."""
        with self._lock:
            if shared := self._running.get(key) or self._finished(key) or self._start(key, work):
                shared.listeners += 1
        try:
            yield shared
        finally:
            if shared:
                self._leave(key, shared)

    def _finished(self, key: object) -> SharedJob | None:
        if key not in self._kept:
            return None
        self._kept.move_to_end(key)
        (shared := SharedJob(self._pool)).outcome.set_result(self._kept[key])
        return shared

    def _start(self, key: object, work: Work) -> SharedJob | None:
        if not self._free_places:
            return None
        shared = SharedJob(self._pool, MAX_SECONDS if self._timed else math.inf)
        self._leaders.submit(partial(self._run, key, shared, work))
        self._running[key] = shared
        self._free_places -= 1
        return shared

    def _run(self, key: object, shared: SharedJob, work: Work) -> None:
        outcome = shared.compute(work)
        with self._lock:
            self._free_places += 1
            if self._running.get(key) is shared:
                del self._running[key]
                if isinstance(outcome, bytes):
                    self._keep(key, outcome)
        shared.outcome.set_result(outcome)

    def _keep(self, key: object, result: bytes) -> None:
        # One huge table must not push out all that a class is using.
        if len(result) <= self._most_bytes // 4:
            self._kept[key] = result
            self._free_bytes -= len(result) + _BYTES_AN_ENTRY
            while self._free_bytes < 0:
                self._free_bytes += len(self._kept.popitem(last=False)[1]) + _BYTES_AN_ENTRY

    def _leave(self, key: object, shared: SharedJob) -> None:
        with self._lock:
            shared.listeners -= 1
            if not shared.listeners and self._running.get(key) is shared:
                del self._running[key]
                shared.job.stop()


def _json(value: object) -> bytes:
    return to_json(value, inf_nan_mode="null")
