"""The policies that a learner can be given to predict, and their exact values."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from fabl.maze.policy import FULL_WORK, policy_of, state_values
from fabl.maze.solve import PAGE_WORK, solve
from fabl.maze.table import Table

PolicyName = Literal["random", "optimal", "painted"]
POLICY_NAMES: tuple[PolicyName, ...] = get_args(PolicyName)
NOTHING_PAINTED = "The maze has no painted arrows, so the painted policy is the random one."
# `state_values` takes a policy as one byte a state.
_MOST_ACTIONS = 8


class Prediction(NamedTuple):
    taken: NDArray[np.bool_]
    """[state, action]: the actions that the policy takes, with equal chances."""
    values: NDArray[np.float64] | None
    """As `state_values` gives them. None if they were not found within the limit of work."""


def prediction_of(table: Table, policy: PolicyName, gamma: float, work_limit: int = FULL_WORK) -> Prediction:
    """The painted policy is random wherever no legal move has an arrow."""
    taken = table.legal_moves()
    if policy == "optimal":
        # Runs follow this policy, so a change to the solver's limit or to its ties can alter a stored run.
        solution = solve(table, gamma, PAGE_WORK)
        return Prediction(solution.optimal, solution.values if solution.converged else None)
    if policy == "painted" and len(table.painted):
        painted = table._replace(legal=table.legal & table.painted).legal_moves()
        taken = np.where(painted.any(axis=1, keepdims=True), painted, taken)
    if taken.shape[1] > _MOST_ACTIONS:
        return Prediction(taken, None)
    return Prediction(taken, state_values(table, policy_of(taken), gamma, work_limit))
