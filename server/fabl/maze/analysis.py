"""What the editor shows while one draws: the shortest path, cells out of reach, and how many routes there are."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fabl.errors import Model
from fabl.maze.model import GOAL, OPEN, START, Maze
from fabl.maze.paths import NOWHERE, neighbours, shortest_path
from fabl.runtime.compiling import kernel


class Analysis(Model):
    path: list[int]
    """The cells of a shortest path, start and goal included; empty if there is none."""
    shortest_steps: int | None
    routes: Literal["none", "one", "several"]
    """Ways from the start to any goal that visit no cell twice."""
    unreachable: list[int]
    """Open cells and goals that no episode can enter; empty if there is no start."""
    missing: list[Literal["start", "goal"]]


def analyse(maze: Maze) -> Analysis:
    start, goal, ground = maze.start, maze.where(GOAL), maze.where(OPEN, START)
    missing: list[Literal["start", "goal"]] = ["start"] if start is None else []
    if not goal.any():
        missing.append("goal")
    if start is None:
        return Analysis(path=[], shortest_steps=None, routes="none", unreachable=[], missing=missing)

    path = shortest_path(maze) or []
    branch = np.full(maze.size, NOWHERE, np.int32)
    trunk = np.array(path or [start], np.int32)
    rejoins = _grow_branches(neighbours(maze), ground, goal, trunk, branch, np.empty(maze.size, np.int32))
    return Analysis(
        path=path,
        shortest_steps=len(path) - 1 if path else None,
        routes="none" if not path else "several" if rejoins else "one",
        unreachable=np.flatnonzero((ground | goal) & (branch == NOWHERE)).tolist(),
        missing=missing,
    )


@kernel
def _grow_branches(
    around: NDArray[np.int32],
    ground: NDArray[np.bool_],
    goal: NDArray[np.bool_],
    trunk: NDArray[np.int32],
    branch: NDArray[np.int32],
    queue: NDArray[np.int32],
) -> bool:
    """Marks each cell in reach with the place where its way leaves the trunk, a shortest path.

    There is a second route just when two branches touch, or one meets a goal. A loop within a branch is a dead end.
    """
    for place in range(len(trunk)):
        branch[trunk[place]] = place
        queue[place] = trunk[place]
    head, tail, rejoins = 0, len(trunk), False
    while head < tail:
        cell = queue[head]
        on_trunk = head < len(trunk)
        head += 1
        for move in range(4 if ground[cell] else 0):
            other = around[cell, move]
            if other == NOWHERE or not (ground[other] or goal[other]):
                continue
            if branch[other] == NOWHERE:
                branch[other] = branch[cell]
                queue[tail] = other
                tail += 1
                rejoins |= goal[other]
            elif branch[other] != branch[cell] and not (on_trunk and trunk[branch[other]] == other):
                rejoins = True
    return rejoins
