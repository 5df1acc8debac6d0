"""Our learners in Gymnasium's environments, checked by walking their policies there."""

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Discrete
from gymnasium.wrappers import TransformReward

import fabl
import fabl.gym
from learning.worlds import maze_of

TAXI = f"Taxi-v{max(spec.version for spec in gymnasium.registry.values() if spec.name == 'Taxi')}"


class Fork(gymnasium.Env):
    """From state 0, each of two actions ends the episode."""

    observation_space, action_space = Discrete(3), Discrete(2)
    initial_state_distrib = (1, 0, 0)

    def __init__(self, first=((1, 1, 0, True),), second=((1, 2, 1, True),), **changes):
        self.P = {0: {0: first, 1: second}}
        vars(self).update(changes)


def walk(env, policy):
    """The steps to a goal from where the environment stands, or None."""
    state = env.unwrapped.s
    for steps in range(1, 1000):
        state, reward, terminated, truncated, _ = env.step(int(policy[state]))
        if terminated or truncated:
            return steps if terminated and reward > 0 else None
    raise AssertionError("The episode never ends.")


@pytest.mark.parametrize("masked", [True, False])
def test_success_on_taxi_is_what_the_policy_does_there_from_each_start(masked):
    env = gymnasium.make(TAXI)
    trial, walks = fabl.gym.train(env, "fabl", episodes=100, masked=masked), []
    for start in np.flatnonzero(env.unwrapped.initial_state_distrib):
        env.reset()
        env.unwrapped.s = start
        walks.append(walk(env, trial.policy))
    arrivals = [steps for steps in walks if steps]
    assert 0 < len(arrivals) < len(walks) == 300
    assert (trial.success, trial.steps_to_goal) == pytest.approx((len(arrivals) / 300, np.mean(arrivals)))
    assert (trial.settings["max_steps"], max(trial.steps)) == (200, 200)
    assert (min(trial.returns) < -200) != masked  # only an action outside the mask costs 10


def test_success_on_a_slippery_lake_agrees_with_walks_there():
    env = gymnasium.make("FrozenLake-v1")
    trial = fabl.gym.train(env, "value-iteration", gamma=0.99)
    env.reset(seed=0)
    walks = [(walk(env, trial.policy), env.reset())[0] for _ in range(1000)]
    assert trial.success == pytest.approx(np.mean([steps is not None for steps in walks]), abs=0.04)
    assert trial.q[0].max() == pytest.approx(0.542026, abs=5e-7)
    assert np.isnan(trial.q[5]).all()  # a hole


# Monte Carlo, on defaults made for mazes, does not: docs/python.md has its figures.
@pytest.mark.parametrize(
    "name", [name for name, row in fabl.LEARNERS.items() if name not in ("monte-carlo", "tile-q") and not row.predicts]
)
def test_a_learner_solves_taxi_from_every_start(name):
    trial = fabl.gym.train(TAXI, name, episodes=10_000 if fabl.LEARNERS[name].walks else 100)
    assert trial.success > 0.99


def test_a_predictor_gives_values_and_no_success():
    lake = gymnasium.make("FrozenLake-v1")
    trial = fabl.gym.train(lake, "policy-evaluation", gamma=0.99, policy="optimal")
    assert (trial.q, trial.policy, trial.success, trial.steps_to_goal) == (None,) * 4
    assert trial.v[0] == pytest.approx(0.542026, abs=5e-7)
    assert trial.error[-1] < 1e-6 < trial.error[0]
    assert trial.chances[0].tolist() == [1, 0, 0, 0]
    assert np.isnan([trial.v[5], *trial.chances[5]]).all()  # a hole


def test_a_function_is_refused_in_words():
    with pytest.raises(fabl.InputError, match="takes a learner's name"):
        fabl.gym.train(TAXI, lambda V, s: None)


def test_tiles_need_a_map():
    with pytest.raises(fabl.InputError, match="cells of a map, which TaxiEnv lacks"):
        fabl.gym.train(TAXI, "tile-q")
    first = fabl.gym.train("CliffWalking-v1", "tile-q", episodes=1, max_steps=1, tilings=1, tile_size=2)
    assert np.nonzero(first.q < 0)[0].tolist() == [24, 25, 36]  # the start's tile, without its cliff


def test_a_maze_keeps_its_noise_and_its_lack_of_an_end():
    named = fabl.gym.train("fabl/noisy-v0", "q-learning", episodes=50, goals=[13])
    assert named.returns == fabl.train("noisy", "q-learning", episodes=50).returns
    assert fabl.gym.train("fabl/gridworld-5x5-v0", "q-learning", episodes=1).success is None


def test_the_cliff_has_a_goal_though_reaching_it_costs():
    trial = fabl.gym.train("CliffWalking-v1", "q-learning", gamma=1)
    assert (trial.success, trial.steps_to_goal, all(trial.reached_goal)) == (1, 13, True)


