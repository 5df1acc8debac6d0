import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learning.peer import Peer
from learning.worlds import agent_in, learnt, maze_of

VARIANTS = [
    ("q-learning", {}),
    ("monte-carlo", {}),
    ("monte-carlo", {"first_visit": True, "gamma": 0.9, "max_steps": 5000}),  # its policy can loop
    ("fabl", {}),
    ("fabl-distance", {"gamma": 0.5}),  # its powers are exact, however they are multiplied out
    ("fabl-steps", {}),
    ("sarsa", {}),
    ("sarsa-lambda", {}),
    ("sarsa-lambda", {"traces": "accumulating", "lambda": 0.5}),
    ("q-lambda", {}),
]


def assert_alike(maze, name, seed, episodes, chosen):
    agent = agent_in(maze, name, seed, **chosen)
    peer = Peer(maze.grid, name, seed, agent.settings, maze.rules.step_reward)
    assert agent.run(episodes=episodes)["steps"].tolist() == peer.run(episodes)
    values = {(row * maze.cols + col, "URDL"[action]): q for ((row, col), action), q in peer.q.items() if q}
    assert learnt(agent) == values


@pytest.mark.parametrize(("name", "chosen"), VARIANTS)
def test_walks_and_values_equal_the_peers_bit_for_bit(name, chosen):
    assert_alike(maze_of("one-route"), name, 7, 12, chosen)


@given(
    inside=st.text("....#H", min_size=13, max_size=13),
    variant=st.sampled_from(VARIANTS),
    seed=st.integers(0, 2**32 - 1),
    epsilon=st.sampled_from([0, 0.1, 1]),
    step_reward=st.sampled_from([0, -0.25]),
    max_steps=st.sampled_from([3, 60]),
)
@settings(max_examples=150)
def test_so_they_do_with_holes_costs_and_cut_offs(inside, variant, seed, epsilon, step_reward, max_steps):
    cells = f"S.{inside}G"
    maze = maze_of("/".join(cells[row : row + 4] for row in range(0, 16, 4)), step_reward=step_reward)
    assert_alike(maze, variant[0], seed, 10, {**variant[1], "epsilon": epsilon, "max_steps": max_steps})
