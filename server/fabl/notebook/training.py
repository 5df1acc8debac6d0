"""`fabl.train`, for a built-in learner or for plain functions."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.learning.catalogue import LEARNERS
from fabl.learning.learner import Learner
from fabl.learning.route import Route
from fabl.maze.bundled import load_maze
from fabl.maze.model import Maze
from fabl.race import trials
from fabl.race.recipe import DEFAULT_EPISODES
from fabl.settings import Value

if TYPE_CHECKING:
    from fabl.homework.functions import RuleFunctions
    from fabl.notebook.source import Source


class Making(NamedTuple):
    """What a trial's picture and link need, beside its results."""

    learner: str
    label: str
    chosen: tuple[str, ...]
    episodes: int
    moves: str | None
    steps: int
    policy: NDArray[np.float64]
    route: Route
    error: float | None
    """These three are as the trial left them, which may be in the middle of an episode."""
    source: "Source | None"


@dataclass(frozen=True, repr=False)
class Trial(trials.Trial):
    """docs/python.md lists its fields. A notebook shows it as a picture."""

    _making: Making

    def link(self, site_url: str | None = None) -> str:
        """Opens the Race page at the end of this trial: on `site_url`, or else in `fabl serve` on this computer.

        Raises InputError, with the reason, if the page would show other values.
        """
        from fabl.notebook.links import trial_link

        return trial_link(self, self._making, site_url)

    def __repr__(self) -> str:
        if self.error is not None:
            outcome = "error not known" if self._making.error is None else f"error {self._making.error:.3g}"
        elif self.maze.rules.endless:
            outcome = "return not known" if self.policy_return is None else f"return {self.policy_return:.3g}"
        else:
            outcome = f"route length {self.route[-1]:,}" if self.route and self.route[-1] else "no route"
        return f"<Trial of {self._making.label}, seed {self.seed}, episodes {len(self.steps):,}: {outcome}>"

    def _repr_html_(self) -> str:
        from fabl.notebook.trial_picture import trial_html

        return trial_html(self, self._making)


def train(
    maze: Maze | str | Path,
    learner: "str | RuleFunctions",
    /,
    *,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 1,
    moves: str | None = None,
    **settings: Value,
) -> Trial:
    """Run a learner for some episodes, or along `moves` (such as "RRD") in place of its own choices.

    `maze` may be a bundled name or a file. `learner` is a name, or a rule: a plain function or a list of them.
    Settings that are left out take defaults that suit the maze. A trial also ends at 10⁹ steps.
    """
    if not isinstance(maze, Maze | str | os.PathLike):
        raise InputError('The maze comes first. It is a Maze, a name or a file: fabl.train("cliff", step).')
    world, chosen = maze if isinstance(maze, Maze) else load_maze(maze), trials.with_lambda_renamed(settings)

    def run(learner: Learner, source: "Source | None" = None) -> Trial:
        agent, finished = trials.run_agent(world, learner, chosen, episodes, seed, moves)
        reached = (agent.steps, agent.policy(), agent.route(), agent.error)
        making = Making(learner.name, learner.label, (*chosen,), episodes, moves, *reached, source)
        return Trial(**vars(trials.trial_of(world, seed, agent, finished)), _making=making)

    if isinstance(learner, str):
        return run(LEARNERS.named(learner))

    from fabl.homework.functions import Functions
    from fabl.notebook.source import source_of

    with Functions(learner) as functions:
        return run(functions.learner(), source_of(functions.by_hook))
