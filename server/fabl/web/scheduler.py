"""What all of a server's pages share: threads, memory, jobs and a rate of frames."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, NoReturn

from fabl.runtime.compiling import Caller
from fabl.runtime.parallel import cores
from fabl.runtime.quota import Budget
from fabl.web import limits
from fabl.web.batcher import Batcher
from fabl.web.jobs import Jobs
from fabl.web.meter import Meter
from fabl.web.pool import Pool, Result

# Frames a second: each page gets the most while the server is quiet, and the least when it is crowded.
# The most lies above a screen's 60, or jitter would leave every fifth refresh without a new frame.
_MOST_RATE, _LEAST_RATE, _SERVER_RATE = 70, 18, 800
# Of a core, taken by short turns.
_CROWDED_SHARE = 0.2


class Scheduler:
    """A stream queues for one slice of work at a time, which is fair."""

    def __init__(self) -> None:
        self.streams = 0
        self.uncompiled: set[object] = set()
        """The streams whose last turn ran a kernel uncompiled."""
        self.memory = Budget()
        self.jobs, self.brief_jobs = Jobs(), Jobs()
        # Short turns are nearly all Python, and a second thread would only fight the first for the interpreter.
        self._short_thread = Pool(1, "short")
        self.short = Batcher(self._short_thread)
        self.short_load = Meter()
        # Flat out, or a large maze. One core is left for the short turns.
        self.long = Pool(max(1, cores() - 1), "long")
        # A command may build a large maze, and must not hold up those who are playing.
        self.commands = Pool(4 + cores(), "command")
        # Threads that only wait for another process, so there can be one for each page.
        self.waiting = Pool(limits.MAX_CONNECTIONS, "waiting")

    async def answer(self, work: Callable[[], Result]) -> Result:
        """Runs a request's brief work. If that must wait for a kernel, it holds no thread, and then begins again."""
        while True:
            try:
                return await asyncio.wrap_future(self.commands.submit(partial(_without_waiting, work)))
            except _NotCompiled as error:
                await asyncio.wrap_future(error.args[0])

    def frame_seconds(self) -> float:
        return 1 / min(_MOST_RATE, max(_LEAST_RATE, _SERVER_RATE / self.streams))

    @property
    def crowded(self) -> bool:
        return self.short_load.share > _CROWDED_SHARE

    def close(self) -> None:
        for pool in (self._short_thread, self.long, self.commands, self.waiting):
            pool.close()


class _NotCompiled(Exception):
    """Its argument is the future of the kernel."""


def _without_waiting(work: Callable[[], Result]) -> Result:
    def refuse(ready: Future[Any]) -> NoReturn:
        raise _NotCompiled(ready)

    with Caller(refuse):
        return work()
