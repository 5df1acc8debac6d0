"""Who leads a race, and by which measure. Whatever names a winner takes it from here."""

import math
from collections.abc import Sequence
from typing import Literal, TypedDict

from fabl.learning.prediction.predictor import task_of
from fabl.maze.policy import Score
from fabl.race.judge import about_equal
from fabl.race.numbers import formatter_for, percent
from fabl.race.race import Race


class RouteResult(TypedDict):
    episodes: int
    steps: int


class PolicyResult(TypedDict):
    success: str | None
    """None in a task with no end."""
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


class ErrorStandings(TypedDict):
    measure: Literal["error"]
    results: list[str | None]
    """None where the exact values are not known."""
    winners: list[int]
    comparable: bool
    """Whether all predict the same policy at the same γ. If not, nobody is the winner."""


Standings = RouteStandings | PolicyStandings | ErrorStandings


def standings_of(race: Race, scores: Sequence[Score | None]) -> Standings:
    """A pane that predicts competes only where all do. Beside learners that improve a policy, it has no result."""
    if all(agent.learner.predicts for agent in race.agents):
        return _by_error(race)
    return _by_route(race) if race.judge.by_route else _by_return(race, scores)


def _by_error(race: Race) -> ErrorStandings:
    errors = [agent.error for agent in race.agents]
    known = [error for error in errors if error is not None]
    write, comparable = formatter_for(known), len({task_of(agent.settings) for agent in race.agents}) == 1
    decided = comparable and len(known) == len(errors) and any(race.moment)
    return {
        "measure": "error",
        "results": [None if error is None else write(error) for error in errors],
        "winners": [pane for pane, error in enumerate(known) if decided and about_equal(error, min(known))],
        "comparable": comparable,
    }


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
    all_known = all(score or agent.learner.predicts for score, agent in zip(scores, race.agents, strict=True))
    decided = all_known and highest > -math.inf and any(race.moment)

    def result_of(score: Score) -> PolicyResult:
        success = None if judge.endless else percent(score.success)
        return {"success": success, "value": write(score.value), "optimal": judge.is_optimal(score)}

    return {
        "measure": "return",
        "results": [result_of(score) if score else None for score in scores],
        "winners": [pane for pane, value in rivals.items() if decided and about_equal(value, highest)],
        "gamma": judge.gamma,
        "best": None if best is None else write(best),
    }
