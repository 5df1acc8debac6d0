"""Each rule against a plain version of the book's box, on the same walk."""

import numpy as np
import pytest

from exact import Exact
from fabl.maze.model import Maze, Rules
from learning.worlds import LEFT, RIGHT, agent_in, learnt, walk

WORLD = Maze(grid=("S..#.", ".#...", "..H#.", "....G"), rewards=((2, -0.5),), rules=Rules(step_reward=-0.1, bump=True))
ALPHA, GAMMA = 0.2, 0.9


def walked(name, episodes=30, **settings):
    """The agent, and its episodes as lists of (s, a, r, s′), where s′ is None at the end."""
    agent = agent_in(WORLD, name, 3, **{"alpha": ALPHA, "gamma": GAMMA, **settings})
    finished, moves = agent.lead(10**6, episodes)
    exact, walks = Exact(WORLD), []
    for actions in np.split(moves, finished["end_step"][:-1]):
        state, steps = exact.start, []
        for action in actions:
            onward = None if exact.ends[state, action] else exact.onward[state, action].argmax()
            steps.append((state, action, exact.reward[state, action], onward))
            state = onward
        assert state is None
        walks.append(steps)
    return agent, walks


def assert_same(ours, theirs):
    known = np.isfinite(ours)
    assert np.count_nonzero(ours[known]) > 10
    np.testing.assert_allclose(ours[known], np.broadcast_to(theirs, ours.shape)[known], atol=1e-12)


def return_from(steps):
    return sum(GAMMA**time * reward for time, (_, _, reward, _) in enumerate(steps))


def softmax(preferences):
    return np.exp(preferences) / np.exp(preferences).sum()


@pytest.mark.parametrize("lambda_", [0, 0.8])
def test_td_lambda(lambda_):
    agent, walks = walked("td-prediction", lambda_=lambda_)
    v = np.zeros(WORLD.size)
    for steps in walks:
        z = np.zeros(WORLD.size)
        for state, _, reward, onward in steps:
            z = GAMMA * lambda_ * z + (np.arange(WORLD.size) == state)
            v += ALPHA * (reward + (0 if onward is None else GAMMA * v[onward]) - v[state]) * z
    assert_same(agent.values(), v[:, None])


@pytest.mark.parametrize("first_visit", [False, True])
def test_monte_carlo_prediction(first_visit):
    agent, walks = walked("monte-carlo-prediction", first_visit=first_visit)
    v = np.zeros(WORLD.size)
    for steps in walks:
        for time, (state, *_) in reversed(list(enumerate(steps))):
            if not first_visit or state not in [step[0] for step in steps[:time]]:
                v[state] += ALPHA * (return_from(steps[time:]) - v[state])
    assert_same(agent.values(), v[:, None])


@pytest.mark.parametrize("n", [2, 5, 200])
def test_n_step_sarsa(n):
    agent, walks = walked("n-step-sarsa", n=n, epsilon=0.5)
    q = np.zeros((WORLD.size, 4))
    for steps in walks:
        for time, (state, action, *_) in enumerate(steps):
            g = return_from(steps[time : time + n]) + (GAMMA**n * q[steps[time + n][:2]] if steps[time + n :] else 0)
            q[state, action] += ALPHA * (g - q[state, action])
    assert_same(agent.values(), q)


def test_n_step_sarsa_bootstraps_when_it_is_cut_off():
    agent = agent_in("S...G", "n-step-sarsa", n=5, alpha=1, gamma=0.5, epsilon=0, max_steps=2)
    agent.values()[2, RIGHT] = 8
    walk(agent, "RR")
    assert learnt(agent) == {(0, "R"): 2, (1, "R"): 4, (2, "R"): 8}


@pytest.mark.parametrize(("tilings", "size"), [(3, 3), (4, 2), (1, 3), (8, 16)])
def test_tile_coding_with_weights(tilings, size):
    agent, walks = walked("tile-q", tilings=tilings, tile_size=size, epsilon=0.7)
    features = np.zeros((WORLD.size, tilings, 4, 4))
    for state, tiling in np.ndindex(WORLD.size, tilings):
        row, col = (np.array(divmod(state, WORLD.cols)) + tiling * size // tilings) // size
        features[state, tiling, row, col] = 1
    features = features.reshape(WORLD.size, -1)
    weights = np.zeros((features.shape[1], 4))
    for state, action, reward, onward in (step for steps in walks for step in steps):
        target = reward + (0 if onward is None else GAMMA * (features[onward] @ weights).max())
        weights[:, action] += ALPHA / tilings * (target - features[state] @ weights[:, action]) * features[state]
    assert_same(agent.values(), features @ weights)
    assert agent.workings().tolist() == (features @ features[state] / tilings).tolist()


@pytest.mark.parametrize("baseline", [True, False])
def test_reinforce(baseline):
    agent, walks = walked("reinforce", baseline=baseline, alpha=0.02, value_alpha=0.3)
    v, h = np.zeros(WORLD.size), np.zeros((WORLD.size, 4))
    for steps in walks:
        for time, (state, action, *_) in reversed(list(enumerate(steps))):
            g = return_from(steps[time:])
            h[state] += 0.02 * (g - baseline * v[state]) * (np.eye(4)[action] - softmax(h[state]))
            v[state] += 0.3 * (g - v[state])
    assert_same(agent.policy(), h)
    assert_same(agent.values(), v[:, None])


def test_actor_critic():
    agent, walks = walked("actor-critic", value_alpha=0.3)
    v, h = np.zeros(WORLD.size), np.zeros((WORLD.size, 4))
    for state, action, reward, onward in (step for steps in walks for step in steps):
        error = reward + (0 if onward is None else GAMMA * v[onward]) - v[state]
        v[state] += 0.3 * error
        h[state] += ALPHA * error * (np.eye(4)[action] - softmax(h[state]))
    assert_same(agent.policy(), h)
    assert_same(agent.values(), v[:, None])
    np.testing.assert_allclose(agent.chances()[0], softmax(h[0]))


def test_an_actor_moves_with_the_chances_that_it_shows():
    agent = agent_in("HSG", "actor-critic", alpha=1e-9)
    agent.policy()[1, [RIGHT, LEFT]] = np.log([3, 1])
    assert agent.chances()[1] == pytest.approx([0, 0.75, 0, 0.25])
    assert agent.run(episodes=20_000)["reward"].mean() == pytest.approx(0.75, abs=0.01)


def test_an_actor_has_a_route_through_a_cell_with_only_one_move():
    agent = agent_in("S.G", "actor-critic")
    assert agent.route().fault == "unlearnt"
    assert walk(agent, "RR")["route"].tolist() == [agent.route().steps] == [2]


def test_dyna_q_plus_gives_an_untried_move_the_bonus_for_its_age():
    agent = agent_in("S..G", "dyna-q-plus", alpha=1, gamma=0, bonus=0.5, planning_steps=500)
    walk(agent, "RRLR")
    # After four steps: the moves of steps 1 and 3, and the two that it has never made.
    ages = {(0, "R"): 3, (2, "L"): 1, (1, "L"): 4, (2, "R"): 4}
    assert learnt(agent) == pytest.approx({move: 0.5 * age**0.5 for move, age in ages.items()})
