"""The policy that a predictor is given, and its error."""

import numpy as np
import pytest

from exact import Exact
from fabl.learning.catalogue import LEARNERS
from fabl.maze.model import Maze, Rules
from fabl.maze.prediction import POLICY_NAMES
from learning.worlds import agent_in, edit, maze_of, walk

PREDICTORS = [name for name, learner in LEARNERS.items() if learner.predicts]
WORLD = Maze(
    grid=("S...", ".#H.", "...G"),
    wind=((9, "U"),),
    noise=((1, 0.3),),
    policy=((0, "RD"), (1, "R"), (3, "D"), (4, "R")),
    rules=Rules(step_reward=-0.1, slip=0.2),
)


def error_against(agent, maze, policy, gamma):
    gaps = agent.values().max(axis=1) - Exact(maze).values(policy, gamma)
    return np.sqrt(np.mean(gaps[maze.where(".", "S")] ** 2))


@pytest.mark.parametrize("policy", POLICY_NAMES)
@pytest.mark.parametrize("name", PREDICTORS)
def test_it_reaches_the_exact_values_and_knows_how_far_off_it_is(name, policy):
    walking = {"alpha": 0.002, "start_anywhere": True} if LEARNERS[name].walks else {}
    agent = agent_in(WORLD, name, policy=policy, gamma=0.9, **walking)
    np.testing.assert_allclose(agent.chances(), Exact(WORLD).given(policy, 0.9))
    episodes = agent.run(episodes=40_000 if walking else 300)
    assert episodes["error"][-1] == agent.error == pytest.approx(error_against(agent, WORLD, policy, 0.9), abs=1e-10)
    assert agent.error < (0.03 if walking else 1e-10) < episodes["error"][0]
    assert episodes["route"].max() < 0
    assert agent.route().steps is None


@pytest.mark.parametrize("name", PREDICTORS)
def test_the_exact_values_follow_an_edit_a_setting_and_a_rewind(name):
    agent = agent_in(WORLD, name, policy="random", gamma=0.9)
    agent.run(episodes=5)
    snapshot, table, before = agent.snapshot(), agent.table, agent.error
    edit(agent, other := maze_of("S..H/.#../...G"))
    assert agent.error == pytest.approx(error_against(agent, other, "random", 0.9))
    agent.configure(agent.settings | {"policy": "optimal", "gamma": 0.5})
    assert agent.error == pytest.approx(error_against(agent, other, "optimal", 0.5))
    agent.restore(snapshot, table)
    assert agent.error == before


@pytest.mark.parametrize("name", PREDICTORS)
def test_there_is_no_error_where_an_exact_value_is_infinite(name):
    agent = agent_in(maze_of("S.G#..", step_reward=-1), name, gamma=1)
    assert agent.run(episodes=2)["error"].tolist() == [-1, -1]
    assert agent.error is None


def test_a_walk_by_hand_begins_at_the_start_even_if_its_own_begin_anywhere():
    agent = agent_in("S..G", "td-prediction", start_anywhere=True)
    assert walk(agent, "RRR" * 20)["steps"].tolist() == [3] * 20
    assert min(agent.run(episodes=50)["steps"]) == 1


def test_evaluation_in_place_settles_sooner():
    sweeps = []
    for in_place in (False, True):
        agent = agent_in("gridworld-4x4", "policy-evaluation", in_place=in_place)
        agent.run(episodes=1000)
        assert agent.error < 1e-9
        sweeps.append(agent.settled_at // 14)
    assert sweeps[1] < 0.7 * sweeps[0]


def test_at_gamma_1_an_edit_drops_only_the_values_that_a_loop_would_hold_up():
    agent = agent_in("H.S..G", "policy-evaluation", gamma=1)
    agent.run(episodes=500)
    edit(agent, "G.S..H")
    assert agent.state.v[1:5] == pytest.approx([0.2, 0.4, 0.6, 0.8])
    edit(agent, "#.S#.G")
    assert agent.state.v[[1, 2, 4]] == pytest.approx([0, 0, 0.8])
    agent.run(episodes=5)
    assert agent.error == 0
