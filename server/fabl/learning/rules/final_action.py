"""FABL, Final Action Based Learning: equations 1 and 2 of Itami, Itamasu and Oka, and their two suggestions."""

from fabl.learning.memory import EPISODE_START, STEPS, TAPE_USED, Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.values import FLOOR, nudge, signed
from fabl.maze.table import REACHED_GOAL
from fabl.runtime.compiling import inlined, jitable, unsigned

FINAL_ACTION, OTHER_ACTION = range(2)

# Rows of `Memory.marks`: where the agent stood next after its last visit, and the length of the route from here.
_ONWARD, _DISTANCE = range(2)
_GOAL = -1
_LAST_STATE = 0


@inlined
def list_new_state(m: Memory, p: Params, step: Step) -> None:
    """Lists each state of the episode once, so that the update costs no more than the walk did."""
    if m.last_visit[step.state] <= m.counts[EPISODE_START]:
        m.tape[m.counts[TAPE_USED]] = step.state
        m.counts[TAPE_USED] += 1


@inlined
def goal_reward(reward: float) -> float:
    """The paper needs r > 0, which a world of costs does not give."""
    return reward if reward > 0.0 else 1.0


@inlined
def reinforce_final_action(m: Memory, p: Params, state: int, target: float, x: float, y: float) -> None:
    for action in range(m.q.shape[1]):
        if action == m.final_action[state]:
            nudge(m, p, state, action, target, FINAL_ACTION, x, y)
        else:
            nudge(m, p, state, action, 0.0, OTHER_ACTION, x, y)


@jitable
def learn_from_final_actions(m: Memory, p: Params, ending: int, reward: float) -> None:
    if ending == REACHED_GOAL:
        target = goal_reward(reward)
        for index in range(m.counts[TAPE_USED]):
            reinforce_final_action(m, p, unsigned(m.tape[index]), target, target, 0.0)


@jitable
def learn_from_episode_length(m: Memory, p: Params, ending: int, reward: float) -> None:
    if ending == REACHED_GOAL:
        prize, steps = goal_reward(reward), float(m.counts[STEPS] - m.counts[EPISODE_START])
        for index in range(m.counts[TAPE_USED]):
            reinforce_final_action(m, p, unsigned(m.tape[index]), prize / steps, prize, steps)


@inlined
def link_states(m: Memory, p: Params, step: Step) -> None:
    """Links to where the next step begins, so that links never loop, even if an edit has moved the agent."""
    if m.counts[TAPE_USED]:
        m.marks[_ONWARD, m.tallies[_LAST_STATE]] = step.state
    m.marks[_ONWARD, step.state], m.marks[_DISTANCE, step.state] = _GOAL, 0
    m.tallies[_LAST_STATE] = step.state
    list_new_state(m, p, step)


@jitable
def learn_from_distances(m: Memory, p: Params, ending: int, reward: float) -> None:
    if ending == REACHED_GOAL:
        prize = goal_reward(reward)
        for index in range(m.counts[TAPE_USED]):
            state = unsigned(m.tape[index])
            later = _distance(m, signed(state)) - 1
            reinforce_final_action(m, p, state, prize * discount(p.gamma, later), prize, float(later))


@inlined
def _distance(m: Memory, state: int) -> int:
    """The length of the final-action route from `state`. It is noted along the way, so no link is measured twice."""
    length, known = 0, state
    while known != _GOAL and not m.marks[_DISTANCE, known]:
        length, known = length + 1, signed(m.marks[_ONWARD, known])
    if known != _GOAL:
        length += signed(m.marks[_DISTANCE, known])
    left = length
    while state != known:
        m.marks[_DISTANCE, state] = left
        left, state = left - 1, signed(m.marks[_ONWARD, state])
    return length


@jitable
def discount(gamma: float, steps: int) -> float:
    """γ to the power of `steps`, by squaring, since each platform's pow rounds its own way."""
    result = 1.0
    while steps:
        if steps & 1:
            result *= gamma
        gamma, steps = gamma * gamma if gamma * gamma >= FLOOR else 0.0, steps >> 1
    return result


FABL = Rule(step=list_new_state, end=learn_from_final_actions, uses_tape=True)
FABL_DISTANCE = Rule(step=link_states, end=learn_from_distances, uses_tape=True, mark_rows=2)
FABL_STEPS = Rule(step=list_new_state, end=learn_from_episode_length, uses_tape=True)
