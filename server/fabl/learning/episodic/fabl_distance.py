"""FABL with a smaller reward for a state that is further from the goal, as the paper suggests."""

from typing import NamedTuple

from fabl.learning.episodic import fabl
from fabl.learning.episodic.fabl import Visited, goal_reward, reinforce_final_action
from fabl.learning.learner import Formula, Learner
from fabl.learning.log import Log
from fabl.learning.rule import EpisodeEnd, Rule, Transition
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import (
    ActionValues,
    Int,
    IntPerState,
)
from fabl.learning.values import (
    discount,
    signed,
)
from fabl.runtime.compiling import inlined, jitable, unsigned

_GOAL = -1


class FablDistance(NamedTuple):
    q: ActionValues
    visited: Visited
    next_state: IntPerState
    """Where the agent stood next after its last visit."""
    distance: IntPerState
    """The number of final actions from here to the goal; 0 until it is measured."""
    last_state: Int
    alpha: float
    gamma: float


@inlined
def link_states(agent: FablDistance, log: Log, step: Transition) -> None:
    """Links to where the next step begins, so that links never loop, even if an edit has moved the agent."""
    if agent.visited.length[0]:
        agent.next_state[agent.last_state[0]] = step.state
    agent.next_state[step.state], agent.distance[step.state] = _GOAL, 0
    agent.last_state[0] = step.state
    fabl.note_state(agent, log, step)


@jitable
def learn(agent: FablDistance, log: Log, end: EpisodeEnd) -> None:
    if end.reached_goal:
        reward, alpha, gamma = goal_reward(end), agent.alpha, agent.gamma
        for state in agent.visited.states[: agent.visited.length[0]]:
            steps_left = distance_from(agent, signed(state)) - 1
            target, terms = reward * discount(gamma, steps_left), (alpha, reward, gamma, float(steps_left))
            reinforce_final_action(log, agent.q, unsigned(state), alpha, target, terms)


@inlined
def distance_from(agent: FablDistance, state: int) -> int:
    """Follows the links to a state whose distance is known. It notes the others on the way, so none is walked twice."""
    length, known = 0, state
    while known != _GOAL and not agent.distance[known]:
        length, known = length + 1, signed(agent.next_state[known])
    if known != _GOAL:
        length += signed(agent.distance[known])
    left = length
    while state != known:
        agent.distance[state] = left
        left, state = left - 1, signed(agent.next_state[state])
    return length


FINAL_UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ r γ ^ (d−1) − Q(s,a) ]",
    "{old} + {alpha} [ {reward} × {gamma} ^ {steps_left} − {old} ]",
    "It was the final action here, and {steps_left} more final actions led to the goal.",
)

LEARNER = Learner(
    name="fabl-distance",
    label="FABL by distance",
    summary="FABL, but a final action is worth less the further its cell is from the goal by final actions.",
    source=f"Our reading of a suggestion in {fabl.PAPER}",
    group="FABL and the shortest route",
    rule=Rule(FablDistance, begin=fabl.begin_episode, step=link_states, end=learn),
    settings=(ALPHA, GAMMA, *COMMON),
    formulas=(FINAL_UPDATE, fabl.OTHER_UPDATE),
    timing="at-once",
    arrows="final",
)
