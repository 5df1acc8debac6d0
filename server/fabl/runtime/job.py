"""The threads of one long piece of work, which can be stopped, tells its progress, and takes turns with others."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import contextmanager
from typing import Any, TypeVar

from fabl.runtime.compiling import Caller
from fabl.runtime.parallel import cores, map_in_threads

Task = TypeVar("Task")
Result = TypeVar("Result")

Partial = Callable[[], object]
"""Builds the results so far. It is called only when someone wants them."""
Listener = Callable[[float, float, Partial | None], None]

_POLL_SECONDS = 0.1


class Stopped(Exception):
    """Raised inside work that is no longer wanted."""


class Turns:
    """Lets a few threads work at once. Unlike a semaphore, it serves those who wait in order."""

    def __init__(self, places: int) -> None:
        self.places = self._free = places
        self._guard = threading.Lock()
        self._queue: deque[threading.Event] = deque()

    def take(self) -> None:
        with self._guard:
            if self._free:
                self._free -= 1
                return
            self._queue.append(called := threading.Event())
        called.wait()

    def give_back(self) -> None:
        with self._guard:
            if self._queue:
                self._queue.popleft().set()
            else:
                self._free += 1


class Job:
    def __init__(self, workers: int | None = None, listener: Listener | None = None, turns: Turns | None = None):
        """Jobs that share `turns` together keep no more cores busy than it has places."""
        self._workers = workers or (turns.places if turns else cores())
        self._turns = turns or Turns(self._workers)
        self._listener = listener
        self._stopped = False
        self._waiting: set[int] = set()

    @property
    def compiling(self) -> bool:
        """Whether any of its threads waits for a kernel."""
        return bool(self._waiting)

    def run(self, work: Callable[["Job"], Result]) -> Result:
        """For the thread that leads the work. Long work is never worth beginning uncompiled."""
        with Caller(self._wait, seconds=0):
            return work(self)

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in the order of `tasks`. Leaving early, as on Ctrl-C or an error, stops the job."""

        def in_turn(task: Task) -> Result:
            with self.turn():
                return work(task)

        try:
            yield from map_in_threads(in_turn, tasks, self._workers)
        except BaseException:
            self.stop()
            raise

    @contextmanager
    def turn(self) -> Iterator[None]:
        """For heavy work outside `map`. Never call `map` or `report` inside it."""
        self._turns.take()
        try:
            self._check()
            with Caller(self._wait_out_of_turn, seconds=0):
                yield
        finally:
            self._turns.give_back()

    def pause(self) -> None:
        """Work in `map` or `turn` calls this about every 10 ms. It lets others in, and raises `Stopped`."""
        self._turns.give_back()
        self._turns.take()
        self._check()

    def report(self, done: float, total: float, partial: Partial | None = None) -> None:
        if self._listener:
            self._listener(done, total, partial)

    def stop(self) -> None:
        self._stopped = True

    def _check(self) -> None:
        if self._stopped:
            raise Stopped

    def _wait(self, ready: futures.Future[Any]) -> None:
        self._waiting.add(thread := threading.get_ident())
        try:
            while not futures.wait([ready], _POLL_SECONDS).done:
                self._check()
        finally:
            self._waiting.discard(thread)

    def _wait_out_of_turn(self, ready: futures.Future[Any]) -> None:
        self._turns.give_back()
        try:
            self._wait(ready)
        finally:
            self._turns.take()
