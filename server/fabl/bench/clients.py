"""Many pages on one event loop. They unpack and confirm each frame, but do not draw it."""

import asyncio
import json
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

from websockets.asyncio.client import ClientConnection, connect

from fabl.bench.harness import Server
from fabl.web.channel import ACKNOWLEDGEMENT
from fabl.web.wire import HeaderReader

# The clients share the cores with the server, so they get its fast event loop too.
if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

Result = TypeVar("Result")


class Link(ClientConnection):
    received = 0
    """Bytes, as they come from the socket."""

    def data_received(self, data: bytes) -> None:
        self.received += len(data)
        super().data_received(data)


async def link_to(server: Server, path: str) -> Link:
    link = await connect(
        f"ws://127.0.0.1:{server.port}{path}", proxy=None, create_connection=Link, open_timeout=60, ping_interval=None
    )
    assert isinstance(link, Link)
    return link


class Client:
    def __init__(self, link: Link) -> None:
        self.link, self._reader = link, HeaderReader()
        self.last_id = self.frames = 0
        """Only frames with a race in them count."""

    async def post(self, kind: str, **fields: object) -> int:
        self.last_id += 1
        await self.link.send(json.dumps({"type": kind, "id": self.last_id, **fields}))
        return self.last_id

    async def ask(self, kind: str, **fields: object) -> Any:
        command = await self.post(kind, **fields)
        while (frame := await self.hear())["answered"] < command:
            pass
        return frame

    async def hear(self) -> Any:
        while isinstance(message := await self.link.recv(), str) or not (frame := self._reader.read(message)):
            pass  # the server is compiling, or more of the frame is to come
        await self.link.send(ACKNOWLEDGEMENT)
        self.frames += "race" in frame
        return frame

    def start_counting(self) -> None:
        self.frames = self.link.received = 0

    def leave(self) -> None:
        self.link.transport.abort()


def run_clients(work: Coroutine[object, object, Result]) -> Result:
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        return runner.run(work)
