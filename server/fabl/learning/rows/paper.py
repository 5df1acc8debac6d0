"""The three learners that the FABL paper compares."""

from dataclasses import replace

from fabl.learning.learner import Formula, Learner
from fabl.learning.rules import final_action, monte_carlo, temporal_difference
from fabl.learning.settings import ALPHA, BACKTRACK, COMMON, EXPLORATION, GAMMA, MAX_STEPS
from fabl.settings import Setting

PAPER = "Itami, Itamasu and Oka, Investigating the Learning Speed of Reinforcement Learning with a Long Delayed Reward"

FIRST_VISIT = Setting(
    "first_visit",
    "First visits only",
    "Learn from a move only the first time that an episode makes it. The paper learns from every visit.",
    False,
    kind="switch",
    advanced=True,
)

Q_UPDATE = Formula(
    "Q(s,a) ← Q(s,a) + α [ r + γ max Q(s′,·) − Q(s,a) ]", "{old} + {alpha} [ {x} + {gamma} × {y} − {old} ]"
)
OTHER_ACTION = Formula(
    "Q(s,b) ← Q(s,b) − α Q(s,b)", "{old} − {alpha} × {old}", "Another action was the final one here."
)

ROWS = (
    Learner(
        name="q-learning",
        label="Q-learning",
        summary="After each step, moves one value towards the reward plus the best value of the next cell.",
        source="Watkins and Dayan, Q-Learning (1992)",
        group="The paper's three",
        rule=temporal_difference.Q_LEARNING,
        settings=(ALPHA, GAMMA, *COMMON),
        formulas=(Q_UPDATE,),
        colour=0,
    ),
    Learner(
        name="monte-carlo",
        label="Monte Carlo",
        summary="At the end of an episode, moves the value of every step towards the return that followed it.",
        source="Michie and Chambers, BOXES: An Experiment in Adaptive Control (1968)",
        group="The paper's three",
        rule=monte_carlo.MONTE_CARLO,
        # It keeps the whole episode, so its step limit bounds its memory.
        settings=(
            ALPHA.but(0.01),
            GAMMA.but(0.5),
            *EXPLORATION,
            FIRST_VISIT,
            *BACKTRACK,
            replace(MAX_STEPS, most=10**7),
        ),
        formulas=(
            Formula(
                "Q(s,a) ← Q(s,a) + α [ G − Q(s,a) ]",
                "{old} + {alpha} [ {x} − {old} ]",
                "G is the return from this visit. Steps to the end: {y}.",
            ),
        ),
        colour=1,
        timing="backward",
        on_policy=True,
    ),
    Learner(
        name="fabl",
        label="FABL",
        summary="At the goal, trusts the last action taken in each cell and weakens the others.",
        source=PAPER,
        group="The paper's three",
        rule=final_action.FABL,
        settings=(ALPHA, *COMMON),
        formulas=(
            Formula(
                "Q(s,a) ← Q(s,a) + α [ r − Q(s,a) ]", "{old} + {alpha} [ {x} − {old} ]", "It was the final action here."
            ),
            OTHER_ACTION,
        ),
        colour=2,
        timing="at-once",
        values="confidence",
        arrows="final",
    ),
)
