"""The race of methods, and its verdicts."""

import statistics
from math import inf

import pytest

from fabl.experiments.othello.race import Contest, race
from fabl.experiments.othello.training import TrainingPlan, run_trials
from fabl.experiments.othello.verdict import compare_moves, compare_scores
from fabl.othello.settings import METHODS, Settings
from fabl.runtime.job import Job


def test_the_race_on_4_by_4_reports_what_the_command_line_does():
    results = race(Contest(size=4, moves=10_000, seeds=7), Job())
    lines = dict(zip(METHODS, results["figure"]["data"], strict=True))
    for method in ("restart-backward", "improved"):
        trials, _ = run_trials(Settings.of(4, method), TrainingPlan(moves=10_000, trials=7), Job())
        wins, charged = ([trial.measures[key] for trial in trials] for key in ("moves_to_win", "charged_moves_to_win"))
        assert results["rows"][method] == {"moves": statistics.median(wins), "charged": statistics.median(charged)}
        shares = [100 * sum(moves <= mark for moves in wins) / 7 for mark in lines[method]["x"]]
        assert lines[method]["y"] == pytest.approx(shares, abs=0.001)
    assert results["rows"]["paper"]["moves"] is None
    assert [verdict["winner"] for verdict in results["verdicts"]] == [None, "backtrack"]


def test_the_race_on_6_by_6_reports_what_the_command_line_does():
    results = race(Contest(size=6, moves=4000, seeds=1, order="newest"), Job())
    (trial,), _ = run_trials(Settings.of(6, "paper", order="newest"), TrainingPlan(moves=4000, games=400), Job())
    assert results["rows"]["paper"]["score"] == trial.measures["score_vs_heuristic"]


def test_results_on_the_way_hold_whole_seeds():
    shown = []
    job = Job(listener=lambda done, _total, partial: partial and shown.append((done, partial()["seeds"])))
    race(Contest(size=4, moves=1000, seeds=3), job)
    assert shown == [(done, done // len(METHODS)) for done in range(4, 13)]


def test_a_race_past_the_limit_is_refused_with_the_number_that_fits():
    with pytest.raises(ValueError, match="at most 5 seeds"):
        Contest(size=8, moves=1_000_000, seeds=6)


@pytest.mark.parametrize(
    ("restart", "backtrack", "charged", "winner", "words"),
    [
        ([100] * 6, [40] * 6, [90] * 6, "backtrack", "60% fewer moves, and sooner in 6 of 6 seeds"),
        ([100] * 6, [40] * 6, [90] * 6, "backtrack", "counted, it still needs fewer"),
        ([100] * 6, [40] * 6, [90] * 4 + [120] * 2, "backtrack", "counted, it has no clear lead"),
        ([100] * 6, [40] * 6, [120] * 6, "backtrack", "counted, it needs more"),
        ([100] * 6, [250] * 6, [300] * 6, "restart", "2.5 times the moves"),
        ([100] * 6, [inf] * 6, [inf] * 6, "restart", "ran out of moves"),
        ([inf] * 6, [40] * 6, [90] * 6, "backtrack", "restarting ran out"),
        ([inf] * 6, [inf] * 6, [inf] * 6, None, "need more moves"),
        ([100] * 5, [40] * 5, [90] * 5, None, "Too few seeds"),
        ([100] * 6, [40] * 4 + [200] * 2, [300] * 6, None, "No clear difference"),
    ],
)
def test_verdicts_on_moves(restart, backtrack, charged, winner, words):
    (verdict,) = compare_moves([(restart, backtrack, charged)])
    assert verdict["winner"] == winner
    assert words in verdict["text"]


@pytest.mark.parametrize(
    ("backtrack", "winner", "text"),
    [
        ([65] * 6, "backtrack", "BackTrack wins: it scored 5.0 ± 0.0 points more, and was ahead in 6 of 6 seeds."),
        # 2.571 × √(6 / 5) / √6
        ([54, 56] * 3, "restart", "BackTrack loses: it scored 5.0 ± 1.1 points less, and was ahead in 0 of 6 seeds."),
        ([99, 59] * 3, None, "No clear difference: BackTrack scored 19.0 ± 23.0 points more, and was ahead in 3 of 6"),
        ([65], None, "Too few seeds to tell: BackTrack scored 5.0 points more"),
    ],
)
def test_verdicts_on_scores(backtrack, winner, text):
    (verdict,) = compare_scores([([60] * len(backtrack), backtrack)])
    assert verdict["winner"] == winner
    assert verdict["text"].replace("\u00a0", " ").startswith(text)


@pytest.mark.parametrize(("seeds", "words"), [(6, "Too few seeds"), (7, "BackTrack wins")])
def test_two_pairs_need_a_seed_more_than_one(seeds, words):
    scores, moves = ([60] * seeds, [65] * seeds), ([100] * seeds, [40] * seeds, [90] * seeds)
    for verdict in compare_scores([scores] * 2) + compare_moves([moves] * 2):
        assert verdict["text"].startswith(words)
