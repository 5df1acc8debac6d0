from itertools import islice, pairwise

import pytest
from hypothesis import given, settings

from fabl.maze.analysis import analyse
from fabl.maze.paths import maze_info, shortest_path, shortest_steps
from maze.mazes import maze_of, mazes, steps_from


def breadth_first(maze):
    cells, distance, queue = "".join(maze.grid), {maze.start: 0}, [maze.start]
    for cell in queue:
        for other in steps_from(maze, cell) if cells[cell] != "G" else ():
            if other not in distance and cells[other] in ".G":
                distance[other] = distance[cell] + 1
                queue.append(other)
    return distance


def simple_paths(maze, path):
    cells = "".join(maze.grid)
    if cells[path[-1]] == "G":
        yield path
        return
    for other in steps_from(maze, path[-1]):
        if other not in path and cells[other] in ".G":
            yield from simple_paths(maze, [*path, other])


@settings(max_examples=300)
@given(mazes(side=5, symbols="." * 14 + "#####GHC", ends=True))
def test_paths_reach_and_routes_agree_with_a_naive_search(maze):
    cells, distance, found = "".join(maze.grid), breadth_first(maze), analyse(maze)
    nearest = min((steps for cell, steps in distance.items() if cells[cell] == "G"), default=None)
    assert shortest_steps(maze) == found.shortest_steps == nearest
    assert all(after in steps_from(maze, before) for before, after in pairwise(found.path))
    assert found.unreachable == [cell for cell in range(maze.size) if cells[cell] in ".G" and cell not in distance]
    assert found.routes == ("none", "one", "several")[len(list(islice(simple_paths(maze, [maze.start]), 2)))]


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
