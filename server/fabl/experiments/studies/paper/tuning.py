"""The paper found α, γ and ε by trial and error. We try as many settings for each learner, in each kind of maze."""

import itertools
import math
from collections.abc import Sequence

from fabl.experiments.plans import Paper
from fabl.experiments.rounds import in_rounds
from fabl.experiments.runner import Testbed, TrialResult, run_trial
from fabl.experiments.studies.paper.family import KINDS, MULTI, SINGLE, tuning_mazes
from fabl.learning.catalogue import Catalogue
from fabl.learning.defaults import resolve
from fabl.runtime.job import Job
from fabl.settings import Settings

Tuned = dict[tuple[str, str], Settings]
"""By kind of maze and learner."""

_EPSILONS = (0.03, 0.1, 0.3, 0.5)
_DISCOUNTING = {"alpha": (0.01, 0.1, 0.9), "gamma": (0.5, 0.8, 0.95), "epsilon": _EPSILONS}
GRIDS: dict[str, dict[str, tuple[float, ...]]] = {
    "q-learning": _DISCOUNTING,
    "monte-carlo": _DISCOUNTING,
    # It has no γ, so it gets more values of α.
    "fabl": {"alpha": (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9), "epsilon": _EPSILONS},
}
_FIRST_SEED = 10**6

STORED: Tuned = {
    (SINGLE, "q-learning"): {"alpha": 0.01, "gamma": 0.5, "epsilon": 0.03},
    (SINGLE, "monte-carlo"): {"alpha": 0.01, "gamma": 0.8, "epsilon": 0.03},
    (SINGLE, "fabl"): {"alpha": 0.01, "epsilon": 0.03},
    (MULTI, "q-learning"): {"alpha": 0.01, "gamma": 0.5, "epsilon": 0.03},
    (MULTI, "monte-carlo"): {"alpha": 0.01, "gamma": 0.8, "epsilon": 0.3},
    (MULTI, "fabl"): {"alpha": 0.7, "epsilon": 0.5},
}
"""What `tune` finds. It takes too long to do on every run."""


class _Impatient(Paper):
    """Monte Carlo gets stuck at many points, and would spend most of the tuning's time there."""

    budget = 2 * 10**6


def tune(plan: Paper, job: Job, catalogue: Catalogue) -> Tuned:
    """Each point has one trial in each tuning maze. The plan's own seeds and trials play no part."""
    with job.turn():
        testbeds = {kind: list(map(Testbed, tuning_mazes(kind))) for kind in KINDS}
    entries = [(kind, name, point) for kind in KINDS for name in GRIDS for point in points(name)]

    def trial(entry: tuple[str, str, Settings], seed: int) -> TrialResult:
        kind, name, point = entry
        testbed, learner = testbeds[kind][seed - _FIRST_SEED], catalogue[name]
        return run_trial(_Impatient(), testbed, learner, resolve(learner, testbed.maze, point), seed, job)[0]

    seeds = range(_FIRST_SEED, _FIRST_SEED + plan.tuning_mazes)
    outcomes = in_rounds(job, trial, entries, seeds, total=plan.trials_in_all)
    tuned: Tuned = {}
    for (kind, name, point), _ in sorted(zip(entries, outcomes, strict=True), key=lambda pair: rank(pair[1])):
        tuned.setdefault((kind, name), point)
    return tuned


def points(learner: str) -> list[Settings]:
    grid = GRIDS[learner]
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]


def rank(trials: Sequence[TrialResult]) -> tuple[int, float, int]:
    """The fewest failures, then the shortest final routes, then the fewest steps: the area under the paper's curve."""
    routes = [trial.final_route for trial in trials if not trial.stopped and math.isfinite(trial.final_route)]
    return len(trials) - len(routes), sum(routes), sum(trial.steps for trial in trials)
