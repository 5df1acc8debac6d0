"""What the editor shows while one draws: the shortest path, cells out of reach, and how many routes there are."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fabl.errors import Model
from fabl.maze.model import GOAL, OPEN, Maze
from fabl.maze.paths import NOWHERE, Paths
from fabl.maze.table import path_table
from fabl.runtime.compiling import kernel

Routes = Literal["none", "one", "several"]


class Analysis(Model):
    path: list[int]
    """The cells of a shortest path, start and goal included; empty if there is none."""
    shortest_steps: int | None
    routes: Routes
    """Ways from the start to any goal that visit no cell twice."""
    unreachable: list[int]
    """Open cells and goals that no episode can enter; empty if there is no start."""
    missing: list[Literal["start", "goal"]]


def analyse(maze: Maze) -> Analysis:
    missing = maze.missing_ends()
    if maze.start is None:
        return Analysis(path=[], shortest_steps=None, routes="none", unreachable=[], missing=missing)

    paths = Paths(path_table(maze))
    path = paths.shortest() or []
    return Analysis(
        path=path,
        shortest_steps=len(path) - 1 if path else None,
        routes=count_routes(paths, path),
        unreachable=np.flatnonzero(maze.where(OPEN, GOAL) & ~paths.in_reach).tolist(),
        missing=missing,
    )


def count_routes(paths: Paths, shortest: list[int]) -> Routes:
    if not shortest:
        return "none"
    place, queue = np.full((2, len(paths.is_goal)), NOWHERE, np.int32)
    path = np.array(shortest, np.int32)
    place[path] = np.arange(len(path))
    return "several" if _has_detour(paths.successors, paths.is_goal, path, place, queue) else "one"


@kernel
def _has_detour(
    successors: NDArray[np.int32],
    is_goal: NDArray[np.bool_],
    path: NDArray[np.int32],
    place: NDArray[np.int32],
    queue: NDArray[np.int32],
) -> bool:
    """Whether some way leaves `path`, and then joins it further on or finds another goal. That is a second route.

    `place` starts as each state's position on the path. A state off the path gets the position that first led to it,
    and is not searched again: it did not lead past that position, so it cannot lead past a later one.
    """
    for position in range(len(path) - 1):
        queue[0] = path[position]
        head, tail = 0, 1
        while head < tail:
            state = queue[head]
            head += 1
            for action in range(successors.shape[1]):
                other = successors[state, action]
                if other == NOWHERE or (state == path[position] and other == path[position + 1]):
                    continue
                if is_goal[other] or place[other] > position:
                    return True
                if place[other] == NOWHERE:
                    place[other] = position
                    queue[tail] = other
                    tail += 1
    return False
