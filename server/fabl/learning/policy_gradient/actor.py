"""What the policy-gradient learners share: a policy that is a softmax over preferences h, and its gradient.

The book's boxes also multiply each step by γ to the power t. We leave that out, as most programs do. A first walk
through a maze takes hundreds of steps, so that factor would be nearly 0 wherever there is something to learn.
"""

from fabl.learning.choice import softmax_total, softmax_weight
from fabl.learning.learner import Formula
from fabl.learning.log import Log
from fabl.learning.settings import ALPHA
from fabl.learning.state import ActionValues
from fabl.learning.values import ILLEGAL, best_value, capped, set_value, signed
from fabl.maze.model import CLIFF, Maze
from fabl.runtime.compiling import jitable
from fabl.settings import Settings

# Each learner's first formula is that of its state values.
TAKEN, OTHER = 1, 2


@jitable
def follow_gradient(log: Log, h: ActionValues, state: int, taken: int, alpha: float, error: float) -> None:
    """h ← h + α δ ∇ ln π(taken | state). The gradient is 1 − π(a|s) for the action taken, and −π(b|s) for others."""
    best = best_value(h, state)
    if error == 0.0 or best == ILLEGAL:
        return
    total = softmax_total(h, state, best, 1.0)
    for action in range(h.shape[1]):
        chance = softmax_weight(h[state, action], best, 1.0) / total
        gradient, formula = (1.0 - chance, TAKEN) if action == signed(taken) else (-chance, OTHER)
        new = capped(h[state, action] + alpha * error * gradient)
        set_value(log, h, state, action, new, (alpha, error, chance), formula)


def rate_for(maze: Maze, usual: float, rate_per_reward: float) -> Settings:
    """Preferences move in proportion to the rewards. Where those add up, the usual α would lock in a bad policy."""
    rules = maze.rules
    on_the_way = rules.endless or rules.bump_reward or maze.rewards or maze.where(CLIFF).any()
    reward = abs(rules.step_reward) or float(bool(on_the_way or any(extra for _, (_, extra) in maze.portals)))
    rate = float(f"{rate_per_reward / reward:.1g}") if reward else usual
    return {POLICY_ALPHA.name: min(max(rate, POLICY_ALPHA.least), usual)}


def preference_updates(error: str) -> tuple[Formula, Formula]:
    """`error` says what δ is."""
    return (
        Formula(
            "h(s,a) ← h(s,a) + α δ [ 1 − π(a|s) ]",
            "{old} + {alpha} × {error} [ 1 − {chance} ]",
            f"h is the preference for the move that it made, whose chance π was {{chance}}. {error}",
        ),
        Formula(
            "h(s,b) ← h(s,b) − α δ π(b|s)",
            "{old} − {alpha} × {error} × {chance}",
            f"h is the preference for a move that it did not make, whose chance π was {{chance}}. {error}",
        ),
    )


POLICY_ALPHA = ALPHA.but(
    0.5, least=1e-9, label="Policy's rate α", help="How far each update moves the preferences.", follows_world=False
)
VALUE_ALPHA = ALPHA.but(
    0.1, name="value_alpha", label="Values' rate β", help="How far each update moves a cell's value."
)
