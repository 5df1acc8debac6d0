"""Takes a server's place: it passes a page's ASGI events to the lab, and the lab's events to the page."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import anyio.to_thread
from starlette.types import Message, Scope

from fabl.runtime.compiling import Kernel
from fabl.runtime.pool import WorkerPool
from fabl.site.browser.kernels import ReadyMade
from fabl.site.browser.turns import Turns
from fabl.web.config import Config
from fabl.web.lab import create_lab

KERNELS, COURSE = "kernels", "course"
"""Folders beside the engine's packages."""


class Host:
    def __init__(self, folder: str, post: Callable[[int, Message], None]) -> None:
        """`post` hands the page an event of the request or socket with that number. The last has the type "end"."""
        turns = Turns()
        asyncio._set_running_loop(None)  # Pyodide says that its own loop is always running
        WorkerPool.new_threads, WorkerPool.between_turns = lambda _name: turns, turns.let_the_loop_run
        Kernel.ready_made = ReadyMade(Path(folder, KERNELS)).entry_of
        self._app = create_lab(Config(lessons=Path(folder, COURSE), in_browser=True))
        anyio.to_thread.run_sync = self._run_route  # type: ignore[assignment]
        self._loop, self.take_turn, self._post = turns.loop, turns.take_turn, post
        self._open: dict[int, tuple[asyncio.Task[None], asyncio.Queue[Message]]] = {}

    def open(self, number: int, kind: str, method: str, address: str, content_type: str) -> None:
        """`kind` is "http" or "websocket", and `address` is relative to the lab."""
        path, _, query = address.partition("?")
        scope = {
            "type": kind,
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "method": method,
            "path": f"/{unquote(path)}",
            "query_string": query.encode(),
            "headers": [(b"content-type", content_type.encode())],
        }
        inbox: asyncio.Queue[Message] = asyncio.Queue()
        self._open[number] = self._loop.create_task(self._serve(number, scope, inbox)), inbox

    def receive(self, number: int, event: Message) -> None:
        if number in self._open:
            self._open[number][1].put_nowait(event)

    def close(self, number: int) -> None:
        if number in self._open:
            self._open.pop(number)[0].cancel()

    async def _serve(self, number: int, scope: Scope, inbox: asyncio.Queue[Message]) -> None:
        async def send(event: Message) -> None:
            self._post(number, event)

        try:
            await self._app(scope, inbox.get, send)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", scope["path"])
        finally:
            self._open.pop(number, None)
            self._post(number, {"type": "end"})

    async def _run_route(self, route: Callable[..., Any], *arguments: object, **_options: object) -> Any:
        """FastAPI would start a thread for a route that is not async."""
        return await self._app.state.scheduler.commands.run(partial(route, *arguments))
