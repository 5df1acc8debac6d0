"""FABL's open problem: the paper's two suggestions, and `fabl-shortest`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl.learning.values import discount
from fabl.maze.generators import Blueprint, generate
from fabl.maze.paths import shortest_steps
from fabl.maze.solve import solve
from fabl.maze.table import CUT_OFF, REACHED_GOAL
from learning.worlds import agent_in, edit, learnt, maze_of, steps_to_route, walk

RING = "S....G/.####./.####./......"


def with_loops(seed, generator="depth-first"):
    return generate(Blueprint(generator=generator, rows=27, cols=27, openings=25, seed=seed))


def settled_in(world, **settings):
    agent = agent_in(world, "fabl-shortest", **settings)
    agent.run(episodes=10)
    assert agent.route().steps == shortest_steps(maze_of(world))
    return agent


@given(st.floats(0, 1), st.integers(0, 300_000))
def test_discount_is_a_power(gamma, steps):
    assert discount(gamma, steps) == pytest.approx(gamma**steps, rel=1e-9, abs=1e-299)


def test_distances_follow_an_agent_that_an_edit_has_moved():
    agent = agent_in("S.G/...", "fabl-distance", alpha=1, gamma=0.5)
    walk(agent, "DRLR")
    edit(agent, "S.G/.#.")
    walk(agent, "RR")
    # The last move from cell 3 led to the start, two steps from the goal. It is walled off, so it learns nothing.
    assert learnt(agent) == {(0, "R"): 0.5, (1, "R"): 1}


@pytest.mark.parametrize("first_seed", [0, 10**9])
def test_it_ends_on_a_shortest_route_in_a_quarter_of_the_steps_that_fabl_needs_for_any(first_seed):
    ours, fabl = [], []
    for seed in range(200):
        maze = with_loops(first_seed + seed)
        agent, shortest = agent_in(maze, "fabl-shortest", seed), shortest_steps(maze)
        ours.append(steps_to_route(agent, shortest))
        agent.run(episodes=200)
        assert agent.route().steps == shortest
        fabl.append(steps_to_route(agent_in(maze, "fabl", seed)))
    assert np.median(ours) <= np.median(fabl) / 4


@pytest.mark.parametrize("world", ["paper-multi", "holes", "four-rooms"])
def test_its_values_become_the_optimal_ones(world):
    agent = agent_in(world, "fabl-shortest")
    agent.run(episodes=60)
    np.testing.assert_allclose(agent.values(), solve(agent.table, 0.95).q, rtol=1e-12)


def test_it_changes_values_only_at_the_goal():
    agent = agent_in("holes", "fabl-shortest")
    for _ in range(2000):
        before = agent.progress.updates
        assert REACHED_GOAL in agent.run(1)["ending"] or agent.progress.updates == before


@given(st.integers(0, 1000))
def test_it_knows_nothing_of_a_wall_until_it_stands_beside_it(seed):
    walks = []
    for world in (RING, "S..#.G/.####./.####./......", "S....G/.####./.####./...#.."):
        agent = settled_in(RING, seed=seed)
        edit(agent, world)
        walks.append(agent.lead(50)[1].tolist())
    assert walks[1][:2] == walks[0][:2]  # up to the new wall
    assert walks[2] == walks[0]  # that wall is never in sight


@pytest.mark.parametrize(
    ("before", "after", "episodes"),
    [
        pytest.param(RING, "S..#.G/.####./.####./......", 1, id="route blocked"),
        pytest.param("S..#.G/.####./.####./......", "S..#.G/....../.####./......", 2, id="shortcut in sight"),
        pytest.param("S..#.G/.####./.####./......", RING, 102, id="shortcut out of sight"),
        pytest.param("S..H.G/.####./.####./......", RING, 102, id="hole filled"),
        pytest.param(RING, "S..H.G/.####./.####./......", 2, id="hole dug"),
        pytest.param(RING, "S...../.####./.####./..G...", 3, id="goal moved"),
        pytest.param(RING, ".....G/.####./.####./..S...", 1, id="start moved"),
        pytest.param("S....G/.####./.####./...#..", "S..#.G/.####./.####./......", 2, id="blocked, and opened far off"),
    ],
)
@pytest.mark.parametrize("bump", [False, True])
def test_it_recovers_from_an_edit(before, after, episodes, bump):
    agent = settled_in(maze_of(before, bump=bump))
    edit(agent, after, bump=bump)
    # Where moves may bump, a wall is not seen but only felt, so an opening waits for the next survey.
    agent.run(10_000, episodes=103 if bump else episodes)
    assert agent.route().steps == shortest_steps(maze_of(after))


def test_it_recovers_when_it_is_walled_over():
    agent = settled_in(RING)
    agent.run(3)
    edit(agent, "S..#.G/.####./.####./......")
    assert agent.run(1000, episodes=1)["route"].tolist() == [11]


@given(
    st.lists(
        st.tuples(st.text("....#H", min_size=25, max_size=25), st.permutations(range(25)), st.integers(0, 150)),
        min_size=3,
        max_size=3,
    ),
    st.booleans(),
)
def test_it_recovers_from_any_edits(stages, bump):
    agent = agent_in(maze_of("S..../" + "...../" * 3 + "....G", bump=bump), "fabl-shortest", recheck=5)
    for symbols, (start, goal, *_), steps in stages:
        cells = list(symbols)
        cells[start], cells[goal] = "S", "G"
        maze = maze_of("/".join("".join(cells[row : row + 5]) for row in range(0, 25, 5)), bump=bump)
        agent.run(steps)
        edit(agent, maze)
    agent.run(10_000)
    assert agent.route().steps == shortest_steps(maze)


def test_without_rechecks_it_walks_only_the_shortest_route():
    assert set(settled_in("paper-multi", recheck=0).run(episodes=300)["steps"]) == {48}


def test_a_new_gamma_is_used_at_the_next_goal():
    agent = settled_in("S.G")
    agent.configure({**agent.settings, "gamma": 0.5})
    agent.run(episodes=1)
    assert learnt(agent)[0, "R"] == 0.5


def test_cells_beyond_the_step_limit_do_not_keep_it_from_the_goal():
    agent = agent_in("G.S" + "." * 30, "fabl-shortest", max_steps=10)
    agent.run(episodes=30)
    assert CUT_OFF not in agent.run(episodes=50)["ending"]
    assert agent.route().steps == 2


def test_it_gets_between_two_rows_of_holes():
    agent = agent_in("/".join(["H" * 13, "S" + "." * 11 + "G", "H" * 13]), "fabl-shortest")
    assert agent.run(episodes=25)["route"][-1] == 12  # each of the 24 holes costs an episode at most


def test_it_takes_the_cliffs_edge_though_that_world_suggests_gamma_1():
    assert settled_in("cliff").route().steps == 13


@pytest.mark.parametrize(
    "world", ["frozen-lake-4x4", "frozen-lake-8x8", maze_of(RING, slip=0.3)], ids=["4", "8", "ring"]
)
def test_it_keeps_reaching_the_goal_where_moves_slip(world):
    agent = agent_in(world, "fabl-shortest")
    agent.run(episodes=1000)
    endings = agent.run(episodes=1000)["ending"]
    assert REACHED_GOAL in endings
    assert CUT_OFF not in endings


@pytest.mark.parametrize("seed", range(5))
def test_a_move_that_once_went_astray_costs_a_look_nearby_and_not_a_new_survey(seed):
    corridor = "S" + "." * 29 + "G"
    agent = agent_in(maze_of(corridor, bump=True), "fabl-shortest", seed)
    agent.run(episodes=10)
    edit(agent, "S#" + corridor[2:], bump=True)
    agent.run(1)  # as after a slip, its map now says that no move leaves the start
    edit(agent, corridor, bump=True)
    # That step, the start's four moves again, at most one step back to finish them, and the 30 to the goal.
    assert agent.run(episodes=1)["steps"][0] <= 1 + 4 + 1 + 30


def test_it_solves_201_by_201_in_under_three_steps_a_move():
    maze = generate(Blueprint(rows=201, cols=201, loops=0.05))
    agent = agent_in(maze, "fabl-shortest")
    assert steps_to_route(agent, shortest_steps(maze)) < 3 * agent.table.legal_moves().sum()
