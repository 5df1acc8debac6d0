import math

import numpy as np
import pytest

from fabl.errors import InputError
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.bundled import bundled_mazes
from fabl.maze.model import Maze
from fabl.maze.table import GOES_ON, table_of
from learning.worlds import maze_of


def settings_for(name, world, **chosen):
    return resolve(LEARNERS[name], maze_of(world), chosen)


def random_walk(table):
    """The chance of going on from each standing cell to each other, and the start's row."""
    legal = table.legal_moves()
    share = legal / np.maximum(1, legal.sum(axis=1, keepdims=True))
    chain = np.zeros((len(legal), len(legal)))
    chances = share[:, :, None] * table.chance * (table.ending == GOES_ON)
    np.add.at(chain, (np.arange(len(legal))[:, None, None], table.target), chances)
    stands = np.flatnonzero(table.legal)
    return chain[np.ix_(stands, stands)], stands.tolist().index(table.starts[0])


@pytest.mark.parametrize("world", [name for name, maze in bundled_mazes().items() if not maze.rules.endless])
def test_fewer_than_one_random_walk_in_1000_is_cut_off(world):
    chain, start = random_walk(table_of(maze_of(world)))
    limit = min(settings_for(name, world)["max_steps"] for name in ("q-learning", "monte-carlo", "fabl"))
    assert np.linalg.matrix_power(chain, limit)[start].sum() < 1e-3


@pytest.mark.parametrize(("world", "mean"), [("paper-single", 25_248), ("paper-multi", 8788.05)])
def test_the_mean_length_of_a_random_walk(world, mean):
    chain, start = random_walk(table_of(maze_of(world)))
    assert np.linalg.solve(np.eye(len(chain)) - chain, np.ones(len(chain)))[start] == pytest.approx(mean, abs=0.005)


def test_a_choice_beats_the_worlds_setting_for_the_learner_then_for_all_then_the_default():
    maze = Maze(grid=("SG",), settings={"all": {"alpha": 0.2, "gamma": 0.3, "epsilon": 0.4}, "sarsa": {"gamma": 0.6}})
    values = settings_for("sarsa", maze, epsilon=0.7)
    assert [values[name] for name in ("epsilon", "gamma", "alpha", "epsilon_decay")] == [0.7, 0.6, 0.2, 1]


@pytest.mark.parametrize("world", bundled_mazes())
def test_every_learner_has_complete_settings_in_every_bundled_world(world):
    for name, learner in LEARNERS.items():
        assert list(settings_for(name, world)) == [setting.name for setting in learner.settings]


def test_a_predictor_takes_the_painted_policy_where_there_is_one():
    painted = Maze(grid=("S.G",), policy=((1, "R"),))
    assert [settings_for("td-prediction", maze)["policy"] for maze in ("S.G", painted)] == ["random", "painted"]
    assert settings_for("td-prediction", painted, policy="optimal")["policy"] == "optimal"


def test_the_bonus_is_smaller_where_the_goal_is_far():
    assert [settings_for("dyna-q-plus", world)["bonus"] for world in ("dyna", "paper-single")] == [1e-3, 1e-5]


@pytest.mark.parametrize(
    ("world", "rates"), [("dyna", [0.5, 1]), ("gridworld-5x5", [0.001, 0.1]), ("cliff", [5e-6, 0.1])]
)
def test_a_policy_learns_more_slowly_where_rewards_add_up(world, rates):
    assert [settings_for(name, world)["alpha"] for name in ("reinforce", "actor-critic")] == rates


def test_gamma_rises_where_values_would_underflow_but_never_to_1():
    assert settings_for("monte-carlo", "paper-single")["gamma"] == 0.5
    assert 1e-100 < settings_for("monte-carlo", "S" + "." * 500 + "G")["gamma"] ** 501 < 1e-99
    grid = ("S" + "." * 511, *["." * 512] * 510, "G" + "." * 511)
    snake = Maze(grid=grid, thin=("2" * 511 + "0", "0" + "2" * 511) * 256)
    assert settings_for("q-learning", snake)["gamma"] == 0.999


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"alpha": math.nan}, "alpha must be a number from 0.001 to 1, but it is NaN"),
        ({"gamma": math.inf}, "gamma must be a number"),
        ({"epsilon": "high"}, "epsilon must be a number"),
        ({"max_steps": 2.5}, "max_steps must be a whole number"),
        ({"backtrack": 2}, "backtrack must be true or false"),
        ({"exploration": "ucb"}, "exploration must be 'epsilon-greedy' or 'softmax'"),
        ({"lambda": 0.5}, "Q-learning has no setting 'lambda'"),
    ],
)
def test_a_bad_setting_is_refused_by_name(chosen, message):
    with pytest.raises(InputError, match=message):
        settings_for("q-learning", "SG", **chosen)


def test_an_unknown_learner_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"no learner called 'dqn'.*q-learning"):
        LEARNERS.named("dqn")
