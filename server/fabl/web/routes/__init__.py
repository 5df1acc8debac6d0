"""Each module here has a `router`. It is loaded when it is first needed, so that the first page comes sooner."""

import importlib
import pkgutil
import threading
from functools import partial

from fastapi import FastAPI
from starlette.types import Receive, Scope, Send

# Links are read here, and its routes do not have its name in their paths.
_LIKELIEST = "share"


class Routes:
    def __init__(self, app: FastAPI) -> None:
        self._app, self._lock, self._not_found = app, threading.Lock(), app.router.default
        self._unloaded = [module.name for module in pkgutil.iter_modules(__path__)]
        app.router.default = self._load_and_retry

    def load(self, *names: str) -> None:
        with self._lock:
            for name in filter(self._unloaded.__contains__, names):
                self._app.include_router(importlib.import_module(f"{__name__}.{name}").router)
                self._unloaded.remove(name)
            if not self._unloaded:
                self._app.router.default = self._not_found

    def load_the_rest(self) -> None:
        self.load(*self._unloaded)

    async def _load_and_retry(self, scope: Scope, receive: Receive, send: Send) -> None:
        words = scope["path"].split("/")
        names = sorted(self._unloaded, key=lambda name: (name not in words, name != _LIKELIEST))
        await self._app.state.scheduler.waiting.run(partial(self.load, *names[:1]))
        await self._app.router(scope, receive, send)
