"""A class on one server: many clients on loopback, each watching the three-way race on paper-multi."""

import asyncio
import random
import time

import numpy as np

from fabl.bench.clients import Client, Link, link_to, run_clients
from fabl.bench.figure import Figure, Figures
from fabl.bench.harness import Server, running_server
from fabl.lab.session import DEFAULT_SPEED
from fabl.learning.catalogue import PAPER_LEARNERS
from fabl.maze.bundled import load_maze

_CLIENTS_FOR_EACH_FLAT_OUT = 20
_MEMORY_SAMPLES = 20
_SECONDS_BETWEEN_PAUSES = (2.0, 8.0)


class _Client(Client):
    def __init__(self, link: Link, seed: int, flat_out: bool) -> None:
        super().__init__(link)
        self._seed, self.flat_out = seed, flat_out
        self._maze = load_maze("paper-multi").model_dump()
        self.races = 0
        self.pauses: list[float] = []

    async def join(self) -> None:
        await self.post("pace", speed=None if self.flat_out else DEFAULT_SPEED, clock="steps")
        await self.ask("open", recipe=self._recipe())

    async def watch(self) -> None:
        dice = random.Random(self._seed)
        await self.post("play")
        pause_at = time.monotonic() + dice.uniform(0, _SECONDS_BETWEEN_PAUSES[1])
        while True:
            if (now := time.monotonic()) >= pause_at:
                await self.ask("pause")
                self.pauses.append(time.monotonic() - now)
                await self.post("play")
                pause_at = now + dice.uniform(*_SECONDS_BETWEEN_PAUSES)
            frame = await self.hear()
            if frame["answered"] == self.last_id and not frame["playing"]:
                self.races += 1
                await self.post("open", recipe=self._recipe())
                await self.post("play")

    def start_counting(self) -> None:
        super().start_counting()
        self.races, self.pauses = 0, []

    def _recipe(self) -> dict[str, object]:
        panes = [{"learner": name} for name in PAPER_LEARNERS]
        return {"maze": self._maze, "panes": panes, "seed": self._seed + self.races}


async def _run(server: Server, count: int, seconds: float) -> tuple[list[_Client], list[float], float]:
    """Gives the clients, samples of the server's memory, and its processor time.

    Clients join one after another, as a class does, and counting begins when all are watching.
    """
    clients, tasks, memory = [], [], []
    async with asyncio.timeout(seconds + 120), asyncio.TaskGroup() as group:
        for number in range(count):
            link = await link_to(server, "/ws/race")
            clients.append(_Client(link, 1000 * number, number % _CLIENTS_FOR_EACH_FLAT_OUT == 0))
            await clients[-1].join()
            tasks.append(group.create_task(clients[-1].watch()))
        for client in clients:
            client.start_counting()
        began, spent = time.monotonic(), server.processor_seconds()
        for sample in range(1, _MEMORY_SAMPLES + 1):
            await asyncio.sleep(began + seconds * sample / _MEMORY_SAMPLES - time.monotonic())
            memory.append(server.megabytes())
        for task in tasks:
            task.cancel()
    for client in clients:
        client.leave()
    return clients, memory, server.processor_seconds() - spent


def load(count: int, seconds: float, workers: int) -> Figures:
    with running_server(workers) as server:
        clients, memory, spent = run_clients(_run(server, count, seconds))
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
