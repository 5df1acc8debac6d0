"""The table of transitions: all that learners and searches know of a world. Only this file knows which cells touch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.maze.model import CLIFF, GOAL, HOLE, OPEN, START, THIN_BELOW, THIN_RIGHT, WALL, Maze

# How a step leaves its episode. A table holds the first three; the loop adds the last.
GOES_ON, REACHED_GOAL, FELL, CUT_OFF = range(4)


class Table(NamedTuple):
    """Arrays of outcomes are indexed [state, action, outcome]. Outcome 0 is the move as it was meant."""

    legal: NDArray[np.uint32]
    """For each state, a bit for each legal action; 0 where the agent never stands."""
    target: NDArray[np.uint32]
    reward: NDArray[np.float64]
    ending: NDArray[np.uint8]
    chance: NDArray[np.float64]
    starts: NDArray[np.uint32]
    start_chance: NDArray[np.float64]

    def legal_moves(self) -> NDArray[np.bool_]:
        """`legal`, unpacked to [state, action]."""
        return np.stack([self.legal & 1 << action != 0 for action in range(self.target.shape[1])], axis=1)


def open_moves(maze: Maze) -> NDArray[np.bool_]:
    """[cell, move]: whether no wall, thin wall or edge is in the way. It covers goals, holes and cliffs too."""
    shape = (maze.rows, maze.cols)
    free, thin = ~maze.where(WALL).reshape(shape), maze.thin_walls().reshape(shape)
    is_open = np.zeros((*shape, 4), np.bool_)
    up, right, down, left = np.moveaxis(is_open, 2, 0)
    right[:, :-1] = left[:, 1:] = free[:, :-1] & free[:, 1:] & (thin[:, :-1] & THIN_RIGHT == 0)
    down[:-1] = up[1:] = free[:-1] & free[1:] & (thin[:-1] & THIN_BELOW == 0)
    return is_open.reshape(maze.size, 4)


def path_table(maze: Maze) -> Table:
    """Only where the moves lead, for finding paths. The start or the goal may be missing.

    Nothing slips and nothing is paid. A cliff counts as a hole, so that a fall is never a part of a path.
    """
    is_open = open_moves(maze)
    entered = np.array([-maze.cols, 1, maze.cols, -1], np.int32) * is_open
    entered += np.arange(maze.size, dtype=np.int32)[:, None]
    target = entered.view(np.uint32)[:, :, None]
    ending = (maze.where(GOAL) * np.uint8(REACHED_GOAL) + maze.where(HOLE, CLIFF) * np.uint8(FELL)).take(target)

    # An agent that is boxed in may bump, so that it always has an action and its episodes get cut off.
    open_bits = sum(is_open[:, move] * np.uint8(1 << move) for move in range(4))
    legal = np.where(maze.rules.bump | (open_bits == 0), 0b1111, open_bits) * maze.where(OPEN, START)
    reward, chance = np.broadcast_to(0.0, target.shape), np.broadcast_to(1.0, target.shape)
    starts = np.flatnonzero(maze.where(START)).astype(np.uint32)
    return Table(legal.astype(np.uint32), target, reward, ending, chance, starts, np.ones(len(starts)))


def table_of(maze: Maze) -> Table:
    """The table that a learner walks in: `path_table` with rewards, cliffs that lead to the start, and slipping."""
    start, rules, table = maze.require_ends(), maze.rules, path_table(maze)
    entered, cliff = table.target[:, :, 0], maze.where(CLIFF)

    entry_reward = np.select(
        [maze.where(GOAL), maze.where(HOLE), cliff],
        [rules.goal_reward, rules.hole_reward, rules.cliff_reward],
        rules.step_reward,
    )
    for cell, painted in maze.rewards:
        entry_reward[cell] = painted
    reward = np.where(open_moves(maze), entry_reward.take(entered), rules.step_reward)
    falls = cliff.take(entered)
    target, ending = np.where(falls, start, entered), np.where(falls, GOES_ON, table.ending[:, :, 0])

    turns, chances = ([0, 3, 1], [1 - rules.slip, rules.slip / 2, rules.slip / 2]) if rules.slip else ([0], [1.0])
    heading = (np.arange(4)[:, None] + turns) % 4
    return table._replace(
        target=target.take(heading, axis=1),
        reward=reward.take(heading, axis=1),
        ending=ending.take(heading, axis=1),
        chance=np.tile(chances, (maze.size, 4, 1)),
    )
