"""One learner, one environment, one seed, as `fabl.train` is for a maze."""

from collections.abc import Collection
from dataclasses import dataclass

import gymnasium
import numpy as np
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.gym.env import MazeEnv
from fabl.gym.tables import Env, read_table, step_limit
from fabl.learning.agent import new_agent
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import complete, resolve
from fabl.learning.learner import Learner
from fabl.learning.settings import MAX_STEPS
from fabl.maze.model import Maze, Rules
from fabl.maze.table import GOES_ON, REACHED_GOAL, Table
from fabl.race.recipe import DEFAULT_EPISODES
from fabl.race.running import run_episodes
from fabl.race.trials import Record, check_run, state_values_of, with_lambda_renamed
from fabl.settings import Settings, Value

DEFAULT_STEP_LIMIT = 100_000
"""For an environment that never truncates."""


@dataclass(frozen=True)
class EnvTrial(Record):
    q: NDArray[np.float64] | None
    """[state, action]; NaN for a masked action, and where no episode stands. None if it has `v`."""
    v: NDArray[np.float64] | None
    """For a learner of state values; NaN where no episode stands."""
    chances: NDArray[np.float64] | None
    """π, laid out like `q`, for a learner whose policy is made of chances."""
    policy: NDArray[np.intp] | None
    """For each state the best or most likely action, the first among equals. None for a learner that predicts."""
    success: float | None
    """The exact chance, over all starts, that `policy` reaches a goal within the step limit, if the task ends."""
    steps_to_goal: float | None
    """The mean steps that it then takes, or None if it never does."""


def train(
    env: Env | str,
    learner: str,
    /,
    *,
    episodes: int = DEFAULT_EPISODES,
    seed: int = 1,
    masked: bool = True,
    goals: Collection[int] | None = None,
    **settings: Value,
) -> EnvTrial:
    """Run a learner on the transition table of an environment, or of a registered id. `env` is never stepped.

    With `masked`, it takes only the actions that `action_mask(state)` allows, if the environment has that method.
    `goals` are the terminal states of success; by default a map's G, those that pay, or those that cost least.
    """
    check_run(episodes, seed)
    if not isinstance(learner, str):
        raise InputError("fabl.gym.train takes a learner's name. A rule of your own runs in a maze, with fabl.train.")
    row, env = LEARNERS.named(learner), gymnasium.make(env) if isinstance(env, str) else env
    if not isinstance(env, gymnasium.Env):
        raise InputError(f"fabl.gym.train takes a Gymnasium environment or its id, not a {type(env).__name__}.")
    limit, inner, chosen = step_limit(env) or DEFAULT_STEP_LIMIT, env.unwrapped, with_lambda_renamed(settings)
    table = read_table(inner, masked, goals)
    if "cols" in row.rule.state._fields and not table.cols:
        raise InputError(f"{row.label} needs states that are the cells of a map, which {type(inner).__name__} lacks.")
    agent = new_agent(table, row, _settings_for(row, inner, table, limit, chosen), seed)
    finished = run_episodes(agent, episodes)
    policy, success, steps_to_goal = None if row.predicts else agent.policy().argmax(axis=1), None, None
    if policy is not None and not (isinstance(inner, MazeEnv) and inner.maze.rules.endless):
        success, steps_to_goal = _evaluate(table, policy, int(agent.settings.get("max_steps", limit)))
    v, chances, legal = state_values_of(agent), agent.chances(), table.legal_moves()
    return EnvTrial(
        **vars(Record.of(agent, seed, finished)),
        q=np.where(legal, agent.values(), np.nan) if v is None else None,
        v=v,
        chances=None if chances is None else np.where(legal, chances, np.nan),
        policy=policy,
        success=success,
        steps_to_goal=steps_to_goal,
    )


def _settings_for(learner: Learner, env: Env, table: Table, limit: int, chosen: Settings) -> Settings:
    limits = {item.name: min(limit, item.most) for item in learner.settings if item.name == MAX_STEPS.name}
    given: Settings = {**limits, **chosen}
    if isinstance(env, MazeEnv):
        return resolve(learner, env.maze, given)
    if not learner.rule.has_preferences:
        return complete(learner, given, {})
    # Its α must suit what a step pays or costs, as in a maze.
    steps = table.reward[(table.chance > 0) & (table.ending == GOES_ON)]
    cost = min(float(np.median(np.abs(steps))), 1e6) if len(steps) else 0.0
    return resolve(learner, Maze(grid=("SG",), rules=Rules(step_reward=-cost)), given)


def _evaluate(table: Table, policy: NDArray[np.intp], limit: int) -> tuple[float, float | None]:
    moves = np.arange(len(policy)), policy
    chance, target, ending = table.chance[moves], table.target[moves], table.ending[moves]
    chance = chance * (table.legal != 0)[:, None]
    onward = chance * (ending == GOES_ON)
    # For each state, the chance of reaching a goal in exactly `steps` steps.
    arrives = (chance * (ending == REACHED_GOAL)).sum(axis=1)
    success = total_steps = 0.0
    for steps in range(1, limit + 1):
        share = float(arrives[table.starts] @ table.start_chance)
        success, total_steps = success + share, total_steps + steps * share
        arrives = (onward * arrives[target]).sum(axis=1)
        if arrives.max() < 1e-18:
            break
    # Rounding makes a policy that always succeeds read exactly 1.
    return round(success, 12), total_steps / success if success else None
