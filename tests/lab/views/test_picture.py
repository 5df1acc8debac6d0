import numpy as np
import pytest

from fabl.lab.commands import SetView
from fabl.lab.views.picture import FINAL_IS_FRESH, FINAL_SHIFT, POLICY_IS_WRONG, TINY, UNVISITED, ZERO, picture_of
from fabl.lab.views.scales import value_scales
from sessions import Remote


def corridor_with(values):
    """A Q-learner whose cells' values for "right" are `values`."""
    agent = Remote("S" + "." * len(values) + "G", ["q-learning"]).race.agents[0]
    agent.values()[: len(values), 1] = values
    agent.log.last_visit[: len(values)] = 1
    return agent


def scale_of(agent):
    return value_scales([agent], SetView(), Remote("SG", ["q-learning"]).race.judge)[0]


def test_unvisited_zero_and_tiny_are_told_apart():
    agent = corridor_with([0, 1e-200, 1e-100, 1e-50, 1])
    picture = picture_of(agent, scale_of(agent), with_wedges=False)
    assert scale_of(agent) == {"log": True, "signed": False, "low": pytest.approx(1e-100, abs=0), "high": 1}
    assert picture.heat.tolist()[:2] == [ZERO, TINY]
    assert picture.heat.tolist()[3:6] == [129, 255, UNVISITED]


def test_the_scale_fits_the_values_in_steps():
    lows = [scale_of(corridor_with([least, 0.9]))["low"] for least in (0.5, 0.2, 2e-5, 3e-6)]
    assert lows == pytest.approx([0.1, 0.1, 1e-6, 1e-6])
    assert scale_of(corridor_with([1e-200, 0.5]))["low"] == pytest.approx(0.1)


def test_values_too_small_for_float32_still_decide_the_arrow_and_ties_have_none():
    agent = corridor_with([0, 1e-200, 1e-200])
    agent.values()[1, 3], agent.values()[2, 3] = 2e-200, 1e-200
    assert (picture_of(agent, scale_of(agent), False).arrows[:3] & 7).tolist() == [0, 4, 0]


def test_final_actions_are_overwritten_and_grow_stale():
    remote = Remote("S..G", ["fabl"])
    remote.walk("RRL")
    assert (remote.planes[0]["arrows"] >> FINAL_SHIFT & 7).tolist() == [2, 2, 4, 0]
    remote.walk("RRR")
    assert (remote.planes[0]["arrows"] >> FINAL_SHIFT & 7).tolist() == [2, 2, 2, 0]
    assert np.flatnonzero(remote.planes[0]["arrows"] & FINAL_IS_FRESH).tolist() == [0]


def test_truth_marks_the_arrows_and_final_actions_of_a_detour():
    remote = Remote("S.G/...", ["fabl", ("q-learning", {"gamma": 0.5, "alpha": 1})])
    remote.walk("DRRU")
    remote.send("look", layers=["truth"])
    verdict = remote.panes[0]["truth"]
    assert (verdict["arrows"], verdict["wrong_arrows"], verdict["error"]) == (4, 1, None)
    assert (verdict["final_actions"], verdict["right_final_actions"]) == (4, 3)
    assert np.flatnonzero(remote.planes[0]["arrows"] & POLICY_IS_WRONG).tolist() == [0]
    assert remote.planes[0]["best_route"].tolist() == [0, 1, 2]
    # Q* is 0.5 to the power of the steps left after the move; only the last move, worth 1, has been learnt.
    missing = [0.5, 0.125, 1, 0.25, 0.25, 0.25, 0.25, 0.5, 0.5, 0.125, 0.25]
    assert remote.panes[1]["truth"]["error"] == pytest.approx(np.sqrt(np.square(missing).sum() / 12))
