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
    results = race(Contest(size=4, moves=10_000, seeds=8), Job())
    lines = dict(zip(METHODS, results["figure"]["data"], strict=True))
    for method in ("restart-backward", "improved"):
        trials, _ = run_trials(Settings.of(4, method), TrainingPlan(moves=10_000, trials=8), Job())
        wins, charged = ([trial.measures[key] for trial in trials] for key in ("moves_to_win", "charged_moves_to_win"))
        assert results["rows"][method] == {"moves": statistics.median(wins), "charged": statistics.median(charged)}
        shares = [100 * sum(moves <= mark for moves in wins) / 8 for mark in lines[method]["x"]]
        assert lines[method]["y"] == pytest.approx(shares, abs=0.001)
    assert results["rows"]["paper"]["moves"] is None
    assert [verdict["winner"] for verdict in results["verdicts"]] == [None, "backtrack"]


def test_the_race_on_6_by_6_reports_what_the_command_line_does():
    results = race(Contest(size=6, moves=4000, seeds=1, order="newest"), Job())
    (trial,), _ = run_trials(Settings.of(6, "paper", order="newest"), TrainingPlan(moves=4000, games=400), Job())
    assert results["rows"]["paper"]["score"] == trial.measures["score_vs_heuristic"]


def test_the_oldest_flag_first_beats_restarting_only_if_it_is_free_as_the_lesson_says():
    verdict, _ = race(Contest(size=4, moves=50_000, seeds=50, order="oldest"), Job())["verdicts"]
    assert verdict["winner"] == "backtrack"
    assert verdict["text"].endswith("it needs more.")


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
        ([100] * 7, [40] * 7, [90] * 7, "backtrack", "60% fewer moves, and sooner in 7 of 7 seeds"),
        ([100] * 7, [40] * 7, [90] * 7, "backtrack", "counted, it still needs fewer"),
        ([100] * 7, [40] * 7, [90] * 5 + [120] * 2, "backtrack", "counted, it has no clear lead"),
        ([100] * 7, [40] * 7, [120] * 7, "backtrack", "counted, it needs more"),
        ([100] * 7, [250] * 7, [300] * 7, "restart", "2.5 times the moves"),
        ([100] * 7, [inf] * 7, [inf] * 7, "restart", "ran out of moves"),
        ([inf] * 7, [40] * 7, [90] * 7, "backtrack", "restarting ran out"),
        ([inf] * 7, [inf] * 7, [inf] * 7, None, "need more moves"),
        ([100] * 6, [40] * 6, [90] * 6, None, "Too few seeds"),
        ([100] * 7, [40] * 5 + [200] * 2, [300] * 7, None, "No clear difference"),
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


@pytest.mark.parametrize(
    ("compare", "results", "needed"), [(compare_scores, [60, 65], 7), (compare_moves, [100, 40, 90], 8)]
)
def test_the_verdicts_allow_for_every_comparison_of_a_race(compare, results, needed):
    too_few, enough = (compare([[[result] * seeds for result in results]] * 2) for seeds in (needed - 1, needed))
    for verdict in too_few:
        assert verdict["text"].startswith("Too few seeds")
        assert verdict["text"].endswith(f"needs at least {needed}.")
    assert [verdict["winner"] for verdict in enough] == ["backtrack"] * 2
