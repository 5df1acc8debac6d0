"""Runs many short jobs on one thread, a batch at a time. Handing each over singly would cost as much as the job."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, TypeVar

Result = TypeVar("Result")
_Job = tuple[Callable[[], Any], asyncio.Future[Any]]

# A job's result waits for the whole batch.
_MOST_JOBS = 24


class Batcher:
    def __init__(self, pool: Executor) -> None:
        self._pool = pool
        self._waiting: list[_Job] = []
        self._pump: asyncio.Task[None] | None = None

    def run(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, future))
        self._pump = self._pump or asyncio.create_task(self._run_batches())
        return future

    async def _run_batches(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:_MOST_JOBS], self._waiting[_MOST_JOBS:]
            outcomes = await asyncio.get_running_loop().run_in_executor(self._pool, _outcomes, batch)
            for (_, future), outcome in zip(batch, outcomes, strict=True):
                if not future.cancelled():
                    (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)
            # The results are sent before the next batch competes for the interpreter.
            await asyncio.sleep(0)
        self._pump = None


def _outcomes(batch: list[_Job]) -> list[Any]:
    outcomes = []
    for job, _ in batch:
        try:
            outcomes.append(job())
        except Exception as error:
            outcomes.append(error)
    return outcomes
