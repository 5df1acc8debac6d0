"""One cell of one pane, close up: its values, and the updates that made them."""

import math
from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from fabl.lab.commands import Why
from fabl.learning.agent import Agent, States
from fabl.learning.log import NOTE_FIELDS
from fabl.learning.prediction.predictor import Predictor
from fabl.learning.values import EVERY_ACTION
from fabl.race.race import Race

_UPDATES_LISTED = 200
_STEP, _ACTION = NOTE_FIELDS.index("step"), NOTE_FIELDS.index("action")

Update = dict[str, float]
"""By `NOTE_FIELDS`, and the terms of its formula. Its action is -1 if it changed a state value."""


class Inspection(TypedDict):
    cell: int
    action: int | None
    """The one asked about. With `cell`, it tells an answer from that to an earlier question."""
    q: list[float | None]
    best_q: list[float | None] | None
    """Q*, while the truth layer is on and the learner aims at it."""
    details: dict[str, list[float | None]]
    """Its row of each of `details_of`."""
    visits: int
    final: int | None
    final_is_fresh: bool
    last_update: Update | None
    updates: list[Update] | None
    """Of that action, newest first."""
    all_listed: bool
    known_since: int
    """Updates up to this step are not given: they were not replayed, were too many to keep, or were forgotten."""
    forgotten_at: int | None
    """The step at which the pane last lost all its values."""
    note: NotRequired[str]
    """Why no updates are given, for a student who follows a class."""


def inspect(race: Race, pane: int, cell: int, why: Why | None, best_q: list[float] | None) -> Inspection:
    action = why.action if why and why.pane == pane else None
    agent, forgot = race.agents[pane], race.forgot[pane]
    log, notes = agent.log, agent.notes()
    began = forgot.step if forgot else 0
    known_since = max(began, int(notes[0, _STEP]) if agent.progress.notes > len(notes) else race.watched_since[pane])
    notes = notes[notes[:, _STEP] > began]
    updates, all_listed = None, known_since == began
    if action is not None:
        # Only a learner with preferences keeps both a value for the cell and a number for each move.
        wanted = (action,) if agent.learner.rule.has_preferences else (action, EVERY_ACTION)
        own = notes[np.isin(notes[:, _ACTION], wanted)][::-1]
        updates = [agent.update_of(note) for note in own[:_UPDATES_LISTED].tolist()]
        all_listed &= len(own) <= _UPDATES_LISTED
    return {
        "cell": cell,
        "action": action,
        "q": finite(agent.values()[cell].tolist()),
        "best_q": finite(best_q) if best_q else None,
        "details": {name: finite(rows[0].tolist()) for name, rows in details_of(agent, slice(cell, cell + 1)).items()},
        "visits": int(log.visits[cell]),
        "final": int(log.final_action[cell]) if log.last_visit[cell] else None,
        "final_is_fresh": bool(log.last_visit[cell] > agent.progress.episode_start),
        "last_update": agent.update_of(_last(notes, why).tolist()) if len(notes) else None,
        "updates": updates,
        "all_listed": all_listed,
        "known_since": known_since,
        "forgotten_at": forgot.step if forgot else None,
    }


def details_of(agent: Agent, cells: States) -> dict[str, NDArray[np.float64]]:
    """What a learner of state values has beside them, as a row for each cell."""
    details = {}
    if (chances := agent.chances(cells)) is not None:
        details["chances"] = chances
    if agent.learner.rule.has_preferences:
        details["preferences"] = agent.policy()[cells]
    if isinstance(agent, Predictor):
        details["exact"] = agent.exact_values()[cells, None]
    return details


def _last(notes: NDArray[np.float64], why: Why | None) -> NDArray[np.float64]:
    """One step can change several of a cell's values. Every pane then shows the one that was asked about, or V."""
    latest = notes[notes[:, _STEP] == notes[-1, _STEP]]
    asked = latest[latest[:, _ACTION] == (why.action if why else EVERY_ACTION)]
    return np.asarray((asked if len(asked) else latest)[-1])


def finite(values: list[float]) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values]
