"""The lab as a server runs it: behind its guards, and with kernels compiled in other processes."""

import logging
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware

from fabl.classroom.broadcast import BroadcastingSession
from fabl.lab.warm_up import compile_everything, warm_up
from fabl.runtime.compiling.service import compiling_apart
from fabl.web.config import Config
from fabl.web.guard import Guard
from fabl.web.lab import create_lab
from fabl.web.library.disk_copy import library_folder
from fabl.web.prefix import Prefix
from fabl.web.rooms.hub import Hub

# The first page is left this long to load in peace.
_FIRST_PAGE_SECONDS = 2


def create_app(config: Config | None = None) -> FastAPI:
    config = config or Config()
    app = create_lab(config, _lifespan)
    app.state.rooms = Hub(library_folder())
    app.state.new_session = partial(BroadcastingSession, app.state.rooms.publish)
    app.state.routes.load("assets", "race")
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
    app.state.rooms.close()
    app.state.learner_files.close()
