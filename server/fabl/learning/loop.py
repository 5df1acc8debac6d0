"""The one step loop: choose, move, learn, record. It can stop after any step, and go on later to the same result."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.chance import draw, normal
from fabl.learning import backtrack, trajectory
from fabl.learning.choice import SOFTMAX, Behaviour, epsilon_greedy, has, pick_by_chance, pick_by_softmax
from fabl.learning.learner import Learner
from fabl.learning.log import AT, EPISODE_REWARD, EPSILON_LEFT, TRAIL_LENGTH, WAITING_REWARD, Log, decayed
from fabl.learning.route import UNLEARNT, follow
from fabl.learning.rule import EpisodeEnd, Rule, Transition, no_error
from fabl.learning.state import ActionValues
from fabl.learning.values import FLOOR, best_value
from fabl.maze.table import CUT_OFF, FELL, GOES_ON, REACHED_GOAL, Table
from fabl.runtime.compiling import inlined, jitable, kernel, unsigned


class Task(NamedTuple):
    """What one call of the loop is to do, and where it writes."""

    steps: int
    episodes: NDArray[np.void]
    """Room for finished episodes. The loop stops when it is full."""
    moves: NDArray[np.uint8]
    """The actions to take if `scripted`; else room to record those chosen, or empty."""
    scripted: bool
    path: NDArray[np.uint32]
    seen: NDArray[np.bool_]


Loop = Callable[[Table, Any, Log, Behaviour, Task], None]


def is_plain(world: Table, how: Behaviour) -> bool:
    """Whether the fast path applies: four actions, no slipping or noise, one start, ε-greedy and no BackTrack."""
    simple = world.target.shape[1:] == (4, 1) and len(world.starts) == 1 and not len(world.noise)
    return simple and how.exploration != SOFTMAX and not how.backtrack


@cache
def compiled_loop(learner: Learner, plain: bool) -> Loop:
    return compiled(python_loop(learner.rule, plain), f"{learner.name}-{'plain' if plain else 'general'}")


def compiled(loop: Loop, name: str) -> Loop:
    # Its cache files and its symbols are named after this.
    loop.__name__ = loop.__qualname__ = name.replace("-", "_")
    return kernel(loop, same_types=True)


def python_loop(rule: Rule[Any], plain: bool) -> Loop:
    """The loop for one rule, uncompiled. With `plain`, the compiler drops every branch that `is_plain` rules out."""
    begin, learn, end, rule_chooses = rule.begin, rule.step, rule.end, rule.choose
    policy_field, has_preferences = rule.state._fields.index(rule.policy), rule.has_preferences
    error_of, predicts = rule.error, rule.error is not no_error
    waits, keeps_trajectory = rule.needs_next_action, rule.needs_trajectory

    def loop(world: Table, agent: Any, log: Log, how: Behaviour, task: Task) -> None:
        policy, counts = agent[policy_field], log.counts
        if plain and not _has_plain_sizes(world, policy):
            return  # never; it tells the compiler the sizes
        first = now = counts[AT.steps]
        stop, finished = now + task.steps, 0
        while now < stop and finished < len(task.episodes):
            if counts[AT.ending] != GOES_ON:
                if not _begin_episode(world, log, how, task, now - first):
                    return
                begin(agent, log)
            state, earned = unsigned(counts[AT.state]), log.amounts[EPISODE_REWARD]
            epsilon, ending, reward = decayed(log, how.epsilon), GOES_ON, 0.0
            # The limit may have been lowered under a long episode, which then takes one more step.
            cut_at = max(counts[AT.episode_start] + how.max_steps, now + 1)

            while ending == GOES_ON and now < stop:
                # Choose.
                legal, bits = unsigned(world.legal[state]), draw(how.choice_key, now)
                if not plain and _runs_into_wall(task, now - first, legal):
                    stop = now
                    break
                preferred = rule_chooses(agent, log, state, legal)
                if plain:
                    action, explored = epsilon_greedy(policy, state, legal, preferred, epsilon, bits)
                else:
                    action, explored = _choose(policy, log, how, task, now - first, state, legal, preferred, bits)

                # Move.
                outcome = unsigned(0) if plain else _outcome(world, log, how, state, action)
                next_state, reward = (
                    unsigned(world.target[state, action, outcome]),
                    world.reward[state, action, outcome],
                )
                if not plain and len(world.noise) and world.noise[state, action, outcome]:
                    reward += world.noise[state, action, outcome] * normal(how.noise_key, _luck_index(log))
                ending = int(world.ending[state, action, outcome])
                step = Transition(state, action, reward, next_state, action, ending != GOES_ON, ending == REACHED_GOAL)
                now = counts[AT.steps] = now + 1

                # Learn. A rule that waits for the next action learns from the step before this one.
                if not waits:
                    learn(agent, log, step)
                else:
                    if counts[AT.waiting]:
                        learn(agent, log, _waiting_step(log, state, action, GOES_ON))
                    _wait(log, step)

                # Record.
                record_visit(log, state, now, explored)
                log.final_action[state] = action
                if keeps_trajectory:
                    trajectory.append(log, step)
                state, earned = next_state, earned + reward
                if ending == GOES_ON and now >= cut_at:
                    ending = CUT_OFF

            counts[AT.state], counts[AT.ending], log.amounts[EPISODE_REWARD] = state, ending, earned
            if ending != GOES_ON:
                if waits:
                    legal = unsigned(world.legal[state])
                    preferred = rule_chooses(agent, log, state, legal) if ending == CUT_OFF else unsigned(0)
                    learn(agent, log, _last_step(policy, log, how, legal, preferred))
                end(agent, log, EpisodeEnd(reward, ending != CUT_OFF, ending == REACHED_GOAL))
                route = UNLEARNT if predicts else route_of(world, policy, has_preferences, how, task)
                record_episode(log, how, task, finished, route, error_of(agent))
                finished += 1

    return loop


@inlined
def _has_plain_sizes(world: Table, policy: ActionValues) -> bool:
    target, reward, ending = world.target.shape, world.reward.shape, world.ending.shape
    # Each is compared with a number. From a chain of comparisons, the compiler learns only the last one's size.
    four_actions = policy.shape[1] == 4 and target[1] == 4 and reward[1] == 4 and ending[1] == 4
    return bool(four_actions and target[2] == 1 and reward[2] == 1 and ending[2] == 1)


@inlined
def _runs_into_wall(task: Task, turn: int, legal: int) -> bool:
    return task.scripted and not has(legal, task.moves[turn])


@inlined
def _choose(
    policy: ActionValues,
    log: Log,
    how: Behaviour,
    task: Task,
    turn: int,
    state: int,
    legal: int,
    preferred: int,
    bits: int,
) -> tuple[int, bool]:
    """An action from a script, a BackTrack flag or the policy, and whether it was an exploring one."""
    if task.scripted:
        return unsigned(task.moves[turn]), False
    if backtrack.is_at_flag(log):
        action, explored = backtrack.take_from_flag(log, state, bits), False
    else:
        action, explored = _follow_policy(policy, log, how, state, legal, preferred, bits)
        if how.backtrack:
            backtrack.flag_ties(log.flags, policy, how.backtrack_margin, state, action)
    if len(task.moves):
        task.moves[turn] = action
    return action, explored


@inlined
def _follow_policy(
    policy: ActionValues, log: Log, how: Behaviour, state: int, legal: int, preferred: int, bits: int
) -> tuple[int, bool]:
    if how.exploration == SOFTMAX and not preferred:
        action = pick_by_softmax(policy, state, how.temperature, bits)
        return action, bool(policy[state, action] < best_value(policy, state))
    return epsilon_greedy(policy, state, legal, preferred, decayed(log, how.epsilon), bits)


@inlined
def _outcome(world: Table, log: Log, how: Behaviour, state: int, action: int) -> int:
    """0 if the move goes as it was meant."""
    if world.chance.shape[2] == 1:
        return unsigned(0)
    return pick_by_chance(world.chance[state, action], _luck(log, how.slip_key))


@inlined
def _luck(log: Log, key: int) -> int:
    return draw(key, _luck_index(log))


@inlined
def _luck_index(log: Log) -> int:
    return int(log.counts[AT.steps] + log.counts[AT.luck_shift])


@inlined
def _wait(log: Log, step: Transition) -> None:
    log.counts[AT.waiting], log.counts[AT.waiting_state], log.counts[AT.waiting_action] = 1, step.state, step.action
    log.amounts[WAITING_REWARD] = step.reward


@inlined
def _waiting_step(log: Log, next_state: int, next_action: int, ending: int) -> Transition:
    state, action = unsigned(log.counts[AT.waiting_state]), unsigned(log.counts[AT.waiting_action])
    won = ending == REACHED_GOAL
    return Transition(state, action, log.amounts[WAITING_REWARD], next_state, next_action, won or ending == FELL, won)


@inlined
def _last_step(policy: ActionValues, log: Log, how: Behaviour, legal: int, preferred: int) -> Transition:
    """An episode that is cut off bootstraps from the action that would have come next."""
    state, ending, action = unsigned(log.counts[AT.state]), log.counts[AT.ending], unsigned(0)
    if ending == CUT_OFF:
        bits = draw(how.choice_key, log.counts[AT.steps])
        action = _follow_policy(policy, log, how, state, legal, preferred, bits)[0]
    return _waiting_step(log, state, action, ending)


@jitable
def _begin_episode(world: Table, log: Log, how: Behaviour, task: Task, turn: int) -> bool:
    """A script begins at the start, never at a flag. If its action is illegal there, nothing begins."""
    counts = log.counts
    branch = not task.scripted and backtrack.may_return(log, how)
    if branch:
        counts[AT.state] = backtrack.next_flag(log.flags, how.backtrack_order)
    else:
        start = world.starts[pick_by_chance(world.start_chance, _luck(log, how.start_key))]
        if _runs_into_wall(task, turn, world.legal[start]):
            return False
        backtrack.drop_flags(log)
        counts[AT.state] = start
    counts[AT.branch], counts[AT.ending], counts[AT.episode_start] = branch, GOES_ON, counts[AT.steps]
    counts[AT.waiting] = counts[AT.trajectory_steps] = counts[AT.trajectory_rewards] = 0
    log.amounts[EPISODE_REWARD] = 0.0
    return True


@inlined
def record_visit(log: Log, state: int, now: int, explored: bool) -> None:
    log.visits[state] += 1
    log.last_visit[state] = now
    log.trail[unsigned(now & (TRAIL_LENGTH - 1))] = state + state + unsigned(explored)


@jitable
def route_of(world: Table, policy: ActionValues, preferences: bool, how: Behaviour, task: Task) -> int:
    """The greedy route's length or fault."""
    return follow(world, policy, how.initial_value, preferences, world.starts[0], task.path, task.seen)[1]


@jitable
def record_episode(log: Log, how: Behaviour, task: Task, row: int, route: int, error: float) -> None:
    counts, ending = log.counts, log.counts[AT.ending]
    episode = task.episodes[row]
    episode["steps"] = counts[AT.steps] - counts[AT.episode_start]
    episode["end_step"] = counts[AT.steps]
    episode["reward"] = log.amounts[EPISODE_REWARD]
    episode["error"] = error
    episode["route"] = route
    episode["ending"] = ending
    episode["branch"] = counts[AT.branch] != 0

    counts[AT.episodes] += 1
    counts[AT.falls] += ending == FELL
    if ending == REACHED_GOAL:
        counts[AT.goals] += 1
        counts[AT.last_goal_step] = counts[AT.steps]
    if route != counts[AT.last_route]:
        counts[AT.route_since] = counts[AT.episodes]
    counts[AT.last_route], counts[AT.last_ending] = route, ending
    left = log.amounts[EPSILON_LEFT] * how.epsilon_decay
    log.amounts[EPSILON_LEFT] = left if left > FLOOR else 0.0
