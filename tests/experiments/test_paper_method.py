"""The parts of the paper's reproduction: its mazes, its tuning, its verdicts, and the replay without underflow."""

import math
from collections import defaultdict
from decimal import Decimal
from itertools import count, islice
from types import SimpleNamespace

import numpy as np
import pytest

from fabl import load_maze
from fabl.experiments import runner
from fabl.experiments.plans import Paper
from fabl.experiments.statistics import estimate, paired
from fabl.experiments.studies.paper.family import family, judged_mazes, tuning_mazes
from fabl.experiments.studies.paper.tuning import GRIDS, STORED, points, rank, tune
from fabl.experiments.studies.paper.underflow import log_values, underflow_in
from fabl.experiments.studies.paper.verdicts import ahead, always, between, verdict_of, worst
from fabl.learning.agent import new_agent
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.analysis import analyse
from fabl.maze.table import table_of
from fabl.runtime.job import Job

MAZE = load_maze("paper-single")


@pytest.mark.parametrize(("kind", "steps", "routes"), [("paper-single", 80, "one"), ("paper-multi", 48, "several")])
def test_a_family_has_the_papers_shortest_path_and_no_judged_maze_was_tuned_in(kind, steps, routes):
    mazes = [load_maze(kind), *judged_mazes(kind, 10), *tuning_mazes(kind)]
    assert {(found.shortest_steps, found.routes) for found in map(analyse, mazes)} == {(steps, routes)}
    assert len({maze.grid for maze in mazes}) == 19


@pytest.mark.parametrize("kind", ["paper-single", "paper-multi"])
def test_the_judged_mazes_are_the_first_that_a_search_finds(kind):
    found = islice(family(kind, count()), Paper.family_mazes)
    assert [maze.grid for maze in judged_mazes(kind, Paper.family_mazes)] == [maze.grid for maze in found]


def test_each_learner_is_tuned_with_the_same_effort():
    assert [len(points(name)) for name in GRIDS] == [Paper.tuning_points] * 3


def test_tuning_finds_the_stored_settings():
    assert tune(Paper(tuning="again"), Job(), LEARNERS) == STORED


def test_tuning_ranks_by_failures_then_routes_then_steps():
    def ranked(*routes, steps=100, stopped=False):
        return rank([SimpleNamespace(final_route=route, steps=steps, stopped=stopped) for route in routes])

    assert ranked(48, 50, steps=99) < ranked(50, 48) < ranked(50, 50, steps=1) < ranked(90, 90) < ranked(48, math.inf)
    assert ranked(90, 90) < ranked(48, 48, stopped=True)


def mean_of(*values):
    return between(estimate(values, "mean"), 45, 55)


INSIDE, ABOVE, BELOW, NOISY = mean_of(49, 51), mean_of(70, 70.1), mean_of(30, 30.1), mean_of(50, 90)


@pytest.mark.parametrize(
    ("findings", "verdict"),
    [
        ([INSIDE, INSIDE], "holds"),
        ([ABOVE, ABOVE], "differs"),
        ([INSIDE, ABOVE], "depends on the maze"),
        ([BELOW, ABOVE], "depends on the maze"),
        ([INSIDE, mean_of(50, math.inf)], "depends on the maze"),
        ([INSIDE, NOISY], "too few trials to tell"),
        ([worst(INSIDE, NOISY, ABOVE), INSIDE], "depends on the maze"),
        ([always([True] * 9), always([True] * 8 + [False])], "depends on the maze"),
        ([ahead(paired([1, 2, 9], [2, 3, 8]))] * 2, "holds"),
        ([ahead(paired([1] * 10, [2] * 10)), ahead(paired([1] * 10, [1] * 10))], "depends on the maze"),
        ([ahead(paired([1] * 10, [2] * 10)), ahead(paired([1, 3] * 5, [2] * 10))], "too few trials to tell"),
    ],
)
def test_verdicts(findings, verdict):
    assert verdict_of(findings) == verdict


def agent_of(name, seed, **chosen):
    return new_agent(table_of(MAZE), LEARNERS[name], resolve(LEARNERS[name], MAZE, chosen), seed)


def replayed_in_decimals(agent):
    """Runs its first episode, and applies the paper's equations 6 and 7 to it. A decimal reaches 10^-999999."""
    state, walk = agent.progress.state, []
    for action in agent.lead(10**6, 1)[1].tolist():
        walk.append((state, action))
        state = agent.table.target.item(state, action, 0)
    alpha, gamma = Decimal(str(agent.settings["alpha"])), Decimal(str(agent.settings["gamma"]))
    values, g = defaultdict(Decimal), Decimal(1)
    for move in reversed(walk):
        values[move] += alpha * (g - values[move])
        g *= gamma
    return values


@pytest.mark.parametrize("seed", range(1, 31))
def test_without_underflow_monte_carlo_has_fabls_policy_after_one_episode(seed):
    monte_carlo, fabl = agent_of("monte-carlo", seed), agent_of("fabl", seed)
    values = replayed_in_decimals(monte_carlo)
    fabl.run(episodes=1)
    cells = np.flatnonzero(fabl.log.visits).tolist()
    best = [max(range(4), key=lambda action: values[cell, action]) for cell in cells]
    assert best == fabl.policy()[cells].argmax(axis=1).tolist()
    assert (fabl.route().steps, monte_carlo.route().fault) == (80, "unlearnt")


@pytest.mark.parametrize("chosen", [{}, {"gamma": 0.8}, {"alpha": 0.3, "gamma": 0.99}])
def test_the_reports_logarithms_agree_with_decimals_and_with_the_engine(chosen):
    agent = agent_of("monte-carlo", 1, **chosen)
    values, logs = replayed_in_decimals(agent), log_values(agent)
    assert np.isfinite(logs).sum() == len(values)
    assert [logs[move] for move in values] == pytest.approx([float(value.ln()) for value in values.values()], rel=1e-9)
    stored = agent.values() > 1e-280
    assert np.exp(logs[stored]) == pytest.approx(agent.values()[stored], rel=1e-9, abs=0)


def test_a_short_walk_does_not_underflow():
    maze = load_maze("corridor")
    found = underflow_in(runner.Testbed(maze), resolve(LEARNERS["monte-carlo"], maze, {}), range(10), Job())
    assert (found, found.is_the_only_cause) == ((0.5, 10, 10, 10), False)
