"""Saved states of a race, from which rewinding replays. They get further apart as the run grows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.learning.agent import Agent, Snapshot
from fabl.race.recipe import Moment, reached
from fabl.race.setup import Setup

# Work is steps plus updates, over all panes. This much replays in about 20 ms.
FIRST_SPACING = 2_000_000
MOST_CHECKPOINTS = 64
MOST_BYTES = 48 * 2**20


def work_of(agents: Iterable[Agent]) -> int:
    return sum(agent.steps + agent.updates for agent in agents)


class Forgetting(NamedTuple):
    """When a pane last lost its values."""

    step: int
    episodes: int


@dataclass(frozen=True)
class Checkpoint:
    moment: Moment
    work: int
    setup: Setup
    agents: tuple[Snapshot, ...]
    open_bins: tuple[NDArray[np.float64], ...]
    earned: tuple[float, ...]
    forgot: tuple[Forgetting | None, ...]


class Checkpoints:
    def __init__(self, spacing: int = FIRST_SPACING) -> None:
        self._spacing = spacing
        self._kept: list[Checkpoint] = []
        self._due_at = spacing
        self.bytes = 0

    def due(self, work: int) -> bool:
        return work >= self._due_at

    def add(self, checkpoint: Checkpoint) -> None:
        self._keep([*self._kept, checkpoint])
        while len(self._kept) > MOST_CHECKPOINTS or self.bytes > MOST_BYTES:
            self._keep(self._kept[1::2])
            self._spacing *= 2
        self._due_at = checkpoint.work + self._spacing

    def before(self, moment: Moment, applied: int, margin: float = 0) -> Checkpoint | None:
        """The latest from which `moment` can be reached; or the latest that is `margin` of work before that one."""
        usable = self._leading_to(moment, applied)
        return next((kept for kept in reversed(usable) if kept.work <= usable[-1].work - margin), None)

    def drop_after(self, moment: Moment, applied: int) -> None:
        self._keep(self._leading_to(moment, applied))
        self._due_at = (self._kept[-1].work if self._kept else 0) + self._spacing

    def _leading_to(self, moment: Moment, applied: int) -> list[Checkpoint]:
        return [kept for kept in self._kept if kept.setup.applied <= applied and reached(kept.moment, moment)]

    def _keep(self, checkpoints: list[Checkpoint]) -> None:
        self._kept = checkpoints
        arrays = (array for checkpoint in checkpoints for agent in checkpoint.agents for array in agent.buffers())
        self.bytes = sum({id(array): array.nbytes for array in arrays}.values())
