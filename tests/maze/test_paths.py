from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given, settings

from fabl.maze.analysis import analyse, count_routes
from fabl.maze.paths import NOWHERE, Paths, maze_info, shortest_path, shortest_steps
from fabl.maze.table import GOES_ON, REACHED_GOAL, Table, path_table, table_of
from maze.mazes import maze_of, mazes, steps_from


def breadth_first(maze):
    cells, distance, queue = "".join(maze.grid), {maze.start: 0}, [maze.start]
    for cell in queue:
        for other in steps_from(maze, cell) if cells[cell] != "G" else ():
            if other not in distance and cells[other] in ".G":
                distance[other] = distance[cell] + 1
                queue.append(other)
    return distance


def simple_paths(onward, goals, path):
    if path[-1] in goals:
        yield path
        return
    for other in dict.fromkeys(onward[path[-1]]):
        if other not in path:
            yield from simple_paths(onward, goals, [*path, other])


@settings(max_examples=300)
@given(mazes(side=5, symbols="." * 14 + "#####GHC", ends=True))
def test_paths_reach_and_routes_agree_with_a_naive_search(maze):
    cells, distance, found = "".join(maze.grid), breadth_first(maze), analyse(maze)
    nearest = min((steps for cell, steps in distance.items() if cells[cell] == "G"), default=None)
    assert shortest_steps(maze) == found.shortest_steps == nearest
    assert all(after in steps_from(maze, before) for before, after in pairwise(found.path))
    assert found.unreachable == [cell for cell in range(maze.size) if cells[cell] in ".G" and cell not in distance]
    onward = [[other for other in steps_from(maze, cell) if cells[other] in ".G"] for cell in range(maze.size)]
    routes = simple_paths(onward, np.flatnonzero(maze.where("G")), [maze.start])
    assert found.routes == ("none", "one", "several")[len(list(islice(routes, 2)))]


@pytest.mark.parametrize(
    ("rows", "routes"), [("S#G", "none"), ("S..G/#.##/#..#/#..#", "one"), ("GSG", "several"), ("SGG", "one")]
)
def test_routes(rows, routes):
    assert analyse(maze_of(rows)).routes == routes


def test_missing_ends_are_named():
    assert analyse(maze_of("..")).missing == ["start", "goal"]
    assert analyse(maze_of("S#.")).unreachable == [2]


@pytest.mark.parametrize("rows", ["S..../....G", "S./../../../.G"])
def test_a_maze_and_its_transpose(rows):
    info = maze_info(maze_of(rows))
    assert (info["open_cells"], info["shortest_steps"]) == (10, 5)


def test_a_wall_lengthens_the_path():
    assert shortest_path(maze_of("S#G/...")) == [0, 3, 4, 5, 2]


def test_a_fall_back_to_the_start_is_no_part_of_a_path():
    assert Paths(path_table(maze_of("GS.../####C"))).goal_distances().tolist()[:5] == [0, 1, 2, 3, 4]


def test_a_portal_shortens_the_path_and_a_one_way_move_has_no_way_back():
    table = table_of(maze_of(".S....G"))
    table.target[2, 1] = 5  # Going right from cell 2 is a portal to cell 5.
    table.legal[0] = 0b1000  # From cell 0 one can only bump into the left edge.
    paths = Paths(table)
    assert paths.shortest() == [1, 2, 5, 6]
    assert paths.goal_distances().tolist() == [NOWHERE, 3, 2, 3, 2, 1, 0]
    assert paths.in_reach.all()
    assert count_routes(paths, paths.shortest()) == "one"

    table.legal[5] = 0b0010  # Now one cannot go left from cell 5.
    assert np.flatnonzero(~Paths(table).in_reach).tolist() == [3, 4]


@pytest.mark.parametrize("seed", range(4))
def test_any_table_agrees_with_a_naive_search(seed):
    """Every move is a portal, and most are one-way. State 0 is the start, and state 7 is the goal."""
    for target in np.random.default_rng(seed).integers(8, size=(100, 8, 2, 1), dtype=np.uint32):
        legal, ending = np.uint32([0b11] * 7 + [0]), np.where(target == 7, REACHED_GOAL, GOES_ON)
        ones = np.ones(target.shape)
        paths = Paths(Table(legal, target, ones, ending, ones, np.uint32([0]), np.ones(1)))
        routes = [list(simple_paths(target[:, :, 0].tolist(), [7], [state])) for state in range(7)]
        assert paths.shortest() == min(routes[0], key=len, default=None)
        assert count_routes(paths, paths.shortest()) == ("none", "one", "several")[min(len(routes[0]), 2)]
        steps = [min((len(route) - 1 for route in found), default=NOWHERE) for found in routes]
        assert paths.goal_distances()[:7].tolist() == steps
