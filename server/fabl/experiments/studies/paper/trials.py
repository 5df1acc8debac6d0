"""One trial of the paper's experiment, with all that its claims ask about."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fabl.experiments.charts.curves import Sampled, sample
from fabl.experiments.contestants import Contestant
from fabl.experiments.plans import Paper
from fabl.experiments.runner import Testbed, TrialResult, run_trial
from fabl.learning.agent import Agent
from fabl.runtime.job import Job

FEW_EPISODES = 5


@dataclass(frozen=True)
class PaperTrial:
    sampled: Sampled
    first_route: float
    early_route: float
    """After `FEW_EPISODES`."""
    hit_rate: float
    first_updates: int

    @property
    def outcome(self) -> TrialResult:
        return self.sampled.outcome


InMaze = Mapping[str, Sequence[PaperTrial]]
"""By learner."""
Trials = Mapping[str, Sequence[InMaze]]
"""By kind of maze: the stand-in's, and then the family's."""


def paper_trial(plan: Paper, testbed: Testbed, contestant: Contestant, seed: int, job: Job) -> PaperTrial:
    seen: list[tuple[float, int]] = []

    def after_first(agent: Agent) -> None:
        seen.append((testbed.hit_rate(agent), agent.updates))

    outcome, episodes = run_trial(plan, testbed, contestant.learner, contestant.pane.settings, seed, job, after_first)
    routes = [route if route > 0 else math.inf for route in episodes["route"][:FEW_EPISODES].tolist()]
    return PaperTrial(sample(outcome, episodes, plan.episodes, plan.budget), routes[0], routes[-1], *seen[0])
