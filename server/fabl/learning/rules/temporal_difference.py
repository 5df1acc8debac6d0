"""Rules that learn after each step, from the value of the next state."""

from fabl.compiling import inlined
from fabl.learning.memory import Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.values import best_value, nudge


@inlined
def q_learning_step(m: Memory, p: Params, step: Step) -> None:
    """Equation 3 of the FABL paper."""
    future = 0.0 if step.terminal else best_value(m, step.next_state)
    nudge(m, p, step.state, step.action, step.reward + p.gamma * future, 0, step.reward, future)


Q_LEARNING = Rule(step=q_learning_step)
