"""Rules that learn after each step, from the value of the next state."""

from fabl.learning.choice import SOFTMAX, softmax_weight
from fabl.learning.memory import EPSILON_LEFT, Memory, Params
from fabl.learning.rule import Rule, Step
from fabl.learning.values import ILLEGAL, best_value, nudge
from fabl.runtime.compiling import inlined


@inlined
def q_learning_step(m: Memory, p: Params, step: Step) -> None:
    """Equation 3 of the FABL paper."""
    future = 0.0 if step.terminal else best_value(m, step.next_state)
    nudge(m, p, step.state, step.action, step.reward + p.gamma * future, 0, step.reward, future)


@inlined
def sarsa_step(m: Memory, p: Params, step: Step) -> None:
    """Sutton and Barto, section 6.4."""
    future = 0.0 if step.terminal else m.q[step.next_state, step.next_action]
    nudge(m, p, step.state, step.action, step.reward + p.gamma * future, 0, step.reward, future)


@inlined
def expected_sarsa_step(m: Memory, p: Params, step: Step) -> None:
    """Sutton and Barto, section 6.6."""
    future = 0.0 if step.terminal else _expected_value(m, p, step.next_state)
    nudge(m, p, step.state, step.action, step.reward + p.gamma * future, 0, step.reward, future)


@inlined
def _expected_value(m: Memory, p: Params, state: int) -> float:
    """The mean of Q over the action that the agent would choose here."""
    best, softmax = best_value(m, state), p.exploration == SOFTMAX
    total = weights = 0.0
    for action in range(m.q.shape[1]):
        value = m.q[state, action]
        if value != ILLEGAL:
            weight = softmax_weight(value, best, p.temperature) if softmax else 1.0
            total += weight * value
            weights += weight
    share = 1.0 if softmax else p.epsilon * float(m.amounts[EPSILON_LEFT])
    return (1.0 - share) * best + share * (total / weights)


Q_LEARNING = Rule(step=q_learning_step)
SARSA = Rule(step=sarsa_step, waits=True)
EXPECTED_SARSA = Rule(step=expected_sarsa_step)
