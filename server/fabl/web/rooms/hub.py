"""One worker's rooms. It reads each from the store for all of its pages there, and wakes them when it has changed."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Protocol

from fabl.classroom import limits
from fabl.classroom.codes import fingerprint, new_secret
from fabl.classroom.inspecting import with_updates
from fabl.classroom.room import Room
from fabl.classroom.shared_frames import Parts, SharedFrame, read_parts
from fabl.errors import InputError
from fabl.lab.commands import Broadcast, Why
from fabl.lab.live import Planes
from fabl.lab.views.inspection import Inspection
from fabl.runtime.pool import Result, WorkerPool
from fabl.runtime.rates import Throttle
from fabl.web.rooms.store import HEARTBEAT_SECONDS, NotNow, Reading, Seat, Store
from fabl.web.wire import Arrays

_READ_SECONDS = 0.025
_INSPECTIONS_KEPT, _LISTS_KEPT = 256, 32


class Member(Protocol):
    seat: Seat | None

    def wake(self) -> None: ...


class LiveRoom:
    def __init__(self) -> None:
        self.members: set[Member] = set()
        self.room: Room | None = None
        self.frame: SharedFrame | None = None
        """The newest that students may see."""
        self.no_race: str | None = None
        self.reading = Reading(Room(), {})
        self.inspections: dict[tuple[int, Why | None], Future[list[Inspection] | None]] = {}
        """Of `frame`."""
        self._newest: SharedFrame | None = None
        self._arrays: dict[int, tuple[list[Planes], Arrays]] = {}

    def take(self, reading: Reading | None) -> None:
        last, shown = self.reading, (self.room, self.frame, self.no_race)
        self.room, self.reading = reading.room if reading else None, reading or last
        if reading and reading.parts and reading.parts is not last.parts:
            found = read_parts(reading.parts)
            self._newest, self.no_race = (None, found) if isinstance(found, str) else (found, None)
        newest = self._newest
        if newest is not self.frame and (not newest or (self.room and self.room.may_show(newest.moment))):
            self.frame, self.inspections, self._arrays = newest, {}, {}
        if shown != (self.room, self.frame, self.no_race):
            self.wake()

    def arrays_of(self, planes: list[Planes]) -> Arrays:
        """Most students are sent the very same list, which is then packed once."""
        if id(planes) not in self._arrays:
            if len(self._arrays) >= _LISTS_KEPT:
                self._arrays.clear()
            self._arrays[id(planes)] = planes, Arrays(planes)  # the list is held, so that no other gets its id
        return self._arrays[id(planes)][1]

    def wake(self) -> None:
        for member in self.members:
            member.wake()


class Hub:
    def __init__(self, folder: Path | None) -> None:
        self._store = Store(folder, worker=new_secret())
        self.pages = 0
        self._disk, self._replays = WorkerPool(1, "rooms"), WorkerPool(1, "inspections")
        self._rooms: dict[str, LiveRoom] = {}
        self._unpublished: dict[tuple[str, str], Parts] = {}
        self._new_rooms = Throttle(*limits.NEW_ROOM_RATE)
        self._reader: asyncio.Task[None] | None = None
        self._next_reading = asyncio.Event()
        self._fault = ""

    async def in_store(self, work: Callable[[Store], Result]) -> Result:
        return await self._disk.run(partial(work, self._store))

    async def create(self, key: str) -> str:
        if not self._new_rooms.allows(1):
            raise InputError("Too many classes were started just now. Try again in a few seconds.")
        return await self.in_store(lambda store: store.create(key))

    def publish(self, target: Broadcast, parts: Parts) -> None:
        """For any thread. If the disk is slow, only the newest frame waits."""
        assert target.room
        self._unpublished[leader := (target.room, fingerprint(target.room, target.tab))] = parts
        self._disk.submit(partial(self._write, leader))

    @contextlib.contextmanager
    def watching(self, code: str, member: Member) -> Iterator[LiveRoom]:
        live = self._rooms.setdefault(code, LiveRoom())
        live.members.add(member)
        self._reader = self._reader or asyncio.create_task(self._keep_reading())
        try:
            yield live
        finally:
            live.members.remove(member)
            if not live.members:
                del self._rooms[code]
            if member.seat:
                self._disk.submit(partial(self._store.leave, member.seat))

    async def until_read(self) -> None:
        """Until the rooms show all that was stored before this call."""
        await self._next_reading.wait()

    def updates_of(self, live: LiveRoom, cell: int, why: Why | None) -> list[Inspection] | None:
        """None until a replay has found them. The room's pages are then woken."""
        frame, loop = live.frame, asyncio.get_running_loop()
        if (cell, why) not in live.inspections:
            if len(live.inspections) >= _INSPECTIONS_KEPT:
                del live.inspections[next(iter(live.inspections))]

            def replay() -> list[Inspection] | None:
                # The race may have moved on while this waited.
                return with_updates(frame, cell, why) if frame and live.frame is frame else None

            live.inspections[cell, why] = self._replays.submit(replay)
            live.inspections[cell, why].add_done_callback(lambda _: loop.call_soon_threadsafe(live.wake))
        found = live.inspections[cell, why]
        return found.result() if found.done() else None

    def close(self) -> None:
        for pool in (self._disk, self._replays):
            pool.close()

    def _write(self, leader: tuple[str, str]) -> None:
        if parts := self._unpublished.pop(leader, None):
            with self._noting_faults():
                self._store.publish(*leader, parts)

    async def _keep_reading(self) -> None:
        beat = time.monotonic()
        try:
            while self._rooms:
                rooms, read, self._next_reading = dict(self._rooms), self._next_reading, asyncio.Event()
                with self._noting_faults():
                    readings = await self._disk.run(partial(self._read, rooms))
                    for live, reading in zip(rooms.values(), readings, strict=True):
                        live.take(reading)
                read.set()
                if time.monotonic() > beat + HEARTBEAT_SECONDS:
                    beat = time.monotonic()
                    seats = [one.seat for live in self._rooms.values() for one in live.members if one.seat]
                    self._disk.submit(partial(self._store.heartbeat, seats))
                await asyncio.sleep(_READ_SECONDS)
        finally:
            self._reader = None

    def _read(self, rooms: dict[str, LiveRoom]) -> list[Reading | None]:
        return [self._store.read(code, live.reading) for code, live in rooms.items()]

    @contextlib.contextmanager
    def _noting_faults(self) -> Iterator[None]:
        """For work that no page waits for. A full disk is reported once, and the work is tried again with the next."""
        try:
            yield
        except NotNow as error:
            if str(error) != self._fault:
                self._fault = str(error)
                logging.getLogger(__name__).warning(self._fault)
