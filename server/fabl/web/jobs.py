"""The responses that run a job. A page leaves a job by aborting its request, or by going away."""

import asyncio
import hashlib

from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic_core import to_json
from starlette.types import Receive, Scope, Send

from fabl.errors import InputError
from fabl.runtime.scheduler import Scheduler
from fabl.runtime.shared_jobs import MAX_JOBS, SharedJob, SharedJobs, Work


class JobResponse(Response):
    """What a route returns to run `work`. Check the request's size first.

    The other arguments, models or plain data, must be all that the result depends on.
    """

    def __init__(self, work: Work, request: object, *more: object) -> None:
        super().__init__()
        self._work = work
        self._digest = hashlib.sha256(to_json((request, more), bytes_mode="base64")).digest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        jobs = self._jobs(scope["app"].state.scheduler)
        with jobs.listening((scope["path"], self._digest), self._work) as shared:
            refusal = f"The server is full: it runs {MAX_JOBS} jobs at once. Try again in a moment."
            response = await self._response(shared) if shared else JSONResponse({"error": refusal}, 503)
            await response(scope, receive, send)

    def _jobs(self, scheduler: Scheduler) -> SharedJobs:
        return scheduler.jobs

    async def _response(self, shared: SharedJob) -> Response:
        # The header keeps a proxy from holding lines back.
        return StreamingResponse(shared.lines(), 200, {"X-Accel-Buffering": "no"}, "application/x-ndjson")


class BriefJobResponse(JobResponse):
    """Just the result, for work of a second or so. Long jobs cannot take its places, or push its results out."""

    def _jobs(self, scheduler: Scheduler) -> SharedJobs:
        return scheduler.brief_jobs

    async def _response(self, shared: SharedJob) -> Response:
        if isinstance(outcome := await asyncio.wrap_future(shared.outcome), bytes):
            return Response(outcome, media_type="application/json")
        return JSONResponse({"error": str(outcome)}, 400 if isinstance(outcome, InputError) else 500)
