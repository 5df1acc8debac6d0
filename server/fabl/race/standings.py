"""Who leads a race, and by which measure. Whatever names a winner takes it from here."""

import math
from collections.abc import Sequence
from typing import Literal, TypedDict

from fabl.maze.policy import Score
from fabl.race.judge import level
from fabl.race.numbers import percent, writer_for
from fabl.race.race import Race


class RouteResult(TypedDict):
    episodes: int
    steps: int


class PolicyResult(TypedDict):
    success: str
    value: str
    optimal: bool


class RouteStandings(TypedDict):
    measure: Literal["steps-to-route"]
    results: list[RouteResult | None]
    """For each pane, what its first route took."""
    winners: list[int]


class PolicyStandings(TypedDict):
    measure: Literal["return"]
    results: list[PolicyResult | None]
    """None where a policy was not worked out. Then nobody is the winner."""
    winners: list[int]
    gamma: float
    best: str | None


Standings = RouteStandings | PolicyStandings


def standings_of(race: Race, scores: Sequence[Score | None]) -> Standings:
    return _by_route(race) if race.judge.by_route else _by_return(race, scores)


def _by_route(race: Race) -> RouteStandings:
    results: list[RouteResult | None] = []
    for agent, curve in zip(race.agents, race.curves, strict=True):
        episodes, steps, _ = curve.marks[1].tolist()
        # A rewound race keeps the marks of its future.
        results.append({"episodes": episodes, "steps": steps} if 0 < steps <= agent.steps else None)
    fewest = min((result["steps"] for result in results if result), default=0)
    winners = [pane for pane, result in enumerate(results) if result and result["steps"] == fewest]
    return {"measure": "steps-to-route", "results": results, "winners": winners}


def _by_return(race: Race, scores: Sequence[Score | None]) -> PolicyStandings:
    judge, values = race.judge, [score.value for score in scores if score]
    best = judge.best if values else None
    write, highest = writer_for([*values, best]), max(values, default=-math.inf)
    decided = len(values) == len(scores) and highest > -math.inf and any(race.moment)
    return {
        "measure": "return",
        "results": [
            {"success": percent(score.success), "value": write(score.value), "optimal": judge.is_optimal(score)}
            if score
            else None
            for score in scores
        ],
        "winners": [pane for pane, value in enumerate(values) if decided and level(value, highest)],
        "gamma": judge.gamma,
        "best": None if best is None else write(best),
    }
