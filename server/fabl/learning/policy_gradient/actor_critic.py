"""One-step actor–critic: Sutton and Barto, section 13.5."""

from typing import NamedTuple

from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log
from fabl.learning.policy_gradient.actor import POLICY_ALPHA, VALUE_ALPHA, follow_gradient, preference_updates, rate_for
from fabl.learning.rule import Rule, Transition
from fabl.learning.settings import GAMMA, MAX_STEPS
from fabl.learning.state import ActionValues, StateValues
from fabl.learning.values import set_state_value
from fabl.runtime.compiling import inlined

_USUAL_RATE = 1.0


class ActorCritic(NamedTuple):
    h: ActionValues
    """The actor."""
    v: StateValues
    """The critic."""
    alpha: float
    value_alpha: float
    gamma: float


@inlined
def learn(agent: ActorCritic, log: Log, step: Transition) -> None:
    h, v, alpha, beta, gamma = agent
    next_value = 0.0 if step.terminal else v[step.next_state]
    td_error = step.reward + gamma * next_value - v[step.state]
    set_state_value(log, v, step.state, v[step.state] + beta * td_error, (beta, step.reward, gamma, next_value))
    follow_gradient(log, h, step.state, step.action, alpha, td_error)


VALUE_UPDATE = Formula(
    "V(s) ← V(s) + β [ r + γ V(s′) − V(s) ]",
    "{old} + {beta} [ {reward} + {gamma} × {next_value} − {old} ]",
)

LEARNER = Learner(
    name="actor-critic",
    label="Actor–critic",
    summary="After each step, makes the move more likely if it led somewhere better than expected, and less if not.",
    source=f"{BOOK}, section 13.5",
    group=CHAPTER[13],
    rule=Rule(ActorCritic, step=learn, policy="h", has_preferences=True, values="v", fast_path=False),
    settings=(POLICY_ALPHA.but(_USUAL_RATE), VALUE_ALPHA, GAMMA, MAX_STEPS),
    formulas=(VALUE_UPDATE, *preference_updates("δ is the critic's error, r + γ V(s′) − V(s).")),
    values="state",
    on_policy=True,
    fit=lambda maze, _settings, _distance: rate_for(maze, _USUAL_RATE, 0.1),
)
