"""One learner, one maze, one seed, run to the end: what `fabl run` and the Python API give."""

import math
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from fabl.chance import MAX_SEED
from fabl.errors import InputError
from fabl.learning.agent import MAX_EPISODES, Agent, Episodes, new_agent
from fabl.learning.defaults import resolve
from fabl.learning.learner import Learner
from fabl.learning.log import NO_ERROR
from fabl.maze.model import GOAL, HOLE, WALL, Maze, checked_moves
from fabl.maze.table import CUT_OFF, REACHED_GOAL, Table, open_moves, table_of
from fabl.race.judge import Judge
from fabl.race.race import actions_of
from fabl.race.running import run_episodes
from fabl.settings import Settings
from fabl.wording import Name, must_be, number_between


@dataclass(frozen=True)
class Record:
    """What a run leaves in any world. Each list has one entry for each finished episode."""

    seed: int
    settings: Settings
    steps: list[int]
    returns: list[float]
    """Undiscounted."""
    reached_goal: list[bool]
    cut_off: list[bool]
    updates: int
    error: list[float | None] | None
    """For a learner that predicts, the root mean square error of V, or None where the exact values are not known."""

    @staticmethod
    def of(agent: Agent, seed: int, finished: Episodes) -> "Record":
        return Record(
            seed=seed,
            settings=agent.settings,
            steps=finished["steps"].tolist(),
            returns=finished["reward"].tolist(),
            reached_goal=(finished["ending"] == REACHED_GOAL).tolist(),
            cut_off=(finished["ending"] == CUT_OFF).tolist(),
            updates=agent.updates,
            error=_errors(finished) if agent.learner.predicts else None,
        )


def _errors(finished: Episodes) -> list[float | None]:
    return [None if error == NO_ERROR else error for error in finished["error"].tolist()]


@dataclass(frozen=True)
class Trial(Record):
    maze: Maze
    route: list[int | None]
    """The greedy route's length after each episode, or None if there was no route."""
    q: NDArray[np.float64] | None
    """[row, col, move] in the order up, right, down, left; NaN for a wall or an illegal move. None if it has `v`."""
    v: NDArray[np.float64] | None
    """For a learner of state values, as `value_grid` lays them out."""
    chances: NDArray[np.float64] | None
    """π, laid out like `q`, for a learner whose policy is made of chances. NaN where the agent never stands."""
    success: float | None
    """Where moves slip or cost, the exact chance that the last greedy policy reaches a goal, if the task ends."""
    policy_return: float | None
    """Its exact return, at the γ by which the maze is judged."""
    sweeps_to_settle: int | None
    """For a planner that does not walk, the sweep after which nothing more changed."""

    @property
    def episodes_to_route(self) -> int | None:
        return next((number for number, route in enumerate(self.route, start=1) if route), None)

    @property
    def steps_to_route(self) -> int | None:
        episodes = self.episodes_to_route
        return sum(self.steps[:episodes]) if episodes else None

    def move_lists(self, grid: NDArray[np.float64]) -> list[list[list[float | None] | None]]:
        """`q` or `chances` for JSON: None for a wall, and None for an illegal move."""
        return [
            [
                None if symbol == WALL else [None if math.isnan(value) else value for value in values]
                for symbol, values in zip(symbols, row, strict=True)
            ]
            for symbols, row in zip(self.maze.grid, grid.tolist(), strict=True)
        ]


def run_trial(
    maze: Maze, learner: Learner, settings: Settings, episodes: int, seed: int, moves: str | None = None
) -> Trial:
    return trial_of(maze, seed, *run_agent(maze, learner, settings, episodes, seed, moves))


def run_agent(
    maze: Maze, learner: Learner, settings: Settings, episodes: int, seed: int, moves: str | None
) -> tuple[Agent, Episodes]:
    """For some episodes, or along `moves`. Settings that are left out take defaults that suit the maze."""
    check_run(episodes, seed)
    agent = new_agent(table_of(maze), learner, resolve(learner, maze, settings), seed)
    finished = run_episodes(agent, episodes) if moves is None else agent.follow(actions_of(checked_moves(moves)))
    return agent, finished


def trial_of(maze: Maze, seed: int, agent: Agent, finished: Episodes) -> Trial:
    score = Judge(maze, agent.table).score(agent)
    settled_at = None if agent.learner.walks or agent.drifts else agent.settled_at
    v, chances = state_values_of(agent), agent.chances()
    return Trial(
        **vars(Record.of(agent, seed, finished)),
        maze=maze,
        route=[route if route > 0 else None for route in finished["route"].tolist()],
        q=q_grid(maze, agent) if v is None else None,
        v=None if v is None else value_grid(maze, agent.table, v),
        chances=None if chances is None else _move_grid(maze, agent.table, chances, np.nan),
        success=score.success if score and not maze.rules.endless else None,
        policy_return=score.value if score else None,
        sweeps_to_settle=int(finished["end_step"].searchsorted(settled_at)) + 1 if settled_at else None,
    )


def check_run(episodes: int, seed: int) -> None:
    for name, value, least, most in (("episodes", episodes, 1, MAX_EPISODES), ("seed", seed, 0, MAX_SEED)):
        if not isinstance(value, Integral) or not least <= value <= most:
            raise InputError(Name(name, name.title()), must_be(number_between(least, most, whole=True), value))


def with_lambda_renamed(settings: Settings) -> Settings:
    """Python cannot spell the keyword `lambda`, so it is given as `lambda_`."""
    return {"lambda" if name == "lambda_" else name: value for name, value in settings.items()}


def why_no_error(gamma: float) -> str:
    """For a learner that predicts, where the exact values are not known."""
    infinite = "rewards add up for ever at γ 1, or " * (gamma == 1)
    return f"The error cannot be measured, because {infinite}the maze is too large to solve exactly."


def state_values_of(agent: Agent) -> NDArray[np.float64] | None:
    """V for a learner that keeps it, with NaN where the agent never stands."""
    if agent.learner.values != "state":
        return None
    return np.where(agent.table.legal != 0, agent.values().max(axis=1), np.nan)


def value_grid(maze: Maze, table: Table, values: NDArray[np.float64]) -> NDArray[np.float64]:
    """State values as [row, col]: 0 where episodes end, and NaN for a wall or a cell that only leads to the start."""
    terminal = maze.where(GOAL, HOLE) & (not maze.rules.endless)
    return np.select([table.legal != 0, terminal], [values, 0.0], np.nan).reshape(maze.rows, maze.cols)


def q_grid(maze: Maze, agent: Agent) -> NDArray[np.float64]:
    """Q as [row, col, move], with NaN for walls and illegal moves, and 0 where episodes end."""
    return _move_grid(maze, agent.table, agent.values(), 0.0)


def _move_grid(maze: Maze, table: Table, values: NDArray[np.float64], elsewhere: float) -> NDArray[np.float64]:
    """`elsewhere` is for the cells in which the agent never stands."""
    possible = (open_moves(maze) | maze.rules.bump) & ~maze.where(WALL)[:, None]
    values = np.where(table.legal[:, None] != 0, values, elsewhere)
    return np.where(possible, values, np.nan).reshape(maze.rows, maze.cols, 4)
