"""Experiments with learners that predict, and in tasks with no end."""

import json
import statistics

import pytest

from fabl import load_maze, train
from fabl.errors import InputError
from fabl.experiments.exports import document, export, read_experiment
from fabl.experiments.plans import Axis, Compare, Survey, Sweep
from fabl.experiments.running import run_experiment
from fabl.race.recipe import Pane

WALK, ENDLESS = load_maze("random-walk"), load_maze("gridworld-5x5")
TD, Q = Pane(learner="td-prediction"), Pane(learner="q-learning")
ALPHAS = (Axis(setting="alpha", values=(0.01, 0.3)),)


def td(**settings):
    return Pane(learner="td-prediction", settings=settings)


def curve(report, measure, label):
    sheet = report.sheets["curves"]
    rows = zip(*(sheet[name] for name in ("measure", "against", "label", "x", "value")), strict=True)
    return {x: value for *which, x, value in rows if which == [measure, "episodes", label]}


def words_of(report):
    cells = [cell for table in report.tables for row in (table.head, *table.rows) for cell in row]
    charts = [chart.model_dump_json() for chart in report.charts]
    return " ".join([report.answer, *(f"{cell.text} {cell.detail}" for cell in cells), *charts]).lower()


def test_errors_are_those_of_single_runs_and_decide_who_is_ahead():
    learners = (TD, Pane(learner="monte-carlo-prediction"))
    report = run_experiment(Compare(maze=WALK, learners=learners, trials=12, episodes=50, average="mean"))
    errors = [train(WALK, "td-prediction", episodes=50, seed=seed).error for seed in range(1, 13)]
    for x, value in curve(report, "error", "TD prediction").items():
        assert value == pytest.approx(statistics.fmean(row[x - 1] for row in errors), rel=1e-5)
    summary = report.findings["summary"][0]
    assert summary["final_error"]["value"] == pytest.approx(statistics.fmean(row[-1] for row in errors))
    assert summary["mean_error"]["value"] == pytest.approx(statistics.fmean(map(statistics.fmean, errors)))
    assert report.answer == "Lowest error at the end: TD prediction. Lowest error while learning: TD prediction."
    assert "route" not in words_of(report)


def test_planners_that_have_the_exact_values_tie_at_the_end():
    learners = [Pane(learner="policy-evaluation", settings={"in_place": value}) for value in (True, False)]
    report = run_experiment(Compare(maze=load_maze("gridworld-4x4"), learners=learners, trials=7))
    assert [pair["verdict"] for pair in report.findings["pairs"]] == ["level", "ahead"]


def test_a_sweep_chooses_the_lowest_error_and_its_file_runs_again():
    report = run_experiment(Sweep(maze=WALK, learner=TD, axes=ALPHAS, trials=7, episodes=10))
    assert (report.plan.score, report.findings["best"]["settings"]) == ("final-error", {"alpha": 0.3})
    assert "route" not in words_of(report)
    assert document(run_experiment(read_experiment(export(report, "sweep.json")).plan)) == document(report)


def test_a_task_with_no_end_has_cumulative_reward_and_no_failures():
    learners = (Q, Pane(learner="fabl"))
    report = run_experiment(Compare(maze=ENDLESS, learners=learners, trials=7, episodes=5))
    totals = [sum(train(ENDLESS, "q-learning", episodes=5, seed=seed).returns) for seed in range(1, 8)]
    assert curve(report, "total", "Q-learning")[5] == statistics.median(totals)
    assert "Most reward while learning: Q-learning." in report.answer
    assert not any(word in words_of(report) for word in ("route", "path", "success", "failed", "cut off"))


@pytest.mark.parametrize(
    ("plan", "version"),
    [
        (Compare(maze=WALK, learners=(TD,), trials=2, budget=1), 1),
        (Compare(maze=WALK, learners=(td(alpha=1, **{"lambda": 1}),), trials=2, episodes=300, average="mean"), 1),
        (Compare(maze=ENDLESS, learners=(Pane(learner="value-iteration"),), trials=1), 2),
        (Compare(maze=ENDLESS, learners=(Q,), trials=2, budget=10), 2),
        (Sweep(maze=WALK, learner=TD, axes=ALPHAS, trials=2, budget=1, score="mean-error"), 2),
    ],
)
def test_an_extreme_plan_gives_a_whole_file_of_the_oldest_version_that_holds_it(plan, version):
    report = run_experiment(plan)
    json.dumps(report.model_dump(), allow_nan=False)
    assert document(report)["version"] == version


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (Compare(maze=WALK, learners=(Q, TD)), "no measure in common"),
        (Compare(maze=WALK, learners=(TD, td(policy="optimal"))), "same policy and γ"),
        (Compare(maze=WALK, learners=(TD, td(gamma=0.9))), "same policy and γ"),
        (Compare(maze=ENDLESS, learners=(td(gamma=1),)), "for ever at γ 1"),
        (Sweep(maze=WALK, learner=TD, axes=(Axis(setting="gamma"),)), "could not be compared"),
        (Sweep(maze=WALK, learner=TD, axes=ALPHAS, score="final-route"), "score it on its error"),
        (Sweep(maze=WALK, learner=Q, axes=ALPHAS, score="final-error"), "no error to score"),
        (Sweep(maze=ENDLESS, learner=Q, axes=ALPHAS, score="steps-to-route"), "no end"),
        (Survey(learners=(TD,)), "measures routes"),
    ],
)
def test_what_cannot_be_compared_is_refused(plan, cause):
    with pytest.raises(InputError, match=cause):
        run_experiment(plan)


def test_a_survey_leaves_each_fitted_default_to_the_maze():
    (pane,) = Survey(learners=(Pane(learner="dyna-q-plus"),)).completed().learners
    assert not {"bonus", "gamma", "max_steps"} & set(pane.settings)


def test_a_sweep_names_divergence_and_keeps_its_tiles_short():
    axes = (Axis(setting="alpha", values=(0.1, 1)), Axis(setting="lambda", values=(0, 0.99, 1)))
    report = run_experiment(Sweep(maze=WALK, learner=TD, axes=axes, trials=5))
    assert any("the values diverged" in note for note in report.notes)
    assert max(len(text) for row in report.charts[0].figure["data"][0]["text"] for text in row) <= len("9,999,999")


def test_the_usual_sweep_of_a_policy_gradient_spans_the_alpha_that_is_fitted():
    plan = Sweep(maze=load_maze("windy"), learner=Pane(learner="reinforce"), axes=(Axis(setting="alpha"),)).completed()
    assert min(plan.axes[0].values) < plan.present["alpha"] < max(plan.axes[0].values)
