import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl.experiments.cells import estimate_cell
from fabl.experiments.statistics import SignTest, estimate, line_and_band, middle_half, sign_test, t_value

INF = math.inf


@pytest.mark.parametrize(("degrees", "printed"), [(1, 12.706), (4, 2.776), (5, 2.571), (9, 2.262), (29, 2.045)])
def test_t_agrees_with_the_printed_table(degrees, printed):
    assert t_value(degrees) == pytest.approx(printed, abs=0.001)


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


@pytest.mark.parametrize(
    ("wins", "losses", "clear"),
    [(0, 0, False), (4, 4, False), (5, 0, False), (6, 0, True), (9, 1, True), (15, 5, True), (14, 6, False)],
)
def test_the_sign_test(wins, losses, clear):
    assert SignTest(wins, losses).clearly_better is SignTest(losses, wins).clearly_worse is clear
    assert not SignTest(wins, losses).clearly_worse


def test_the_sign_test_pairs_the_seeds_and_leaves_out_ties():
    ours, theirs = [1, 2, 3, 4, INF], [2, INF, 3, 1, INF]
    assert sign_test(ours, theirs) == SignTest(wins=2, losses=1)
    assert sign_test(ours, theirs, more_is_better=True) == SignTest(wins=1, losses=2)


def test_the_middle_half():
    values = np.array([[40.0], [10.0], [30.0], [20.0]])
    assert middle_half(values) == (20, 30)
    assert middle_half(values[:3]) == (10, 40)


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=40), st.sampled_from(["mean", "median"]))
def test_lines_agree_with_numpy_and_lie_in_their_band(values, average):
    centre, low, high = line_and_band(np.array(values)[:, None], average)
    assert centre[0] == pytest.approx(getattr(np, average)(values), abs=1e-6)
    assert low[0] - 1e-6 <= centre[0] <= high[0] + 1e-6
