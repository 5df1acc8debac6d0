import json
import statistics
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl import load_maze, train
from fabl.errors import InputError
from fabl.experiments import runner
from fabl.experiments.charts.curves import points, sample
from fabl.experiments.exports import document
from fabl.experiments.plans import Compare
from fabl.experiments.running import run_experiment
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.learning.log import EPISODE
from fabl.maze.model import Maze
from fabl.race import running
from fabl.race.race import Race
from fabl.race.recipe import Pane, Recipe
from fabl.race.stepper import replay
from fabl.runtime.job import Job, Stopped

LOOPS = load_maze("loops")


def plan_of(*learners, maze=LOOPS, trials=7, episodes=60, **more):
    """A learner is a name, or a name and settings."""
    panes = [Pane(learner=row) if isinstance(row, str) else Pane(learner=row[0], settings=row[1]) for row in learners]
    return Compare(maze=maze, learners=panes, trials=trials, episodes=episodes, **more)


def texts(report):
    """The table as {learner: {heading: text}}."""
    table = report.tables[0]
    head = [f"{cell.text} {cell.detail}" for cell in table.head]
    return {row[0].text: dict(zip(head, (cell.text for cell in row), strict=True)) for row in table.rows}


def curve(report, measure, against):
    sheet = report.sheets["curves"]
    rows = zip(sheet["measure"], sheet["against"], sheet["x"], sheet["value"], strict=True)
    return {x: value for *which, x, value in rows if which == [measure, against]}


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learners_trial_is_the_run_that_the_race_replays(name):
    report = run_experiment(plan_of(name, trials=2, seed=5))
    run, row = report.runs[1], document(report)["trials"][1]
    race = replay(Race(Recipe(maze=LOOPS, panes=report.panes, seed=run.seed, episodes=60)), (run.steps,))
    (agent,) = race.agents
    assert (run.seed, agent.episodes, agent.route().steps) == (6, row["episodes"], row["final_route"])
    assert row.get("final_error") == pytest.approx(agent.error)
    assert race.finished(0)


def test_the_table_and_curves_are_those_of_single_runs():
    report = run_experiment(plan_of("q-learning", seed=3))
    runs = [train(LOOPS, "q-learning", episodes=60, seed=3 + k) for k in range(7)]
    row = texts(report)["Q-learning"]
    assert row["Episodes to a route"] == str(statistics.median(run.episodes_to_route for run in runs))
    assert row["Steps to a route"] == f"{statistics.median(run.steps_to_route for run in runs):,}"
    assert curve(report, "steps", "episodes")[4] == statistics.median(run.steps[3] for run in runs)
    assert curve(report, "route", "episodes")[60] == statistics.median(run.route[-1] for run in runs)
    assert curve(report, "route", "episodes")[4] is None


def test_sampling_a_trial_by_steps():
    settings = Pane(learner="fabl").completed(LOOPS).settings
    plan = Compare(maze=LOOPS, episodes=1, budget=10**6)
    outcome, _ = runner.run_trial(plan, runner.Testbed(LOOPS), LEARNERS["fabl"], settings, 1, Job())
    episodes = np.array([(50, 50, 1, 9, -1, 1, 0), (30, 80, 3, 8, 20, 1, 0), (20, 100, 5, 7, 18, 1, 0)], EPISODE)
    outcome = replace(outcome, steps=100)
    values = dict(
        zip(points("steps", 1000), sample(outcome, episodes, 3, 1000).values["steps"].T.tolist(), strict=True)
    )
    # The episode under way gives the steps and the return. The last one finished gives the route, total and error.
    np.testing.assert_equal(values[10], [50, np.inf, 1, 0, np.nan])
    assert values[91] == [20, 20, 5, 4, 8]
    assert values[100] == [20, 18, 5, 9, 7]
    np.testing.assert_equal(values[1000], [20, 18, 5, np.nan, 7])


