"""Each module here has a `router`. Those of the first page are loaded at once, and the others when there is time."""

import importlib
import pkgutil
import threading

from fastapi import FastAPI
from starlette.types import Receive, Scope, Send

_FIRST = ("assets", "race")


class Routes:
    def __init__(self, app: FastAPI) -> None:
        self._app, self._lock, self._not_found = app, threading.Lock(), app.router.default
        for name in _FIRST:
            self._include(name)
        app.router.default = self._load_and_retry

    def load_the_rest(self) -> None:
        with self._lock:
            if self._app.router.default != self._not_found:
                for module in pkgutil.iter_modules(__path__):
                    if module.name not in _FIRST:
                        self._include(module.name)
                self._app.router.default = self._not_found

    async def _load_and_retry(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app.state.scheduler.waiting.run(self.load_the_rest)
        await self._app.router(scope, receive, send)

    def _include(self, name: str) -> None:
        self._app.include_router(importlib.import_module(f"{__name__}.{name}").router)
