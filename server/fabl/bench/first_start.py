"""The first start after an install: two pages race and 30 open Othello, until everything is compiled."""

import itertools
import statistics
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fabl.bench.figure import Figure, Figures
from fabl.bench.harness import Page, Server, running_server
from fabl.lab.session import DEFAULT_SPEED
from fabl.learning.catalogue import LEARNERS, PAPER_LEARNERS
from fabl.maze.bundled import load_maze
from fabl.othello.settings import Settings
from fabl.runtime.compiling.service import RECORD

_OTHELLO_PAGES = 30
_SECONDS_BETWEEN_PAUSES = 0.5
_PAUSES_A_RACE = 10
_MOST_SECONDS = 900


def first_start(workers: int) -> Figures:
    done = threading.Event()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache, ThreadPoolExecutor(99) as pages:
        began = time.monotonic()
        with running_server(workers, NUMBA_CACHE_DIR=cache) as server:
            server.fetch("/")
            with server.page("/ws/race") as first, server.page("/ws/race") as second:
                _open(first, PAPER_LEARNERS, DEFAULT_SPEED)
                first.ask("play")
                while not first.hear()["race"]["time"]:
                    pass
                yield Figure("the first race plays after", time.monotonic() - began, "s", "from starting fabl")

                othello = [pages.submit(_open_othello, server) for _ in range(_OTHELLO_PAGES)]
                races = [
                    pages.submit(_keep_pausing, first, itertools.repeat(PAPER_LEARNERS), DEFAULT_SPEED, done),
                    pages.submit(_keep_pausing, second, itertools.cycle(zip(LEARNERS)), None, done),
                ]
                try:
                    while not any(Path(cache).rglob(RECORD)) and time.monotonic() < began + _MOST_SECONDS:
                        time.sleep(0.5)
                    seconds = time.monotonic() - began
                finally:
                    done.set()
                pauses = [1000 * wait for race in races for wait in race.result()]
            remark = f"median {statistics.median(pauses):.0f} ms, of {len(pauses):,}"
            yield Figure("the slowest Pause while compiling", max(pauses), "ms", remark)
            remark = f"{_OTHELLO_PAGES} pages that opened as the race began"
            yield Figure("Othello waits for", max(page.result() for page in othello), "s", remark)
            yield Figure("all is compiled after", seconds, "s", "not finished" * (seconds >= _MOST_SECONDS))


def _open(page: Page, learners: Sequence[str], speed: float | None) -> None:
    page.ask("pace", speed=speed, clock="steps")
    panes = [{"learner": name} for name in learners]
    page.ask("open", recipe={"maze": load_maze("paper-multi").model_dump(), "panes": panes})


def _keep_pausing(
    page: Page, races: Iterable[Sequence[str]], speed: float | None, done: threading.Event
) -> list[float]:
    """Returns how long each Pause took to be answered."""
    waits = []
    for learners in itertools.takewhile(lambda _: not done.is_set(), races):
        _open(page, learners, speed)
        for _ in range(_PAUSES_A_RACE):
            frame, due = page.ask("play"), time.monotonic() + _SECONDS_BETWEEN_PAUSES
            while frame["playing"] and time.monotonic() < due:
                frame = page.hear()
            time.sleep(max(0.0, due - time.monotonic()))
            asked = time.monotonic()
            page.ask("pause")
            waits.append(time.monotonic() - asked)
    return waits


def _open_othello(server: Server) -> float:
    began = time.monotonic()
    server.fetch("/othello")
    with server.page("/ws/othello") as page:
        page.ask("open", settings=Settings.of(4).model_dump(), seed=0)
        return time.monotonic() - began
