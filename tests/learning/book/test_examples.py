"""The book's examples, as docs/methods.md reports them. Seeds are 1 to 200."""

import random
from collections import defaultdict

import numpy as np
import pytest

from exact import HEADINGS
from fabl.learning.agent import new_agent
from fabl.maze.model import MOVES
from fabl.maze.prediction import prediction_of
from fabl.maze.table import FELL, table_of
from learning.worlds import agent_in, edit, learnt, maze_of, steps_to_route, walk

SEEDS = range(1, 201)


def agents(world, name, **settings):
    first = agent_in(world, name, **settings)
    return [new_agent(first.table, first.learner, first.settings, seed) for seed in SEEDS]


def top_row(agent, cols):
    return agent.state.v[:cols].tolist()


@pytest.mark.parametrize(
    ("world", "policy", "gamma", "row"),
    [
        ("gridworld-5x5", "random", 0.9, [3.3, 8.8, 4.4, 5.3, 1.5]),
        ("gridworld-5x5", "optimal", 0.9, [22.0, 24.4, 22.0, 19.4, 17.5]),
        ("gridworld-4x4", "random", 1, [0, -14, -20, -22]),
        ("random-walk", "random", 1, [0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0]),
    ],
)
def test_examples_3_5_and_3_8_and_4_1_and_6_2_exact_values(world, policy, gamma, row):
    assert prediction_of(table_of(maze_of(world)), policy, gamma).values[: len(row)] == pytest.approx(row, abs=0.05)
    sweeper = agent_in(world, "policy-evaluation", policy=policy)
    sweeper.run(episodes=1000)
    assert top_row(sweeper, len(row)) == pytest.approx(row, abs=0.05)


def test_example_3_5_is_also_learnt_by_walking():
    learners = agents("gridworld-5x5", "td-prediction", alpha=0.005)[:20]
    for agent in learners:
        agent.run(episodes=1000)
    assert np.mean([top_row(agent, 5) for agent in learners], axis=0) == pytest.approx(
        [3.3, 8.8, 4.4, 5.3, 1.5], abs=0.1
    )


def test_example_4_1_after_three_sweeps():
    sweeper = agent_in("gridworld-4x4", "policy-evaluation")
    sweeper.run(episodes=3)
    assert top_row(sweeper, 4) == [0, -2.4375, -2.9375, -3]


@pytest.mark.parametrize(
    ("name", "alpha", "reference"),
    [
        ("td-prediction", 0.05, 0.036),
        ("td-prediction", 0.1, 0.056),
        ("td-prediction", 0.15, 0.071),
        ("monte-carlo-prediction", 0.01, 0.097),
        ("monte-carlo-prediction", 0.02, 0.084),
        ("monte-carlo-prediction", 0.04, 0.110),
    ],
)
def test_example_6_2_errors_after_100_episodes(name, alpha, reference):
    errors = [agent.run(episodes=100)["error"][-1] for agent in agents("random-walk", name, alpha=alpha)]
    assert np.mean(errors) == pytest.approx(reference, abs=3 * np.std(errors) / np.sqrt(len(SEEDS)) + 0.0005)


def plain_sarsa_in_the_wind(seed, episodes):
    """The steps of each episode, by a program that shares nothing with the lab."""
    chance, wind, q, lengths = random.Random(seed), [0, 0, 0, 1, 1, 1, 2, 2, 1, 0], defaultdict(lambda: [0.0] * 4), []

    def choose(cell):
        best = max(q[cell]) if chance.random() >= 0.1 else -np.inf
        return chance.choice([move for move in range(4) if q[cell][move] >= best])

    for _ in range(episodes):
        cell, steps = (3, 0), 0
        move = choose(cell)
        while cell != (3, 7):
            down, across = HEADINGS[move]
            onward = min(max(cell[0] + down - wind[cell[1]], 0), 6), min(max(cell[1] + across, 0), 9)
            next_move = choose(onward)
            q[cell][move] += 0.5 * (-1 + q[onward][next_move] - q[cell][move])
            cell, move, steps = onward, next_move, steps + 1
        lengths.append(steps)
    return lengths


