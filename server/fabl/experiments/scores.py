"""The scores by which a sweep can choose its best point."""

import math
from collections.abc import Callable
from typing import NamedTuple

from fabl.experiments.plans import Score, Sweep
from fabl.experiments.runner import TrialResult
from fabl.race.judge import rewards_only_the_goal


class Scoring(NamedTuple):
    label: str
    help: str
    of: Callable[[TrialResult], float]
    failure: str = "no route"
    sign: int = 1
    """-1 where more is better."""


SCORES: dict[Score, Scoring] = {
    "final-policy": Scoring(
        "Policy at the end",
        "Its route's length if only goals pay and no move slips. Otherwise its exact return, with no ε moves.",
        lambda trial: trial.policy_return,
        "endless",
        -1,
    ),
    "final-route": Scoring(
        "Route at the end", "The greedy route's length after the last episode.", lambda trial: trial.final_route
    ),
    "steps-to-route": Scoring(
        "Steps to a route",
        "Steps taken until the best actions first reach the goal.",
        lambda trial: trial.steps_to_route,
    ),
    "steps-per-goal": Scoring(
        "Steps for each goal",
        "All steps walked, divided by how often the goal was reached.",
        lambda trial: trial.steps / trial.goals if trial.goals else math.inf,
        "no goal",
    ),
    "return": Scoring(
        "Return an episode",
        "The mean over all episodes, undiscounted. More is better.",
        lambda trial: trial.mean_return,
        "stopped",
        -1,
    ),
    "final-error": Scoring(
        "Error at the end",
        "How far V is from the policy's exact values after the last episode.",
        lambda trial: trial.final_error,
    ),
    "mean-error": Scoring(
        "Error while learning",
        "The mean of the errors after each episode, so that learning sooner counts too.",
        lambda trial: trial.mean_error,
        "stopped",
    ),
}


def scoring_of(plan: Sweep) -> Scoring:
    if plan.score != "final-policy":
        return SCORES[plan.score]
    if rewards_only_the_goal(plan.maze):
        return SCORES["final-route"]
    return SCORES[plan.score]._replace(label="Return of the last policy")
