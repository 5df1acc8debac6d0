import zlib
from collections import Counter
from itertools import product

import pytest

from fabl.maze.analysis import analyse
from fabl.maze.generators import GENERATORS, Blueprint, generate
from fabl.maze.paths import shortest_steps
from fabl.maze.table import open_moves

PERFECT = ("depth-first", "kruskal", "wilson")


def make(generator, rows, cols, **more):
    return generate(Blueprint(generator=generator, rows=rows, cols=cols, **more))


def moves_in(maze):
    return int(open_moves(maze).sum())


@pytest.mark.parametrize("thin", [False, True])
@pytest.mark.parametrize("generator", GENERATORS)
def test_every_size_has_a_path(generator, thin):
    for rows, cols in [*product(range(1, 9), range(2, 9)), (2, 1), (9, 1), (512, 512)]:
        maze = make(generator, rows, cols, thin=thin, seed=rows * cols)
        assert (maze.rows, maze.cols) == (rows, cols)
        assert shortest_steps(maze)
        if generator in PERFECT:
            assert moves_in(maze) == 2 * (maze.open_cells - 1)


@pytest.mark.parametrize("generator", GENERATORS)
def test_loops_only_take_walls_away_and_end_in_an_open_room(generator):
    walls = [make(generator, 12, 15, loops=loops, border=False).where("#") for loops in (0, 0.3, 0.6, 1)]
    assert walls[0].sum() > walls[1].sum() > walls[2].sum() > walls[3].sum() == 0
    assert not (walls[2] & ~walls[1]).any()
    assert make(generator, 6, 7, loops=1, thin=True).thin == ()


@pytest.mark.parametrize("generator", PERFECT)
def test_an_exact_number_of_openings(generator):
    maze = make(generator, 27, 27, openings=25)
    assert (maze.open_cells, moves_in(maze), analyse(maze).routes) == (337 + 25, 772, "several")


def test_wilson_draws_all_fifteen_trees_alike():
    counts = Counter(make("wilson", 2, 3, thin=True, seed=seed).thin for seed in range(1500))
    assert len(counts) == 15
    # The 99.9th percentile of chi-squared with 14 degrees of freedom.
    assert sum((count - 100) ** 2 / 100 for count in counts.values()) < 36.1


def test_a_seed_keeps_its_maze():
    sums = [zlib.crc32("".join(make(name, 15, 22, seed=7, loops=0.1).grid).encode()) for name in GENERATORS]
    assert sums == [1075634421, 3720083713, 2719432190, 714034630, 3839115612]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"rows": 513}, "from 1 to 512, but it is 513"),
        ({"generator": "prim"}, "Choose from"),
        ({"openings": 999}, "at most 54 openings, but this asks for 999"),
        ({"rows": 1, "cols": 1}, "two cells"),
    ],
)
def test_refusals(more, cause):
    with pytest.raises(ValueError, match=cause):
        generate(Blueprint(**more))
