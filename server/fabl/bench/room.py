"""A live class on loopback: students follow the three-way race on paper-multi, and then all vote at once."""

import asyncio
import json
import tempfile
import time
from collections import Counter
from typing import Any

import numpy as np

from fabl.bench.clients import Client, Link, link_to, run_clients
from fabl.bench.figure import Figure, Figures
from fabl.bench.harness import Server, running_server
from fabl.classroom.codes import new_secret
from fabl.lab.warm_up import compile_everything
from fabl.learning.catalogue import PAPER_LEARNERS
from fabl.maze.bundled import load_maze
from fabl.web.limits import OPEN_FILES
from fabl.web.server import allow_open_files

_STUDENTS_FOR_EACH_INSPECTING = 5
_SAMPLE_SECONDS = 0.5
_POLL, _CHOICES = "winner", 3
_PATIENCE_SECONDS = 120


class _Listener(Client):
    """One task reads all its frames, and others wait for what they say."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.latest: Any = None
        self.room: Any = None
        self._heard = asyncio.Event()

    async def listen(self) -> None:
        while True:
            self.latest = await self.hear()
            if self.latest["refusals"]:
                raise RuntimeError(self.latest["refusals"][0]["text"])
            self.room = self.latest.get("room", self.room)
            self._heard.set()

    async def ask(self, kind: str, **fields: object) -> Any:
        command = await self.post(kind, **fields)
        while not self.latest or self.latest["answered"] < command:
            self._heard.clear()
            await self._heard.wait()
        return self.latest


class _Lecture:
    def __init__(self, server: Server, seconds: float) -> None:
        self._server, self._seconds = server, seconds
        self._room, self._maze = json.loads(server.fetch("/api/rooms", {})), load_maze("paper-multi")
        self._pages: dict[_Listener, asyncio.Task[None]] = {}
        self._memory: list[float] = []

    async def run(self, count: int) -> list[Figure]:
        async with asyncio.timeout(self._seconds + _PATIENCE_SECONDS), asyncio.TaskGroup() as self._tasks:
            race, lecturer = await self._begin()
            students = await asyncio.gather(*map(self._join, range(count)))
            figures = await self._follow(race, students) + await self._vote(race, lecturer, students)
            for page, task in self._pages.items():
                task.cancel()
                page.leave()
        return [
            Figure("students", count, "", f"for {self._seconds:g} s", "students"),
            *figures,
            Figure("server's memory, peak", max(self._memory), "MB", "all its workers", "memory_mb"),
        ]

    async def _open(self, path: str) -> _Listener:
        page = _Listener(await link_to(self._server, path))
        self._pages[page] = self._tasks.create_task(page.listen())
        return page

    async def _begin(self) -> tuple[_Listener, _Listener]:
        (code, key), tab = (self._room[name] for name in ("code", "key")), new_secret()
        race, lecturer = await self._open("/ws/race"), await self._open(f"/ws/rooms/{code}")
        await lecturer.ask("lead", key=key, tab=tab)
        await lecturer.ask("show", screen={})
        panes = [{"learner": name} for name in PAPER_LEARNERS]
        await race.ask("open", recipe={"maze": self._maze.model_dump(), "panes": panes, "episodes": 10**6})
        # At its first goal a race stands still for a moment, and has no frames to send.
        await race.ask("episode")
        await race.ask("broadcast", room=code, tab=tab)
        await race.ask("play")
        return race, lecturer

    async def _join(self, number: int) -> _Listener:
        student = await self._open(f"/ws/rooms/{self._room['code']}")
        await student.ask("join", voter=new_secret())
        if number % _STUDENTS_FOR_EACH_INSPECTING == 0:
            await student.ask("look", cell=number % self._maze.size)
        return student

    async def _follow(self, race: _Listener, students: list[_Listener]) -> list[Figure]:
        """Half-way through, one more student stops reading from its socket."""
        stalling = await self._join(1)
        spent, steps, began = self._server.processor_seconds(), race.latest["race"]["time"], time.monotonic()
        before = await self._count(students)
        stalling.link.transport.pause_reading()
        after = await self._count(students)
        seconds = time.monotonic() - began
        (rates, traffic), speed = (
            np.concatenate([before, after], axis=1),
            (race.latest["race"]["time"] - steps) / seconds,
        )
        return [
            Figure("frames, slowest student", rates.min(), "a second", f"median {np.median(rates):.1f}", "slowest_fps"),
            Figure("the same, beside a stalled one", after[0].min(), "a second", "the second half", "fps_with_stalled"),
            Figure(
                "traffic at most", traffic.max(), "kB/s", f"a student; median {np.median(traffic):.1f}", "most_kb_s"
            ),
            Figure("the lecturer's race", speed, "steps a second", "set to 250", "steps_a_second"),
            Figure("server's processor", (self._server.processor_seconds() - spent) / seconds, "cores", "", "cores"),
        ]

    async def _count(self, students: list[_Listener]) -> Any:
        """Frames and kilobytes a second, for each student, over half of the time."""
        for student in students:
            student.start_counting()
        began = time.monotonic()
        while (left := began + self._seconds / 2 - time.monotonic()) > 0:
            self._memory.append(self._server.megabytes())
            await asyncio.sleep(min(left, _SAMPLE_SECONDS))
        counts = [(student.frames, student.link.received / 1000) for student in students]
        return np.transpose(counts) / (time.monotonic() - began)

    async def _vote(self, race: _Listener, lecturer: _Listener, students: list[_Listener]) -> list[Figure]:
        moment = (await race.ask("pause"))["race"]["moment"]
        poll = {"id": _POLL, "text": "Which pane wins?", "choices": PAPER_LEARNERS, "moment": moment}
        await lecturer.ask("show", screen={"polls": [poll]})
        votes, began = [number % _CHOICES for number in range(len(students))], time.monotonic()

        async def vote(student: _Listener, choice: int) -> float:
            sent = time.monotonic()
            await student.ask("vote", poll=_POLL, choice=choice)
            return sent - began

        sent = await asyncio.gather(*map(vote, students, votes))
        seconds = time.monotonic() - began
        await lecturer.ask("reveal", poll=_POLL)
        self._memory.append(self._server.megabytes())
        counted = Counter(dict(lecturer.room["tallies"][_POLL]["counts"])) & Counter(votes)
        return [
            Figure("votes sent", len(votes), "", f"within {max(sent):.2f} s", "votes_sent"),
            Figure("votes counted", counted.total(), "", "each for its own choice", "votes_counted"),
            Figure("all votes confirmed in", seconds, "s", "", "vote_seconds"),
        ]


def room(count: int, seconds: float, workers: int) -> Figures:
    allow_open_files(OPEN_FILES)
    compile_everything()
    with tempfile.TemporaryDirectory() as folder, running_server(workers, FABL_LIBRARY=folder) as server:
        figures = run_clients(_Lecture(server, seconds).run(count))
    yield from figures
