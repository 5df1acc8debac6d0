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
from fabl.web.rooms.store import NoSuchRoom, NotNow
from fabl.web.wire import Packer

# However often the lecturer's screen changes. A page's own commands are answered at once.
_LEAST_GAP_SECONDS = 0.04


class RoomFrame(SessionFrame):
    """Only a student's has a race."""

    room: NotRequired[RoomState]
    """If it has changed."""


class RoomSocket(Channel):
    def __init__(self, socket: WebSocket, hub: Hub, code: str) -> None:
        super().__init__(socket)
        self._hub, self._code, self._packer = hub, code, Packer()
        self.seat: tuple[str, str, bool] | None = None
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
            if self._inbox:
                try:
                    await self._carry_out_inbox()
                except NotNow as error:
                    # The page keeps its commands, and sends them again. A reason for closing has at most 123 bytes.
                    return await self._socket.close(TRY_AGAIN_LATER, str(error)[:120])
            wait = 0.0 if self._owes_answer else self._next_frame - time.monotonic()
            if wait <= 0 and self._in_flight < limits.FRAMES_IN_FLIGHT and (frame := self._frame()):
                self._next_frame = time.monotonic() + _LEAST_GAP_SECONDS
                self._woken.clear()
                await self._send_frame(frame)
                if self._woken.is_set():
                    continue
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
                self._refusals = [
                    *self._refusals[-limits.MAX_WAITING_COMMANDS :],
                    {"id": command.id, "text": explain(error)},
                ]
            self._answered, self._owes_answer = command.id, True
            stored |= not isinstance(command, SetView)
        if stored:
            await self._hub.until_read()

    def _parse(self, text: str) -> Command:
        leads = self.seat and self.seat[2]
        most = room_limits.MAX_SCREEN_BYTES if leads or self._is_unknown else room_limits.MAX_STUDENT_MESSAGE_BYTES
        if len(text) > most:
            raise InputError(f"This message to the class is too long: the limit is {most:,} bytes.")
        return COMMAND.validate_json(text)

    async def _carry_out(self, command: Command) -> None:
        code, in_store = self._code, self._hub.in_store
        match command, self.seat:
            case _ if self._is_unknown:
                pass
            case Join(voter=voter), None:
                seat = (new_secret(), fingerprint(code, voter), False)
                await in_store(lambda store: store.join(code, *seat[:2]))
                self.seat = seat
            case Lead(key=key, tab=tab, takes_over=takes_over), None:
                seat = (new_secret(), fingerprint(code, tab), True)
                await in_store(lambda store: store.lead(code, seat[0], key, seat[1], takes_over))
                self.seat = seat
            case Join() | Lead(), _:
                raise InputError("This page is already in the class.")
            case _, None:
                raise InputError("Join the class first.")
            case SetView() as view, (_, _, False):
                self._student.look(view)
            case Vote(poll=poll, choice=choice), (_, who, False):
                if not self._votes.allows(1):
                    raise InputError("You are changing your answer too fast. Wait a moment, and answer again.")
                await in_store(lambda store: store.vote(code, who, poll, choice))
            case Show(screen=screen), (_, who, True):
                await in_store(lambda store: store.show(code, who, screen))
            case Reveal(poll=poll), (_, who, True):
                await in_store(lambda store: store.reveal(code, who, poll))
            case End(ended=ended), (_, who, True):
                await in_store(lambda store: store.end(code, who, ended))
            case _, (_, _, True):
                raise InputError("Only a student can do that.")
            case _:
                raise InputError("Only the lecturer can do that.")

    def _frame(self) -> bytes | None:
        """None if the page knows all that it may."""
        live, state = self._live, self._room_state()
        follows = state and state["status"] == "open" and not state["no_race"] and self.seat and not self.seat[2]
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
        return self._packer.pack(frame, planes)

    def _room_state(self) -> RoomState | None:
        room = self._live.room
        if self._is_unknown or (self.seat and not room):
            return without_a_room("unknown")
        if not (self.seat and room):
            return None
        _, who, leads = self.seat
        return (room.for_lecturer if leads else room.for_student)(who, self._live.no_race)
