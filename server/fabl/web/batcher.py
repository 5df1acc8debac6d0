"""Runs many short jobs on one thread, a batch at a time. Handing each over singly would cost as much as the job."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from fabl.web.pool import Pool, holding

Result = TypeVar("Result")
_Job = tuple[Callable[[], Any], asyncio.Future[Any]]

# A job's result waits for the whole batch.
_MOST_JOBS = 24


class Batcher:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._waiting: deque[_Job] = deque()
        self._pump: asyncio.Task[None] | None = None

    def run(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, future))
        self._pump = self._pump or asyncio.create_task(self._run_batches())
        return future

    async def _run_batches(self) -> None:
        while self._waiting:
            over = asyncio.get_running_loop().create_future()
            self._pool.submit(partial(self._run_batch, min(len(self._waiting), _MOST_JOBS), over))
            await over
            # The results are sent before the next batch competes for the interpreter.
            await asyncio.sleep(0)
        self._pump = None

    def _run_batch(self, size: int, over: asyncio.Future[None]) -> None:
        """A job that steps aside ends the batch, and its own result follows when it has one."""
        outcomes: list[tuple[asyncio.Future[Any], object]] = []

        def deliver() -> None:
            over.get_loop().call_soon_threadsafe(_settle, [*outcomes, (over, None)])
            outcomes.clear()

        with holding(deliver) as going_on:
            while going_on and len(outcomes) < size:
                job, future = self._waiting.popleft()
                outcome = _outcome(job)
                outcomes.append((future, outcome))
        deliver()


def _outcome(job: Callable[[], object]) -> object:
    try:
        return job()
    except Exception as error:
        return error


def _settle(outcomes: list[tuple[asyncio.Future[Any], object]]) -> None:
    for future, outcome in outcomes:
        if future.done():
            continue
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)
