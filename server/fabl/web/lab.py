"""The lab as an ASGI application: its routes and what they share. A server and a browser's worker both run it."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.types import Lifespan

from fabl.errors import InputError, explain
from fabl.homework.files import LearnerFiles
from fabl.lab.lessons.course import Course
from fabl.lab.session import Session
from fabl.runtime.scheduler import Scheduler
from fabl.web import limits
from fabl.web.config import Config
from fabl.web.routes import Routes


def create_lab(config: Config, lifespan: Lifespan[FastAPI] | None = None) -> FastAPI:
    # FastAPI's own docs pages load scripts from the network.
    app = FastAPI(
        title="FABL Lab",
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
        lifespan=lifespan,
        max_body_size=limits.MAX_BODY_BYTES,
    )
    app.state.config, app.state.routes = config, Routes(app)
    app.state.scheduler = Scheduler(limits.MAX_CONNECTIONS, config.timed_jobs)
    app.state.learner_files = LearnerFiles(config.learner_files, serving=True)
    app.state.course = Course(config.lessons)
    app.state.new_session = Session
    for kind in (InputError, ValidationError, RequestValidationError, MemoryError):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(400, _refuse_unreadable)
    return app


def _refuse(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": explain(error)}, 400)


def _refuse_unreadable(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": "The request's body is not JSON text."}, 400)
