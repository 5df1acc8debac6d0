"""Small helpers for setting an agent in a maze and looking at it."""

import numpy as np

from fabl.learning.agent import new_agent
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.bundled import bundled_mazes
from fabl.maze.model import MOVES, Maze, Rules
from fabl.maze.table import table_of

UP, RIGHT, DOWN, LEFT = range(4)
WALKERS = [name for name, learner in LEARNERS.items() if learner.walks]
SWEEPERS = [name for name, learner in LEARNERS.items() if not (learner.walks or learner.predicts)]


def maze_of(world, **rules):
    """A maze, a bundled name, or rows parted by `/`."""
    if isinstance(world, Maze):
        return world
    return bundled_mazes().get(world) or Maze(grid=tuple(world.split("/")), rules=Rules(**rules))


def agent_in(world, name, seed=0, **settings):
    maze, learner = maze_of(world), LEARNERS[name]
    chosen = {key.rstrip("_"): value for key, value in settings.items()}
    return new_agent(table_of(maze), learner, resolve(learner, maze, chosen), seed)


def agents_in(world, name, seeds, **settings):
    first = agent_in(world, name, **settings)
    return (new_agent(first.table, first.learner, first.settings, seed) for seed in range(seeds))


def edit(agent, world, **rules):
    agent.move_to(table_of(maze_of(world, **rules)))


def walk(agent, moves):
    return agent.follow(np.array([MOVES.index(move) for move in moves], np.uint8))


def learnt(agent):
    """The values that differ from the starting value, by (cell, move)."""
    q = agent.values()
    changed = np.argwhere(np.isfinite(q) & (q != agent.behaviour.initial_value))
    return {(int(state), MOVES[action]): float(q[state, action]) for state, action in changed}


def whole_state(agent):
    """Everything that a snapshot keeps, as bytes."""
    snapshot = agent.snapshot()
    trajectory = (b"".join(chunk.tobytes() for chunk in chunks) for chunks in snapshot.trajectory[1:])
    return [*(array.tobytes() for array in snapshot.arrays), *trajectory]


def steps_to_route(agent, length=None, budget=5_000_000):
    """The steps taken when an episode first ends with a route (of that length), or infinity."""
    while agent.steps < budget and len(episodes := agent.run(budget - agent.steps, episodes=64)):
        found = episodes["route"] > 0 if length is None else episodes["route"] == length
        if found.any():
            return int(episodes["end_step"][found.argmax()])
    return np.inf
