"""Our answer to FABL's open problem: try every move once, and at the goal value each by its distance from there.

It acts on its model alone. It never reads Q, whose illegal entries would show it walls that it has not seen.
A survey is one round of trying every move.
"""

from dataclasses import replace
from typing import NamedTuple

from fabl.learning.choice import has
from fabl.learning.episodic.fabl import goal_reward
from fabl.learning.learner import Formula, Learner, Workings
from fabl.learning.log import Log, steps_in_episode, steps_taken
from fabl.learning.planning.model import UNTRIED, WINS, Model, first_pair_into, next_pair_into, remember
from fabl.learning.rule import EpisodeEnd, Rule, Transition
from fabl.learning.settings import EPSILON, GAMMA, MAX_STEPS
from fabl.learning.state import (
    ActionValues,
    Float,
    Int,
    IntPerState,
)
from fabl.learning.values import (
    discount,
    pair_of,
    set_value,
    signed,
    state_and_action,
)
from fabl.runtime.compiling import inlined, jitable, unsigned
from fabl.settings import Setting

LEADS_TO_GOAL, LEADS_NOWHERE = range(2)
_NONE = -1


class Plan(NamedTuple):
    """A way to the next thing to try, and the search that finds it. A time is the number of the coming step."""

    action: IntPerState
    made_at: IntPerState
    dropped_at: Int
    searched_at: IntPerState
    came_by: IntPerState
    """The pair by which the search came to each state."""
    queue: IntPerState


class FablShortest(NamedTuple):
    q: ActionValues
    model: Model
    plan: Plan
    legal: IntPerState
    """The legal actions when the agent last stood here; 0 if it never has."""
    to_try: IntPerState
    """Those of them that this survey has yet to try."""
    distance: IntPerState
    """To the goal, at the last update; 0 for no known way."""
    model_changed: Int
    """Since the last update."""
    surveyed: Int
    """Whether the last search found nothing left to try."""
    quiet_episodes: Int
    """Since a move was last tried for a survey."""
    saw_change: Int
    """Whether a wall has come or gone since the survey began, so that others may have."""
    last_gamma: Float
    last_reward: Float
    gamma: float
    recheck: int
    max_steps: int


@inlined
def begin_episode(agent: FablShortest, log: Log) -> None:
    """A shortcut that opens out of sight can be found only by a new survey."""
    _drop_plan(agent.plan, log)
    if agent.saw_change[0] or 0 < agent.recheck <= agent.quiet_episodes[0]:
        for state in agent.model.states[: agent.model.state_count[0]]:
            agent.to_try[state] = agent.legal[state]
        agent.model_changed[0] = 1
        agent.surveyed[0] = agent.quiet_episodes[0] = agent.saw_change[0] = 0
    agent.quiet_episodes[0] += 1


@inlined
def choose(agent: FablShortest, log: Log, state: int, legal: int) -> int:
    """An untried move; else the way to the nearest; else the way to the goal."""
    _look_around(agent, log, state, signed(legal))
    if not agent.to_try[state]:
        if agent.surveyed[0] and not agent.model_changed[0] and agent.distance[state]:
            return _moves_closer(agent, state)
        if _on_plan(agent.plan, state) or _make_plan(agent, log, signed(state)):
            return unsigned(1 << agent.plan.action[state])
    agent.surveyed[0] = 0
    return unsigned(agent.to_try[state])


@inlined
def record_move(agent: FablShortest, log: Log, step: Transition) -> None:
    if remember(agent.model, step):
        agent.model_changed[0] = 1
        _drop_plan(agent.plan, log)
    if has(agent.to_try[step.state], step.action):
        agent.to_try[step.state] ^= 1 << signed(step.action)
        agent.quiet_episodes[0] = 0
        _drop_plan(agent.plan, log)


@inlined
def learn(agent: FablShortest, log: Log, end: EpisodeEnd) -> None:
    gamma, reward = agent.gamma, goal_reward(end)
    unchanged = not agent.model_changed[0] and agent.last_gamma[0] == gamma and agent.last_reward[0] == reward
    if end.reached_goal and not unchanged:
        agent.model_changed[0], agent.last_gamma[0], agent.last_reward[0] = 0, gamma, reward
        set_values(agent, log, reward)


@jitable
def set_values(agent: FablShortest, log: Log, reward: float) -> None:
    q, gamma = agent.q, agent.gamma
    _measure_distances(agent)
    for state in agent.model.states[: agent.model.state_count[0]]:
        for action in range(q.shape[1]):
            if agent.model.outcome[state, action] != UNTRIED:
                steps_left = _steps_after(agent, state, action)
                value = 0.0 if steps_left == _NONE else reward * discount(gamma, steps_left)
                formula = LEADS_NOWHERE if steps_left == _NONE else LEADS_TO_GOAL
                set_value(log, q, state, action, value, (reward, gamma, float(steps_left)), formula)


@inlined
def _look_around(agent: FablShortest, log: Log, state: int, legal: int) -> None:
    before = agent.legal[state]
    if legal != before:
        agent.legal[state] = legal
        agent.to_try[state] = (agent.to_try[state] | ~before) & legal
        agent.model_changed[0] = 1
        agent.saw_change[0] |= before != 0
        _drop_plan(agent.plan, log)


@inlined
def _outcome(agent: FablShortest, state: int, action: int) -> int:
    """The model's outcome, unless the move has since been seen to be blocked."""
    return signed(agent.model.outcome[state, action]) if has(agent.legal[state], action) else UNTRIED


