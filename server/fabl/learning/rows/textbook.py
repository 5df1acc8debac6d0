"""The learners of a first course, as Sutton and Barto give them."""

from dataclasses import replace

from fabl.learning.learner import Formula, Learner, Workings
from fabl.learning.rows.paper import Q_UPDATE
from fabl.learning.rules import planning, temporal_difference, traces
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.sweeper import SWEEPS, Sweeper
from fabl.settings import Setting

_BOOK = "Sutton and Barto, Reinforcement Learning: An Introduction (second edition)"

LAMBDA = Setting("lambda", "Trace decay λ", "Each step multiplies every trace by γλ. At 0 there are no traces.", 0.9)
TRACE_KIND = Setting(
    "traces",
    "Kind of trace",
    "Making a move again sets a replacing trace back to 1, and adds 1 to an accumulating one, which can diverge.",
    "replacing",
    kind="choice",
    choices=("replacing", "accumulating"),
)
PLANNING_STEPS = Setting(
    "planning_steps",
    "Planning steps",
    "How many remembered moves it may replay after each real one.",
    5,
    kind="integer",
    most=planning.MOST_PLANNING_STEPS,
)
EVALUATION_SWEEPS = Setting(
    "evaluation_sweeps",
    "Sweeps to evaluate",
    "The policy is improved once its values stop changing, or after this many sweeps.",
    10,
    kind="integer",
    least=1,
    most=10_000,
    logarithmic=True,
)

# At α 0.5 one ε move can upset a value enough to make the greedy route loop.
_SARSA_ALPHA = ALPHA.but(0.1)

_SARSA_UPDATE = replace(Q_UPDATE, symbols="Q(s,a) ← Q(s,a) + α [ r + γ Q(s′,a′) − Q(s,a) ]")
_TRACED = Formula(
    "Q(s,a) ← Q(s,a) + α δ z(s,a)",
    "{old} + {alpha} × {x} × {y}",
    "By its trace: the latest step's error δ was {x}, and this move's trace z was {y}.",
)
_PLANNED = replace(Q_UPDATE, remark="Planning: it replayed this move from memory, and took no step for it.")

_TRACES = Workings("Traces", "How much of the next error each cell will share.", traces.strongest_traces)
_PLANNING = Workings("Planning", "Cells just updated from memory, without a visit.", planning.recent_planning)
_KEEPS_MODEL = "It keeps a model of where each move last led, and makes extra updates from it between steps."
_GIVEN_MODEL = "It is given the rules and never walks. A step checks one cell, and an episode all."

ROWS = (
    Learner(
        name="sarsa",
        label="Sarsa",
        summary="After each step, moves one value towards the reward plus the value of the move that it makes next.",
        source=f"{_BOOK}, section 6.4",
        group="One step at a time",
        rule=temporal_difference.SARSA,
        settings=(_SARSA_ALPHA, GAMMA, *COMMON),
        formulas=(_SARSA_UPDATE,),
        colour=6,
        on_policy=True,
    ),
    Learner(
        name="expected-sarsa",
        label="Expected Sarsa",
        summary="Sarsa, but with the mean value of the next move in place of the one that chance picked.",
        source=f"{_BOOK}, section 6.6",
        group="One step at a time",
        rule=temporal_difference.EXPECTED_SARSA,
        settings=(ALPHA, GAMMA, *COMMON),
        formulas=(replace(Q_UPDATE, symbols="Q(s,a) ← Q(s,a) + α [ r + γ Σ π(a′|s′) Q(s′,a′) − Q(s,a) ]"),),
        colour=7,
    ),
    Learner(
        name="sarsa-lambda",
        label="Sarsa(λ)",
        summary="Sarsa, but each step's error also reaches the moves before it, along a fading trace.",
        source=f"{_BOOK}, section 12.7",
        group="Eligibility traces",
        rule=traces.SARSA_LAMBDA,
        settings=(_SARSA_ALPHA, GAMMA, LAMBDA, TRACE_KIND, *COMMON),
        formulas=(_SARSA_UPDATE, _TRACED),
        colour=8,
        on_policy=True,
        workings=_TRACES,
    ),
    Learner(
        name="q-lambda",
        label="Watkins's Q(λ)",
        summary="Q-learning with traces, which are cut whenever it makes a move that is not the best.",
        source=f"{_BOOK}, section 12.10",
        group="Eligibility traces",
        rule=traces.Q_LAMBDA,
        settings=(ALPHA, GAMMA, LAMBDA, TRACE_KIND, *COMMON),
        formulas=(Q_UPDATE, _TRACED),
        colour=9,
        workings=_TRACES,
    ),
    Learner(
        name="dyna-q",
        label="Dyna-Q",
        summary="Q-learning that, after each real step, replays some remembered moves picked at random.",
        source=f"{_BOOK}, section 8.2",
        group="Planning",
        rule=planning.DYNA_Q,
        settings=(ALPHA, GAMMA, PLANNING_STEPS, *COMMON),
        formulas=(Q_UPDATE, _PLANNED),
        colour=10,
        caveat=_KEEPS_MODEL,
        workings=_PLANNING,
        plans=True,
    ),
    Learner(
        name="prioritized-sweeping",
        label="Prioritized sweeping",
        summary="Replays remembered moves, the most mistaken first, so that news spreads backwards from the goal.",
        source=f"{_BOOK}, section 8.4",
        group="Planning",
        rule=planning.PRIORITIZED_SWEEPING,
        settings=(ALPHA, GAMMA, replace(PLANNING_STEPS, least=1), *COMMON),
        formulas=(_PLANNED,),
        colour=11,
        caveat=_KEEPS_MODEL,
        workings=_PLANNING,
        plans=True,
    ),
    Learner(
        name="value-iteration",
        label="Value iteration",
        summary="Sweeps the cells, and sets each move's value from the best value of where it leads.",
        source=f"{_BOOK}, section 4.4",
        group="Dynamic programming",
        rule=SWEEPS,
        settings=(GAMMA,),
        formulas=(
            Formula(
                "Q(s,a) ← E[r] + γ E[ max Q(s′,·) ]",
                "{x} + {gamma} × {y}",
                "From the rules of the maze: E is the mean over where the move can lead.",
            ),
        ),
        colour=12,
        caveat=_GIVEN_MODEL,
        plans=True,
        walks=False,
        agent_class=Sweeper,
    ),
    Learner(
        name="policy-iteration",
        label="Policy iteration",
        summary="Sweeps the cells to value its policy, at first a random one; then makes it greedy, and repeats.",
        source=f"{_BOOK}, section 4.3",
        group="Dynamic programming",
        rule=SWEEPS,
        settings=(GAMMA, EVALUATION_SWEEPS),
        formulas=(
            Formula(
                "Q(s,a) ← E[r] + γ E[ Q(s′,π(s′)) ]",
                "{x} + {gamma} × {y}",
                "From the rules of the maze: E is the mean over where the move can lead, and over the policy π there.",
            ),
        ),
        colour=13,
        caveat=_GIVEN_MODEL,
        plans=True,
        walks=False,
        agent_class=Sweeper,
    ),
)
