"""n-step Sarsa: Sutton and Barto, section 7.2."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fabl.learning.learner import BOOK, CHAPTER, Formula, Learner, Workings
from fabl.learning.log import Log
from fabl.learning.rule import EpisodeEnd, Rule, Transition
from fabl.learning.settings import COMMON, GAMMA
from fabl.learning.state import WINDOW, ActionValues, FloatWindow, Int, IntWindow
from fabl.learning.temporal_difference.sarsa import SMALL_ALPHA
from fabl.learning.values import pair_of, set_value, state_and_action
from fabl.runtime.compiling import inlined, jitable
from fabl.settings import Setting

TERMINAL = -1


class NStepSarsa(NamedTuple):
    q: ActionValues
    pairs: IntWindow
    """The state and action of the episode's step t, at t % WINDOW. After the last step come S′ and A′, or TERMINAL."""
    rewards: FloatWindow
    taken: Int
    """The episode's steps so far."""
    updated: Int
    """How many of them have had their update: τ in the book."""
    alpha: float
    gamma: float
    n: int


@inlined
def begin_episode(agent: NStepSarsa, log: Log) -> None:
    agent.taken[0] = agent.updated[0] = 0


@inlined
def learn(agent: NStepSarsa, log: Log, step: Transition) -> None:
    q, time = agent.q, agent.taken[0]
    agent.pairs[time % WINDOW], agent.rewards[time % WINDOW] = pair_of(q, step.state, step.action), step.reward
    agent.pairs[(time + 1) % WINDOW] = TERMINAL if step.terminal else pair_of(q, step.next_state, step.next_action)
    agent.taken[0] = time + 1
    while agent.taken[0] - agent.updated[0] >= agent.n:
        update_oldest(agent, log)


@inlined
def end_episode(agent: NStepSarsa, log: Log, end: EpisodeEnd) -> None:
    """The last steps have fewer than n rewards after them."""
    while agent.updated[0] < agent.taken[0]:
        update_oldest(agent, log)


@jitable
def update_oldest(agent: NStepSarsa, log: Log) -> None:
    q, first, last = agent.q, agent.updated[0], agent.taken[0]
    rewards, discount = 0.0, 1.0
    for time in range(first, last):
        rewards += discount * agent.rewards[time % WINDOW]
        discount *= agent.gamma
    next_pair = agent.pairs[last % WINDOW]
    next_value = 0.0 if next_pair == TERMINAL else q[state_and_action(q, next_pair)]
    state, action = state_and_action(q, agent.pairs[first % WINDOW])
    td_error = rewards + discount * next_value - q[state, action]
    terms = (agent.alpha, rewards, agent.gamma, float(last - first), next_value)
    set_value(log, q, state, action, q[state, action] + agent.alpha * td_error, terms)
    agent.updated[0] = first + 1


def waiting(agent: NStepSarsa, log: Log) -> NDArray[np.float64]:
    strength = np.zeros(len(agent.q))
    strength[agent.pairs[np.arange(agent.updated[0], agent.taken[0]) % WINDOW] // agent.q.shape[1]] = 1.0
    return strength


UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ R + γ ^ n Q(sₙ,aₙ) − Q(s,a) ]",
    "{old} + {alpha} [ {rewards} + {gamma} ^ {n} × {next_value} − {old} ]",
    "R is the discounted sum of the next n rewards, and aₙ is the move after them. Here n was {n}.",
)
N = Setting(
    "n",
    "Steps ahead n",
    "An update waits for this many rewards. At 1 it is Sarsa, and at a high number it is nearly Monte Carlo.",
    4,
    kind="integer",
    least=1,
    most=200,
    logarithmic=True,
)

LEARNER = Learner(
    name="n-step-sarsa",
    label="n-step Sarsa",
    summary="Sarsa that waits n steps, and then learns from their rewards plus the value of the move after them.",
    source=f"{BOOK}, section 7.2",
    group=CHAPTER[7],
    rule=Rule(NStepSarsa, begin=begin_episode, step=learn, end=end_episode, needs_next_action=True, fast_path=False),
    settings=(SMALL_ALPHA, GAMMA, N, *COMMON),
    formulas=(UPDATE,),
    on_policy=True,
    workings=Workings("Waiting", "Cells whose update waits for more rewards.", waiting),
)
