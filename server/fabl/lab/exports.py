"""A run's values and learning curves as CSV, made by replaying it to its moment."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from fabl.documents import csv_text
from fabl.errors import InputError
from fabl.lab.saved import SavedRun
from fabl.lab.views.frames import ENDINGS
from fabl.lab.views.inspection import details_of, finite
from fabl.learning.agent import EVERY_STATE, Episodes
from fabl.learning.catalogue import Catalogue
from fabl.learning.log import NO_ERROR
from fabl.maze.model import MOVE_NAMES
from fabl.race.curve import Curve
from fabl.race.race import Race
from fabl.race.stepper import Stepper
from fabl.runtime.job import Job

MAX_EPISODE_ROWS = 1_000_000
"""About all that a spreadsheet holds."""
_STATE_COLUMNS = ("value", "exact_value", *(f"chance_{move}" for move in MOVE_NAMES))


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
    of_states = any(agent.learner.values == "state" for agent in race.agents)

    def rows() -> Iterator[Sequence[object]]:
        for pane, agent in enumerate(race.agents):
            who, visits, walks = _who(race, pane), agent.log.visits.tolist(), agent.learner.walks
            table, details = agent.values(), details_of(agent, EVERY_STATE)
            for cell in np.flatnonzero(race.table.legal).tolist():
                values = finite(table[cell].tolist())
                more: Sequence[float | None] = [None] * len(_STATE_COLUMNS) * of_states
                if agent.learner.values == "state":
                    exact = finite(details["exact"][cell].tolist()) if "exact" in details else [None]
                    chances = details["chances"][cell].tolist() if "chances" in details else [None] * len(values)
                    values, more = [None] * len(values), [table[cell].max().item(), *exact, *chances]
                yield *who, cell // cols + 1, cell % cols + 1, *values, visits[cell] if walks else None, *more

    return _csv(("row", "column", *MOVE_NAMES, "visits", *_STATE_COLUMNS * of_states), rows())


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
            walks, total = race.agents[pane].learner.walks, 0.0
            for number, (steps, end_step, reward, error, route, ending, branch) in enumerate(episodes, start=1):
                total += reward
                earned, so_far, ended = (reward, total, ENDINGS[ending]) if walks else (None, None, "sweep")
                route, error = route if route > 0 else None, None if error == NO_ERROR else error
                yield *who, number, steps, end_step, earned, route, ended, int(branch), so_far, error

    columns = ("episode", "steps", "steps_so_far", "return", "route", "ending", "branch", "reward_so_far", "error")
    return _csv(columns, rows())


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
