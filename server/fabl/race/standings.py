"""Who leads a race, and by which measure. Whatever names a winner takes it from here."""

import math
from collections.abc import Sequence
from typing import Literal, TypedDict

from fabl.maze.policy import Score
from fabl.race.judge import about_equal
from fabl.race.numbers import formatter_for, percent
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
    results: list[RouteResult | None] = [
        {"episodes": first.episode, "steps": first.step} if first and first.step <= agent.steps else None
        for agent, first in zip(race.agents, [curve.first("route") for curve in race.curves], strict=True)
    ]
    fewest = min((result["steps"] for result in results if result), default=0)
    winners = [pane for pane, result in enumerate(results) if result and result["steps"] == fewest]
    return {"measure": "steps-to-route", "results": results, "winners": winners}


def _by_return(race: Race, scores: Sequence[Score | None]) -> PolicyStandings:
    judge, values = race.judge, [score.value for score in scores if score]
    best = judge.best if values else None
    rivals = {pane: score.value for pane, score in enumerate(scores) if score and race.external.has_run(pane)}
    write, highest = formatter_for([*values, best]), max(rivals.values(), default=-math.inf)
    decided = len(values) == len(scores) and highest > -math.inf and any(race.moment)
    return {
        "measure": "return",
        "results": [
            {"success": percent(score.success), "value": write(score.value), "optimal": judge.is_optimal(score)}
            if score
            else None
            for score in scores
        ],
        "winners": [pane for pane, value in rivals.items() if decided and about_equal(value, highest)],
        "gamma": judge.gamma,
        "best": None if best is None else write(best),
    }
