"""Who a headline names as the winner."""

import math
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from experiments.test_compare import LOOPS, plan_of
from experiments.test_sweep_and_survey import sweep_of
from fabl import LEARNERS, load_maze
from fabl.experiments import runner
from fabl.experiments.exports import document
from fabl.experiments.plans import Survey
from fabl.experiments.running import run_experiment
from fabl.experiments.studies.pairs import Pairs
from fabl.runtime.job import Job

INF = math.inf
BY_ROUTE, BY_RETURN = SimpleNamespace(by_route=True), SimpleNamespace(by_route=False, gamma=1)


def pairs_of(average="median", judge=BY_ROUTE, **values):
    """Each learner's values serve as its steps to a route, and as its returns. All end on the same route."""
    outcomes = [
        [SimpleNamespace(steps_to_route=value, policy_return=value, final_route=9) for value in group]
        for group in values.values()
    ]
    return Pairs(judge, list(values), outcomes, average)


def test_a_learner_against_itself_on_other_seeds_is_seldom_called_the_winner():
    plan = plan_of("fabl", episodes=1).completed()
    testbed, settings, job = runner.Testbed(LOOPS), plan.learners[0].settings, Job(1)
    trials = [runner.run_trial(plan, testbed, LEARNERS["fabl"], settings, seed, job)[0] for seed in range(1, 24_001)]
    headlines = [
        Pairs(testbed.judge, ["X", "Y"], [trials[at : at + 30], trials[at + 30 : at + 60]], "median").headline()
        for at in range(0, len(trials), 60)
    ]
    named = [
        line
        for line in headlines
        if line != "Soonest to a route: no clear winner. Shortest at the end: no clear winner."
    ]
    assert len(headlines) == 400
    assert len(named) <= 20


@pytest.mark.parametrize(
    ("maze", "learners", "measure", "tally", "words"),
    [
        ("paper-multi", ("fabl", "monte-carlo"), "steps_to_route", (29, 1, 0), "Soonest to a route: FABL. "),
        ("micromouse", ("fabl-shortest", "fabl-distance"), "final_route", (14, 16, 0), "at the end: FABL shortest."),
    ],
)
def test_a_lead_that_separate_intervals_hide_is_clear(maze, learners, measure, tally, words):
    report = run_experiment(plan_of(*learners, maze=load_maze(maze), trials=30, episodes=1000))
    found = document(report)
    (pair,) = (pair for pair in found["pairs"] if pair["measure"] == measure)
    ours, theirs = (row[measure] for row in found["summary"])
    assert ours["high"] >= theirs["low"]
    assert (pair["first"], pair["second"]) == tuple(LEARNERS[name].label for name in learners)
    assert (pair["wins"], pair["ties"], pair["losses"], pair["verdict"]) == (*tally, "ahead")
    assert pair["p"] == pytest.approx(binomtest(tally[0], tally[0]).pvalue)
    assert words in report.answer
    assert ("{} – {} – {}".format(*tally), "ahead") in [(cell.text, cell.detail) for cell in report.tables[1].rows[0]]


@pytest.mark.parametrize(
    ("values", "winner"),
    [
        ({"A": [2] * 12, "B": [1] * 12}, "B"),
        ({"A": [1] * 12, "B": [1] * 12}, "a tie in every trial"),
        ({"A": [1, 3] * 6, "B": [2] * 12}, "no clear winner"),
        ({"A": [1, 3] * 6, "B": [2] * 12, "C": [4] * 12}, "not clear between A and B"),
        ({"A": [9] * 12, **{name: [2] * 11 + [at] for at, name in enumerate("BCDE", 1)}}, "no clear winner"),
        ({"A": [4] * 12, "B": [2] * 12, "C": [2] * 12}, "B and C, which tie in every trial"),
        ({"A": [1] * 9 + [INF] * 11, "B": [INF] * 20}, "A, though 11 of its 20 trials failed"),
        ({"A": [1] * 19 + [900], "B": [2] * 20}, "A, though the mean favours B"),
    ],
)
def test_headlines(values, winner):
    expected = f"Soonest to a route: {winner}. Shortest at the end: a tie in every trial."
    assert pairs_of("mean", **values).headline() == expected