def test_a_hole_is_no_goal_and_the_limit_is_neither():
    trial = fabl.gym.train(gymnasium.make("FrozenLake-v1", max_episode_steps=12), "q-learning")
    assert trial.reached_goal == [reward == 1 for reward in trial.returns]
    assert set(zip(trial.reached_goal, trial.cut_off, strict=True)) == {(True, False), (False, True), (False, False)}
    assert max(trial.steps) == 12


@pytest.mark.parametrize("rewards", [(0, 0, -1), (1, 0.5, 0), (-1, 1, 0), (0, -1, 0), (0, 0, 0)])
def test_only_the_lakes_goal_is_a_success_whatever_it_pays(rewards):
    env = gymnasium.make("FrozenLake-v1", reward_schedule=rewards)
    trial, goals = fabl.gym.train(env, "fabl", episodes=300), 0
    env.reset(seed=0)
    for _ in range(500):
        state, ended = env.reset()[0], False
        while not ended:
            state, _, terminated, truncated, _ = env.step(int(trial.policy[state]))
            ended = terminated or truncated
        goals += state == 15
    assert 0 < sum(trial.reached_goal) < 250
    assert trial.success == pytest.approx(goals / 500, abs=0.06)


def test_a_lake_whose_goal_is_cut_off_has_no_success():
    trial = fabl.gym.train(gymnasium.make("FrozenLake-v1", desc=["SHG"], reward_schedule=(0, 0, -1)), "q-learning")
    assert (trial.success, any(trial.reached_goal)) == (0, False)


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({}, 2000),
        ({"max_episode_steps": 5000}, 5000),
        ({"max_episode_steps": 7}, 7),
        ({"max_steps": 5000}, 5000),
        ({"max_steps": 9, "max_episode_steps": 5000}, 9),
    ],
)
def test_a_maze_truncates_at_the_limit_that_was_asked_for(options, limit):
    made = gymnasium.make("fabl/corridor-v0", **options)
    for env in (made, gymnasium.make(made.spec)):
        env.reset()
        assert next(steps for steps in range(1, 10_000) if env.step(3)[3]) == limit
        assert fabl.gym.train(env, "q-learning", episodes=1).settings["max_steps"] == limit


@pytest.mark.parametrize("world", ["holes", "frozen-lake-4x4", "cliff"])
def test_a_maze_trains_as_it_does_without_gymnasium(world):
    inside, outside = fabl.gym.train(f"fabl/{world}-v0", "sarsa", seed=3), fabl.train(world, "sarsa", seed=3)
    assert (inside.settings, inside.steps, inside.returns) == (outside.settings, outside.steps, outside.returns)


@pytest.mark.parametrize("goals", [None, [1]])
def test_without_the_mask_a_maze_lets_the_learner_bump(goals):
    env = fabl.gym.MazeEnv(maze_of("SG"))
    assert set(fabl.gym.train(env, "fabl", goals=goals).steps) == {1}
    assert max(fabl.gym.train(env, "fabl", goals=goals, masked=False).steps) > 1


def test_goals_can_be_named():
    assert [fabl.gym.train(Fork(), "fabl", goals=goals).policy[0] for goals in (None, [1])] == [1, 0]


def test_a_policy_that_never_arrives_has_no_success():
    trial = fabl.gym.train(fabl.gym.MazeEnv(maze_of("S#G")), "fabl", episodes=1)
    assert (trial.success, trial.steps_to_goal) == (0, None)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "CartPole-v1", "Discrete observations and actions"),
        (lambda: fabl.load_maze("loops"), "not a Maze"),
        (lambda: TransformReward(gymnasium.make(TAXI), abs), "wrapper TransformReward"),
        (lambda: gymnasium.make(TAXI, fickle_passenger=True), "fickle passenger"),
        (lambda: Fork(second=[(1, 2, 0, True)]), "nothing marks a goal"),
        (lambda: Fork(action_space=Discrete(32)), "the limit is 31"),
        (lambda: Fork(action_space=Discrete(3)), r"P\[0\]\[2\] must be a list"),
        (lambda: Fork(initial_state_distrib=[1, 1, 0]), "3 chances that sum to 1"),
        (lambda: Fork(action_mask=lambda state: [0, 0]), "allows no action"),
        (lambda: Fork(first=[(0.5, 1, 0, True)]), r"chances in P\[0\]\[0\]"),
        (lambda: Fork(first=[(1, 3, 0, True)]), "states from 0 to 2"),
        (lambda: Fork(first=[(1, 1, np.nan, True)]), "finite rewards"),
    ],
)
def test_what_cannot_be_trained_on_is_refused_with_the_cause(make, cause):
    with pytest.raises(fabl.InputError, match=cause):
        fabl.gym.train(make(), "q-learning")
