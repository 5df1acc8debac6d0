"""Takes a server's place: it passes a page's ASGI events to the lab, and the lab's events to the page."""

import asyncio
import logging
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import anyio.to_thread
from starlette.types import Message, Scope

from fabl.maze.formats import pictures
from fabl.runtime.compiling import Kernel
from fabl.runtime.pool import WorkerPool
from fabl.site.browser.extras import Extras, Fetch
from fabl.site.browser.kernels import ReadyMade
from fabl.site.browser.pictures import AskBrowser, Pictures
from fabl.site.browser.turns import Turns
from fabl.web.config import Config
from fabl.web.lab import create_lab

KERNELS, COURSE = "kernels", "course"
"""Folders beside the engine's packages."""
_LEASE_SECONDS = 0.1
# A page numbers its requests and sockets from 1.
_NO_LINE = 0


class Host:
    """static/js/engine/messages.d.ts describes what it hears and says."""

    def __init__(
        self,
        folder: str,
        post: Callable[[int, Message], None],
        extras: dict[str, str],
        fetch: Fetch,
        decode: AskBrowser,
    ) -> None:
        self._turns, self._post, self._fetch, self._pictures = Turns(), post, fetch, Pictures(decode)
        asyncio._set_running_loop(None)  # Pyodide says that its own loop is always running
        WorkerPool.new_threads, WorkerPool.between_turns = lambda _name: self._turns, self._look_up
        Kernel.ready_made = ReadyMade(Path(folder, KERNELS)).entry_of
        pictures.decode = self._pictures.decode
        anyio.to_thread.run_sync = self._run_route  # type: ignore[assignment]
        sys.meta_path.insert(0, Extras(folder, extras, fetch))
        self._app = create_lab(Config(lessons=Path(folder, COURSE), timed_jobs=False))
        self._open: dict[int, tuple[asyncio.Task[None], asyncio.Queue[Message]]] = {}
        self._leases: dict[int, str] = {}
        self._leases_due = 0.0

    def take_turn(self, calls: list[dict[str, Any]]) -> float:
        """Returns the seconds until it has more to do."""
        for call in calls:
            number = call.get("number", _NO_LINE)
            if call["type"] == "allow":
                self._allow(call["code"])
            elif call["type"] == "open":
                self._begin(number, **call["scope"])
            elif call["type"] == "picture":
                self._pictures.hear(number, call["picture"])
            elif number not in self._open:
                continue
            elif call["type"] == "close":
                self._open[number][0].cancel()
            else:
                event = call["event"]
                self._open[number][1].put_nowait(event | {"body": bytes(event["body"])} if "body" in event else event)
        return self._turns.take_turn()

    def _allow(self, code: str) -> None:
        """Only an engine for rules is asked this, so no other spends its start on the import."""
        from fabl.site.browser.rules import allow

        allow(self._app, code, self._give_sign_of_life)

    def _give_sign_of_life(self) -> None:
        self._post(_NO_LINE, {"type": "alive"})

    def _begin(self, number: int, lease: str | None = None, **scope: str) -> None:
        inbox: asyncio.Queue[Message] = asyncio.Queue()
        task = self._turns.loop.create_task(self._serve(number, _scope(**scope), inbox))
        task.add_done_callback(lambda _: self._end(number))
        self._open[number] = task, inbox
        if lease and self._fetch(lease) is not None:  # a host's own headers may forbid reading it
            self._leases[number] = lease

    def _end(self, number: int) -> None:
        del self._open[number]
        self._leases.pop(number, None)
        self._post(number, {"type": "end"})

    def _look_up(self) -> None:
        """Long work hears no message. But a page that no longer wants it revokes its lease, which is an address."""
        if time.monotonic() > self._leases_due:
            for number, lease in self._leases.items():
                if self._fetch(lease) is None:
                    self._open[number][0].cancel()
            self._leases_due = time.monotonic() + _LEASE_SECONDS
        self._turns.let_the_loop_run()

    async def _serve(self, number: int, scope: Scope, inbox: asyncio.Queue[Message]) -> None:
        async def send(event: Message) -> None:
            self._post(number, event)

        try:
            await self._app(scope, inbox.get, send)
        except Exception:
            logging.getLogger(__name__).exception("%s failed", scope["path"])

    async def _run_route(self, route: Callable[..., Any], *arguments: object, **_options: object) -> Any:
        """FastAPI would start a thread for a route that is not async."""
        return await self._pictures.run(self._app.state.scheduler.commands.run, partial(route, *arguments))


def _scope(type: str, address: str, method: str = "GET", content_type: str = "") -> Scope:
    path, _, query = address.partition("?")
    return {
        "type": type,
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "method": method,
        "path": f"/{unquote(path)}",
        "query_string": query.encode(),
        "headers": [(b"content-type", content_type.encode())],
    }
