"""Decides where each kind of work runs, and holds what all of a server's pages share."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, NoReturn

from fabl.runtime.compiling import Caller
from fabl.runtime.pool import Result, WorkerPool, cores
from fabl.runtime.quota import Budget
from fabl.runtime.rates import Meter
from fabl.runtime.shared_jobs import SharedJobs

# Frames a second: each page gets the most while the server is quiet, and the least when it is crowded.
# The most lies above a screen's 60, or jitter would leave every fifth refresh without a new frame.
_MOST_RATE, _LEAST_RATE, _SERVER_RATE = 70, 18, 800
# Of a core, taken by short turns.
_CROWDED_SHARE = 0.2
# A result waits for the rest of its batch, but no longer than this.
_BATCH_SIZE, _BATCH_SECONDS = 24, 0.1


class Scheduler:
    """A stream queues for one slice of work at a time, which is fair."""

    def __init__(self, most_pages: int, timed_jobs: bool = True) -> None:
        self.streams = 0
        self.uncompiled: set[object] = set()
        """The streams whose last turn ran a kernel uncompiled."""
        self.memory = Budget()
        # Short turns are nearly all Python, and a second thread would only fight the first for the interpreter.
        self.short, self.short_load = BatchingPool(), Meter()
        # Full speed, or a large maze. One core is left for the short turns.
        self.long = WorkerPool(max(1, cores() - 1), "long")
        # A command may build a large maze, and must not hold up those who are playing.
        self.commands = WorkerPool(4 + cores(), "command")
        # Work that mostly waits for another process or thread, so there can be a place for each page.
        self.waiting = WorkerPool(most_pages, "waiting")
        # All jobs together keep one thread a core busy. Races have other pools, and never queue behind them.
        for_jobs = WorkerPool(cores())
        self.jobs, self.brief_jobs = SharedJobs(for_jobs, timed=timed_jobs), SharedJobs(for_jobs)

    async def answer(self, work: Callable[[], Result]) -> Result:
        """Runs a request's brief work. If that must wait for a kernel, it holds no thread, and then begins again."""
        while True:
            try:
                return await self.commands.run(partial(_without_waiting, work))
            except _NotCompiled as error:
                await asyncio.wrap_future(error.args[0])

    def frame_seconds(self) -> float:
        return 1 / min(_MOST_RATE, max(_LEAST_RATE, _SERVER_RATE / self.streams))

    @property
    def crowded(self) -> bool:
        return self.short_load.share > _CROWDED_SHARE

    def close(self) -> None:
        for pool in (self.short, self.long, self.commands, self.waiting):
            pool.close()


class BatchingPool(WorkerPool):
    """One place, for very short work. `run` hands it over in batches, as a hand-over costs as much as the work."""

    def __init__(self) -> None:
        super().__init__(1, "batch")
        self._waiting: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()
        self._finished: deque[tuple[asyncio.Future[Any], object]] = deque()
        self._batches: asyncio.Task[None] | None = None

    async def run(self, work: Callable[[], Result]) -> Result:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, future))
        self._batches = self._batches or asyncio.create_task(self._run_batches())
        return await future

    async def _run_batches(self) -> None:
        while self._waiting:
            batch = asyncio.wrap_future(self.submit(partial(self._run_batch, min(len(self._waiting), _BATCH_SIZE))))
            batch.add_done_callback(self._deliver)
            # If one piece waits for a kernel, the next batch begins in its place.
            await asyncio.wait([batch], timeout=_BATCH_SECONDS)
            self._deliver()
            # The results are sent before the next batch competes for the interpreter.
            await asyncio.sleep(0)
        self._batches = None

    def _run_batch(self, size: int) -> None:
        while size and self._waiting:
            work, future = self._waiting.popleft()
            try:
                self._finished.append((future, work()))
            except Exception as error:
                self._finished.append((future, error))
            size -= 1

    def _deliver(self, _batch: object = None) -> None:
        while self._finished:
            future, outcome = self._finished.popleft()
            if future.cancelled():
                continue
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)


class _NotCompiled(Exception):
    """Its argument is the future of the kernel."""


def _without_waiting(work: Callable[[], Result]) -> Result:
    def refuse(ready: Future[Any]) -> NoReturn:
        raise _NotCompiled(ready)

    with Caller(refuse):
        return work()
