"""Exact shortest paths, read from a table of transitions. A move may lead to any state, and may have no way back."""

import numpy as np
from numpy.typing import NDArray

from fabl.maze.model import Maze
from fabl.maze.table import FELL, REACHED_GOAL, Table, path_table
from fabl.runtime.compiling import kernel

NOWHERE = -1


class Paths:
    """A breadth-first search from a table's start. A path takes each move as it was meant, and never enters a hole."""

    def __init__(self, table: Table) -> None:
        states, actions, _ = table.target.shape
        legal, target, ending = table.legal_moves(), table.target[:, :, 0].view(np.int32), table.ending[:, :, 0]
        self.successors = np.where(legal & (ending != FELL), target, NOWHERE)
        """[state, action]: the next state, or `NOWHERE`."""
        self.is_goal = np.zeros(states, np.bool_)
        self.is_goal[target[legal & (ending == REACHED_GOAL)]] = True
        first = np.arange(states + 1) * actions
        self._order, distance, self._previous = breadth_first(first, self.successors.ravel(), table.starts)
        self.in_reach = distance != NOWHERE
        """For each state, whether a path from the start leads to it."""

    def shortest(self) -> list[int] | None:
        """The states from the start to the nearest goal, or None. Of equal paths, the one with the lowest actions."""
        goals = self._order[self.is_goal[self._order]]
        if not len(goals):
            return None
        path = [int(goals[0])]
        while (state := self._previous.item(path[-1])) != NOWHERE:
            path.append(state)
        return path[::-1]

    def shortest_steps(self) -> int | None:
        path = self.shortest()
        return len(path) - 1 if path else None

    def goal_distances(self) -> NDArray[np.int32]:
        """For each state, the fewest steps to a goal, or `NOWHERE`. It searches backwards, against the moves."""
        usable = self.successors != NOWHERE
        sources, targets = np.nonzero(usable)[0].astype(np.int32), self.successors[usable]
        first, order = group_by_state(targets, len(usable))
        return breadth_first(first, sources[order], np.flatnonzero(self.is_goal))[1]


def shortest_path(maze: Maze) -> list[int] | None:
    """The cells from the start to the nearest goal, or None if there is no path, start or goal."""
    return Paths(path_table(maze)).shortest()


def shortest_steps(maze: Maze) -> int | None:
    """The length of `shortest_path`."""
    return Paths(path_table(maze)).shortest_steps()


def maze_info(maze: Maze) -> dict[str, int | None]:
    """The facts that `fabl maze info` and `fabl run` report."""
    return {"rows": maze.rows, "cols": maze.cols, "open_cells": maze.open_cells, "shortest_steps": shortest_steps(maze)}


def group_by_state(states: NDArray[np.integer], count: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """`first` and `order`, such that `order[first[state] : first[state + 1]]` are the places of `state` in `states`."""
    return np.concatenate([[0], np.bincount(states, minlength=count).cumsum()]), np.argsort(states, kind="stable")


def breadth_first(
    first: NDArray[np.int64], linked: NDArray[np.int32], sources: NDArray[np.integer]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    """The states in reach of `sources`, nearest first; and for every state, its distance and the state before it.

    One step leads from `state` to each of `linked[first[state] : first[state + 1]]`.
    """
    order, distance, previous = np.full((3, len(first) - 1), NOWHERE, np.int32)
    order[: len(sources)], distance[sources] = sources, 0
    return order[: _flood(first, linked, order, len(sources), distance, previous)], distance, previous


@kernel
def _flood(
    first: NDArray[np.int64],
    linked: NDArray[np.int32],
    queue: NDArray[np.int32],
    tail: int,
    distance: NDArray[np.int32],
    previous: NDArray[np.int32],
) -> int:
    head = 0
    while head < tail:
        state = queue[head]
        head += 1
        for entry in range(first[state], first[state + 1]):
            other = linked[entry]
            if other != NOWHERE and distance[other] == NOWHERE:
                distance[other], previous[other] = distance[state] + 1, state
                queue[tail] = other
                tail += 1
    return tail
