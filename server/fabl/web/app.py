"""Puts the routes, the static files and the guards together."""

import importlib
import pkgutil
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from fabl.data import STATIC
from fabl.errors import InputError, explain
from fabl.lab.warm_up import warm_up
from fabl.web import limits, routes
from fabl.web.config import Config
from fabl.web.guard import Guard
from fabl.web.hub import Hub
from fabl.web.prefix import Prefix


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
    app.state.hub, app.state.config = Hub(), config
    for module in pkgutil.iter_modules(routes.__path__):
        app.include_router(importlib.import_module(f"{routes.__name__}.{module.name}").router)
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (InputError, ValidationError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(400, _refuse_unreadable)
    if config.prefix:
        app.add_middleware(Prefix, prefix=config.prefix)
    app.add_middleware(Guard, names=config.host_names)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    threading.Thread(target=warm_up, name="warm-up", daemon=True).start()
    yield
    app.state.hub.close()


def _refuse(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": explain(error)}, 400)


def _refuse_unreadable(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": "The request's body is not JSON text."}, 400)
