import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fabl.experiments.cells import estimate_cell
from fabl.experiments.statistics import (
    estimate,
    judged_together,
    line_and_band,
    mean_difference,
    middle_half,
    paired,
    t_value,
)

INF = math.inf


def tally(wins, ties, losses):
    return paired([0] * wins + [1] * ties + [2] * losses, [1] * (wins + ties + losses))


def test_t_agrees_with_scipy():
    degrees = [*range(1, 200), 10_000]
    assert list(map(t_value, degrees)) == pytest.approx(stats.t.ppf(0.975, degrees), abs=0.0005)


def test_intervals_agree_with_scipy():
    random = np.random.default_rng(1)
    for count in range(6, 120):
        ours, theirs = random.normal(size=(2, count))
        ours[0] = -1
        for found, expected in (
            (estimate(ours, "mean"), stats.ttest_1samp(ours, 0)),
            (estimate(ours, "median"), stats.quantile_test(ours)),
            (mean_difference(ours, theirs), stats.ttest_rel(ours, theirs)),
        ):
            assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()), abs=0.0005)


def test_a_mean_and_its_interval():
    # The deviation is √2.5, so the margin is 2.776 × √2.5 / √5 = 1.963.
    found = estimate([1, 2, 3, 4, 5], "mean")
    assert (found.value, found.low, found.high) == pytest.approx((3, 1.037, 4.963), abs=0.001)


@pytest.mark.parametrize(("count", "ranks"), [(6, (1, 6)), (10, (2, 9)), (30, (10, 21)), (100, (40, 61))])
def test_a_medians_interval_has_the_ranks_of_the_sign_tests_table(count, ranks):
    found = estimate(range(count, 0, -1), "median")
    assert (found.value, found.low, found.high) == ((count + 1) / 2, *ranks)


@pytest.mark.parametrize(("values", "average"), [([1, 2, 3, 4, 5], "median"), ([7], "mean")])
def test_too_few_trials_get_no_interval(values, average):
    assert estimate_cell(estimate(values, average)).detail == ""


def test_failures_push_a_median_up_and_are_counted():
    cell = estimate_cell(estimate([1, 2, 3, 4, 5, INF, INF], "median"))
    assert (cell.text, cell.detail) == ("4", "1 or more; 2 failed")


@pytest.mark.parametrize(("values", "average"), [([1, 2, 3, INF], "mean"), ([1, 2, INF, INF], "median")])
def test_failures_are_never_averaged_away(values, average):
    found = estimate(values, average)
    assert found.plain()["value"] is None
    assert estimate_cell(found).text == "no route"


def test_p_agrees_with_scipy():
    counts = [(wins, losses) for wins in range(1, 25) for losses in range(0, 25, 3)]
    for wins, losses in [*counts, (1040, 960), (900, 0)]:
        assert tally(wins, 3, losses).p == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ((29, 1, 0), "ahead"),
        ((14, 16, 0), "ahead"),
        ((6, 0, 0), "ahead"),
        ((5, 0, 15), "behind"),
        ((14, 0, 6), "not clear"),
        ((5, 25, 0), "not clear"),
        ((0, 6, 0), "level"),
        ((5, 0, 0), "too few trials to tell"),
        ((0, 5, 0), "too few trials to tell"),
    ],
)
def test_verdicts(counts, verdict):
    found = tally(*counts)
    assert (found.wins, found.ties, found.losses, found.verdict) == (*counts, verdict)


def test_a_failure_ranks_worst_whichever_way_is_better():
    assert paired([1, 2, 3, 4, INF], [2, INF, 3, 1, INF]) == tally(2, 2, 1)
    assert paired([1, 2, 3, 4, -INF], [2, -INF, 3, 1, -INF], more_is_better=True) == tally(2, 2, 1)


def test_rounding_wins_nothing_but_a_tiny_return_can():
    assert paired([0.1 + 0.2, 0.5**80, math.nan], [0.3, 0.5**82, 1], more_is_better=True) == tally(1, 1, 0)


def test_holms_method_by_hand():
    # Clean sweeps of n have p = 2 / 2ⁿ. From the least, they are multiplied by 4, 3, 2 and 1, and never fall.
    found = judged_together({"a": tally(6, 4, 0), "b": tally(10, 0, 0), "c": tally(6, 4, 0), "d": tally(0, 3, 7)})
    assert [pair.adjusted_p for pair in found.values()] == [2 / 32, 4 / 512, 2 / 32, 3 / 64]
    assert [pair.verdict for pair in found.values()] == ["not clear", "ahead", "not clear", "behind"]


@pytest.mark.parametrize("comparisons", [1, 2, 3, 6, 20, 56])
def test_trials_are_too_few_just_while_winning_them_all_is_not_enough(comparisons):
    for trials in range(1, 15):
        found = judged_together(dict.fromkeys(range(comparisons), tally(trials, 0, 0)))[0]
        assert found.verdict == ("ahead" if trials >= found.trials_needed else "too few trials to tell")


def test_among_equals_a_winner_is_seldom_named_however_many_pairs_there_are():
    random, named = np.random.default_rng(1), 0
    for _ in range(400):
        sides = random.integers(0, 10, (4, 30)).tolist()
        found = judged_together({(a, b): paired(sides[a], sides[b]) for a in range(4) for b in range(a)})
        named += any(pair.verdict in ("ahead", "behind") for pair in found.values())
    assert named <= 20


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 2.5, INF])] * 2), min_size=1, max_size=40))
def test_changing_sides_swaps_wins_and_losses(seeds):
    ours, theirs = zip(*seeds, strict=True)
    assert paired(ours, theirs).swapped() == paired(theirs, ours)
    assert paired(ours, theirs).trials == len(seeds)


def test_a_differences_interval_may_cross_zero_and_a_failure_leaves_none():
    assert mean_difference([2, 2, 90], [1, 1, 1]).low < 0
    assert mean_difference([1, INF, INF], [2, 3, INF]).plain() == {
        "value": None,
        "low": None,
        "high": None,
        "failed": 2,
        "trials": 3,
    }


def test_the_middle_half():
    values = np.array([[40.0], [10.0], [30.0], [20.0]])
    assert middle_half(values) == (20, 30)
    assert middle_half(values[:3]) == (10, 40)


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=40), st.sampled_from(["mean", "median"]))
def test_lines_agree_with_numpy_and_lie_in_their_band(values, average):
    centre, low, high = line_and_band(np.array(values)[:, None], average)
    assert centre[0] == pytest.approx(getattr(np, average)(values), abs=1e-6)
    assert low[0] - 1e-6 <= centre[0] <= high[0] + 1e-6
