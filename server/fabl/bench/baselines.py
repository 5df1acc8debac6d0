"""Q-learning as others would write it: in plain Python, with Gymnasium and NumPy, and in C."""

import ctypes
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from fabl.learning.agent import Agent, Episodes
from fabl.learning.log import EPISODE
from fabl.maze.model import Maze
from fabl.maze.table import Table
from fabl.settings import Settings


def plain_python(table: Table, settings: Settings, episodes: int, seed: int) -> list[int]:
    """Lists, locals and legal moves only, with no records but each episode's steps, which it returns."""
    moves = [
        [
            (int(table.target[state, a, 0]), float(table.reward[state, a, 0]), bool(table.ending[state, a, 0]))
            for a in np.flatnonzero(legal)
        ]
        for state, legal in enumerate(table.legal_moves())
    ]
    q = [[0.0] * len(row) for row in moves]
    chance, (alpha, gamma, epsilon) = random.Random(seed).random, _rates(settings)
    lengths = []
    for _ in range(episodes):
        state, steps, done = int(table.starts[0]), 0, False
        while not done:
            values = q[state]
            best = max(values)
            ties = values.count(best)
            if ties == len(values) or chance() < epsilon:
                action = int(chance() * len(values))
            elif ties == 1:
                action = values.index(best)
            else:
                action = [index for index, value in enumerate(values) if value == best][int(chance() * ties)]
            state, reward, done = moves[state][action]
            values[action] += alpha * ((reward if done else reward + gamma * max(q[state])) - values[action])
            steps += 1
        lengths.append(steps)
    return lengths


def c_loop() -> Callable[[Agent, int], Episodes] | None:
    """Runs episodes on a new agent's own arrays. None where there is no C compiler."""
    compiler = shutil.which("cc")
    if not compiler:
        return None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        library, source = Path(folder) / "q_learning.so", Path(__file__).with_name("q_learning.c")
        options = ["-O3", "-march=native", "-ffp-contract=off", "-shared", "-fPIC"]
        if subprocess.run([compiler, *options, "-o", library, source], capture_output=True).returncode:
            return None
        function = ctypes.CDLL(str(library)).q_learning
    function.argtypes = [*[ctypes.c_void_p] * 11, *[ctypes.c_int64] * 4, *[ctypes.c_double] * 3]

    def run(agent: Agent, count: int) -> Episodes:
        t, log, how = agent.table, agent.log, agent.behaviour
        episodes, seen = np.zeros(count, EPISODE), np.zeros_like(log.visits)
        records = (agent.values(), log.visits, log.final_action, log.last_visit, log.trail)
        arrays = (t.legal, t.target, t.reward, t.ending, *records, seen, episodes)
        numbers = (count, int(t.starts[0]), how.choice_key, how.max_steps, *_rates(agent.settings))
        function(*(array.ctypes.data for array in arrays), *numbers)
        return episodes

    return run


def with_gymnasium(maze: Maze, settings: Settings, steps: int) -> int:
    """The usual loop: a made environment, a NumPy table and NumPy's generator."""
    import gymnasium

    env, chance = gymnasium.make("fabl.gym:fabl/Maze-v0", maze=maze), np.random.default_rng(1)
    q, (alpha, gamma, epsilon) = np.zeros((maze.size, 4)), _rates(settings)
    state, info = env.reset(seed=1)
    for _ in range(steps):
        actions = np.flatnonzero(info["action_mask"])
        if chance.random() >= epsilon:
            values = q[state, actions]
            actions = actions[values == values.max()]
        action = actions[chance.integers(len(actions))]
        next_state, reward, terminated, truncated, info = env.step(action)
        future = 0.0 if terminated else q[next_state].max()
        q[state, action] += alpha * (float(reward) + gamma * future - q[state, action])
        state, info = env.reset() if terminated or truncated else (next_state, info)
    return steps


def _rates(settings: Settings) -> list[float]:
    return [float(settings[name]) for name in ("alpha", "gamma", "epsilon")]
