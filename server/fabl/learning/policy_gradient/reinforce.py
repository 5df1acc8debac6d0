"""REINFORCE with a baseline: Sutton and Barto, section 13.4. Without the baseline, it is section 13.3."""

from typing import NamedTuple

from fabl.learning import trajectory
from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner
from fabl.learning.log import Log
from fabl.learning.policy_gradient.actor import POLICY_ALPHA, VALUE_ALPHA, follow_gradient, preference_updates, rate_for
from fabl.learning.rule import EpisodeEnd, Rule
from fabl.learning.settings import GAMMA, MAX_KEPT_STEPS
from fabl.learning.state import ActionValues, StateValues
from fabl.learning.values import return_before, set_state_value
from fabl.maze.model import Maze
from fabl.runtime.compiling import jitable
from fabl.settings import Setting, Settings


class Reinforce(NamedTuple):
    h: ActionValues
    v: StateValues
    alpha: float
    value_alpha: float
    gamma: float
    baseline: int


@jitable
def learn(agent: Reinforce, log: Log, end: EpisodeEnd) -> None:
    h, v, alpha, beta, gamma, baseline = agent
    steps, g = trajectory.length(log), 0.0
    for time in range(steps - 1, -1, -1):
        state, action, reward = trajectory.pop(log)
        g = return_before(reward, gamma, g)
        error = g - v[state]
        set_state_value(log, v, state, v[state] + beta * error, (beta, g, float(steps - time)))
        follow_gradient(log, h, state, action, alpha, error if baseline else g)


def fitted_rate(maze: Maze, settings: Settings, _distance: int) -> Settings:
    """A return can hold a reward for every step up to the limit."""
    return rate_for(maze, float(POLICY_ALPHA.default), 1 / int(settings["max_steps"]))


VALUE_UPDATE = Formula(
    "V(s) ← V(s) + β [ G − V(s) ]",
    "{old} + {beta} [ {g} − {old} ]",
    "G is the return from this visit. Steps to the end: {steps_left}.",
)
BASELINE = Setting(
    "baseline",
    "Baseline",
    "Judge a move by how much its return beat the cell's value. If this is off, the return alone counts.",
    True,
    kind="switch",
)

LEARNER = Learner(
    name="reinforce",
    label="REINFORCE",
    summary="At an episode's end, makes each move more likely if its return beat its cell's value, and less if not.",
    source=f"{BOOK}, section 13.4",
    group=CHAPTER[13],
    rule=Rule(
        Reinforce, end=learn, policy="h", has_preferences=True, values="v", needs_trajectory=True, fast_path=False
    ),
    settings=(POLICY_ALPHA, VALUE_ALPHA, GAMMA, BASELINE, MAX_KEPT_STEPS),
    formulas=(VALUE_UPDATE, *preference_updates("δ is the return G, less V(s) if the baseline is on.")),
    timing="backward",
    values="state",
    on_policy=True,
    fit=fitted_rate,
)
