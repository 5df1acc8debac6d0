"""Runs long work for a page, and streams its progress as lines of JSON. static/js/shared/jobs.js reads them.

A job lives as long as its request: a page cancels it by aborting the request, or by going away.
"""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future

from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic_core import to_json
from starlette.types import Receive, Scope, Send

from fabl.compiling import is_compiling
from fabl.errors import InputError
from fabl.lab.crew import Crew, Partial, Stopped, Turns
from fabl.parallel import cores

MAX_JOBS = 32
MAX_SECONDS = 300
_BEAT_SECONDS = 0.1
_FIRST_PARTIAL_SECONDS = 0.4

# All jobs together keep one thread a core busy, so a live race never queues behind them.
_turns = Turns(cores())
_places = threading.BoundedSemaphore(MAX_JOBS)

Work = Callable[[Crew], object]
"""Runs on a thread of its own, and returns a model or plain data. Its heavy parts go through the crew."""


def check_size(what: str, size: float, limit: float) -> None:
    if size > limit:
        raise InputError(
            f"This asks for {size:,.0f} {what}, and the page's limit is {limit:,.0f}. "
            "Ask for less, or use the command line."
        )


class JobResponse(Response):
    """What a route returns to run `work`. Check the request's size first."""

    def __init__(self, work: Work) -> None:
        super().__init__()
        self._work, self._crew = work, Crew(listener=self._hear, turns=_turns)
        self._progress = (0.0, 0.0)
        self._partials: list[bytes] = []
        self._partial_due = time.monotonic() + _FIRST_PARTIAL_SECONDS
        self._last_line: Future[bytes] = Future()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _places.acquire(blocking=False):
            refusal = f"The server is full: it runs {MAX_JOBS} jobs at once. Try again in a moment."
            await JSONResponse({"error": refusal}, 503)(scope, receive, send)
            return
        threading.Thread(target=self._run, name="job", daemon=True).start()
        # The header keeps a proxy from holding lines back.
        stream = StreamingResponse(self._lines(), 200, {"X-Accel-Buffering": "no"}, "application/x-ndjson")
        # On the loop's clock, so that it also ends the job of a page that has stopped reading.
        deadline = asyncio.get_running_loop().call_later(MAX_SECONDS, self._crew.stop)
        try:
            await stream(scope, receive, send)
        finally:
            deadline.cancel()
            self._crew.stop()

    def _run(self) -> None:
        try:
            line = _line("result", value=self._work(self._crew))
        except Stopped:
            advice = "Ask for less, or use the command line."
            line = _line("error", error=f"The server stops a job after {MAX_SECONDS} seconds. {advice}")
        except InputError as error:
            line = _line("error", error=str(error))
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            line = _line("error", error="The job failed. The server's log has the cause.")
        _places.release()
        self._last_line.set_result(line)

    def _hear(self, done: float, total: float, partial: Partial | None) -> None:
        self._progress = (done, total)
        if partial and done < total and time.monotonic() >= self._partial_due:
            with self._crew.turn():
                began = time.monotonic()
                self._partials[:] = [_line("partial", value=partial())]
            # Showing results may take a tenth of the time at most.
            self._partial_due = time.monotonic() + max(_FIRST_PARTIAL_SECONDS, 10 * (time.monotonic() - began))

    async def _lines(self) -> AsyncIterator[bytes]:
        finished = asyncio.wrap_future(self._last_line)
        while not finished.done():
            done, total = self._progress
            yield _line("progress", done=done, total=total, compiling=is_compiling())
            with contextlib.suppress(IndexError):
                yield self._partials.pop()
            await asyncio.wait([finished], timeout=_BEAT_SECONDS)
        yield finished.result()


def _line(kind: str, **fields: object) -> bytes:
    return to_json({"type": kind, **fields}, inf_nan_mode="null") + b"\n"