@given(
    grid=st.sampled_from(["SG", "S#G", "SHG", "S.G/.H.", "S../.CG"]),
    learners=st.lists(st.sampled_from(["fabl", "monte-carlo", "value-iteration"]), min_size=1, max_size=8),
    sizes=st.fixed_dictionaries({name: st.integers(1, 7) for name in ("trials", "episodes")}),
    budget=st.integers(1, 40),
    average=st.sampled_from(["median", "mean"]),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_smallest_experiments_give_whole_reports(grid, learners, sizes, budget, average):
    report = run_experiment(
        plan_of(*learners, maze=Maze(grid=grid.split("/")), budget=budget, average=average, **sizes)
    )
    json.dumps([document(report), [chart.figure for chart in report.charts]], allow_nan=False)
    assert len(report.runs) == len(learners) * sizes["trials"]
    assert max(report.sheets["trials"]["steps"]) <= budget


def test_any_number_of_cores_gives_the_same_report():
    plan = plan_of("q-learning", "monte-carlo", "fabl")
    assert run_experiment(plan, Job(1)) == run_experiment(plan, Job(5))


def test_a_learner_that_never_arrives_is_stopped_and_counted():
    report = run_experiment(plan_of("q-learning", maze=Maze(grid=("S.#G",)), trials=3, episodes=10**6, budget=5000))
    row = texts(report)["Q-learning"]
    assert (row["Steps to a route"], row["Failed no final route"]) == ("no route", "3 of 3")
    assert row["Cut off by a step limit"] == "3 of 3"
    assert report.sheets["trials"]["steps"] == [5000] * 3
    assert report.notes == ["3 trials used up the budget of 5,000 steps, and stopped early."]
    assert "no path" in report.answer


def test_a_trial_may_be_stopped_within_its_first_episode():
    report = run_experiment(plan_of("fabl", budget=3))
    assert report.sheets["trials"]["episodes"] == [0] * 7
    assert set(curve(report, "steps", "episodes").values()) == {None}


def test_cut_off_episodes_are_counted():
    report = run_experiment(plan_of(("fabl", {"max_steps": 5}), trials=2, episodes=9))
    assert report.tables[0].rows[0][-1].detail == "18 episodes"


def test_backtrack_is_compared_on_steps_alone():
    report = run_experiment(plan_of("q-learning", ("q-learning", {"backtrack": True})))
    assert {chart.view.get("clock") for chart in report.charts} == {"steps", None}
    assert "Episodes to a route" not in texts(report)["Q-learning + BackTrack"]
    assert "cost no steps" in report.notes[0]


def test_a_planner_shows_its_updates_and_its_caveat():
    report = run_experiment(plan_of("q-learning", "dyna-q"))
    plain, planner = texts(report).values()
    assert plain["Updates in all"] == plain["Steps in all"]
    assert planner["Updates in all"] != planner["Steps in all"]
    assert report.notes == [f"Dyna-Q: {LEARNERS['dyna-q'].caveat}"]


@pytest.mark.parametrize(
    ("maze", "note"), [("cliff", "FABL: It ignores every reward"), ("frozen-lake-4x4", "slipping")]
)
def test_a_world_that_makes_a_measure_unfair_says_so(maze, note):
    (found,) = run_experiment(plan_of("fabl", maze=load_maze(maze), trials=1, episodes=2)).notes
    assert note in found


def test_twins_are_named_by_what_differs_and_differ_in_colour():
    report = run_experiment(plan_of(("fabl", {"alpha": 0.1}), "fabl", "fabl", trials=1))
    assert [key.label for key in report.keys] == ["FABL, α 0.1", "FABL, α 0.5 A", "FABL, α 0.5 B"]
    assert report.title.startswith("FABL, α 0.1; FABL, α 0.5 A; and FABL, α 0.5 B on")
    assert len({key.tint for key in report.keys}) == 3


def test_early_reports_hold_the_same_seeds_for_every_learner():
    early = []
    run_experiment(
        plan_of("q-learning", "fabl", trials=3), Job(2, lambda done, total, show: show and early.append(show()))
    )
    assert [report.sheets["trials"]["seed"] for report in early[:3]] == [[1, 1], [1, 1], [1, 2, 1, 2]]


def test_a_slow_learner_gets_short_slices_and_can_be_stopped(monkeypatch):
    """On a clock that gives the learner 10,000 steps a second."""
    job, slices, real_agent = Job(1), [], runner.new_agent

    def slow_agent(*arguments):
        agent = real_agent(*arguments)
        real_run = agent.run

        def run(steps, episodes):
            slices.append(steps)
            if len(slices) == 50:
                job.stop()
            return real_run(steps, episodes)

        agent.run = run
        return agent

    monkeypatch.setattr(runner, "new_agent", slow_agent)
    monkeypatch.setattr(running, "time", type("Clock", (), {"perf_counter": lambda: sum(slices) / 10_000}))
    with pytest.raises(Stopped):
        run_experiment(plan_of("dyna-q", maze=Maze(grid=("S.#G",))), job)
    assert max(slices) <= 200
    assert len(slices) <= 52


def test_a_learners_own_error_reaches_the_caller(monkeypatch):
    def refuse(*arguments):
        raise InputError("Line 3 of the rule failed.")

    catalogue = Catalogue.of(replace(LEARNERS["fabl"], name="own"))
    monkeypatch.setattr(runner, "new_agent", refuse)
    with pytest.raises(InputError, match="Line 3"):
        run_experiment(plan_of("own"), catalogue=catalogue)


def test_a_learner_with_no_median_route_is_no_close_rival():
    report = run_experiment(Compare(maze=load_maze("holes")).completed(), Job())
    assert report.tables[0].rows[0][3].text == "no route"
    assert report.answer.endswith("Shortest at the end: Monte Carlo.")
