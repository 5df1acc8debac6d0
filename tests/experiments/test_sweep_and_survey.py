import statistics
from dataclasses import replace

import pytest

from fabl import load_maze, shortest_steps, train
from fabl.errors import InputError
from fabl.experiments.exports import document
from fabl.experiments.plans import Survey, Sweep, usual_values
from fabl.experiments.running import run_experiment
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.maze.generators import Blueprint, generate
from fabl.maze.model import Maze
from fabl.runtime.job import Job

LOOPS = load_maze("loops")


def sweep_of(axes, learner="q-learning", settings=None, **more):
    return Sweep.model_validate(
        {"maze": LOOPS, "trials": 8, "episodes": 60, **more}
        | {"learner": {"learner": learner, "settings": settings or {}}}
        | {"axes": [{"setting": name, "values": values} for name, values in axes.items()]}
    )


def test_the_best_is_confirmed_on_seeds_that_had_no_say():
    report = run_experiment(sweep_of({"backtrack": []}, score="steps-to-route", episodes=400))
    rows = document(report)["trials"]
    best = report.findings["best"]
    assert (best["settings"], best["wins"], best["losses"], best["confirmed"]) == ({"backtrack": True}, 8, 0, True)
    assert report.answer == (
        "Best: backtrack on. Against the current settings, on 8 new seeds: ahead (won 8, tied 0, lost 0)."
    )
    assert {row["seed"] for row in rows if row["stage"] == "grid"} == set(range(1, 9))
    fresh = [row for row in rows if row["stage"] == "fresh-best"]
    runs = [train(LOOPS, "q-learning", episodes=400, seed=seed, backtrack=True) for seed in range(9, 17)]
    assert [row["score"] for row in fresh] == [run.steps_to_route for run in runs]
    assert report.panes[0].without_defaults().settings == {"backtrack": True}
    assert "cost no steps" in report.notes[0]


def test_a_setting_that_changes_nothing_has_no_best():
    # FABL's first route is its first walk with the loops erased, whatever α is.
    report = run_experiment(sweep_of({"alpha": [0.1, 0.9]}, "fabl", score="steps-to-route"))
    assert report.answer == "All points tie in every trial, so this sweep shows no best."
    assert (report.findings["best"]["tied"], report.findings["best"]["confirmed"]) == ([{"alpha": 0.9}], False)
    assert (report.runs, "ring" in report.charts[0].caption) == ([], False)


def test_a_point_is_called_the_best_only_where_it_beats_the_others():
    unclear = run_experiment(sweep_of({"epsilon": [0.1, 0.11]}, score="steps-per-goal", trials=2))
    alone = run_experiment(sweep_of({"epsilon": [0.2]}))
    assert alone.answer.startswith("Only one point was tried: ε 0.2.")
    assert unclear.answer.startswith("Too few trials")
    for report in unclear, alone:
        words = [report.charts[0].caption, report.tables[1].title, *(row[0].text for row in report.tables[1].rows)]
        assert "best" not in " ".join(words).lower()


@pytest.mark.parametrize(
    ("trials", "average", "has_one"), [(5, "median", False), (6, "median", True), (1, "mean", False), (2, "mean", True)]
)
def test_an_interval_is_promised_only_where_there_is_one(trials, average, has_one):
    shared = {"trials": trials, "average": average, "episodes": 60}
    for plan in sweep_of({"alpha": [0.5]}, **shared), Survey(sizes=[7], loops=[0], **shared):
        report = run_experiment(plan)
        table = next(table for table in report.tables if not table.charted)
        assert any(" to " in cell.detail for cell in table.rows[0][1:]) == has_one
        assert ("interval" in table.head[0].detail, "interval" in report.charts[0].caption) == (has_one, has_one)


def test_each_tile_of_the_heatmap_is_its_own_point():
    alphas, epsilons = [0.1, 0.5, 1], [0.05, 0.5]
    report = run_experiment(sweep_of({"alpha": alphas, "epsilon": epsilons}, "fabl", score="steps-per-goal", trials=1))
    walked = [[sum(train(LOOPS, "fabl", episodes=60, alpha=a, epsilon=e).steps) / 60 for a in alphas] for e in epsilons]
    tiles = [[float(text) for text in row] for row in report.charts[0].figure["data"][0]["text"]]
    assert tiles == [[round(steps, 1) for steps in row] for row in walked]
    assert report.findings["best"]["settings"]["epsilon"] == 0.05


