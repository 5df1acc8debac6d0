"""What `fabl maze solve` finds, and how it reports that."""

import math
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fabl.cli.output import console, print_table
from fabl.cli.values import print_values, value_lists
from fabl.learning.prediction.predictor import POLICY
from fabl.learning.settings import GAMMA
from fabl.maze.drawing import draw_policy
from fabl.maze.model import CLIFF, GOAL, HOLE, Maze
from fabl.maze.paths import maze_info, shortest_steps
from fabl.maze.prediction import NOTHING_PAINTED, PolicyName, prediction_of
from fabl.maze.solve import WORK_LIMIT, solve
from fabl.maze.table import table_of
from fabl.race.trials import value_grid

_WIDEST_POLICY = 100


class Solved(NamedTuple):
    maze: Maze
    policy: PolicyName
    gamma: float
    taken: NDArray[np.bool_]
    values: NDArray[np.float64] | None
    """As `value_grid` lays them out. None if they were not found."""
    start_value: float | None
    notes: list[str]


def solved(maze: Maze, policy: str, gamma: float | None) -> Solved:
    name, table, notes = cast(PolicyName, POLICY.checked(policy)), table_of(maze), []
    gamma = float(GAMMA.checked(maze.settings.get("all", {}).get("gamma", GAMMA.default) if gamma is None else gamma))
    if name == "optimal":
        solution = solve(table, gamma)
        taken, values, start = solution.optimal, solution.values if solution.converged else None, solution.start_value
        unknown = "The values did not settle: they diverge, or move too slowly. A lower --gamma will help."
    else:
        taken, values = prediction_of(table, name, gamma, WORK_LIMIT)
        start = math.nan if values is None else values.item(table.starts[0])
        unknown = f"The maze is too large to solve exactly for the {name} policy. policy-evaluation can estimate it."
        notes += [NOTHING_PAINTED] * (name == "painted" and not maze.policy)
    start_value = start if values is not None and math.isfinite(start) else None
    if values is None:
        notes.append(unknown)
    elif not np.isfinite(values).all():
        notes.append("Some cells have no finite value: their rewards go on for ever. A lower --gamma will help.")
    if values is not None and maze.where(CLIFF, *(GOAL, HOLE) * maze.rules.endless).any():
        notes.append("A cell that sends the agent back to the start has no value of its own.")
    notes += [] if maze.rules.endless else _path_notes(shortest_steps(maze), start_value, gamma)
    return Solved(
        maze, name, gamma, taken, None if values is None else value_grid(maze, table, values), start_value, notes
    )


def solved_json(found: Solved) -> dict[str, object]:
    return {
        "start_value": found.start_value,
        "policy": found.policy,
        "gamma": found.gamma,
        "converged": found.start_value is not None,
        "maze": maze_info(found.maze),
        "notes": found.notes,
        "values": None if found.values is None else value_lists(found.values),
    }


def print_solved(found: Solved) -> None:
    maze, start = found.maze, None if found.start_value is None else f"{found.start_value:.6g}"
    path = ("Task", "no end") if maze.rules.endless else ("Shortest path", shortest_steps(maze))
    print_table(("", ""), [("Start value", start), ("Policy", found.policy), ("γ", found.gamma), path])
    if found.values is not None and maze.cols <= _WIDEST_POLICY:
        if found.policy == "optimal":
            print("\nA best move in each cell", *draw_policy(maze, found.taken), sep="\n")
        print_values("Values", maze, found.values)
    elif found.values is not None:
        console.print("The maze is too wide to print. --json gives every value.")
    for note in found.notes:
        console.print(note)


def _path_notes(steps: int | None, start_value: float | None, gamma: float) -> list[str]:
    if steps is None:
        return ["There is no path from the start to a goal."]
    if start_value == 0 and gamma ** (steps - 1) < 1e-300:
        return ["The goal is so far that its value rounds to 0 on the way. A higher --gamma will help."]
    return []
