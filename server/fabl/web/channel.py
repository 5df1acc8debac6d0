"""What every page's WebSocket does: it limits the commands that come in, and counts the frames not yet drawn."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Coroutine
from typing import Literal, TypedDict

from fastapi import WebSocket, WebSocketDisconnect
from fastapi.websockets import WebSocketState
from pydantic import BaseModel, ValidationError

from fabl.errors import explain
from fabl.runtime.rates import Throttle
from fabl.web import limits
from fabl.web.wire import pieces_of

ACKNOWLEDGEMENT = "ack"
# Scripts cannot see the protocol's own pings, so a page that hears nothing asks with these.
PING, PONG = "ping", "pong"
TRY_AGAIN_LATER = 1013
_PROBE_SECONDS = 5.0


class Malformed(TypedDict):
    type: Literal["malformed"]
    id: int | None
    text: str


class Channel:
    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._inbox: list[str] = []
        self._woken = asyncio.Event()
        self._in_flight = 0
        self._next_frame = 0.0

    @property
    def _backlog(self) -> int:
        """Commands that have left the inbox, and still wait."""
        return 0

    async def _run(self, *parts: Callable[[], Coroutine[object, object, None]]) -> None:
        """Until the page has gone, or one of the parts ends."""
        tasks = [asyncio.create_task(part()) for part in (self._listen, self._until_dropped, *parts)]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                # A send fails once the page has gone, which is no fault.
                if (error := task.exception()) and self._socket.application_state is WebSocketState.CONNECTED:
                    raise error
        finally:
            for task in tasks:
                task.cancel()

    async def _send_frame(self, frame: bytes) -> None:
        self._in_flight += 1
        for number, piece in enumerate(pieces_of(frame)):
            if number:
                await asyncio.sleep(0)  # other pages are served between the pieces
            await self._socket.send_bytes(piece)

    async def _rest(self, seconds: float) -> None:
        """Until it is woken, but no longer than that."""
        self._woken.clear()
        alarm = asyncio.get_running_loop().call_later(min(seconds, 3600), self._woken.set)
        await self._woken.wait()
        alarm.cancel()

    async def _listen(self) -> None:
        count = Throttle(limits.MESSAGES_A_SECOND, limits.MAX_WAITING_COMMANDS)
        volume = Throttle(limits.BYTES_A_SECOND, limits.MAX_WAITING_BYTES)
        waiting_bytes = 0
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            text = message.get("text") or ""
            if delay := max(count.delay_for(1), volume.delay_for(len(text or message.get("bytes") or ""))):
                await asyncio.sleep(delay)
            waiting = len(self._inbox) + self._backlog
            waiting_bytes = len(text) + (waiting_bytes if waiting else 0)
            if text == ACKNOWLEDGEMENT:
                self._in_flight = max(0, self._in_flight - 1)
                if self._in_flight < limits.FRAMES_IN_FLIGHT - 1:
                    continue  # nothing was waiting for it
            elif text == PING:
                await self._socket.send_text(PONG)
                continue
            elif waiting >= limits.MAX_WAITING_COMMANDS or waiting_bytes > limits.MAX_WAITING_BYTES:
                await self._socket.close(TRY_AGAIN_LATER, "Commands came faster than they could be carried out.")
                return
            else:
                self._inbox.append(text)
            self._woken.set()

    async def _until_dropped(self) -> None:
        """uvicorn does not tell us that it has closed a dead socket while bytes are left to send. Sending finds out."""
        with contextlib.suppress(TimeoutError, RuntimeError, WebSocketDisconnect):
            while True:
                await asyncio.sleep(_PROBE_SECONDS)
                if self._in_flight and time.monotonic() > self._next_frame + limits.PING_SECONDS:
                    await asyncio.wait_for(self._socket.send_text(PONG), limits.PING_ANSWER_SECONDS)


class _Envelope(BaseModel):
    id: int


def complaint_about(text: str, error: ValueError) -> Malformed:
    try:
        number = _Envelope.model_validate_json(text).id
    except ValidationError:
        number = None
    return {"type": "malformed", "id": number, "text": explain(error)}
