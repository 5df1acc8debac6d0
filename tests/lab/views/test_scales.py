"""A colour, read back through its pane's scale, gives the engine's value."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fabl
from fabl.lab.views.picture import RAMP_FIRST, TINY, UNVISITED, ZERO
from sessions import Remote

CHOICES = st.sampled_from(["auto", "linear", "log"])
SIZES = st.one_of(st.just(0.0), st.floats(0.001, 2), st.floats(-300, 150).map(lambda power: 10**power))


def value_at(code, scale):
    """What the legend says of a place on its bar."""
    share, low, high = (code - RAMP_FIRST) / (255 - RAMP_FIRST), scale["low"], scale["high"]
    if scale["signed"]:
        share = 2 * share - 1
    return np.copysign(low * (high / low) ** abs(share) if scale["log"] else high * abs(share), share)


def check_colour(code, value, scale):
    if code in (ZERO, TINY):
        assert not scale["signed"]
        assert value == 0 if code == ZERO else 0 < value < scale["low"]
    elif value < -scale["high"] * (1 + 1e-8):
        assert (code, scale["clipped"]) == (RAMP_FIRST, True)
    else:
        assert value_at(code - 0.51, scale) <= value <= value_at(code + 0.51, scale)


@given(st.lists(SIZES, min_size=12, max_size=12), st.sets(st.integers(0, 11)), CHOICES, st.booleans())
def test_every_colour_means_what_its_scale_says(sizes, negative, choice, one_scale):
    remote = Remote("S..G", ["q-learning", "sarsa", "fabl"])
    values = np.where(np.isin(range(12), list(negative)), -1, 1) * sizes
    for agent, some in zip(remote.race.agents, values.reshape(3, 2, 2), strict=True):
        agent.values()[1:3, 1::2], agent.log.last_visit[1:3] = some, 1
    remote.send("look", layers=["wedges"], scale=choice, one_scale=one_scale)
    for agent, pane, planes in zip(remote.race.agents, remote.panes, remote.planes, strict=True):
        assert choice == "auto" or pane["scale"]["log"] == (choice == "log")
        for cell in (1, 2):
            check_colour(planes["heat"][cell], agent.values()[cell].max(), pane["scale"])
            for action in (1, 3):
                check_colour(planes["wedges"][4 * cell + action], agent.values()[cell, action], pane["scale"])


def test_negative_values_get_a_scale_around_zero_and_a_fall_lies_beyond_it():
    remote = Remote(fabl.load_maze("cliff"), ["q-learning", "fabl"])
    remote.play_at_full_speed()
    assert remote.panes[0]["scale"] == {"log": False, "signed": True, "low": 0, "high": 20}
    assert remote.panes[1]["scale"] == {"log": False, "signed": False, "low": 0, "high": 1}
    remote.send("look", layers=["wedges"])
    assert remote.panes[0]["scale"]["clipped"]


def test_returns_share_one_scale_and_confidence_keeps_its_own():
    remote = Remote("S......G", [("q-learning", {"initial_value": 3}), ("monte-carlo", {"gamma": 0.1}), "fabl"])
    remote.walk("R" * 7)
    own = [pane["scale"] for pane in remote.panes]
    assert [scale["high"] for scale in own] == [5, 1, 1]
    remote.send("look", one_scale=True)
    first, second, confidence = (pane["scale"] for pane in remote.panes)
    assert first == second == {"log": True, "signed": False, "low": pytest.approx(5e-9), "high": 5, "shared": True}
    assert confidence == own[2] | {"shared": False}


@pytest.mark.parametrize("choice", ["auto", "linear", "log"])
def test_a_pane_that_has_learnt_nothing_is_aimless_on_any_scale(choice):
    remote = Remote("S..G", ["q-learning", ("sarsa", {"initial_value": -1}), "fabl"])
    remote.walk("RL")
    remote.send("look", scale=choice, one_scale=True)
    assert [pane["aimless"] for pane in remote.panes] == [True, False, True]


@pytest.mark.parametrize(("choice", "codes"), [("auto", [255, 128, 1]), ("linear", [255, 24, 1])])
def test_visits_run_from_one_to_the_top_of_their_scale(choice, codes):
    remote = Remote("S...G", ["q-learning", "fabl", "value-iteration"])
    remote.race.agents[0].log.visits[:3] = 100, 10, 1
    remote.send("look", layers=["visits"], scale=choice, one_scale=True, numbered={"rows": [0, 1], "cols": [1, 3]})
    assert [pane.get("visits_scale", {}).get("high") for pane in remote.panes] == [100, 100, None]
    assert remote.planes[0]["visits"].tolist() == [*codes, UNVISITED, UNVISITED]
    assert remote.planes[0]["counts"].tolist() == [10, 1]


def test_numbers_are_sent_only_for_the_cells_asked_for():
    remote = Remote(fabl.load_maze("paper-multi"), ["monte-carlo"])
    remote.play_at_full_speed()
    assert not {"numbered", "numbers"} & set(remote.planes[0])
    cols = remote.race.setup.maze.cols
    remote.send("look", numbered={"rows": [1, 3], "cols": [cols - 2, 10**30]})
    cells = [2 * cols - 2, 2 * cols - 1, 3 * cols - 2, 3 * cols - 1]
    assert remote.planes[0]["numbered"].tolist() == cells
    assert np.array_equal(remote.planes[0]["numbers"], remote.race.agents[0].values()[cells])
