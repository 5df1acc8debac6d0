"""A job is one long piece of work. It uses several cores, reports its progress, and can be stopped."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, TypeVar

from fabl.runtime.compiling import Caller
from fabl.runtime.pool import Result, WorkerPool, cores, wait_for

Task = TypeVar("Task")

Partial = Callable[[], object]
"""Builds the results so far. It is called only when someone wants them."""
Listener = Callable[[float, float, Partial | None], None]


class Stopped(Exception):
    """Raised inside work that is no longer wanted."""


class Job:
    def __init__(
        self,
        workers: int | None = None,
        listener: Listener | None = None,
        pool: WorkerPool | None = None,
        seconds: float = math.inf,
    ) -> None:
        """Jobs that share a `pool` take turns in its places. A job stops by itself after so many `seconds`."""
        self._workers = workers or (pool.places if pool else cores())
        self._pool = pool or WorkerPool(self._workers)
        self._listener = listener
        self._deadline = time.monotonic() + seconds
        self._waiting: set[int] = set()

    @property
    def compiling(self) -> bool:
        """Whether any of its threads waits for a kernel."""
        return bool(self._waiting)

    def run(self, work: Callable[["Job"], Result]) -> Result:
        """For the thread that leads the work. Long work is never worth beginning uncompiled."""
        with Caller(partial(self._wait_for_kernel, wait_for), seconds=0):
            return work(self)

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in the order of `tasks`. Leaving early, as on Ctrl-C or an error, stops the job."""

        def in_turn(task: Task) -> Result:
            with self.turn():
                return work(task)

        # Only a few of its tasks ask for a turn at a time, so a job with thousands of them holds up no other job.
        with closing(WorkerPool(self._workers, "job")) as own:
            try:
                if self._workers == 1:
                    yield from map(in_turn, tasks)
                    return
                results = deque(own.submit(partial(in_turn, task)) for task in tasks)
                while results:
                    yield results.popleft().result()
            except BaseException:
                self.stop()
                raise

    @contextmanager
    def turn(self) -> Iterator[None]:
        """For heavy work outside `map`. Never call `map` or `report` inside it."""
        with self._pool.place(), Caller(partial(self._wait_for_kernel, self._pool.wait_for), seconds=0):
            self._check()
            yield

    def pause(self) -> None:
        """Work in `map` or `turn` calls this about every 10 ms. It lets other work run, and raises `Stopped`."""
        self._pool.let_others_run()
        self._check()

    def report(self, done: float, total: float, partial: Partial | None = None) -> None:
        if self._listener:
            self._listener(done, total, partial)

    def stop(self) -> None:
        self._deadline = -math.inf

    def _check(self) -> None:
        if time.monotonic() > self._deadline:
            raise Stopped

    def _wait_for_kernel(self, wait: Callable[[Future[Any], Callable[[], None]], None], ready: Future[Any]) -> None:
        self._waiting.add(thread := threading.get_ident())
        try:
            wait(ready, self._check)
        finally:
            self._waiting.discard(thread)
