"""The paper's two mazes are lost. Each has a bundled stand-in, and a family of mazes with the same shortest path."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, islice

from fabl.experiments.plans import Paper
from fabl.maze.analysis import analyse
from fabl.maze.generators import Blueprint, generate
from fabl.maze.model import Maze

SINGLE, MULTI = KINDS = ("paper-single", "paper-multi")
"""A kind of maze is named after its stand-in."""
SHORTEST = {SINGLE: 80, MULTI: 48}
ROUTES = {SINGLE: "one", MULTI: "several"}

# Their lengths share no factor, so every combination comes up.
_GENERATORS = ("depth-first", "kruskal", "wilson")
_SIDES = (19, 21, 23, 25, 27)
_OPENINGS = {SINGLE: (0,), MULTI: (6, 12, 18, 25)}
# What a search from seed 0 finds first. It tries 700 mazes, which every run would otherwise wait for.
_JUDGED_SEEDS = {
    SINGLE: (169, 255, 342, 414, 486, 497, 522, 525, 552, 639),
    MULTI: (0, 7, 23, 37, 43, 52, 63, 64, 76, 77),
}


@cache
def judged_mazes(kind: str, size: int) -> tuple[Maze, ...]:
    """Each is named by its number in the figures."""
    mazes = enumerate(family(kind, _JUDGED_SEEDS[kind][:size]), start=1)
    return tuple(maze.model_copy(update={"name": f"{n} ({ROUTES[kind]}): {maze.name}"}) for n, maze in mazes)


def tuning_mazes(kind: str) -> tuple[Maze, ...]:
    """None of them is judged."""
    return tuple(islice(family(kind, count(10**6)), Paper.tuning_mazes))


def family(kind: str, seeds: Iterable[int]) -> Iterator[Maze]:
    """The mazes of those seeds that are of this kind."""
    for seed in seeds:
        generator, side, openings = (each[seed % len(each)] for each in (_GENERATORS, _SIDES, _OPENINGS[kind]))
        maze = generate(Blueprint(generator=generator, rows=side, cols=side, openings=openings, seed=seed))
        found = analyse(maze)
        if (found.shortest_steps, found.routes) == (SHORTEST[kind], ROUTES[kind]):
            yield maze