def test_example_6_5_sarsa_ends_above_the_books_17_steps_as_a_plain_program_does():
    ours = np.mean([agent.run(episodes=500)["steps"][400:] for agent in agents("windy", "sarsa")])
    plain = np.mean([plain_sarsa_in_the_wind(seed, 500)[400:] for seed in SEEDS[:20]])
    greedy = np.mean([agent.run(episodes=500)["steps"][400:] for agent in agents("windy", "q-learning")])
    assert (ours, plain, greedy) == pytest.approx((20.3, 20.3, 17.2), abs=0.8)


def test_example_6_7_q_learning_is_drawn_to_the_noise_for_longer():
    q, double = (
        np.mean([agent.run(episodes=300)["ending"] == FELL for agent in agents("noisy", name)], axis=0)
        for name in ("q-learning", "double-q")
    )
    assert (q[10:50].mean(), double[10:50].mean()) == pytest.approx((0.7, 0.24), abs=0.05)
    assert (q[50:100].mean(), double[50:100].mean()) == pytest.approx((0.36, 0.11), abs=0.05)
    assert max(q[250:].mean(), double[250:].mean()) < 0.1


def test_figure_7_4_one_walk_teaches_the_last_move_or_the_last_ten():
    for one_step, ten_steps in zip(
        agents("open-room", "sarsa"), agents("open-room", "n-step-sarsa", n=10), strict=True
    ):
        moves = "".join(MOVES[action] for action in one_step.lead(10**5, episodes=1)[1])
        ten_steps.run(episodes=1)
        cells = np.cumsum([0, *({"U": -9, "R": 1, "D": 9, "L": -1}[move] for move in moves)]).tolist()
        steps = list(zip(cells, moves, strict=False))
        assert (set(learnt(one_step)), set(learnt(ten_steps))) == (set(steps[-1:]), set(steps[-10:]))


def after_a_change(name, wall, new_wall, change_at, end_at):
    """For each seed, its reward by the end, its reward since the change, and its shortest episode since then."""
    before, after = (f"........G/........./........./{row}/........./...S....." for row in (wall, new_wall))
    results = []
    for agent in agents(maze_of(before, bump=True), name):
        agent.run(change_at)
        edit(agent, after, bump=True)
        since = agent.run(end_at - change_at)
        results.append((agent.goals, len(since), since["steps"][1:].min(initial=end_at)))
    return np.array(results).T


def test_example_8_2_dyna_q_plus_recovers_sooner_when_the_gap_moves():
    plain, plus = (after_a_change(name, "########.", ".########", 1000, 3000) for name in ("dyna-q", "dyna-q-plus"))
    assert (plain[0].mean(), plus[0].mean()) == pytest.approx((64, 76), abs=2)
    assert ((plain[1] > 5).mean(), (plus[1] > 5).mean()) == pytest.approx((0.44, 0.98), abs=0.05)


def test_example_8_3_only_dyna_q_plus_finds_the_shortcut():
    plain, plus = (after_a_change(name, ".########", ".#######.", 3000, 6000) for name in ("dyna-q", "dyna-q-plus"))
    # The old way takes 16 steps.
    assert ((plain[2] < 16).mean(), (plus[2] < 16).mean()) == pytest.approx((0, 1), abs=0.02)
    assert (plain[0].mean(), plus[0].mean()) == pytest.approx((278, 299), abs=2)


@pytest.mark.parametrize(("name", "shortest"), [("reinforce", 0.8), ("actor-critic", 1)])
def test_sections_13_4_and_13_5_routes_after_2000_episodes(name, shortest):
    routes = np.array([agent.run(episodes=2000)["route"][-1] for agent in agents("dyna", name)])
    assert np.isin(routes, (14, 16)).mean() > 0.98
    assert (routes == 14).mean() == pytest.approx(shortest, abs=0.1)


def test_section_9_5_4_tiles_speed_up_an_open_room_and_slow_down_a_maze():
    def ratio(world):
        tiles, plain = (np.median(list(map(steps_to_route, agents(world, name)))) for name in ("tile-q", "q-learning"))
        return tiles / plain

    assert ratio("open-room") < 1 / 3
    assert ratio("one-route") > 3


def test_tiles_leak_through_a_wall():
    agent = agent_in("S.G/###/...", "tile-q")
    walk(agent, "RR")
    assert learnt(agent)[7, "R"] == pytest.approx(0.5 / 3)
