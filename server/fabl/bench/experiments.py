"""How fast experiments come back, and what more cores bring."""

import subprocess
import sys
from functools import partial

from fabl.bench.figure import Figure, Figures, seconds_of
from fabl.experiments.plans import Compare
from fabl.experiments.running import run_experiment
from fabl.maze.bundled import load_maze
from fabl.runtime.job import Job
from fabl.runtime.pool import cores

_ROUNDS = 25


def experiments() -> Figures:
    plan = Compare(maze=load_maze("paper-multi"))
    counts = sorted({1, min(2, cores()), cores()})
    rounds = [[seconds_of(partial(run_experiment, plan, Job(count))) for count in counts] for _ in range(_ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for count, seconds in zip(counts, best, strict=True):
        name = f"3 learners × {plan.trials} seeds on paper-multi, {count} core{'s' * (count > 1)}"
        yield Figure(name, seconds, "s", f"{best[0] / seconds:.2f}× one core" if count > 1 else "")

    paper = partial(subprocess.run, [sys.executable, "-m", "fabl", "paper", "--json"], capture_output=True, check=True)
    yield Figure("fabl paper, as a whole process", min(seconds_of(paper) for _ in range(3)), "s")
