"""The paper's three learners and our conventions, on examples small enough to work by hand."""

import numpy as np
import pytest

from fabl.learning.route import LOOPS
from fabl.learning.state import arrays_of
from fabl.learning.values import FLOOR
from fabl.maze.paths import shortest_steps
from fabl.maze.table import CUT_OFF, FELL
from learning.worlds import LEFT, RIGHT, agent_in, learnt, maze_of, walk


def test_fabl_weakens_the_other_actions_of_visited_cells_only():
    agent = agent_in("S./.G", "fabl", alpha=0.5)
    walk(agent, "RDDR")
    # Right from S gets 0.5, and then loses half. The second episode never visits cell 1.
    assert learnt(agent) == {(0, "R"): 0.25, (0, "D"): 0.5, (1, "D"): 0.5, (2, "R"): 0.5}


@pytest.mark.parametrize(("goal_reward", "value"), [(10, 5), (0, 0.5), (-1, 0.5)])
def test_fabl_ignores_costs_and_needs_a_positive_reward(goal_reward, value):
    agent = agent_in(maze_of("S.G", step_reward=-1, goal_reward=goal_reward), "fabl", alpha=0.5)
    walk(agent, "RR")
    assert learnt(agent) == {(0, "R"): value, (1, "R"): value}


def test_first_visit_monte_carlo_skips_the_later_visit():
    agent = agent_in("S..G", "monte-carlo", alpha=0.5, gamma=0.9, first_visit=True)
    walk(agent, "RRLRR")
    # Right from cell 1 was steps 2 and 4. Only step 2 counts: 0.5 × 0.9³.
    assert learnt(agent) == pytest.approx({(0, "R"): 0.32805, (1, "R"): 0.3645, (2, "L"): 0.405, (2, "R"): 0.5})


@pytest.mark.parametrize("name", ["q-learning", "sarsa", "expected-sarsa", "sarsa-lambda", "q-lambda", "dyna-q"])
def test_a_terminal_state_is_worth_nothing_whatever_the_starting_value(name):
    agent = agent_in("SG", name, initial_value=5, alpha=1, gamma=0.9)
    agent.run(1)
    assert learnt(agent) == {(0, "R"): 1}  # not 1 + 0.9 × 5


@pytest.mark.parametrize("name", ["q-learning", "sarsa", "expected-sarsa", "sarsa-lambda", "q-lambda", "dyna-q"])
def test_an_episode_that_is_cut_off_still_bootstraps_and_is_no_success(name):
    agent = agent_in("S..G", name, max_steps=1, alpha=1, gamma=0.9, epsilon=0)
    agent.values()[1, RIGHT] = 0.9
    assert agent.run(1)["ending"].tolist() == [CUT_OFF]
    assert agent.values()[0, RIGHT] == pytest.approx(0.9 * 0.9)
    assert agent.progress.goals == 0


def test_when_cut_off_monte_carlo_uses_the_rewards_it_saw_and_fabl_learns_nothing():
    maze = maze_of("S..G", step_reward=-1)
    monte_carlo = agent_in(maze, "monte-carlo", max_steps=2, alpha=1, gamma=0.5)
    fabl = agent_in(maze, "fabl", max_steps=2)
    walk(monte_carlo, "RR"), walk(fabl, "RR")
    assert learnt(monte_carlo) == {(0, "R"): -1 - 0.5, (1, "R"): -1}
    assert learnt(fabl) == {}


def test_reaching_the_goal_on_the_last_allowed_step_is_a_success():
    agent = agent_in("S.G", "fabl", max_steps=2)
    walk(agent, "RR")
    assert agent.progress.goals == 1


@pytest.mark.parametrize(
    ("best", "fault", "states"),
    [
        ({0: RIGHT, 1: LEFT}, "loops", [0, 1, 0]),
        ({0: RIGHT}, "unlearnt", [0, 1]),
        ({0: RIGHT, 1: 2}, "falls", [0, 1, 5]),
        ({0: RIGHT, 1: RIGHT, 2: RIGHT}, None, [0, 1, 2, 3]),
    ],
)
def test_the_greedy_route_stops_at_once_and_says_why(best, fault, states):
    agent = agent_in("S..G/#H##", "q-learning")
    for state, action in best.items():
        agent.values()[state, action] = 1e-200
    assert (agent.route().fault, agent.route().states.tolist()) == (fault, states)


def test_the_greedy_route_takes_the_first_of_equals_and_an_episode_logs_its_fault():
    agent = agent_in("S./.G", "fabl", max_steps=1)
    agent.values()[0, [1, 2]] = agent.values()[1, LEFT] = agent.values()[2, RIGHT] = 1
    assert agent.run(1)["route"].tolist() == [LOOPS]


def test_q_learning_finds_the_route_down_a_corridor_of_200_cells():
    agent = agent_in("S" + "." * 198 + "G", "q-learning")
    routes = agent.run(episodes=210)["route"]
    # A value moves back one cell an episode at least, and shrinks by αγ each time: about 1e-64 at the start.
    assert routes[-1] == 199
    assert 150 < (routes > 0).argmax() < 200


def test_values_below_the_floor_become_zero():
    agent = agent_in("S./.G", "fabl", alpha=0.5)
    walk(agent, "RD" + "DR" * 995)
    assert FLOOR == 1e-300 < agent.values()[0, RIGHT] == 0.5**996
    walk(agent, "DR")
    assert agent.values()[0, RIGHT] == 0


@pytest.mark.parametrize("name", ["q-learning", "monte-carlo", "sarsa-lambda", "q-lambda", "dyna-q"])
def test_decay_for_20000_steps_leaves_no_denormal_float(name):
    agent = agent_in("S....G", name, alpha=0.5, gamma=0.5, initial_value=1, max_steps=100_000)
    walk(agent, "RRR")
    for moves in ["RL" * 50] * 200 + ["RR"]:
        walk(agent, moves)
        numbers = np.abs(np.concatenate([array.ravel() for array, _ in arrays_of(agent.state)]))
        assert not ((numbers > 0) & (numbers < np.finfo(float).smallest_normal)).any()


def test_between_two_rows_of_holes_the_goal_is_near_and_never_found():
    maze = maze_of("/".join(["H" * 13, "S" + "." * 11 + "G", "H" * 13]))
    agent = agent_in(maze, "q-learning")
    # A random walk gets through about once in 3.7¹² ≈ 7 million tries.
    assert set(agent.run(episodes=1000)["ending"]) == {FELL}
    assert (shortest_steps(maze), agent.progress.goals, agent.progress.falls) == (12, 0, 1000)


def test_the_three_walk_the_same_first_episode():
    walks = [
        agent_in("paper-multi", name, 3).lead(10**6, episodes=1)[1] for name in ("q-learning", "monte-carlo", "fabl")
    ]
    assert len(walks[0]) > 48
    assert walks[0].tolist() == walks[1].tolist() == walks[2].tolist()


def test_fabls_update_costs_no_more_than_the_walk():
    agent = agent_in("/".join(["S.G" + "." * 97] + ["." * 100] * 99), "fabl")
    walk(agent, "RLRR")
    assert agent.progress.updates == 2 + 3  # the legal moves of the two cells visited