def test_more_return_is_better():
    plan = sweep_of({"epsilon": [0.01, 0.5]}, maze=load_maze("cliff"), score="return")
    assert run_experiment(plan).findings["best"]["settings"] == {"epsilon": 0.01}


def test_a_point_with_failures_never_beats_one_without():
    # Most trials that survive the low limit find their route sooner.
    report = run_experiment(sweep_of({"max_steps": [60, 100_000]}, "fabl", episodes=20, score="steps-to-route"))
    assert report.findings["summary"][0]["score"]["failed"] > 0
    assert report.findings["best"]["settings"] == {"max_steps": 100_000}


@pytest.mark.parametrize("axes", [{"alpha": []}, {"alpha": [0.5], "backtrack": []}])
def test_there_is_no_best_where_all_fail(axes):
    report = run_experiment(sweep_of(axes, maze=Maze(grid=("S.#G",)), episodes=2, trials=2))
    assert (report.findings["best"], report.runs) == (None, [])
    assert "no path from the start" in report.answer


def test_sweeping_a_margin_turns_backtrack_on():
    assert sweep_of({"backtrack_margin": []}).completed().learner.settings["backtrack"] is True


@pytest.mark.parametrize("learner", LEARNERS.values(), ids=LEARNERS)
def test_every_setting_has_usual_values_that_it_accepts(learner):
    for setting in learner.settings:
        assert len({setting.checked(value) for value in usual_values(setting)}) >= 2, setting.name


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (sweep_of({"gamma": []}, "fabl"), "FABL has no setting 'gamma'"),
        (sweep_of({"alpha": [0.5, 7]}), "alpha must be a number from 0.001 to 1"),
        (sweep_of({"epsilon": [0, 1, 0, 1]}), "holds 0 twice"),
        (sweep_of({"backtrack": []}, score="return"), "score it on routes"),
        (sweep_of({"backtrack_limit": []}, settings={"backtrack": False}), "changes nothing unless backtrack is true"),
        (Survey(generator="prim"), "no generator called 'prim'"),
    ],
)
def test_refusals(plan, message):
    with pytest.raises(ValueError, match=message):
        plan.completed()


def test_a_survey_runs_each_seed_in_its_own_maze():
    plan = Survey(sizes=[11], loops=[1, 0], trials=5, episodes=100, seed=4)
    report = run_experiment(plan, Job(3))
    assert report == run_experiment(plan, Job(1))
    perfect, room = (row for row in report.findings["summary"] if row["label"] == "FABL")
    assert (perfect["hit_rate_percent"]["value"], perfect["route_over_shortest"]["value"]) == (100, 1)
    mazes = {
        seed: generate(Blueprint(generator="wilson", rows=11, cols=11, loops=1, seed=seed)) for seed in range(4, 9)
    }
    runs = [train(maze, "fabl", episodes=100, seed=seed) for seed, maze in mazes.items()]
    assert room["steps_to_route"]["value"] == statistics.median(run.steps_to_route for run in runs)
    ratios = [run.route[-1] / shortest_steps(run.maze) for run in runs]
    assert room["route_over_shortest"]["value"] == statistics.median(ratios)
    assert 40 < room["hit_rate_percent"]["value"] < 80


def test_a_survey_says_where_there_was_no_route():
    report = run_experiment(Survey(sizes=[11], loops=[0], trials=2, budget=5))
    assert "In 1 of 1 kind of maze, too many of FABL's trials had no route." in report.answer


def test_a_maze_without_a_goal_is_refused():
    with pytest.raises(InputError, match="no goal"):
        run_experiment(sweep_of({"alpha": []}, maze=Maze(grid=("S..",))))


@pytest.mark.parametrize(
    "plan_for",
    [
        lambda name: sweep_of({"alpha": [0.1, 0.9]}, name, trials=2, episodes=5),
        lambda name: Survey(learners=[{"learner": name}], sizes=[5], loops=[0], trials=2, episodes=5),
    ],
    ids=["sweep", "survey"],
)
def test_the_learners_come_from_the_given_catalogue(plan_for):
    catalogue = Catalogue.of(replace(LEARNERS["sarsa"], name="own-rule", label="rule.py"))
    own, built_in = run_experiment(plan_for("own-rule"), catalogue=catalogue), run_experiment(plan_for("sarsa"))
    assert own.sheets["trials"]["steps"] == built_in.sheets["trials"]["steps"]
    assert (own.keys[0].label, own.command) == ("rule.py", built_in.command.replace("sarsa", "own-rule"))