@inlined
def _steps_after(agent: FablShortest, state: int, action: int) -> int:
    """The steps from where the move leads to the goal, or `_NONE`."""
    outcome = _outcome(agent, state, action)
    if outcome > 0:
        return signed(agent.distance[outcome - 1]) or _NONE
    return 0 if outcome == WINS else _NONE


@inlined
def _moves_closer(agent: FablShortest, state: int) -> int:
    mask, steps_left = 0, agent.distance[state] - 1
    for action in range(agent.q.shape[1]):
        if _steps_after(agent, state, action) == steps_left:
            mask |= 1 << action
    return unsigned(mask)


@inlined
def _measure_distances(agent: FablShortest) -> None:
    """Breadth first, backwards from the moves that reached a goal."""
    distance, queue, head, tail = agent.distance, agent.plan.queue, 0, 0
    for state in agent.model.states[: agent.model.state_count[0]]:
        distance[state] = 0
        for action in range(agent.q.shape[1]):
            if _outcome(agent, state, action) == WINS and not distance[state]:
                distance[state], queue[tail], tail = 1, state, tail + 1
    while head < tail:
        pair = first_pair_into(agent.model, queue[head])
        while pair >= 0:
            earlier, action = state_and_action(agent.q, pair)
            if not distance[earlier] and has(agent.legal[earlier], action):
                distance[earlier], queue[tail], tail = distance[queue[head]] + 1, earlier, tail + 1
            pair = next_pair_into(agent.model, pair)
        head += 1


@inlined
def _drop_plan(plan: Plan, log: Log) -> None:
    plan.dropped_at[0] = steps_taken(log)


@inlined
def _on_plan(plan: Plan, state: int) -> bool:
    return bool(plan.made_at[state] > plan.dropped_at[0])


@jitable
def _make_plan(agent: FablShortest, log: Log, origin: int) -> bool:
    """Search outwards for something to try before the step limit, or the plan that an ε move left, or else the goal."""
    plan, queue = agent.plan, agent.plan.queue
    now, steps_left = steps_taken(log) + 1, agent.max_steps - steps_in_episode(log)
    queue[0], plan.searched_at[origin] = origin, now
    head, tail, depth, depth_ends = 0, 1, 0, 1
    winning = too_far = _NONE
    while head < tail:
        if head == depth_ends:
            depth, depth_ends = depth + 1, tail
        state, head = signed(queue[head]), head + 1
        unexplored = agent.to_try[state] != 0 or agent.legal[state] == 0
        if _on_plan(plan, state) or (unexplored and depth < steps_left):
            return _lay_plan(plan, agent.q, now, origin, signed(plan.came_by[state]))
        if unexplored and too_far == _NONE:
            too_far = signed(plan.came_by[state])
        for action in range(agent.q.shape[1]):
            outcome = _outcome(agent, state, action)
            if outcome == WINS and winning == _NONE:
                winning = pair_of(agent.q, state, action)
            elif outcome > 0 and plan.searched_at[outcome - 1] != now:
                plan.searched_at[outcome - 1], plan.came_by[outcome - 1] = now, pair_of(agent.q, state, action)
                queue[tail], tail = outcome - 1, tail + 1
    if winning == too_far == _NONE:  # a move must have changed, or slipped: try again all those within reach
        for reached in queue[:tail]:
            agent.to_try[reached] = agent.legal[reached]
    agent.surveyed[0] = too_far == _NONE
    return _lay_plan(plan, agent.q, now, origin, winning if winning != _NONE else too_far)


@inlined
def _lay_plan(plan: Plan, q: ActionValues, now: int, origin: int, last_pair: int) -> bool:
    pair = last_pair
    while pair != _NONE:
        state, action = state_and_action(q, pair)
        plan.action[state], plan.made_at[state] = action, now
        pair = signed(plan.came_by[state]) if state != origin else _NONE
    return last_pair != _NONE


RECHECK = Setting(
    "recheck",
    "Look again after",
    "After this many episodes with nothing to try, it tries every move again, in case the maze changed. 0 is never.",
    100,
    kind="integer",
    most=1000,
)

LEARNER = Learner(
    name="fabl-shortest",
    label="FABL shortest",
    summary="Walks to the nearest untried move, and at the goal values each move by its distance from there.",
    source="Our own, and related to R-max and prioritized sweeping",
    group="FABL and the shortest route",
    rule=Rule(FablShortest, begin=begin_episode, choose=choose, step=record_move, end=learn, fast_path=False),
    settings=(
        # γ only turns distances into values, which it cannot do at 1.
        replace(GAMMA, least=0.5, most=0.999, follows_world=False),
        replace(EPSILON, default=0.0, needs=None, follows_world=False),
        RECHECK,
        MAX_STEPS,
    ),
    formulas=(
        Formula(
            "Q(s,a) ← r γ ^ (d−1)",
            "{reward} × {gamma} ^ {steps_left}",
            "From its map: the shortest known way to the goal takes {steps_left} more steps after this move.",
        ),
        Formula("Q(s,a) ← 0", "0", "From its map: no known way leads to the goal after this move."),
    ),
    timing="at-once",
    caveat="It keeps a map of the moves that it has tried, assumes that they never slip, and ignores costs.",
    workings=Workings(
        "Untried moves", "Cells with a move that it has yet to try.", lambda agent, _: (agent.to_try != 0).astype(float)
    ),
    plans=True,
)
