"""FABL, Final Action Based Learning: equations 1 and 2 of Itami, Itamasu and Oka.

A state's final action is the one that the agent took on its last visit. Followed from the start, the final actions of
an episode lead to its goal without a loop.
"""

from typing import Any, NamedTuple

from fabl.learning.learner import Formula, Learner
from fabl.learning.log import AT, Log
from fabl.learning.rule import EpisodeEnd, Rule, Transition
from fabl.learning.settings import ALPHA, COMMON
from fabl.learning.state import (
    ActionValues,
    Int,
    IntPerState,
)
from fabl.learning.values import (
    Terms,
    set_value,
)
from fabl.runtime.compiling import inlined, jitable, unsigned

PAPER = "Itami, Itamasu and Oka, Investigating the Learning Speed of Reinforcement Learning with a Long Delayed Reward"
FINAL_ACTION, OTHER_ACTION = range(2)


class Visited(NamedTuple):
    """A list with each state of this episode once, so that the update costs no more than the walk did."""

    states: IntPerState
    length: Int


class Fabl(NamedTuple):
    q: ActionValues
    visited: Visited
    alpha: float


@inlined
def begin_episode(agent: Any, log: Log) -> None:
    agent.visited.length[0] = 0


@inlined
def note_state(agent: Any, log: Log, step: Transition) -> None:
    if log.last_visit[step.state] <= log.counts[AT.episode_start]:
        agent.visited.states[agent.visited.length[0]] = step.state
        agent.visited.length[0] += 1


@jitable
def learn(agent: Fabl, log: Log, end: EpisodeEnd) -> None:
    if end.reached_goal:
        reward = goal_reward(end)
        for state in agent.visited.states[: agent.visited.length[0]]:
            reinforce_final_action(log, agent.q, unsigned(state), agent.alpha, reward, (agent.alpha, reward))


@inlined
def reinforce_final_action(log: Log, q: ActionValues, state: int, alpha: float, target: float, terms: Terms) -> None:
    """The final action moves towards `target`, and every other action towards 0."""
    for action in range(q.shape[1]):
        value = q[state, action]
        if action == log.final_action[state]:
            set_value(log, q, state, action, value + alpha * (target - value), terms, FINAL_ACTION)
        else:
            set_value(log, q, state, action, value - alpha * value, (alpha,), OTHER_ACTION)


@inlined
def goal_reward(end: EpisodeEnd) -> float:
    """The paper needs r > 0, which a world of costs does not give."""
    return end.reward if end.reward > 0.0 else 1.0


FINAL_UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ r − Q(s,a) ]", "{old} + {alpha} [ {reward} − {old} ]", "It was the final action here."
)
OTHER_UPDATE = Formula(
    "Q(s,b) ← Q(s,b) − α Q(s,b)", "{old} − {alpha} × {old}", "Another action was the final one here."
)

LEARNER = Learner(
    name="fabl",
    label="FABL",
    summary="At the goal, trusts the last action taken in each cell and weakens the others.",
    source=PAPER,
    group="The paper's three",
    rule=Rule(Fabl, begin=begin_episode, step=note_state, end=learn),
    settings=(ALPHA, *COMMON),
    formulas=(FINAL_UPDATE, OTHER_UPDATE),
    timing="at-once",
    values="confidence",
    arrows="final",
)
