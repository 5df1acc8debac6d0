"""The greedy route: from the start, always the best action, the first among equals, with no slipping."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fabl.maze.table import GOES_ON, REACHED_GOAL, Table
from fabl.runtime.compiling import jitable, quick_kernel, unsigned

# In place of a length, why there is no route.
UNLEARNT, LOOPS, FALLS_IN = -1, -2, -3
Fault = Literal["unlearnt", "loops", "falls", "ties"]
FAULTS: dict[int, Fault] = {UNLEARNT: "unlearnt", LOOPS: "loops", FALLS_IN: "falls"}

Scratch = tuple[NDArray[np.uint32], NDArray[np.bool_]]


@dataclass(frozen=True)
class Route:
    states: NDArray[np.uint32]
    """From the start to the goal, or as far as the fault."""
    fault: Fault | None
    """Why there is no route: "unlearnt", "loops", "falls", or "ties" if either of those two hangs on a tie."""

    @property
    def steps(self) -> int | None:
        return None if self.fault else len(self.states) - 1


def greedy_route(
    table: Table,
    q: NDArray[np.float64],
    initial_value: float,
    start: int,
    scratch: Scratch | None = None,
    preferences: bool = False,
) -> Route:
    path, seen = scratch or route_scratch(table)
    steps, result = _follow_from_python(table, q, initial_value, preferences, start, path, seen)
    states = path[: steps + 1].copy()
    if result in (LOOPS, FALLS_IN):
        ranked = np.sort(q[states[:-1]], axis=1)
        if (ranked[:, -1:] == ranked[:, -2:-1]).any():
            return Route(states, "ties")
    return Route(states, FAULTS.get(result))


def route_scratch(table: Table) -> Scratch:
    return np.empty(len(table.legal) + 1, np.uint32), np.zeros(len(table.legal), np.bool_)


@jitable
def follow(
    world: Table,
    q: NDArray[np.float64],
    initial_value: float,
    preferences: bool,
    start: int,
    path: NDArray[np.uint32],
    seen: NDArray[np.bool_],
) -> tuple[int, int]:
    """The steps written to `path`, and the route's length or fault. Leaves `seen` clear again.

    With `preferences`, a state that has only one action needs no learning, since that action's preference never moves.
    """
    state, steps, result = unsigned(start), 0, 0
    path[0] = state
    while result == 0:
        legal = world.legal[state]
        best, learnt = 0, preferences and legal != 0 and legal & (legal - 1) == 0
        for action in range(q.shape[1]):
            learnt |= q[state, action] != initial_value and q[state, action] != -np.inf
            if q[state, action] > q[state, best]:
                best = action
        if seen[state]:
            result = LOOPS
        elif not learnt:
            result = UNLEARNT
        else:
            seen[state] = True
            ending = world.ending[state, best, 0]
            state = unsigned(world.target[state, best, 0])
            steps += 1
            path[steps] = state
            if ending != GOES_ON:
                result = steps if ending == REACHED_GOAL else FALLS_IN
    for index in range(steps):
        seen[path[index]] = False
    return steps, result


_follow_from_python = quick_kernel(follow)
