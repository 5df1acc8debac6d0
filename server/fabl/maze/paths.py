"""Which cells touch, and exact shortest paths over them."""

import numpy as np
from numpy.typing import NDArray

from fabl.maze.model import GOAL, OPEN, START, THIN_BELOW, THIN_RIGHT, WALL, Maze
from fabl.runtime.compiling import kernel

NOWHERE = -1


def neighbours(maze: Maze) -> NDArray[np.int32]:
    """[cell, move]: the cell that the move enters, or `NOWHERE` past a wall, a thin wall or the edge."""
    shape = (maze.rows, maze.cols)
    cell = np.arange(maze.size, dtype=np.int32).reshape(shape)
    free = ~maze.where(WALL).reshape(shape)
    thin = maze.thin_walls().reshape(shape)
    across = free[:, :-1] & free[:, 1:] & (thin[:, :-1] & THIN_RIGHT == 0)
    down = free[:-1] & free[1:] & (thin[:-1] & THIN_BELOW == 0)
    result = np.full((*shape, 4), NOWHERE, np.int32)
    result[1:, :, 0] = np.where(down, cell[:-1], NOWHERE)
    result[:, :-1, 1] = np.where(across, cell[:, 1:], NOWHERE)
    result[:-1, :, 2] = np.where(down, cell[1:], NOWHERE)
    result[:, 1:, 3] = np.where(across, cell[:, :-1], NOWHERE)
    return result.reshape(maze.size, 4)


def distances(maze: Maze, sources: NDArray[np.bool_]) -> NDArray[np.int32]:
    """For each cell, the fewest steps over open ground to one of `sources`, or `NOWHERE`."""
    result = np.where(sources, 0, NOWHERE).astype(np.int32)
    _flood(neighbours(maze), maze.where(OPEN, START), result, np.empty(maze.size, np.int32))
    return result


def goal_distances(maze: Maze) -> NDArray[np.int32]:
    return distances(maze, maze.where(GOAL))


def shortest_path(maze: Maze) -> list[int] | None:
    """The cells from the start to the nearest goal, or None if there is no path, start or goal."""
    cell, distance = maze.start, goal_distances(maze)
    if cell is None or distance[cell] == NOWHERE:
        return None
    around = neighbours(maze)
    closer = (around != NOWHERE) & (distance[around] == distance[:, None] - 1)
    onward = around[np.arange(maze.size), closer.argmax(axis=1)]
    path = [cell]
    for _ in range(distance[cell]):
        path.append(int(onward[path[-1]]))
    return path


def shortest_steps(maze: Maze) -> int | None:
    """The length of `shortest_path`."""
    start = maze.start
    steps = NOWHERE if start is None else int(goal_distances(maze)[start])
    return None if steps == NOWHERE else steps


def maze_info(maze: Maze) -> dict[str, int | None]:
    """The facts that `fabl maze info` and `fabl run` report."""
    return {"rows": maze.rows, "cols": maze.cols, "open_cells": maze.open_cells, "shortest_steps": shortest_steps(maze)}


@kernel
def _flood(
    around: NDArray[np.int32], ground: NDArray[np.bool_], distance: NDArray[np.int32], queue: NDArray[np.int32]
) -> None:
    head = tail = 0
    for cell in range(len(distance)):
        if distance[cell] == 0:
            queue[tail] = cell
            tail += 1
    while head < tail:
        cell = queue[head]
        head += 1
        for move in range(4):
            other = around[cell, move]
            if other != NOWHERE and ground[other] and distance[other] == NOWHERE:
                distance[other] = distance[cell] + 1
                queue[tail] = other
                tail += 1
