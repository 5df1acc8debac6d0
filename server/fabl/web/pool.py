"""A few places for work on threads. Work that must wait for a kernel gives up its place, and keeps only its thread."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from fabl.web import limits

Result = TypeVar("Result")
_Task = tuple[Callable[[], Any], Future[Any]]

_held: ContextVar[tuple[list[Callable[[], None]], ...]] = ContextVar("held", default=())


@contextmanager
def holding(let_go: Callable[[], None]) -> Iterator[list[Callable[[], None]]]:
    """`step_aside` inside this calls `let_go`, once at most, and so empties the list."""
    held = [let_go]
    token = _held.set((*_held.get(), held))
    try:
        yield held
    finally:
        _held.reset(token)


def step_aside() -> None:
    """Lets the work that queues behind this thread go on without it."""
    for held in _held.get():
        if held:
            held.pop()()


class Pool:
    def __init__(self, places: int, name: str) -> None:
        self._free = places
        self._queue: deque[_Task] = deque()
        self._guard = threading.Lock()
        # It starts a thread only when none is idle.
        self._threads = ThreadPoolExecutor(places + limits.MAX_CONNECTIONS, name)

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        with self._guard:
            self._queue.append((work, future))
            if self._free:
                self._free -= 1
                self._fill_place()
        return future

    def close(self) -> None:
        with self._guard:
            self._queue.clear()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _fill_place(self) -> None:
        self._threads.submit(self._work)

    def _work(self) -> None:
        with holding(self._fill_place) as place:
            while place and (task := self._next()):
                _run(*task)

    def _next(self) -> _Task | None:
        with self._guard:
            if self._queue:
                return self._queue.popleft()
            self._free += 1
            return None


def _run(work: Callable[[], Result], future: Future[Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
