import math
from dataclasses import replace
from functools import cache

import pytest

from fabl.experiments.plans import Paper
from fabl.experiments.running import run_experiment
from fabl.learning.catalogue import LEARNERS, Catalogue


def claims_of(plan, replaced=None):
    catalogue = Catalogue(LEARNERS | (replaced or {}))
    return {claim["name"]: claim for claim in run_experiment(plan, catalogue=catalogue).findings["claims"]}


@cache
def claims():
    return claims_of(Paper())


@pytest.mark.parametrize(
    ("claim", "value", "mean", "deviation"),
    [
        ("monte-carlo-soon", "episodes", 2.8, 0.7),
        ("q-learning-slow", "episodes", 79.8, 0.5),
        ("final-q-learning", "route", 50.1, 4.5),
        ("final-monte-carlo", "route", 64.7, 12.1),
        ("final-fabl", "route", 72.0, 15.5),
        ("heuristic", "paper-single", 1, 0),
    ],
)
def test_figures_agree_with_200_trials_of_a_separate_implementation(claim, value, mean, deviation):
    error = deviation * math.sqrt(1 / Paper().trials + 1 / 200)
    assert claims()[claim]["values"][value] == pytest.approx(mean, abs=3 * error)


def test_the_claims_that_differ_here():
    differing = {name for name, claim in claims().items() if not claim["holds"]}
    assert differing == {"final-monte-carlo", "near-shortest", "heuristic"}


@pytest.mark.parametrize(
    ("name", "impostor", "broken"),
    [
        ("fabl", "q-learning", {"order", "fabl-at-once", "final-fabl"}),
        ("q-learning", "fabl", {"order", "q-learning-slow"}),
        ("q-learning", "dyna-q", {"q-learning-slow", "cost"}),
    ],
)
def test_a_wrong_learner_fails_its_verdicts(name, impostor, broken):
    assert all(claims()[claim]["holds"] for claim in broken)
    found = claims_of(Paper(trials=10), {name: LEARNERS[impostor]})
    assert broken <= {claim for claim in found if not found[claim]["holds"]}


def test_a_learner_that_learns_nothing_fails_without_an_error():
    fabl = LEARNERS["fabl"]
    settings = tuple(replace(row, most=10) if row.name == "max_steps" else row for row in fabl.settings)
    found = claims_of(Paper(trials=2), {"fabl": replace(fabl, settings=settings)})
    assert (found["final-fabl"]["holds"], found["final-single"]["holds"]) == (False, False)
    assert found["final-fabl"]["measured"].startswith("no route in 2 of 2")
