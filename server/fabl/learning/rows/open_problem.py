"""Towards a FABL that finds the shortest route: the paper's two suggestions, and our own answer."""

from dataclasses import replace

from fabl.learning.learner import Formula, Learner, Workings
from fabl.learning.rows.paper import OTHER_ACTION, PAPER
from fabl.learning.rules import final_action, shortest
from fabl.learning.settings import ALPHA, COMMON, EPSILON, EXPLORATION, GAMMA, MAX_STEPS
from fabl.settings import Setting

_GROUP = "FABL and the shortest route"
_SUGGESTED = f"Our reading of a suggestion in {PAPER}"

RECHECK = Setting(
    "recheck",
    "Look again after",
    "After this many episodes with nothing to try, it tries every move again, in case the maze changed. 0 is never.",
    100,
    kind="integer",
    most=1000,
)

ROWS = (
    Learner(
        name="fabl-distance",
        label="FABL by distance",
        summary="FABL, but a final action is worth less the further its cell is from the goal by final actions.",
        source=_SUGGESTED,
        group=_GROUP,
        rule=final_action.FABL_DISTANCE,
        settings=(ALPHA, GAMMA, *COMMON),
        formulas=(
            Formula(
                "Q(s,a) ← Q(s,a) + α [ r γ ^ (d−1) − Q(s,a) ]",
                "{old} + {alpha} [ {x} × {gamma} ^ {y} − {old} ]",
                "It was the final action here, and {y} more final actions led to the goal.",
            ),
            OTHER_ACTION,
        ),
        colour=3,
        timing="at-once",
        arrows="final",
    ),
    Learner(
        name="fabl-steps",
        label="FABL by steps",
        summary="FABL, but every final action is worth less the longer the episode took.",
        source=_SUGGESTED,
        group=_GROUP,
        rule=final_action.FABL_STEPS,
        # No BackTrack: a branch is short because it began late, not because its route is good.
        settings=(ALPHA, *EXPLORATION, MAX_STEPS),
        formulas=(
            Formula(
                "Q(s,a) ← Q(s,a) + α [ r / T − Q(s,a) ]",
                "{old} + {alpha} [ {x} / {y} − {old} ]",
                "It was the final action here, in an episode of {y} steps.",
            ),
            OTHER_ACTION,
        ),
        colour=4,
        timing="at-once",
        values="confidence",
        arrows="final",
    ),
    Learner(
        name="fabl-shortest",
        label="FABL shortest",
        summary="Walks to the nearest untried move, and at the goal values each move by its distance from there.",
        source="Our own, and kin to R-max and prioritized sweeping",
        group=_GROUP,
        rule=shortest.FABL_SHORTEST,
        settings=(
            # γ only turns distances into values, which it cannot do at 1.
            replace(GAMMA, least=0.5, most=0.999, follows_world=False),
            replace(EPSILON, default=0.0, needs=None, follows_world=False),
            RECHECK,
            MAX_STEPS,
        ),
        formulas=(
            Formula(
                "Q(s,a) ← r γ ^ (d−1)",
                "{x} × {gamma} ^ {y}",
                "From its map: the shortest known way to the goal takes {y} more steps after this move.",
            ),
            Formula("Q(s,a) ← 0", "0", "From its map: no known way leads to the goal after this move."),
        ),
        colour=5,
        timing="at-once",
        caveat="It keeps a map of the moves that it has tried, assumes that they never slip, and ignores costs.",
        workings=Workings("Untried moves", "Cells with a move that it has yet to try.", shortest.cells_to_try),
        plans=True,
    ),
)
