"""A maze as a Gymnasium environment. It steps through the same table of transitions as our own loop."""

import io
from functools import cached_property
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils import RecordConstructorArgs
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from fabl.errors import InputError
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.bundled import load_maze
from fabl.maze.drawing import draw
from fabl.maze.formats.pictures import png
from fabl.maze.model import MOVES, Maze
from fabl.maze.table import GOES_ON, REACHED_GOAL, table_of

Outcome = tuple[float, int, float, bool]
"""A chance, the next state, the reward, and whether the episode terminates."""

_AGENT_SYMBOL, _AGENT_COLOUR = "@", "#e69f00"


class MazeEnv(gymnasium.Env[Any, Any]):
    """An observation is the cell `row * cols + col`, and the actions are up, right, down and left.

    An action outside the mask is allowed, and bumps. A goal or a hole terminates, unless the task has no end.
    `max_steps` truncates.
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 8}  # noqa: RUF012

    def __init__(
        self, maze: Maze | str | Path = "loops", max_steps: int | None = None, render_mode: str | None = None
    ) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f"render_mode must be ansi or rgb_array, but it is {render_mode!r}.")
        self.maze = maze if isinstance(maze, Maze) else load_maze(maze)
        self.table, self.render_mode = table_of(self.maze), render_mode
        limit = {} if max_steps is None else {"max_steps": max_steps}
        self.max_steps = int(resolve(LEARNERS["q-learning"], self.maze, limit)["max_steps"])
        self.has_default_limit = max_steps is None
        self.observation_space, self.action_space = Discrete(self.maze.size), Discrete(len(MOVES))
        self._masks = self.table.legal_moves().astype(np.int8)
        self._state, self._steps = int(self.table.starts[0]), 0

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._steps = int(self.table.starts[0]), 0
        return self._state, {"action_mask": self.action_mask(self._state)}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self.action_space.contains(action):
            raise InputError(f"An action is 0, 1, 2 or 3 (up, right, down, left), but this is {action!r}.")
        table, move = self.table, (self._state, int(action))
        if not table.legal[self._state]:
            raise ResetNeeded("The episode has terminated. Call reset() before step().")
        chances = table.chance[move]
        outcome = (*move, self.np_random.choice(len(chances), p=chances) if len(chances) > 1 else 0)
        self._state, self._steps = int(table.target[outcome]), self._steps + 1
        ending = int(table.ending[outcome])
        terminated = ending != GOES_ON
        info = {"action_mask": self.action_mask(self._state), "is_success": ending == REACHED_GOAL}
        truncated = not terminated and self._steps >= self.max_steps
        reward = float(table.reward[outcome])
        if len(table.noise) and table.noise[outcome]:
            reward = float(self.np_random.normal(reward, table.noise[outcome]))
        return self._state, reward, terminated, truncated, info

    def action_mask(self, state: int) -> NDArray[np.int8]:
        """1 for each legal move, as `action_space.sample` takes it."""
        return np.array(self._masks[state])

    @cached_property
    def P(self) -> dict[int, dict[int, list[Outcome]]]:
        """The transitions by state and action, in the form of Gymnasium's FrozenLake. A noisy reward is its mean."""
        actions = range(len(MOVES))
        return {state: {action: self._outcomes(state, action) for action in actions} for state in range(self.maze.size)}

    @property
    def initial_state_distrib(self) -> NDArray[np.float64]:
        return np.array(np.arange(self.maze.size) == self.maze.start, np.float64)

    def render(self) -> Any:
        row, col = divmod(self._state, self.maze.cols)
        if self.render_mode == "ansi":
            grid = list(self.maze.grid)
            grid[row] = grid[row][:col] + _AGENT_SYMBOL + grid[row][col + 1 :]
            return "\n".join(draw(self.maze.model_copy(update={"grid": tuple(grid)}))) + "\n"
        if self.render_mode == "rgb_array":
            picture = self._backdrop.copy()
            across, down = picture.width / self.maze.cols, picture.height / self.maze.rows
            centre = ((col + 0.5) * across - 0.5, (row + 0.5) * down - 0.5)
            ImageDraw.Draw(picture).circle(centre, 0.3 * min(across, down), _AGENT_COLOUR)
            return np.array(picture)
        return None

    @cached_property
    def _backdrop(self) -> Image.Image:
        return Image.open(io.BytesIO(png.write(self.maze))).convert("RGB")

    def _outcomes(self, state: int, action: int) -> list[Outcome]:
        t, move = self.table, (state, action)
        if not t.legal[state]:
            return [(1.0, state, 0.0, True)]
        columns = (t.chance[move], t.target[move], t.reward[move], t.ending[move] != GOES_ON)
        return [outcome for outcome in zip(*(column.tolist() for column in columns), strict=True) if outcome[0]]


class ChosenLimit(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Puts `gymnasium.make`'s `max_episode_steps` in place of a maze's default limit, which might be lower.

    `make` does not tell an environment that number, but it shows it to the wrappers that it was registered with.
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        gymnasium.Wrapper.__init__(self, env)
        maze, chosen = env.unwrapped, env.spec and env.spec.max_episode_steps
        if chosen and isinstance(maze, MazeEnv) and maze.has_default_limit:
            maze.max_steps = chosen
