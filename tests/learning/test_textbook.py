"""Sarsa, traces and planning, and the results that Sutton and Barto give for them."""

import numpy as np
import pytest

from fabl.learning.values import CEILING
from fabl.maze.solve import solve
from learning.worlds import LEFT, RIGHT, agent_in, agents_in, edit, learnt, maze_of, walk


def workings(agent):
    return agent.workings().tolist()


@pytest.mark.parametrize(
    ("name", "chosen", "future"),
    [
        ("q-learning", {}, 4),
        ("sarsa", {}, 2),
        ("expected-sarsa", {"epsilon": 0.5}, 0.75 * 4 + 0.25 * 2),
        ("expected-sarsa", {"exploration": "softmax", "temperature": 2 / np.log(4)}, 0.8 * 4 + 0.2 * 2),
    ],
)
def test_each_one_step_rule_has_its_own_view_of_the_next_cell(name, chosen, future):
    agent = agent_in("S..G", name, alpha=1, gamma=0.5, **chosen)
    agent.values()[1, [RIGHT, LEFT]] = 4, 2
    walk(agent, "RL")
    assert agent.values()[0, RIGHT] == pytest.approx(0.5 * future)


def test_watkins_cuts_the_traces_at_a_move_that_is_not_greedy():
    agent = agent_in("S..G", "q-lambda", alpha=1, gamma=1, lambda_=0.5)
    agent.values()[1, LEFT] = 0.25
    walk(agent, "RRR")
    # The start learns 0.25 from the best move of cell 1, and nothing from the goal, as the agent made another.
    assert learnt(agent) == {(0, "R"): 0.25, (1, "L"): 0.25, (1, "R"): 0.5, (2, "R"): 1}


def test_traces_fade_behind_the_agent():
    agent = agent_in("S...G", "q-lambda", gamma=1, lambda_=0.5)
    walk(agent, "RRR")
    assert workings(agent) == [0.25, 0.5, 1, 0, 0]


def test_only_live_traces_cost_anything():
    agent = agent_in("S" + "." * 500 + "G", "q-lambda", gamma=0.5, lambda_=0.5)
    walk(agent, "R" * 500)
    assert agent.state.z.length[0] == 167  # 0.25¹⁶⁶ is the last power above 1e-100
    walk(agent, "R")
    assert agent.progress.updates == 500 + 167


def test_accumulating_traces_that_diverge_stay_finite():
    maze = maze_of("S..#G", step_reward=-1)
    agent = agent_in(maze, "sarsa-lambda", alpha=1, gamma=0.99, lambda_=1, traces="accumulating", max_steps=10**6)
    agent.run(20_000)
    assert max(map(abs, learnt(agent).values())) == CEILING


def test_planning_is_labelled_counted_and_shown():
    agent = agent_in("S..G", "dyna-q", planning_steps=50)
    agent.watch(2, 1000)
    walk(agent, "RRR")
    formulas = [agent.learner.formulas[int(note[2])] for note in agent.notes()]
    assert [formula.remark.startswith("Planning") for formula in formulas[:2]] == [False, True]
    assert agent.progress.updates == 3 * 51
    assert workings(agent) == [1, 1, 1, 0]


@pytest.mark.parametrize("name", ["dyna-q", "prioritized-sweeping"])
def test_planning_leaves_the_first_walk_as_it_was(name):
    planner, plain = (agent_in("dyna", learner, 2).lead(10**5, episodes=1)[1] for learner in (name, "q-learning"))
    assert planner.tolist() == plain.tolist()


def test_prioritized_sweeping_updates_the_largest_error_first():
    rewards = np.random.default_rng(0).permutation(30) + 1.0
    maze = maze_of("S" + "." * 30 + "G").model_copy(update={"rewards": tuple(enumerate(rewards.tolist(), start=1))})
    agent = agent_in(maze, "prioritized-sweeping", alpha=1, gamma=0)
    agent.configure({**agent.settings, "planning_steps": 0})  # fills the queue
    walk(agent, "R" * 30)
    agent.configure({**agent.settings, "planning_steps": 1})
    walk(agent, "R")
    for done in range(1, 6):
        assert sorted(learnt(agent).values()) == list(range(31 - done, 31))
        walk(agent, "RL"[(done + 1) % 2])


@pytest.mark.parametrize("name", ["dyna-q", "prioritized-sweeping"])
def test_planners_reach_the_optimal_values_before_and_after_an_edit(name):
    agent = agent_in(maze_of("S..G/.##./....", bump=True), name, epsilon=1, planning_steps=20)
    for world in ("S..G/.##./....", "S.#G/.##./....", "S.../.#H./..G."):
        edit(agent, world, bump=True)
        agent.run(20_000)
        visited = agent.log.last_visit > agent.steps - 10_000
        np.testing.assert_allclose(agent.values()[visited], solve(agent.table, 0.95).q[visited], atol=1e-6)


@pytest.mark.parametrize(("name", "mean"), [("q-learning", -50), ("sarsa", -28), ("expected-sarsa", -21)])
def test_returns_on_the_cliff(name, mean):
    returns = [agent.run(episodes=500)["reward"][400:].mean() for agent in agents_in("cliff", name, 200)]
    # The reference is a rounded mean of 40 trials.
    assert np.mean(returns) == pytest.approx(mean, abs=0.5 + 3 * np.std(returns) * np.sqrt(1 / 40 + 1 / 200))


def test_q_learning_learns_the_edge_of_the_cliff():
    assert {agent.run(episodes=500)["route"][-1] for agent in agents_in("cliff", "q-learning", 40)} == {13}


@pytest.mark.parametrize(("planning_steps", "episodes"), [(0, 25), (5, 5), (50, 3)])
def test_planning_shortens_learning_in_the_dyna_maze(planning_steps, episodes):
    agents = agents_in("dyna", "dyna-q", 200, planning_steps=planning_steps)
    curve = np.mean([agent.run(episodes=50)["steps"] for agent in agents], axis=0)
    # The book reads its figures off a plot. We take the first episode with a mean under twice the shortest path.
    assert (curve < 28).argmax() + 1 == pytest.approx(episodes, rel=0.2)
