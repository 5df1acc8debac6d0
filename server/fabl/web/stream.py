"""Serves one live session over one WebSocket. The work runs on threads, and never on the event loop."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Generic, Literal, TypedDict, TypeVar

from fastapi import WebSocket

from fabl.lab.live import LiveSession
from fabl.runtime.compiling import Caller
from fabl.runtime.job import Stopped
from fabl.runtime.pool import WorkerPool
from fabl.runtime.rates import Meter
from fabl.runtime.scheduler import Scheduler
from fabl.web import limits
from fabl.web.channel import TRY_AGAIN_LATER, Channel, Malformed, complaint_about
from fabl.web.wire import Packer

Command = TypeVar("Command")

_SLICE_SECONDS, _LEAST_SLICE_SECONDS = 0.008, 0.001
_SLOW_SECONDS = 0.3
# Frames that come closer than this are drawn as one.
_LEAST_GAP_SECONDS = 0.012
# A page that acknowledges nothing for this long gets no more work until it does.
_STALLED_SECONDS = 2.0
# A page that took less than this for one of its last two turns goes in the queue for short turns.
_SHORT_SECONDS = 0.003
_FAIR_SHARE = 0.04


class Compiling(TypedDict):
    type: Literal["compiling"]


_Outcome = tuple[list[Malformed], bytes | None]
"""Complaints about malformed messages, and perhaps a frame."""


class Stream(Channel, Generic[Command]):
    def __init__(self, socket: WebSocket, session: LiveSession[Command], parse: Callable[[str], Command]) -> None:
        super().__init__(socket)
        self._session, self._parse = session, parse
        self._scheduler: Scheduler = socket.app.state.scheduler
        self._packer = Packer()
        self._turn_seconds = self._turn_before = 0.0
        self._load, self._rationed = Meter(), False
        self._uncompiled_seconds = self._rest_until = self._turn_began = 0.0
        self._held_up = asyncio.Event()
        self._waits_for_kernel = self._gone = False

    async def serve(self) -> None:
        await self._socket.accept()
        if self._scheduler.streams >= limits.MAX_CONNECTIONS:
            await self._socket.close(TRY_AGAIN_LATER, f"This server is full: it holds {limits.MAX_CONNECTIONS} pages.")
            return
        self._scheduler.streams += 1
        self._loop = asyncio.get_running_loop()
        try:
            await self._run(self._speak, self._tell_of_compiling)
        finally:
            self._scheduler.streams -= 1
            self._scheduler.uncompiled.discard(self)
            self._gone = True

    @property
    def _backlog(self) -> int:
        return self._session.backlog

    async def _speak(self) -> None:
        while True:
            await self._until_due()
            texts, self._inbox = self._inbox, []
            complaints, frame = await self._turn(texts)
            for complaint in complaints:
                await self._socket.send_json(complaint)
            if frame:
                now, period = time.monotonic(), self._scheduler.frame_seconds()
                # Keeps the beat after a late frame, without a burst.
                self._next_frame = min(max(self._next_frame + period, now + _LEAST_GAP_SECONDS), now + period)
                await self._send_frame(frame)

    async def _turn(self, texts: list[str]) -> _Outcome:
        scheduler = self._scheduler
        # A page that wants more than its share of a crowded server gets the least slice, once a frame.
        greedy = not texts and self._session.busy and (self._rationed or self._load.share > _FAIR_SHARE)
        self._rationed = greedy and scheduler.crowded
        pool = self._pool_for(texts)
        outcome = await pool.run(partial(self._take_turn, texts, pool))
        if pool is scheduler.short:
            scheduler.short_load.add(self._turn_seconds)
        self._load.add(self._turn_seconds)
        (scheduler.uncompiled.add if self._uncompiled_seconds else scheduler.uncompiled.discard)(self)
        # Uncompiled work holds the GIL, so all of it together gets only half of the time.
        self._rest_until = time.monotonic() + self._uncompiled_seconds * (2 * len(scheduler.uncompiled) - 1)
        return outcome

    def _pool_for(self, texts: list[str]) -> WorkerPool:
        if self._session.may_block:
            return self._scheduler.waiting
        if texts:
            return self._scheduler.commands
        flat_out = self._session.busy and not self._rationed
        slow = min(self._turn_seconds, self._turn_before) >= _SHORT_SECONDS
        return self._scheduler.long if flat_out or slow else self._scheduler.short

    async def _tell_of_compiling(self) -> None:
        while await self._held_up.wait():
            self._held_up.clear()
            await asyncio.sleep(_SLOW_SECONDS)
            if self._waits_for_kernel:
                await self._socket.send_json(Compiling(type="compiling"))

    def _wait_for_kernel(self, pool: WorkerPool, ready: Future[Any]) -> None:
        self._waits_for_kernel, began = True, time.monotonic()
        self._loop.call_soon_threadsafe(self._held_up.set)
        pool.wait_for(ready, self._stop_if_gone)
        self._waits_for_kernel = False
        self._turn_began += time.monotonic() - began  # waiting is no load on the server

    def _stop_if_gone(self) -> None:
        if self._gone:
            raise Stopped

    async def _until_due(self) -> None:
        while not self._inbox and (wait := self._seconds_until_due()) > 0:
            await self._rest(wait)

    def _seconds_until_due(self) -> float:
        session, now = self._session, time.monotonic()
        if now < self._rest_until:
            return self._rest_until - now
        if self._in_flight >= limits.FRAMES_IN_FLIGHT:
            goes_on = session.busy and not self._rationed and now < self._next_frame + _STALLED_SECONDS
            return 0.0 if goes_on else math.inf
        if session.busy:
            return self._next_frame - now if self._rationed else 0.0
        # Steps at a set speed are taken once a frame, all together.
        return max(0.0 if session.has_news else session.idle_seconds(), self._next_frame - now)

    def _take_turn(self, texts: list[str], pool: WorkerPool) -> _Outcome:
        self._turn_began = time.monotonic()
        complaints: list[Malformed] = []
        for text in texts:
            try:
                self._session.submit(self._parse(text))
            except ValueError as error:
                complaints.append(complaint_about(text, error))
        until_frame = self._next_frame - time.monotonic()
        seconds = _SLICE_SECONDS if texts else min(_SLICE_SECONDS, max(until_frame, _LEAST_SLICE_SECONDS))
        with Caller(partial(self._wait_for_kernel, pool)) as caller:
            self._session.work(0 if self._rationed else seconds)
            may_send = self._in_flight < limits.FRAMES_IN_FLIGHT and (texts or time.monotonic() >= self._next_frame)
            frame = self._packer.pack(*self._session.frame()) if may_send and self._session.has_news else None
        self._uncompiled_seconds = caller.uncompiled_seconds
        self._turn_seconds, self._turn_before = time.monotonic() - self._turn_began, self._turn_seconds
        return complaints, frame
