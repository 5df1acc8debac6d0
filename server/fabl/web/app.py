"""Puts the routes and the guards together."""

import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from pydantic import ValidationError

from fabl.errors import InputError, explain
from fabl.homework.files import LearnerFiles
from fabl.lab.lessons.course import Course
from fabl.lab.warm_up import compile_everything, warm_up
from fabl.runtime.compiling.service import compiling_apart
from fabl.runtime.scheduler import Scheduler
from fabl.web import limits
from fabl.web.config import Config
from fabl.web.guard import Guard
from fabl.web.prefix import Prefix
from fabl.web.routes import Routes

# The first page is left this long to load in peace.
_FIRST_PAGE_SECONDS = 2


def create_app(config: Config | None = None) -> FastAPI:
    config = config or Config()
    # FastAPI's own docs pages load scripts from the network.
    app = FastAPI(
        title="FABL Lab",
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
        lifespan=_lifespan,
        max_body_size=limits.MAX_BODY_BYTES,
    )
    app.state.scheduler, app.state.config, app.state.routes = Scheduler(limits.MAX_CONNECTIONS), config, Routes(app)
    app.state.learner_files = LearnerFiles(config.learner_files, serving=True)
    app.state.course = Course(config.lessons)
    for kind in (InputError, ValidationError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(400, _refuse_unreadable)
    # It flushes after each part of a stream, so a job's lines are not held back.
    app.add_middleware(GZipMiddleware, compresslevel=5, thread_minimum_size=2**15)
    if config.prefix:
        app.add_middleware(Prefix, prefix=config.prefix)
    app.add_middleware(Guard, names=config.host_names)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    def prepare() -> None:
        warm_up()
        time.sleep(_FIRST_PAGE_SECONDS)
        app.state.routes.load_the_rest()
        for bad in app.state.course.contents(app.state.learner_files.catalogue())[1]:
            logging.getLogger(__name__).warning("The lesson %s cannot be opened. %s", bad["filename"], bad["cause"])

    with compiling_apart(compile_everything):
        threading.Thread(target=prepare, name="warm-up", daemon=True).start()
        yield
    app.state.scheduler.close()
    app.state.learner_files.close()


def _refuse(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": explain(error)}, 400)


def _refuse_unreadable(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": "The request's body is not JSON text."}, 400)
