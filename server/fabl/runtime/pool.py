"""The worker pool, which runs work on threads. Threads can use every core, because kernels release the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent import futures
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar, TypeVar

Result = TypeVar("Result")
_Task = Callable[[], None]

_POLL_SECONDS = 0.1
# Work that waits for a kernel keeps its thread, so there may be more threads than places. Each starts only if needed.
_MOST_THREADS = 1024


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class WorkerPool:
    """Work runs only while it holds one of the pool's places. All other work waits in one queue, in order."""

    new_threads: ClassVar[Callable[[str], Executor]] = staticmethod(partial(ThreadPoolExecutor, _MOST_THREADS))
    """A browser has no threads, and puts its own way of taking turns here (`fabl/site/browser/turns.py`)."""
    between_turns: ClassVar[Callable[[], None]] = staticmethod(lambda: None)

    def __init__(self, places: int, name: str = "") -> None:
        self.places = self._free = places
        self._queue: deque[_Task | threading.Event] = deque()
        """Tasks that need a thread, and the events that threads wait on for a place."""
        self._lock = threading.Lock()
        self._threads = WorkerPool.new_threads(name)

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        """Runs the work on one of the pool's threads."""
        future: Future[Result] = Future()
        self._join_queue(partial(_run, work, future))
        return future

    async def run(self, work: Callable[[], Result]) -> Result:
        import asyncio  # not at the top, as it loads code for processes and sockets that only a server needs

        return await asyncio.wrap_future(self.submit(work))

    @contextmanager
    def place(self) -> Iterator[None]:
        """Holds a place for the thread that calls it."""
        self._take_place()
        try:
            yield
        finally:
            self._give_up_place()

    def let_others_run(self) -> None:
        """For work that holds a place: it goes to the end of the queue."""
        self._give_up_place()
        self._take_place()

    def wait_for(self, ready: Future[Any], check: Callable[[], None]) -> None:
        """As `wait_for`, for work that holds a place. Other work has that place in the meantime."""
        self._give_up_place()
        try:
            wait_for(ready, check)
        finally:
            self._take_place()

    def close(self) -> None:
        """Drops the tasks that have not begun. The threads end when their work does."""
        with self._lock:
            self._queue = deque(entry for entry in self._queue if isinstance(entry, threading.Event))
            self._threads.shutdown(wait=False)

    def _take_place(self) -> None:
        WorkerPool.between_turns()
        self._join_queue(given := threading.Event())
        given.wait()

    def _join_queue(self, entry: _Task | threading.Event) -> None:
        with self._lock:
            if self._free:
                self._start(entry)
                self._free -= 1
            else:
                self._queue.append(entry)

    def _give_up_place(self) -> None:
        with self._lock:
            if self._queue:
                self._start(self._queue.popleft())
            else:
                self._free += 1

    def _start(self, entry: _Task | threading.Event) -> None:
        if isinstance(entry, threading.Event):
            entry.set()
        else:
            self._threads.submit(self._work, entry)

    def _work(self, task: _Task | None) -> None:
        while task:
            task()
            task = self._next_task()
        self._give_up_place()

    def _next_task(self) -> _Task | None:
        """To go on in the same thread costs less than to wake another."""
        with self._lock:
            if not self._queue or isinstance(task := self._queue[0], threading.Event):
                return None
            self._queue.popleft()
            return task


def wait_for(ready: Future[Any], check: Callable[[], None]) -> None:
    """Returns once the future is done. It calls `check` now and then, which may raise to end the wait."""
    while not futures.wait([ready], _POLL_SECONDS).done:
        check()


def _run(work: Callable[[], Result], future: Future[Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
