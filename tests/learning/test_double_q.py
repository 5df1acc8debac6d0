"""Double Q-learning against sums worked by hand, and against the book's example of maximization bias."""

import numpy as np
import pytest

from fabl.learning.agent import new_agent
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import complete
from fabl.maze.solve import solve
from fabl.maze.table import FELL, GOES_ON, Table
from learning.worlds import LEFT, RIGHT, agent_in, agents_in, edit, walk


def test_a_coin_picks_the_table_to_update_and_the_other_values_its_best_move():
    outcomes = []
    for agent in agents_in("S..G", "double-q", 400, alpha=0.5, gamma=0.5):
        q1, q2 = agent.state.q1, agent.state.q2
        q1[1, [RIGHT, LEFT]], q2[1, [RIGHT, LEFT]] = (8, 4), (2, 6)
        walk(agent, "R")
        outcomes.append((q1[0, RIGHT], q2[0, RIGHT], agent.values()[0, RIGHT]))
    # Q₁ prefers right, which Q₂ values at 2: 0.5 × 0.5 × 2. Q₂ prefers left, which Q₁ values at 4: 0.5 × 0.5 × 4.
    assert set(outcomes) == {(0.5, 0, 0.25), (0, 1, 0.5)}
    assert outcomes.count((0.5, 0, 0.25)) == pytest.approx(200, abs=30)  # three standard deviations


def test_an_update_tells_how_the_shown_value_follows_from_it():
    agent = agent_in("SG", "double-q", alpha=0.5)
    agent.watch(0, 1)
    walk(agent, "R")
    update = agent.update_of(agent.notes()[0].tolist())
    assert (update["new"], update["other"], update["mean"], agent.values()[0, RIGHT]) == (0.5, 0, 0.25, 0.25)


def test_both_tables_reach_the_optimal_values_before_and_after_an_edit():
    agent = agent_in("S..G/.##./....", "double-q", epsilon=1)
    for world in ("S.#G/.##./....", "S..G/.##./...."):
        edit(agent, world)
        agent.run(100_000)
        for table in (agent.state.q1, agent.state.q2, agent.values()):
            np.testing.assert_allclose(table, solve(agent.table, 0.95).q, atol=1e-9)


def biased_world():
    """Example 6.7. From A, right ends with 0 and left leads to B. Each of B's ten actions ends with a mean of −0.1.

    The book's reward is normal with a variance of 1. Ours is 0.9 or −1.1, which has that mean and that variance.
    """
    target, reward, ending = (
        np.full((3, 10, 2), 2, np.uint32),
        np.zeros((3, 10, 2)),
        np.full((3, 10, 2), FELL, np.uint8),
    )
    target[0, 0], ending[0, 0], reward[1] = 1, GOES_ON, (0.9, -1.1)
    legal = np.array([0b11, 2**10 - 1, 0], np.uint32)
    return Table(legal, target, reward, ending, np.full((3, 10, 2), 0.5), np.zeros(1, np.uint32), np.ones(1))


def share_of_left(name):
    learner, world = LEARNERS[name], biased_world()
    settings = complete(learner, {"alpha": 0.1, "gamma": 1, "epsilon": 0.1}, {})
    return np.mean(
        [new_agent(world, learner, settings, seed).run(episodes=300)["steps"] == 2 for seed in range(1000)], 0
    )


def test_it_lacks_the_maximization_bias_of_q_learning():
    single, double = share_of_left("q-learning"), share_of_left("double-q")
    # Figure 6.5: both begin at a half. Q-learning first goes left nearly always, and the best share is 5%.
    assert single.max() > 0.85
    assert double.max() < 0.6
    assert 0.05 < double[-50:].mean() < 0.09 < single[-50:].mean()
