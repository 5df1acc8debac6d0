"""The table of transitions. It is all that a learner's loop knows of a world."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.maze.model import CLIFF, GOAL, HOLE, OPEN, START, Maze
from fabl.maze.paths import NOWHERE, neighbours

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
        return (self.legal[:, None] >> np.arange(self.target.shape[1], dtype=np.uint32) & 1).astype(np.bool_)


def table_of(maze: Maze) -> Table:
    start, rules = maze.require_ends(), maze.rules
    around = neighbours(maze)
    blocked = around == NOWHERE
    goal, hole, cliff = maze.where(GOAL), maze.where(HOLE), maze.where(CLIFF)

    entry_reward = np.select(
        [goal, hole, cliff], [rules.goal_reward, rules.hole_reward, rules.cliff_reward], rules.step_reward
    )
    for cell, painted in maze.rewards:
        entry_reward[cell] = painted
    entered = np.where(blocked, np.arange(maze.size)[:, None], around)
    target = np.where(cliff[entered], start, entered).astype(np.uint32)
    reward = np.where(blocked, rules.step_reward, entry_reward[entered])
    ending = (goal * REACHED_GOAL + hole * FELL).astype(np.uint8)[entered]

    # An agent that is boxed in may bump, so that it always has an action and its episodes get cut off.
    allowed = ~blocked | rules.bump | blocked.all(axis=1, keepdims=True)
    legal = (allowed @ np.array([1, 2, 4, 8]) * maze.where(OPEN, START)).astype(np.uint32)

    turns, chances = ([0, 3, 1], [1 - rules.slip, rules.slip / 2, rules.slip / 2]) if rules.slip else ([0], [1.0])
    heading = (np.arange(4)[:, None] + turns) % 4
    return Table(
        legal=legal,
        target=target.take(heading, axis=1),
        reward=reward.take(heading, axis=1),
        ending=ending.take(heading, axis=1),
        chance=np.tile(chances, (maze.size, 4, 1)),
        starts=np.array([start], np.uint32),
        start_chance=np.ones(1),
    )
