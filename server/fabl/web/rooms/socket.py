"""Serves one page of a room, the lecturer's or a student's."""

import math
import time
from functools import partial
from typing import NotRequired

from fastapi import WebSocket

from fabl.classroom import limits as room_limits
from fabl.classroom.codes import fingerprint, new_secret
from fabl.classroom.commands import COMMAND, Command, End, Join, Lead, Reveal, Show, Vote
from fabl.classroom.room import RoomState, without_a_room
from fabl.classroom.student import StudentView
from fabl.errors import InputError, explain
from fabl.lab.commands import SetView
from fabl.lab.live import Planes, Refusal
from fabl.lab.session import SessionFrame
from fabl.runtime.rates import Throttle
from fabl.web import limits
from fabl.web.channel import TRY_AGAIN_LATER, Channel, complaint_about
from fabl.web.rooms.hub import Hub, LiveRoom
from fabl.web.rooms.store import NoSuchRoom, NotNow, Seat
from fabl.web.wire import Packer

# However often the lecturer's screen changes. A page's own commands are answered at once.
_LEAST_GAP_SECONDS = 0.04
# For closing a socket.
_LONGEST_REASON = 120


class RoomFrame(SessionFrame):
    """Only a student's has a race."""

    room: NotRequired[RoomState]
    """If it has changed."""


class RoomSocket(Channel):
    def __init__(self, socket: WebSocket, hub: Hub, code: str) -> None:
        super().__init__(socket)
        self._hub, self._code, self._packer = hub, code, Packer()
        self.seat: Seat | None = None
        self._is_unknown = self._owes_answer = False
        self._answered = 0
        self._refusals: list[Refusal] = []
        self._state: RoomState | None = None
        self._votes = Throttle(*room_limits.VOTE_RATE)
        self._live: LiveRoom

    def wake(self) -> None:
        self._woken.set()

    async def serve(self) -> None:
        await self._socket.accept()
        if self._hub.pages >= limits.MAX_ROOM_PAGES:
            full = f"This server is full: it holds {limits.MAX_ROOM_PAGES:,} pages in classes."
            return await self._socket.close(TRY_AGAIN_LATER, full)
        self._hub.pages += 1
        try:
            with self._hub.watching(self._code, self) as self._live:
                self._student = StudentView(partial(self._hub.updates_of, self._live))
                await self._run(self._speak)
        finally:
            self._hub.pages -= 1

    async def _speak(self) -> None:
        while True:
            try:
                await self._carry_out_inbox()
            except NotNow as error:
                # The page keeps its commands, and sends them again.
                return await self._socket.close(TRY_AGAIN_LATER, str(error)[:_LONGEST_REASON])
            wait = 0.0 if self._owes_answer else self._next_frame - time.monotonic()
            if wait <= 0 and self._in_flight < limits.FRAMES_IN_FLIGHT and (frame := self._frame()):
                self._next_frame = time.monotonic() + _LEAST_GAP_SECONDS
                self._woken.clear()
                await self._send_frame(frame)
                if self._woken.is_set():
                    continue  # there was news while it was sending
            if not self._inbox:
                await self._rest(wait if wait > 0 else math.inf)

    async def _carry_out_inbox(self) -> None:
        stored = False
        # Those that come meanwhile wait for the next round, so that a busy page is still answered.
        for _ in range(len(self._inbox)):
            text = self._inbox.pop(0)
            try:
                command = self._parse(text)
            except ValueError as error:
                await self._socket.send_json(complaint_about(text, error))
                continue
            try:
                await self._carry_out(command)
            except NotNow:
                raise
            except NoSuchRoom:
                self._is_unknown = True
            except InputError as error:
                # A page that confirms no frame could pile these up.
                del self._refusals[: -limits.MAX_WAITING_COMMANDS]
                self._refusals.append({"id": command.id, "text": explain(error)})
            self._answered, self._owes_answer = command.id, True
            stored |= not isinstance(command, SetView)
        if stored:
            await self._hub.until_read()

    def _parse(self, text: str) -> Command:
        leads = self.seat and self.seat.leads
        most = room_limits.MAX_SCREEN_BYTES if leads or self._is_unknown else room_limits.MAX_STUDENT_MESSAGE_BYTES
        if len(text) > most:
            raise InputError(f"This message to the class is too long: the limit is {most:,} bytes.")
        return COMMAND.validate_json(text)

    async def _carry_out(self, command: Command) -> None:
        if self._is_unknown:
            return
        if self.seat is None:
            self.seat = await self._take_seat(command)
        elif isinstance(command, Join | Lead):
            raise InputError("This page is already in the class.")
        elif self.seat.leads:
            await self._carry_out_for_lecturer(command, self.seat.who)
        else:
            await self._carry_out_for_student(command, self.seat.who)

    async def _take_seat(self, command: Command) -> Seat:
        code = self._code
        match command:
            case Join(voter=voter):
                seat = Seat(new_secret(), code, fingerprint(code, voter), leads=False)
                await self._hub.in_store(lambda store: store.join(seat))
            case Lead(key=key, tab=tab, takes_over=takes_over):
                seat = Seat(new_secret(), code, fingerprint(code, tab), leads=True)
                await self._hub.in_store(lambda store: store.lead(seat, key, takes_over))
            case _:
                raise InputError("Join the class first.")
        return seat

    async def _carry_out_for_lecturer(self, command: Command, tab: str) -> None:
        match command:
            case Show(screen=screen):
                await self._hub.in_store(lambda store: store.show(self._code, tab, screen))
            case Reveal(poll=poll):
                await self._hub.in_store(lambda store: store.reveal(self._code, tab, poll))
            case End(ended=ended):
                await self._hub.in_store(lambda store: store.end(self._code, tab, ended))
            case _:
                raise InputError("Only a student can do that.")

    async def _carry_out_for_student(self, command: Command, voter: str) -> None:
        match command:
            case SetView():
                self._student.look(command)
            case Vote(poll=poll, choice=choice):
                if not self._votes.allows(1):
                    raise InputError("You are changing your answer too fast. Wait a moment, and answer again.")
                await self._hub.in_store(lambda store: store.vote(self._code, voter, poll, choice))
            case _:
                raise InputError("Only the lecturer can do that.")

    def _frame(self) -> bytes | None:
        """None if the page knows all that it may."""
        live, state = self._live, self._room_state()
        follows = state and state["status"] == "open" and not state["no_race"] and self.seat and not self.seat.leads
        shared = live.frame if follows else None
        lacks_race = shared is not None and self._student.lacks(shared)
        if not (self._owes_answer or lacks_race or state != self._state):
            return None
        playing = bool(shared and shared.playing and state and state["has_lecturer"])
        frame: RoomFrame = {
            "answered": self._answered,
            "playing": playing,
            "holding": bool(shared and playing and shared.holding),
            "progress": None,
            "refusals": self._refusals,
        }
        planes: list[Planes] = []
        if state and state != self._state:
            frame["room"] = self._state = state
        if shared and lacks_race:
            frame["race"], planes = self._student.news(shared)
        self._refusals, self._owes_answer = [], False
        return self._packer.pack(frame, live.arrays_of(planes) if planes else ())

    def _room_state(self) -> RoomState | None:
        room = self._live.room
        if self._is_unknown or (self.seat and not room):
            return without_a_room("unknown")
        if not (self.seat and room):
            return None
        return (room.for_lecturer if self.seat.leads else room.for_student)(self.seat.who, self._live.no_race)