def test_the_table_says_where_the_average_points_the_other_way():
    (table,) = pairs_of("mean", A=[2] * 20, B=[1] * 19 + [900]).tables()
    assert [(cell.text, cell.detail) for cell in table.rows[0]] == [
        ("A", "against B"),
        ("1 – 0 – 19", "behind, but with a better mean"),
        ("0 – 20 – 0", "level"),
    ]


def test_a_higher_return_wins_but_not_by_rounding():
    assert pairs_of(judge=BY_RETURN, A=[-INF] * 9, B=[-5] * 9).headline().endswith(": B.")
    assert pairs_of(judge=BY_RETURN, A=[0.1 + 0.2] * 9, B=[0.3] * 9).headline().endswith(": a tie in every trial.")


def test_with_no_rival_or_no_route_there_is_no_winner():
    assert pairs_of(A=[3, 5, 7]).headline() == "Median steps to a route: 5. Median route at the end: 9."
    assert pairs_of(A=[INF] * 9, B=[INF] * 9).headline() == "No trial found a route."


@given(st.lists(st.lists(st.integers(1, 4), min_size=6, max_size=6), min_size=2, max_size=5), st.integers(1, 6))
def test_a_few_trials_never_name_a_winner(groups, trials):
    headline = pairs_of(**{str(at): group[:trials] for at, group in enumerate(groups)}).headline()
    assert headline.startswith("Too few trials to tell")


@given(st.lists(st.lists(st.integers(0, 2), min_size=12, max_size=12), min_size=2, max_size=4))
def test_a_sole_winner_is_just_one_that_is_ahead_of_every_other(noise):
    pairs = pairs_of(**{"ABCD"[at]: [value + 2 * at for value in group] for at, group in enumerate(noise)})
    verdicts = {p["verdict"] for p in pairs.plain() if (p["first"], p["measure"]) == ("A", "steps_to_route")}
    assert pairs.headline().startswith("Soonest to a route: A.") == (verdicts == {"ahead"})


def test_a_sweep_whose_points_have_one_median_has_no_best():
    report = run_experiment(sweep_of({"epsilon": [0.1, 0.3]}, "fabl", maze=load_maze("micromouse"), trials=20))
    scores = report.sheets["trials"]["score"]
    assert scores[:20] != scores[20:40]
    assert report.answer == "All points tie at a median of 9, so this sweep shows no best."


def test_a_sweep_names_the_points_that_its_best_does_not_beat():
    # Neither limit is ever reached, and the lowest always is.
    plan = sweep_of({"max_steps": [10, 10**6, 10**7]}, "fabl", score="steps-to-route", episodes=3)
    assert (
        "No clear best. Chosen: max steps 1000000. It ties in every trial with max steps 10000000."
        in run_experiment(plan).answer
    )
    plan = sweep_of({"epsilon": [0.1, 0.11]}, score="steps-per-goal")
    assert "It is not clearly ahead of ε 0.1" in run_experiment(plan).answer
    plan = sweep_of({"epsilon": [0.01, 0.9]}, score="steps-per-goal", trials=5)
    assert run_experiment(plan).answer.startswith("Too few trials to tell which point is best. It takes at least 6.")


@pytest.mark.parametrize(
    ("trials", "words"),
    [(6, "Too few trials to tell"), (7, "FABL had a route clearly sooner than Q-learning in 2 of 2 kinds of maze.")],
)
def test_a_survey_counts_the_kinds_of_maze_with_a_clear_lead(trials, words):
    report = run_experiment(Survey(sizes=[11], loops=[0, 1], trials=trials, episodes=100))
    assert report.answer.startswith(words)
    assert [pair["wins"] for pair in document(report)["pairs"]] == [trials] * 2
