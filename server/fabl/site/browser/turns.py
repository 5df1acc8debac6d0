"""A worker has one thread, and the browser owns it. So the event loop and the pools' work take turns in it."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any

# The worker hears its page only between turns.
_TURN_SECONDS = 0.004


class Loop(asyncio.BaseEventLoop):
    """An event loop that never waits. Pyodide's own could not run while a job holds the thread."""

    _ready: deque[asyncio.Handle]
    _scheduled: list[asyncio.TimerHandle]

    def __init__(self) -> None:
        super().__init__()
        self._selector = self

    def run_due(self) -> None:
        """Runs callbacks until none is due."""
        while not self.seconds_until_due():
            self.stop()
            self.run_forever()

    def seconds_until_due(self) -> float:
        if self._ready:
            return 0.0
        return max(0.0, self._scheduled[0].when() - self.time()) if self._scheduled else math.inf

    # What asyncio asks of a loop's sockets. This one has none.
    def select(self, _timeout: float | None) -> None: ...
    def _process_events(self, _events: None) -> None: ...
    def _write_to_self(self) -> None: ...


class Turns(Executor):
    """Stands in for the threads of every pool. Work runs outside the loop, so that it can let the loop run."""

    def __init__(self) -> None:
        self.loop = Loop()
        self._waiting: deque[Callable[[], object]] = deque()

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        """The future is never done: a pool has its own."""
        if self.loop.is_running():
            self._waiting.append(partial(work, *arguments, **named))
        else:  # work that asks for more work may wait for it
            work(*arguments, **named)
        return Future()

    def let_the_loop_run(self) -> None:
        """For long work. Its progress is sent meanwhile, but other work waits for its end."""
        if not self.loop.is_running():
            self.loop.run_due()

    def take_turn(self) -> float:
        """Returns the seconds until there is more to do."""
        deadline = self.loop.time() + _TURN_SECONDS
        self.loop.run_due()
        while self._waiting and self.loop.time() < deadline:
            self._waiting.popleft()()
            self.loop.run_due()
        return 0.0 if self._waiting else self.loop.seconds_until_due()
