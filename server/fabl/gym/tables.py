"""Reads an environment's transitions into the table that our loop runs on."""

import math
from collections.abc import Collection
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit
from numpy.typing import NDArray

from fabl.errors import InputError
from fabl.gym.env import ChosenLimit, MazeEnv, Outcome
from fabl.maze.table import FELL, GOES_ON, REACHED_GOAL, Table

Env = gymnasium.Env[Any, Any]

# A state's legal actions are the bits of an int32.
MAX_ACTIONS = 31


def step_limit(env: Env) -> int | None:
    """The step at which `env` truncates. Refuses a wrapper that may make its steps differ from its table."""
    limits = []
    while isinstance(env, gymnasium.Wrapper):
        if type(env) is TimeLimit:
            limits.append(env._max_episode_steps)
        elif type(env) not in (OrderEnforcing, PassiveEnvChecker, ChosenLimit):
            raise InputError(
                f"Training reads the table of transitions, which knows nothing of the wrapper {type(env).__name__}. "
                "Pass the environment without it."
            )
        env = env.env
    return min([*limits, env.max_steps] if isinstance(env, MazeEnv) else limits, default=None)


def read_table(env: Any, masked: bool, goals: Collection[int] | None) -> Table:
    """`env` is unwrapped. States that no episode can stand in get no legal action."""
    if isinstance(env, MazeEnv) and goals is None:
        return env.table if masked else env.table._replace(legal=np.where(env.table.legal, 15, 0).astype(np.uint32))
    states, actions = _sizes(env)
    start_chance = np.asarray(env.initial_state_distrib, np.float64)
    if start_chance.shape != (states,) or not _are_chances(start_chance.tolist()):
        raise InputError(f"initial_state_distrib must be {states} chances that sum to 1.")
    starts = np.flatnonzero(start_chance)
    moves = _moves_within_reach(env, starts.tolist(), states, actions, masked and hasattr(env, "action_mask"))

    legal, cube = np.zeros(states, np.uint32), np.zeros((4, states, actions, max(map(len, moves.values()))))
    places = np.array([(*move, index) for move, outcomes in moves.items() for index in range(len(outcomes))])
    cube[:, *places.T] = np.array([outcome for outcomes in moves.values() for outcome in outcomes]).T
    np.bitwise_or.at(legal, places[:, 0], (1 << places[:, 1]).astype(np.uint32))
    chance, target, reward, ends = cube[0], cube[1].astype(np.uint32), cube[2], cube[3] != 0
    named = _goals_on_map(env, states) if goals is None else list(goals)
    wins = ends & np.isin(target, named) if named or goals is not None else _wins(ends, reward)
    if goals is not None and not wins.any():
        raise InputError("No episode can terminate in any of the states given as goals.")
    ending = np.select([wins, ends], [REACHED_GOAL, FELL], GOES_ON).astype(np.uint8)
    table = Table(legal, target, reward, ending, chance, starts.astype(np.uint32), start_chance[starts])
    if not isinstance(env, MazeEnv):
        return table._replace(cols=_width_of_map(env, states))
    # P has no noise, and leaves out the outcomes that cannot happen.
    own = env.table
    noise = np.ascontiguousarray(own.noise[:, :, own.chance[0, 0] > 0]) if len(own.noise) else own.noise
    return table._replace(noise=noise, painted=own.painted, cols=own.cols)


def _sizes(env: Any) -> tuple[int, int]:
    name, spaces = type(env).__name__, (env.observation_space, env.action_space)
    if not all(isinstance(space, Discrete) and space.start == 0 for space in spaces):
        raise InputError(f"Training needs Discrete observations and actions that count from 0, which {name} lacks.")
    for needed in ("P", "initial_state_distrib"):
        if not hasattr(env, needed):
            raise InputError(f"Training needs a table of transitions as in FrozenLake, but {name} has no {needed}.")
    if getattr(env, "fickle_passenger", False):
        raise InputError("Taxi's table of transitions leaves out its fickle passenger. Make it without one.")
    if env.action_space.n > MAX_ACTIONS:
        raise InputError(f"{name} has {env.action_space.n} actions; the limit is {MAX_ACTIONS}.")
    return int(env.observation_space.n), int(env.action_space.n)


def _moves_within_reach(
    env: Any, starts: list[int], states: int, actions: int, masked: bool
) -> dict[tuple[int, int], list[Outcome]]:
    moves, waiting, seen = {}, list(starts), set(starts)
    while waiting:
        state = waiting.pop()
        allowed = np.flatnonzero(env.action_mask(state)).tolist() if masked else range(actions)
        if not allowed:
            raise InputError(f"An episode can stand in state {state}, but the mask allows no action there.")
        for action in allowed:
            moves[state, action] = _outcomes(env, state, action, states)
            onward = {target for _, target, _, terminates in moves[state, action] if not terminates} - seen
            seen |= onward
            waiting.extend(onward)
    return moves


def _outcomes(env: Any, state: int, action: int, states: int) -> list[Outcome]:
    place = f"P[{state}][{action}]"
    try:
        listed = [(float(p), int(to), float(reward), bool(ends)) for p, to, reward, ends in env.P[state][action]]
    except (LookupError, TypeError, ValueError):
        raise InputError(f"{place} must be a list of (chance, next state, reward, terminated).") from None
    if not _are_chances([outcome[0] for outcome in listed]):
        raise InputError(f"The chances in {place} must be at least 0 and sum to 1.")
    if not all(0 <= target < states and math.isfinite(reward) for _, target, reward, _ in listed):
        raise InputError(f"{place} must lead to states from 0 to {states - 1}, with finite rewards.")
    return [outcome for outcome in listed if outcome[0]]


def _are_chances(numbers: list[float]) -> bool:
    return all(number >= 0 for number in numbers) and math.isclose(sum(numbers), 1, abs_tol=1e-6)


def _goals_on_map(env: Any, states: int) -> list[int]:
    """FrozenLake's map has a letter for each state, and marks the goals with G, whatever they pay."""
    letters = np.asarray(getattr(env, "desc", ()), object).ravel().tolist()
    return [state for state, letter in enumerate(letters) if letter in (b"G", "G")] if len(letters) == states else []


def _width_of_map(env: Any, states: int) -> int:
    """0 unless each state is a cell of a map, as in FrozenLake's `desc` and CliffWalking's `shape`."""
    shapes = (np.asarray(getattr(env, "desc", ()), object).shape, getattr(env, "shape", None))
    return next((int(s[1]) for s in shapes if isinstance(s, tuple) and len(s) == 2 and math.prod(s) == states), 0)


def _wins(ends: NDArray[np.bool_], reward: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Gymnasium does not tell a goal from a hole. We take the endings that pay, or else those that cost least."""
    best = float(reward.max(initial=-np.inf, where=ends))
    if best > 0:
        return ends & (reward > 0)
    if ends.any() and not (reward[~ends] < 0).any():
        raise InputError("No ending pays and no step costs, so nothing marks a goal. Name its states with goals=[...].")
    return ends & (reward >= best)
