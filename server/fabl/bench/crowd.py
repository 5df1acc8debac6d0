"""A class that asks a new server for the same thing at the same moment."""

import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from fabl.bench.figure import Figure, Figures
from fabl.bench.harness import Server, running_server
from fabl.experiments.plans import Compare
from fabl.lab.lessons.lesson import bundled_lessons
from fabl.lab.links import encode_lesson
from fabl.lab.warm_up import compile_everything
from fabl.maze.bundled import load_maze

PAGES = 80
# A class does not arrive while the server is still starting.
_SETTLING_SECONDS = 8


def crowd(workers: int) -> Figures:
    """Each page fetches its HTML, and then the work that it begins with. Scripts and styles are left out."""
    plan = Compare(maze=load_maze("paper-multi")).model_dump(mode="json")
    lesson = encode_lesson(next(iter(bundled_lessons().values())))
    compile_everything()
    with running_server(workers) as server:
        time.sleep(_SETTLING_SECONDS)
        yield _all_ask(server, "Experiments", "/experiments", "/api/experiments", {"plan": plan})
        contest = {"size": 4, "moves": 100_000, "seeds": 30}
        yield _all_ask(server, "the Othello lesson", "/othello", "/api/othello/race", contest)
        yield _all_ask(server, "the first lesson", "/", "/api/lessons/read", {"fragment": lesson})


def _all_ask(server: Server, name: str, page: str, path: str, body: object) -> Figure:
    def visit(_: int) -> tuple[float, bytes]:
        server.fetch(page)
        last_line = server.fetch(path, body).splitlines()[-1]
        return time.monotonic() - began, last_line

    began, used = time.monotonic(), server.processor_seconds()
    with ThreadPoolExecutor(PAGES) as pages:
        seconds, answers = zip(*pages.map(visit, range(PAGES)), strict=True)
    if len(set(answers)) > 1 or "error" in json.loads(answers[0]):
        raise RuntimeError(f"Not every page got the result of {name}: {min(answers, key=len)[:200]!r}")
    used = server.processor_seconds() - used
    remark = f"median {statistics.median(seconds):.1f} s; the server used {used:.1f} s of processor time"
    return Figure(f"{PAGES} pages, {name}: all served in", max(seconds), "s", remark)
