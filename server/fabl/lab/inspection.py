"""One cell of one pane, close up: its values, and the updates that made them."""

import math
from typing import TypedDict

from fabl.learning.agent import Agent
from fabl.learning.memory import EPISODE_START, NOTE_FIELDS, NOTES

_UPDATES_LISTED = 200
_ACTION = NOTE_FIELDS.index("action")

Update = dict[str, float]
"""By `NOTE_FIELDS`."""


class Inspection(TypedDict):
    q: list[float | None]
    best_q: list[float | None] | None
    """Q*, while the truth layer is on and the learner aims at it."""
    visits: int
    final: int | None
    final_is_fresh: bool
    last_update: Update | None
    updates: list[Update] | None
    """Of the action asked about, newest first."""
    all_listed: bool
    watched_since: int
    """Updates before this step were not replayed."""


def inspect(agent: Agent, cell: int, action: int | None, watched_since: int, best_q: list[float] | None) -> Inspection:
    m, notes = agent.memory, agent.notes()
    updates, all_listed = None, watched_since == 0 and agent.count(NOTES) == len(notes)
    if action is not None:
        own = notes[notes[:, _ACTION] == action][::-1]
        updates = [_update(note) for note in own[:_UPDATES_LISTED].tolist()]
        all_listed &= len(own) <= _UPDATES_LISTED
    return {
        "q": _finite(m.q[cell].tolist()),
        "best_q": _finite(best_q) if best_q else None,
        "visits": int(m.visits[cell]),
        "final": int(m.final[cell]) if m.last_visit[cell] else None,
        "final_is_fresh": bool(m.last_visit[cell] > agent.count(EPISODE_START)),
        "last_update": _update(notes[-1].tolist()) if len(notes) else None,
        "updates": updates,
        "all_listed": all_listed,
        "watched_since": watched_since,
    }


def _update(note: list[float]) -> Update:
    return dict(zip(NOTE_FIELDS, note, strict=True))


def _finite(values: list[float]) -> list[float | None]:
    return [value if math.isfinite(value) else None for value in values]
