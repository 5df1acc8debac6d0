"""A class on one server: many clients on loopback, each watching the three-way race on paper-multi."""

import asyncio
import json
import random
import sys
import time
from typing import Any

import numpy as np
import psutil
from websockets.asyncio.client import ClientConnection, connect

from fabl.bench.figure import Figure, Figures
from fabl.bench.harness import Server, running_server
from fabl.lab.session import DEFAULT_SPEED
from fabl.learning.catalogue import PAPER_LEARNERS
from fabl.maze.bundled import load_maze
from fabl.web.channel import ACKNOWLEDGEMENT
from fabl.web.wire import HeaderReader

# The clients share the cores with the server, so they get its fast event loop too.
if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

_CLIENTS_FOR_EACH_FLAT_OUT = 20
_MEMORY_SAMPLES = 20
_SECONDS_BETWEEN_PAUSES = (2.0, 8.0)


class _Link(ClientConnection):
    received = 0
    """Bytes, as they come from the socket."""

    def data_received(self, data: bytes) -> None:
        self.received += len(data)
        super().data_received(data)


class _Client:
    def __init__(self, link: _Link, seed: int, flat_out: bool) -> None:
        self.link, self._seed, self.flat_out = link, seed, flat_out
        self._maze = load_maze("paper-multi").model_dump()
        self._last_id = self.frames = self.races = 0
        self._reader = HeaderReader()
        self.pauses: list[float] = []

    async def join(self) -> None:
        await self._post("pace", speed=None if self.flat_out else DEFAULT_SPEED, clock="steps")
        await self._answer(await self._open())

    async def watch(self) -> None:
        dice = random.Random(self._seed)
        await self._post("play")
        pause_at = time.monotonic() + dice.uniform(0, _SECONDS_BETWEEN_PAUSES[1])
        while True:
            if (now := time.monotonic()) >= pause_at:
                await self._answer(await self._post("pause"))
                self.pauses.append(time.monotonic() - now)
                await self._post("play")
                pause_at = now + dice.uniform(*_SECONDS_BETWEEN_PAUSES)
            frame = await self._hear()
            if frame["answered"] == self._last_id and not frame["playing"]:
                self.races += 1
                await self._open()
                await self._post("play")

    def start_counting(self) -> None:
        self.frames, self.races, self.pauses, self.link.received = 0, 0, [], 0

    def leave(self) -> None:
        self.link.transport.abort()

    async def _open(self) -> int:
        panes = [{"learner": name} for name in PAPER_LEARNERS]
        return await self._post("open", recipe={"maze": self._maze, "panes": panes, "seed": self._seed + self.races})

    async def _post(self, kind: str, **fields: object) -> int:
        self._last_id += 1
        await self.link.send(json.dumps({"type": kind, "id": self._last_id, **fields}))
        return self._last_id

    async def _answer(self, command: int) -> None:
        while (await self._hear())["answered"] < command:
            pass

    async def _hear(self) -> Any:
        while isinstance(message := await self.link.recv(), str) or not (frame := self._reader.read(message)):
            pass  # the server is compiling, or more of the frame is to come
        await self.link.send(ACKNOWLEDGEMENT)
        self.frames += 1
        return frame


def _megabytes(server: Server) -> float:
    process = psutil.Process(server.process_id)
    return sum(part.memory_info().rss for part in (process, *process.children())) / 1e6


async def _run(server: Server, count: int, seconds: float) -> tuple[list[_Client], list[float], float]:
    """Gives the clients, samples of the server's memory, and its processor time.

    Clients join one after another, as a class does, and counting begins when all are watching.
    """
    clients, tasks, memory = [], [], []
    async with asyncio.timeout(seconds + 120), asyncio.TaskGroup() as group:
        for number in range(count):
            link = await connect(
                f"ws://127.0.0.1:{server.port}/ws/race", proxy=None, create_connection=_Link, open_timeout=60
            )
            assert isinstance(link, _Link)
            clients.append(_Client(link, 1000 * number, number % _CLIENTS_FOR_EACH_FLAT_OUT == 0))
            await clients[-1].join()
            tasks.append(group.create_task(clients[-1].watch()))
        for client in clients:
            client.start_counting()
        began, spent = time.monotonic(), server.processor_seconds()
        for sample in range(1, _MEMORY_SAMPLES + 1):
            await asyncio.sleep(began + seconds * sample / _MEMORY_SAMPLES - time.monotonic())
            memory.append(_megabytes(server))
        for task in tasks:
            task.cancel()
    for client in clients:
        client.leave()
    return clients, memory, server.processor_seconds() - spent


def load(count: int, seconds: float, workers: int) -> Figures:
    with running_server(workers) as server, asyncio.Runner(loop_factory=new_event_loop) as runner:
        clients, memory, spent = runner.run(_run(server, count, seconds))
    rates = [client.frames / seconds for client in clients]
    pauses = [1000 * wait for client in clients for wait in client.pauses]
    flat_out, races = -(-count // _CLIENTS_FOR_EACH_FLAT_OUT), sum(client.races for client in clients)
    yield Figure("clients", count, "", f"for {seconds:g} s; {flat_out} flat out, who finished {races:,} races")
    yield Figure("frames, slowest client", min(rates), "a second", f"median {np.median(rates):.1f}")
    for label, fast in (("the default speed", False), ("flat out", True)):
        if traffic := [client.link.received / seconds / 1000 for client in clients if client.flat_out == fast]:
            yield Figure(
                f"traffic at most, {label}", max(traffic), "kB/s", f"a client; median {np.median(traffic):.1f}"
            )
    if pauses:
        remark = f"median {np.median(pauses):.0f} ms, of {len(pauses):,}"
        yield Figure("95% of pauses answered in", float(np.percentile(pauses, 95)), "ms", remark)
    each = 1e6 * spent / max(1, sum(client.frames for client in clients))
    yield Figure("server's processor", spent / seconds, "cores", f"{each:.0f} µs a frame")
    quarters = ", ".join(f"{part.max():.0f}" for part in np.array_split(memory, 4))
    yield Figure("server's memory, peak", max(memory), "MB", f"by quarter: {quarters}")
