"""Serves one live session over one WebSocket. The work runs on threads, and never on the event loop."""

import asyncio
import contextlib
import math
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, Protocol, TypeVar

from fastapi import WebSocket, WebSocketDisconnect
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from fabl.compiling import is_compiling
from fabl.errors import explain
from fabl.lab.allowance import Budget
from fabl.parallel import cores
from fabl.web import limits
from fabl.web.throttle import Throttle
from fabl.web.wire import pack

Command = TypeVar("Command")
Command_contra = TypeVar("Command_contra", contravariant=True)

ACKNOWLEDGEMENT = "ack"
TRY_AGAIN_LATER = 1013
_SLICE_SECONDS = 0.008
_SLOW_SECONDS = 0.3
# A page that acknowledges nothing for this long gets no more work until it does.
_STALLED_SECONDS = 2.0
# Frames a second: each page gets the most while the server is quiet, and the least when it is crowded.
_MOST_RATE, _LEAST_RATE, _SERVER_RATE = 60, 20, 1200


class Live(Protocol[Command_contra]):
    """A session that works in slices; see `fabl.lab.session.Session`. Only one thread calls it at a time."""

    @property
    def backlog(self) -> int: ...
    @property
    def has_news(self) -> bool: ...
    @property
    def hurried(self) -> bool: ...
    def idle_seconds(self) -> float: ...
    def submit(self, command: Command_contra) -> None: ...
    def work(self, seconds: float) -> None: ...
    def frame(self) -> tuple[Mapping[str, object], Sequence[Mapping[str, NDArray[Any]]]]: ...


class Hub:
    """The threads that all of a server's streams share. Each queues for one slice at a time, which is fair."""

    def __init__(self) -> None:
        self.streams = 0
        self.memory = Budget()
        self.playing = ThreadPoolExecutor(cores(), "play")
        # A command may compile or build a large maze, and must not hold up those who are playing.
        self.commands = ThreadPoolExecutor(4 + cores(), "command")
        # Threads that only wait for another process, so there can be one for each page.
        self.waiting = ThreadPoolExecutor(limits.MAX_CONNECTIONS, "waiting")

    def frame_seconds(self) -> float:
        return 1 / min(_MOST_RATE, max(_LEAST_RATE, _SERVER_RATE / self.streams))

    def close(self) -> None:
        for pool in (self.playing, self.commands, self.waiting):
            pool.shutdown(wait=False, cancel_futures=True)


class Stream(Generic[Command]):
    def __init__(self, socket: WebSocket, session: Live[Command], parse: Callable[[str], Command]) -> None:
        self._socket, self._session, self._parse = socket, session, parse
        self._hub: Hub = socket.app.state.hub
        self._inbox: list[str] = []
        self._woken = asyncio.Event()
        self._in_flight = 0
        self._next_frame = 0.0

    async def serve(self) -> None:
        await self._socket.accept()
        if self._hub.streams >= limits.MAX_CONNECTIONS:
            await self._socket.close(TRY_AGAIN_LATER, f"This server is full: it holds {limits.MAX_CONNECTIONS} pages.")
            return
        self._hub.streams += 1
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._speak())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with contextlib.suppress(WebSocketDisconnect):
                done.pop().result()
        finally:
            self._hub.streams -= 1
            for task in tasks:
                task.cancel()

    async def _listen(self) -> None:
        count = Throttle(limits.MESSAGES_A_SECOND, limits.MAX_WAITING_COMMANDS)
        volume = Throttle(limits.BYTES_A_SECOND, limits.MAX_WAITING_BYTES)
        waiting_bytes = 0
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            text = message.get("text") or ""
            await count.spend(1)
            await volume.spend(len(text or message.get("bytes") or ""))
            waiting = len(self._inbox) + self._session.backlog
            waiting_bytes = len(text) + (waiting_bytes if waiting else 0)
            if text == ACKNOWLEDGEMENT:
                self._in_flight = max(0, self._in_flight - 1)
                if self._in_flight < limits.FRAMES_IN_FLIGHT - 1:
                    continue  # nothing was waiting for it
            elif waiting >= limits.MAX_WAITING_COMMANDS or waiting_bytes > limits.MAX_WAITING_BYTES:
                await self._socket.close(TRY_AGAIN_LATER, "Commands came faster than they could be carried out.")
                return
            else:
                self._inbox.append(text)
            self._woken.set()

    async def _speak(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await self._until_due()
            texts, self._inbox = self._inbox, []
            may_send = self._in_flight < limits.FRAMES_IN_FLIGHT and bool(texts or time.monotonic() >= self._next_frame)
            pool = self._hub.commands if texts else self._hub.playing
            if getattr(self._session, "may_block", False):
                pool = self._hub.waiting
            turn = loop.run_in_executor(pool, self._take_turn, texts, may_send)
            while not (await asyncio.wait([turn], timeout=_SLOW_SECONDS))[0]:
                if is_compiling():
                    await self._socket.send_json({"type": "compiling"})
            complaints, frame = turn.result()
            for complaint in complaints:
                await self._socket.send_json(complaint)
            if frame:
                now, period = time.monotonic(), self._hub.frame_seconds()
                self._in_flight += 1
                # Keeps the beat after a late frame, without a burst.
                self._next_frame = min(max(self._next_frame + period, now + period / 2), now + period)
                await self._socket.send_bytes(frame)

    async def _until_due(self) -> None:
        while not self._inbox and (wait := self._seconds_until_due()) > 0:
            self._woken.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait if math.isfinite(wait) else None):
                    await self._woken.wait()

    def _seconds_until_due(self) -> float:
        session, now = self._session, time.monotonic()
        blocked = self._in_flight >= limits.FRAMES_IN_FLIGHT
        if session.hurried and not (blocked and now > self._next_frame + _STALLED_SECONDS):
            return 0.0
        if blocked:
            return math.inf
        # Steps at a set speed are taken once a frame, all together.
        return max(0.0 if session.has_news else session.idle_seconds(), self._next_frame - now)

    def _take_turn(self, texts: list[str], may_send: bool) -> tuple[list[dict[str, object]], bytes | None]:
        complaints: list[dict[str, object]] = []
        for text in texts:
            try:
                self._session.submit(self._parse(text))
            except ValueError as error:
                complaints.append({"type": "malformed", "id": _id_of(text), "text": explain(error)})
        self._session.work(_SLICE_SECONDS)
        return complaints, pack(*self._session.frame()) if may_send and self._session.has_news else None


class _Envelope(BaseModel):
    id: int


def _id_of(text: str) -> int | None:
    try:
        return _Envelope.model_validate_json(text).id
    except ValidationError:
        return None
