"""The one step loop. It can stop after any step and go on later, and how it is sliced never changes a result."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import fabl.learning.memory as slot
from fabl.chance import draw
from fabl.learning.backtrack import drop_flags, flag_ties, may_return, next_flag, take_from_flag
from fabl.learning.choice import SOFTMAX, explores, has, pick, pick_by_chance, pick_by_softmax
from fabl.learning.learner import Learner
from fabl.learning.memory import Memory, Params
from fabl.learning.route import follow
from fabl.learning.rule import Rule, Step
from fabl.learning.values import FLOOR, actions_from, best_value, signed
from fabl.maze.table import CUT_OFF, FELL, GOES_ON, REACHED_GOAL, Table
from fabl.runtime.compiling import inlined, jitable, kernel, unsigned


class Errand(NamedTuple):
    """What one call of the loop is to do, and where it writes."""

    steps: int
    episodes: NDArray[np.void]
    """Room for finished episodes. The loop stops when it is full."""
    moves: NDArray[np.uint8]
    """The actions to take if `scripted`; else room to record those chosen, or empty."""
    scripted: bool
    path: NDArray[np.uint32]
    seen: NDArray[np.bool_]


Loop = Callable[[Table, Memory, Params, Errand], None]


def is_plain(t: Table, p: Params) -> bool:
    """Whether the fast path applies: four actions, no slipping, one start, ε-greedy and no BackTrack."""
    return t.target.shape[1:] == (4, 1) and len(t.starts) == 1 and p.exploration != SOFTMAX and not p.backtrack


@cache
def compiled_loop(learner: Learner, plain: bool) -> Loop:
    loop, name = python_loop(learner.rule, plain), learner.name
    # Its cache files and its symbols are named after this.
    loop.__name__ = loop.__qualname__ = f"{name.replace('-', '_')}_{'plain' if plain else 'general'}"
    return kernel(loop, same_types=True)


def python_loop(rule: Rule, plain: bool) -> Loop:
    """The loop for one rule, uncompiled. With `plain`, the compiler drops every branch that `is_plain` rules out."""
    begin, learn, end, prefer, waits = rule.begin, rule.step, rule.end, rule.prefer, rule.waits

    def loop(t: Table, m: Memory, p: Params, errand: Errand) -> None:
        if plain and not (m.q.shape[1] == t.target.shape[1] == t.reward.shape[1] == t.ending.shape[1] == 4):
            return  # never; it tells the compiler the sizes
        if plain and not (t.target.shape[2] == t.reward.shape[2] == t.ending.shape[2] == 1):
            return
        counts = m.counts
        first = now = counts[slot.STEPS]
        stop, finished = now + errand.steps, 0
        while now < stop and finished < len(errand.episodes):
            if counts[slot.ENDING] != GOES_ON:
                if not _begin_episode(t, m, p, signed(errand.moves[now - first]) if errand.scripted else -1):
                    break
                begin(m, p)
            state, earned = unsigned(counts[slot.STATE]), m.amounts[slot.EPISODE_REWARD]
            epsilon = p.epsilon * m.amounts[slot.EPSILON_LEFT]
            # The limit may have been lowered under a long episode, which then takes one more step.
            cut_at = max(counts[slot.EPISODE_START] + p.max_steps, now + 1)
            ending, reward = GOES_ON, 0.0

            while ending == GOES_ON and now < stop:
                bits, legal = draw(p.choice_key, now), unsigned(t.legal[state])
                if not plain and errand.scripted:
                    action, explored = unsigned(errand.moves[now - first]), False
                    if not has(legal, action):
                        stop = now
                        break
                    prefer(m, p, state, legal)  # the rule still gets to look around
                elif not plain and counts[slot.BRANCH] and now == counts[slot.EPISODE_START]:
                    action, explored = take_from_flag(m, state, bits), False
                else:
                    action, explored = _choose(m, p, state, legal, prefer(m, p, state, legal), epsilon, bits, plain)
                    if not plain and p.backtrack:
                        flag_ties(m, p, state, action)
                if not plain and not errand.scripted and len(errand.moves):
                    errand.moves[now - first] = action

                outcome = unsigned(0)
                if not plain and t.chance.shape[2] > 1:
                    outcome = pick_by_chance(t.chance[state, action], draw(p.slip_key, now + counts[slot.LUCK_SHIFT]))
                target, reward = unsigned(t.target[state, action, outcome]), t.reward[state, action, outcome]
                ending = int(t.ending[state, action, outcome])
                now += 1
                counts[slot.STEPS] = now
                earned += reward

                if not waits:
                    learn(m, p, Step(state, action, reward, target, action, ending != GOES_ON, ending == REACHED_GOAL))
                else:
                    if counts[slot.WAITING]:
                        learn(m, p, _waiting_step(m, state, action, GOES_ON))
                    _wait(m, state, action, reward)
                m.visits[state] += 1
                m.final_action[state] = action
                m.last_visit[state] = now
                m.trail[unsigned(now & (slot.TRAIL_LENGTH - 1))] = state + state + unsigned(explored)
                state = target
                if ending == GOES_ON and now >= cut_at:
                    ending = CUT_OFF

            counts[slot.STATE], counts[slot.ENDING], m.amounts[slot.EPISODE_REWARD] = state, ending, earned
            if ending != GOES_ON:
                if waits:
                    action = unsigned(0)
                    if ending == CUT_OFF:  # bootstrap from the action that would have come next
                        bits, legal = draw(p.choice_key, now), unsigned(t.legal[state])
                        action = _choose(m, p, state, legal, unsigned(0), epsilon, bits, plain)[0]
                    learn(m, p, _waiting_step(m, state, action, ending))
                end(m, p, ending, reward)
                finish_episode(t, m, p, errand, finished)
                finished += 1

    return loop


@inlined
def _choose(
    m: Memory, p: Params, state: int, legal: int, preferred: int, epsilon: float, bits: int, plain: bool
) -> tuple[int, bool]:
    """An action, and whether it was an exploring one."""
    if not plain and p.exploration == SOFTMAX and not preferred:
        action = pick_by_softmax(m, state, p.temperature, bits)
        return action, bool(m.q[state, action] < best_value(m, state))
    if explores(bits, epsilon):
        return pick(legal, bits), True
    return pick(preferred if preferred else actions_from(m, state, best_value(m, state)), bits), False


@inlined
def _wait(m: Memory, state: int, action: int, reward: float) -> None:
    m.counts[slot.WAITING], m.counts[slot.WAITING_STATE], m.counts[slot.WAITING_ACTION] = 1, state, action
    m.amounts[slot.WAITING_REWARD] = reward


@inlined
def _waiting_step(m: Memory, next_state: int, next_action: int, ending: int) -> Step:
    state, action = unsigned(m.counts[slot.WAITING_STATE]), unsigned(m.counts[slot.WAITING_ACTION])
    won = ending == REACHED_GOAL
    return Step(state, action, m.amounts[slot.WAITING_REWARD], next_state, next_action, won or ending == FELL, won)


@jitable
def _begin_episode(t: Table, m: Memory, p: Params, scripted_action: int) -> bool:
    """A script begins at the start, never at a flag. If its action is illegal there, nothing begins."""
    counts = m.counts
    branch = (
        scripted_action < 0 and p.backtrack != 0 and REACHED_GOAL <= counts[slot.ENDING] <= FELL and may_return(m, p)
    )
    if branch:
        counts[slot.STATE] = next_flag(m, p)
    else:
        start = t.starts[
            pick_by_chance(t.start_chance, draw(p.start_key, counts[slot.STEPS] + counts[slot.LUCK_SHIFT]))
        ]
        if scripted_action >= 0 and not has(t.legal[start], scripted_action):
            return False
        drop_flags(m)
        counts[slot.STATE] = start
    counts[slot.BRANCH], counts[slot.ENDING], counts[slot.EPISODE_START] = branch, GOES_ON, counts[slot.STEPS]
    counts[slot.WAITING] = counts[slot.TAPE_USED] = counts[slot.REWARDS_USED] = 0
    m.amounts[slot.EPISODE_REWARD] = 0.0
    return True


@jitable
def finish_episode(t: Table, m: Memory, p: Params, errand: Errand, row: int) -> None:
    counts, ending = m.counts, m.counts[slot.ENDING]
    route = follow(t, m.q, p.initial_value, t.starts[0], errand.path, errand.seen)[1]
    episode = errand.episodes[row]
    episode["steps"] = counts[slot.STEPS] - counts[slot.EPISODE_START]
    episode["end_step"] = counts[slot.STEPS]
    episode["reward"] = m.amounts[slot.EPISODE_REWARD]
    episode["route"] = route
    episode["ending"] = ending
    episode["branch"] = counts[slot.BRANCH] != 0

    counts[slot.EPISODES] += 1
    counts[slot.FALLS] += ending == FELL
    if ending == REACHED_GOAL:
        counts[slot.GOALS] += 1
        counts[slot.LAST_GOAL_STEP] = counts[slot.STEPS]
    if route != counts[slot.LAST_ROUTE]:
        counts[slot.ROUTE_SINCE] = counts[slot.EPISODES]
    counts[slot.LAST_ROUTE], counts[slot.LAST_ENDING] = route, ending
    left = m.amounts[slot.EPSILON_LEFT] * p.epsilon_decay
    m.amounts[slot.EPSILON_LEFT] = left if left > FLOOR else 0.0
