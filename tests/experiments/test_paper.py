import math
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from fabl.experiments.plans import Paper
from fabl.experiments.running import run_experiment
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.runtime.job import Job

ROOT = Path(__file__).parents[2]


def claims_in(report):
    return {claim["name"]: claim for claim in report.findings["claims"]}


@cache
def real():
    return run_experiment(Paper())


def untuned(trials, replaced=None):
    """With a family of one maze, to save time."""
    with patch.object(Paper, "family_mazes", 1):
        return run_experiment(Paper(trials=trials, tuning="none"), catalogue=Catalogue(LEARNERS | (replaced or {})))


@cache
def on_defaults():
    return untuned(30)


def text_of(path):
    return " ".join((ROOT / path).read_text("utf-8").split())


def test_the_docs_give_the_real_verdicts_and_settings():
    docs = text_of("docs/paper.md")
    for claim in claims_in(real()).values():
        assert "| {claim} | {paper} | {rule} | {measured} | **{verdict}** | {reason} |".format(**claim) in docs
    assert real().answer in docs
    assert real().answer in text_of("README.md")
    for learner in LEARNERS["q-learning"], LEARNERS["monte-carlo"], LEARNERS["fabl"]:
        columns = [settings[learner.name] for settings in real().findings["settings"].values()]
        cells = [settings.get(name, "–") for settings in columns for name in ("alpha", "gamma", "epsilon")]
        assert f"| {learner.label} | {' | '.join(map(str, cells))} |" in docs
    for found in real().findings["underflow"]:
        assert "| {routes} of {walks} | {routes_without_underflow} of {walks} |".format(**found) in docs


def test_the_readme_gives_the_real_figures():
    found = claims_in(real())["order"]["values"]
    fabl, monte_carlo, q = (round(found[f"paper-single {name}"]) for name in ("fabl", "monte-carlo", "q-learning"))
    assert f"after {fabl} episode, Monte Carlo after {monte_carlo} and Q-learning after {q}." in text_of("README.md")
    ratios = [maze["value"] / 48 for maze in claims_in(real())["final-fabl"]["mazes"]]
    assert f"FABL's route is {min(ratios):.1f} to {max(ratios):.1f} times as long" in text_of("README.md")


def test_every_trial_is_counted_and_exported():
    sheets = real().sheets
    assert len(sheets["trials"]["seed"]) + len(sheets["family"]["seed"]) == Paper().trials_in_all
    assert len(set(sheets["family"]["maze"])) + 2 == len(real().mazes) == 22


def test_the_report_blames_underflow_only_where_it_is_the_cause():
    note = real().notes[0]
    assert re.fullmatch(r".* default γ of 0.5, .* in 30\. So .* only from underflow\. .* γ of 0.8, .* in \d\.", note)
    for report, blamed in (real(), set()), (on_defaults(), {"order", "monte-carlo-soon"}):
        assert {name for name, claim in claims_in(report).items() if "underflow" in claim["reason"]} == blamed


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
    assert claims_in(on_defaults())[claim]["values"][value] == pytest.approx(mean, abs=3 * error)


@pytest.mark.parametrize(
    ("name", "impostor", "broken"),
    [
        ("fabl", "q-learning", {"order", "fabl-at-once", "final-fabl"}),
        ("q-learning", "fabl", {"order", "q-learning-slow"}),
        ("q-learning", "dyna-q", {"q-learning-slow", "cost"}),
        ("monte-carlo", "fabl", {"order"}),
        ("monte-carlo", "q-learning", {"order", "monte-carlo-soon", "near-shortest"}),
    ],
)
def test_a_wrong_learner_differs(name, impostor, broken):
    assert "differs" not in {claims_in(on_defaults())[claim]["verdict"] for claim in broken}
    found = claims_in(untuned(10, {name: LEARNERS[impostor]}))
    assert {(found[claim]["verdict"], found[claim]["holds"]) for claim in broken} == {("differs", False)}


def test_a_learner_that_learns_nothing_differs_without_an_error():
    fabl = LEARNERS["fabl"]
    settings = tuple(replace(row, most=10) if row.name == "max_steps" else row for row in fabl.settings)
    found = claims_in(untuned(10, {"fabl": replace(fabl, settings=settings)}))
    assert found["final-fabl"]["verdict"] == found["final-single"]["verdict"] == "differs"
    assert found["final-fabl"]["measured"] == "no route in 10 of 10"


def test_too_few_trials_give_no_verdict():
    report = run_experiment(Paper(trials=2))
    assert report.answer.startswith("Too few trials to tell")
    assert {(claim["verdict"], claim["holds"]) for claim in claims_in(report).values()} == {
        ("too few trials to tell", False)
    }


def test_tuning_again_uses_what_it_finds_and_reports_its_progress():
    grids, progress = {name: {"epsilon": (0.2,)} for name in ("q-learning", "monte-carlo", "fabl")}, []
    with (
        patch.multiple(Paper, tuning_mazes=1, tuning_points=1),
        patch.dict("fabl.experiments.studies.paper.tuning.GRIDS", grids),
    ):
        job = Job(listener=lambda done, total, _: progress.append(done / total))
        found = run_experiment(Paper(trials=2, tuning="again"), job).findings["settings"]
    assert {settings["epsilon"] for learners in found.values() for settings in learners.values()} == {0.2}
    assert (progress[0], progress[-1], progress) == (0, 1, sorted(progress))
