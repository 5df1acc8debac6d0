"""How long a seek takes, and what a race holds at its limit."""

import random
import statistics
from functools import partial

import psutil

from fabl.bench.figure import Figure, Figures, seconds_of
from fabl.lab import commands
from fabl.lab.session import Session
from fabl.learning.agent import MAX_EPISODES
from fabl.learning.catalogue import PAPER_LEARNERS
from fabl.maze.bundled import load_maze
from fabl.race.recipe import Pane, Recipe

_STEPS, _SEEKS = 10**7, 60


def _execute(session: Session, command: commands.Command) -> None:
    session.submit(command)
    while session.busy:
        session.work(0.008)
    session.frame()


def _opened(episodes: int, steps: int = 0) -> Session:
    panes = tuple(Pane(learner=name) for name in PAPER_LEARNERS)
    recipe, session = Recipe(maze=load_maze("paper-single"), panes=panes, episodes=episodes), Session()
    _execute(session, commands.Open(type="open", recipe=recipe, moment=(steps,) * len(panes)))
    return session


def rewind() -> Figures:
    session, rng = _opened(MAX_EPISODES, _STEPS), random.Random(1)
    for name, cell in (
        ("seek in 10 million steps a pane", None),
        ("the same, inspecting", session.race.setup.maze.start),
    ):
        _execute(session, commands.SetView(cell=cell))
        seeks = [commands.Seek(type="seek", to=rng.randrange(_STEPS)) for _ in range(_SEEKS)]
        times = [1000 * seconds_of(partial(_execute, session, seek)) for seek in seeks]
        yield Figure(f"{name}, slowest of {_SEEKS}", max(times), "ms", f"median {statistics.median(times):.0f} ms")

    for episodes in (MAX_EPISODES // 100, MAX_EPISODES // 10, MAX_EPISODES):
        session = _opened(episodes)
        _execute(session, commands.Pace(type="pace", speed=None, clock="steps"))
        _execute(session, commands.Play(type="play"))
        remark = f"the whole process: {psutil.Process().memory_info().rss / 1e6:.0f} MB"
        yield Figure(f"a race after {episodes:,} episodes holds", session.race.bytes() / 1e6, "MB", remark)
