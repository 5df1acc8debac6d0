"""Where moves slip or cost, experiments and commands judge by the last policy's exact figures."""

import math

import numpy as np
import pytest

from exact import Exact
from experiments.test_compare import plan_of, texts
from fabl import load_maze, train
from fabl.experiments.exports import document
from fabl.experiments.plans import Axis, Sweep
from fabl.experiments.running import run_experiment
from fabl.race import judge
from fabl.race.recipe import Pane

LAKE = load_maze("frozen-lake-4x4")


def exact_score(maze, learner, gamma, /, **settings):
    return Exact(maze).score(np.nan_to_num(train(maze, learner, **settings).q).reshape(-1, 4), gamma)


@pytest.mark.parametrize(("name", "gamma", "best"), [("frozen-lake-4x4", 0.99, "0.542"), ("cliff", 1, "−13")])
def test_a_comparison_is_won_by_the_optimal_policy(name, gamma, best):
    maze = load_maze(name)
    report = run_experiment(plan_of("sarsa", "value-iteration", maze=maze, trials=8, episodes=300))
    assert report.answer.endswith(f"at γ {gamma}: Value iteration. The best possible return is {best}.")
    row = texts(report)["Value iteration"]
    assert (row["Return of the last policy"], *(text for head, text in row.items() if "Failed" in head)) == (
        best,
        "0 of 8",
    )
    for trial in document(report)["trials"][:3]:
        found = (trial["success"], -math.inf if trial["policy_return"] is None else trial["policy_return"])
        assert found == pytest.approx(exact_score(maze, "sarsa", gamma, episodes=300, seed=trial["seed"]))


def test_on_ice_with_no_route_at_all_the_marks_show_the_steps_taken():
    report = run_experiment(plan_of("value-iteration", maze=LAKE, trials=2, episodes=3))
    figure, trials = report.charts[-1].figure, report.sheets["trials"]
    assert (trials["steps_to_route"], figure["data"][0]["x"]) == ([None, None], trials["steps"])
    assert figure["layout"]["xaxis"]["title"]["text"] == "Steps in all"


@pytest.mark.parametrize(("rival", "verdict"), [("fabl", "behind"), ("sarsa", "both always failed")])
def test_trials_without_a_route_stand_at_never(rival, verdict):
    report = run_experiment(plan_of("q-learning", rival, episodes=3))
    assert report.tables[1].rows[0][1].detail == verdict
    figure, routes = report.charts[-1].figure, report.sheets["trials"]["steps_to_route"]
    axis, drawn = figure["layout"]["xaxis"], [x for trace in figure["data"] for x in trace["x"]]
    never = axis["tickvals"][axis["ticktext"].index("never")]
    assert None in routes
    assert drawn == [steps or never for steps in routes]
    assert all(steps < never for steps in routes if steps)


def sweep_on_ice():
    axes = [Axis(setting="gamma", values=(0.5, 0.9, 0.99))]
    return run_experiment(Sweep(maze=LAKE, learner=Pane(learner="value-iteration"), axes=axes, trials=1))


def test_a_sweep_on_ice_picks_the_best_policy():
    report = sweep_on_ice()
    assert report.findings["best"]["settings"] == {"gamma": 0.99}
    expected = [exact_score(LAKE, "value-iteration", 0.99, gamma=gamma)[1] for gamma in (0.5, 0.9, 0.99)]
    assert report.sheets["trials"]["score"][:3] == pytest.approx(expected)


def test_what_was_not_worked_out_names_no_winner(monkeypatch):
    monkeypatch.setattr(judge, "evaluate", lambda *_: None)
    report = run_experiment(plan_of("q-learning", "fabl", maze=LAKE))
    assert report.answer.startswith("No winner is known")
    assert texts(report)["FABL"]["Success of the last policy"] == "not known"
    assert sweep_on_ice().findings["best"] is None


def test_the_run_command_reports_a_policy_on_ice(cli):
    flags = ("run", "frozen-lake-4x4", "--algo", "value-iteration")
    printed, (trial,) = cli(*flags).out, cli(*flags, "--json").json["trials"]
    assert "82%" in printed
    assert "route" not in printed
    assert (trial["success"], trial["policy_return"]) == pytest.approx((14 / 17, 0.542026))


def test_the_run_command_speaks_of_a_planners_sweeps(cli):
    printed = cli("run", "corridor", "--algo", "value-iteration").out
    assert not any(word in printed for word in ("hole", "Goal", "Episodes"))
    # Values pass back one cell a sweep, over 11 cells with 21 moves, each of which changes once.
    assert printed.partition("A sweep is")[0].split()[-8:] == ["1", "1,000", "12", "11,000", "21", "11", "121", "11"]
