"""A run's Q values and learning curves as CSV, made by replaying it to its moment."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from fabl.documents import csv_text
from fabl.errors import InputError
from fabl.lab.saved import SavedRun
from fabl.lab.views.frames import ENDINGS
from fabl.learning.agent import Episodes
from fabl.learning.catalogue import Catalogue
from fabl.learning.values import ILLEGAL
from fabl.maze.model import MOVE_NAMES
from fabl.race.curve import Curve
from fabl.race.race import Race
from fabl.race.stepper import Stepper
from fabl.runtime.job import Job

MAX_EPISODE_ROWS = 1_000_000
"""About all that a spreadsheet holds."""


class _FullCurve(Curve):
    """A curve that also keeps each episode singly."""

    def __init__(self) -> None:
        super().__init__()
        self.batches: list[Episodes] = []

    def add(self, episodes: Episodes, time_ahead: int, shortest: int | None) -> None:
        super().add(episodes, time_ahead, shortest)
        if len(episodes):
            self.batches.append(episodes.copy())


def q_csv(saved: SavedRun, catalogue: Catalogue, job: Job) -> str:
    race = Race(saved.recipe, catalogue)
    for _ in _replay(race, saved, job):
        pass
    cols = race.setup.maze.cols

    def rows() -> Iterator[Sequence[object]]:
        for pane, agent in enumerate(race.agents):
            who, visits, walks = _who(race, pane), agent.log.visits.tolist(), agent.learner.walks
            table = agent.values()
            for cell in np.flatnonzero(race.table.legal).tolist():
                values = [None if value == ILLEGAL else value for value in table[cell].tolist()]
                yield *who, cell // cols + 1, cell % cols + 1, *values, visits[cell] if walks else None

    return _csv(("row", "column", *MOVE_NAMES, "visits"), rows())


def curves_csv(saved: SavedRun, catalogue: Catalogue, job: Job) -> str:
    race, curves = Race(saved.recipe, catalogue), [_FullCurve() for _ in saved.recipe.panes]
    race.curves = list(curves)
    for _ in _replay(race, saved, job):
        if sum(curve.episodes for curve in curves) > MAX_EPISODE_ROWS:
            raise InputError(
                f"The panes have run more than {MAX_EPISODE_ROWS:,} episodes in all, which is the limit for a table. "
                "Rewind to an earlier moment."
            )

    def rows() -> Iterator[Sequence[object]]:
        for pane, curve in enumerate(curves):
            who, episodes = _who(race, pane), (episode for batch in curve.batches for episode in batch.tolist())
            walks = race.agents[pane].learner.walks
            for number, (steps, end_step, reward, route, ending, branch) in enumerate(episodes, start=1):
                earned, ended = (reward, ENDINGS[ending]) if walks else (None, "sweep")
                yield *who, number, steps, end_step, earned, route if route > 0 else None, ended, int(branch)

    return _csv(("episode", "steps", "steps_so_far", "return", "route", "ending", "branch"), rows())


def _replay(race: Race, saved: SavedRun, job: Job) -> Iterator[None]:
    slices = Stepper(race).seek(saved.moment or saved.recipe.beginning)
    while True:
        with job.turn():
            share = next(slices, None)
        if share is None:
            return
        job.report(share, 1)
        yield


def _who(race: Race, pane: int) -> tuple[str, int, str]:
    return race.setup.maze.name, pane + 1, race.setup.panes[pane].learner


def _csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return csv_text(chain([("maze", "pane", "learner", *columns)], rows))
