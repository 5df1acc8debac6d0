"""The table of transitions: all that learners and searches know of a world. Only this file knows which cells touch."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.maze.model import CLIFF, GOAL, HOLE, MOVES, OPEN, START, THIN_BELOW, THIN_RIGHT, WALL, Maze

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
    noise: NDArray[np.float64] = np.zeros((0, 0, 0))
    """The standard deviation of each outcome's reward, whose mean is in `reward`. Empty if no reward is random."""
    painted: NDArray[np.uint32] = np.zeros(0, np.uint32)
    """For each state, a bit for each action that has a painted arrow. Empty if none has."""
    cols: int = 0
    """The width of the grid whose cells are the states, or 0 if they form no grid."""

    @property
    def nbytes(self) -> int:
        return sum([part.nbytes for part in self if isinstance(part, np.ndarray)])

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
    target = _landings(maze, is_open).view(np.uint32)[:, :, None]
    wins = maze.where(GOAL) & (not maze.rules.endless)
    ending = (wins * np.uint8(REACHED_GOAL) + maze.where(HOLE, CLIFF) * np.uint8(FELL)).take(target)

    # An agent that is boxed in may bump, so that it always has an action and its episodes get cut off.
    open_bits = sum(is_open[:, move] * np.uint8(1 << move) for move in range(4))
    legal = np.where(maze.rules.bump | (open_bits == 0), 0b1111, open_bits) * maze.where(OPEN, START)
    reward, chance = np.broadcast_to(0.0, target.shape), np.broadcast_to(1.0, target.shape)
    starts = np.flatnonzero(maze.where(START)).astype(np.uint32)
    return Table(legal.astype(np.uint32), target, reward, ending, chance, starts, np.ones(len(starts)), cols=maze.cols)


def table_of(maze: Maze) -> Table:
    """The table that a learner walks in: `path_table` with rewards, cells that lead to the start, and slipping."""
    start, rules, table = maze.require_ends(), maze.rules, path_table(maze)
    entered = table.target[:, :, 0]
    enters = entered != np.arange(maze.size, dtype=np.uint32)[:, None]
    portals = _open_portals(maze)
    enters[[cell for cell, _, _ in portals]] = True

    entry_reward = np.select(
        [maze.where(GOAL), maze.where(HOLE), maze.where(CLIFF)],
        [rules.goal_reward, rules.hole_reward, rules.cliff_reward],
        rules.step_reward,
    )
    bump_reward = rules.step_reward if rules.bump_reward is None else rules.bump_reward
    staying_reward = np.where(open_moves(maze), rules.step_reward, bump_reward)
    reward = np.where(enters, _painted(entry_reward, maze.rewards).take(entered), staying_reward)
    for cell, _, extra in portals:
        reward[cell] += extra
    restarts = (maze.where(GOAL, HOLE, CLIFF) if rules.endless else maze.where(CLIFF)).take(entered)
    target, ending = np.where(restarts, start, entered), np.where(restarts, GOES_ON, table.ending[:, :, 0])

    turns, chances = ([0, 3, 1], [1 - rules.slip, rules.slip / 2, rules.slip / 2]) if rules.slip else ([0], [1.0])
    heading = (np.arange(4)[:, None] + turns) % 4
    if maze.noise:
        noise = _painted(np.zeros(maze.size), maze.noise).take(entered) * enters
        table = table._replace(noise=noise.take(heading, axis=1))
    if maze.policy:
        masks = [(cell, sum(1 << MOVES.index(move) for move in moves)) for cell, moves in maze.policy]
        table = table._replace(painted=_painted(np.zeros(maze.size, np.uint32), masks))
    return table._replace(
        target=target.take(heading, axis=1),
        reward=reward.take(heading, axis=1),
        ending=ending.take(heading, axis=1),
        chance=np.tile(chances, (maze.size, 4, 1)),
    )


def _landings(maze: Maze, is_open: NDArray[np.bool_]) -> NDArray[np.int32]:
    """[cell, move]: the cell where the move ends. Cells that the wind carries it over do not count."""
    beside = np.array([-maze.cols, 1, maze.cols, -1], np.int32) * is_open
    beside += np.arange(maze.size, dtype=np.int32)[:, None]
    landings = beside.copy()
    for wind in {wind for _, wind in maze.wind}:
        cells, way = np.array([cell for cell, other in maze.wind if other == wind]), MOVES.index(wind[0])
        for move in range(4):
            # A move against the wind and one cell of the wind cancel out, even where a wall is behind the agent.
            against = move == (way + 2) % 4
            reached = cells if against else beside[cells, move]
            for _ in range(len(wind) - against):
                reached = beside[reached, way]
            landings[cells, move] = reached
    for cell, exit, _ in _open_portals(maze):
        landings[cell] = exit
    return landings


def _open_portals(maze: Maze) -> list[tuple[int, int, float]]:
    """A wall on its exit closes a portal."""
    wall = maze.where(WALL)
    return [(cell, exit, reward) for cell, (exit, reward) in maze.portals if not wall[exit]]


def _painted(values: NDArray[Any], pairs: Iterable[tuple[int, float]]) -> NDArray[Any]:
    for cell, value in pairs:
        values[cell] = value
    return values
