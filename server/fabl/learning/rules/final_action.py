"""FABL, Final Action Based Learning: equations 1 and 2 of Itami, Itamasu and Oka."""

from fabl.compiling import inlined, jitable, unsigned
from fabl.learning.memory import EPISODE_START, TAPE_USED, Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.values import nudge
from fabl.maze.table import REACHED_GOAL

FINAL_ACTION, OTHER_ACTION = range(2)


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
        if action == m.final[state]:
            nudge(m, p, state, action, target, FINAL_ACTION, x, y)
        else:
            nudge(m, p, state, action, 0.0, OTHER_ACTION, x, y)


@jitable
def learn_from_final_actions(m: Memory, p: Params, ending: int, reward: float) -> None:
    if ending == REACHED_GOAL:
        target = goal_reward(reward)
        for index in range(m.counts[TAPE_USED]):
            reinforce_final_action(m, p, unsigned(m.tape[index]), target, target, 0.0)


FABL = Rule(step=list_new_state, end=learn_from_final_actions, uses_tape=True)
