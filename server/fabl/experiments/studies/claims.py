"""The FABL paper's claims, each with a rule that turns our trials into a verdict. The rules are ours."""

import math
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from fabl.experiments.charts.curves import Sampled
from fabl.experiments.statistics import Estimate, estimate, t_value
from fabl.experiments.wording import number

SINGLE, MULTI = MAZES = ("paper-single", "paper-multi")
SHORTEST = {SINGLE: 80, MULTI: 48}
FEW_EPISODES = 5

_LABELS = {"fabl": "FABL", "monte-carlo": "Monte Carlo", "q-learning": "Q-learning"}
_PAPER_TRIALS = 10
_PAPER_ROUTES = {"q-learning": 48, "monte-carlo": 51.2, "fabl": 70.8}
_NEAR = 1.25
_ACTIONS = 4


@dataclass(frozen=True)
class PaperTrial:
    sampled: Sampled
    first_route: float
    early_route: float
    """After `FEW_EPISODES`."""
    hit_rate: float
    first_updates: int


Trials = Mapping[tuple[str, str], Sequence[PaperTrial]]
"""By maze and learner."""


@dataclass(frozen=True)
class Claim:
    name: str
    claim: str
    paper: str
    measured: str
    rule: str
    holds: bool
    values: dict[str, float]
    """The numbers behind `measured`."""


def judge(trials: Trials) -> list[Claim]:
    """It needs two trials at least."""
    return [
        _order(trials),
        _fabl_at_once(trials),
        _monte_carlo_soon(trials),
        _an_episode_a_step(trials),
        _slower_among_many(trials),
        _single_route_at_the_end(trials),
        *_final_routes(trials),
        _near_shortest(trials),
        _heuristic(trials),
        _cost(trials),
    ]


def _order(trials: Trials) -> Claim:
    found = {maze: [_episodes(trials, maze, name) for name in _LABELS] for maze in MAZES}
    return Claim(
        "order",
        "Fewest episodes: FABL, Monte Carlo, Q-learning",
        "in that order",
        "; ".join(f"{', '.join(_in_words(row.value) for row in found[maze])} ({_kind_of(maze)})" for maze in MAZES),
        "In both mazes, the intervals do not overlap.",
        all(first.high < second.low and second.high < third.low for first, second, third in found.values()),
        {f"{maze} {name}": row.value for maze in MAZES for name, row in zip(_LABELS, found[maze], strict=True)},
    )


def _fabl_at_once(trials: Trials) -> Claim:
    group = trials[SINGLE, "fabl"]
    count = sum(trial.first_route == SHORTEST[SINGLE] for trial in group)
    return Claim(
        "fabl-at-once",
        "One route: FABL has it after one episode",
        "1 episode",
        f"in {count} of {len(group)} trials",
        "It does so in every trial.",
        count == len(group),
        {"share": count / len(group)},
    )


def _monte_carlo_soon(trials: Trials) -> Claim:
    found = _episodes(trials, SINGLE, "monte-carlo")
    return Claim(
        "monte-carlo-soon",
        "One route: Monte Carlo needs a few episodes",
        "a few",
        _with_interval(found),
        f"The mean is {FEW_EPISODES} at most.",
        found.value <= FEW_EPISODES,
        {"episodes": found.value},
    )


def _an_episode_a_step(trials: Trials) -> Claim:
    found, path = _episodes(trials, SINGLE, "q-learning"), SHORTEST[SINGLE]
    return Claim(
        "q-learning-slow",
        "One route: Q-learning needs one episode per step",
        f"about {path}",
        _with_interval(found),
        f"The mean is within a tenth of {path}.",
        abs(found.value - path) <= path / 10,
        {"episodes": found.value},
    )


def _slower_among_many(trials: Trials) -> Claim:
    single, multi = (
        _mean(trials[maze, "q-learning"], lambda trial: trial.sampled.outcome.episodes_to_route, SHORTEST[maze])
        for maze in MAZES
    )
    return Claim(
        "q-learning-slower",
        "Several routes: Q-learning needs still more episodes",
        "more",
        f"{_in_words(multi.value)} per step, against {_in_words(single.value)}",
        "Per step of the shortest path, the intervals do not overlap.",
        multi.low > single.high,
        {SINGLE: single.value, MULTI: multi.value},
    )


def _single_route_at_the_end(trials: Trials) -> Claim:
    routes = [trial.sampled.outcome.final_route for name in _LABELS for trial in trials[SINGLE, name]]
    count = routes.count(SHORTEST[SINGLE])
    return Claim(
        "final-single",
        "One route: the final route of all three",
        str(SHORTEST[SINGLE]),
        f"{SHORTEST[SINGLE]} in {count} of {len(routes)} trials",
        "Every trial ends on it.",
        count == len(routes),
        {"share": count / len(routes)},
    )


def _final_routes(trials: Trials) -> Iterator[Claim]:
    for name, reported in _PAPER_ROUTES.items():
        routes = [trial.sampled.outcome.final_route for trial in trials[MULTI, name]]
        found = estimate(routes, "mean")
        spread = 0.0 if found.failed else statistics.stdev(routes)
        margin = t_value(len(routes) - 1) * spread * math.sqrt(1 / _PAPER_TRIALS + 1 / len(routes))
        yield Claim(
            f"final-{name}",
            f"Several routes: {_LABELS[name]}'s final route",
            number(reported),
            f"{_with_interval(found)}; shortest in {routes.count(SHORTEST[MULTI])} of {len(routes)}",
            f"Within {margin:.1f}, as chance allows a mean of {_PAPER_TRIALS} trials.",
            abs(found.value - reported) <= margin,
            {"route": found.value, "margin": margin},
        )


def _near_shortest(trials: Trials) -> Claim:
    found = {
        name: estimate((trial.early_route for trial in trials[MULTI, name]), "median").value
        for name in ("monte-carlo", "fabl")
    }
    return Claim(
        "near-shortest",
        "Monte Carlo and FABL soon near the shortest route",
        f"near {SHORTEST[MULTI]}",
        f"{' and '.join(map(_in_words, found.values()))} after {FEW_EPISODES} episodes",
        f"With several routes, both medians are {number(_NEAR * SHORTEST[MULTI])} at most.",
        max(found.values()) <= _NEAR * SHORTEST[MULTI],
        found,
    )


def _heuristic(trials: Trials) -> Claim:
    found = {maze: _mean(trials[maze, "fabl"], lambda trial: trial.hit_rate).value for maze in MAZES}
    return Claim(
        "heuristic",
        "Final actions are mostly right",
        "about 90%",
        "; ".join(f"{found[maze]:.0%} ({_kind_of(maze)})" for maze in MAZES),
        "80% lie on a shortest path after episode 1, in both mazes.",
        min(found.values()) >= 0.8,
        found,
    )


def _cost(trials: Trials) -> Claim:
    found = {name: max(_update_rate(trial) for maze in MAZES for trial in trials[maze, name]) for name in _LABELS}
    return Claim(
        "cost",
        "An episode's cost is in proportion to its steps",
        "for all three",
        f"at most {max(found.values()):.2g} updates per step",
        f"At most {_ACTIONS}, in the long first episode and over the rest.",
        max(found.values()) <= _ACTIONS,
        found,
    )


def _update_rate(trial: PaperTrial) -> float:
    outcome, first_steps = trial.sampled.outcome, trial.sampled.first_steps
    later = (outcome.updates - trial.first_updates) / max(1, outcome.steps - first_steps)
    return max(trial.first_updates / first_steps, later)


def _mean(group: Sequence[PaperTrial], measure: Callable[[PaperTrial], float], unit: float = 1) -> Estimate:
    return estimate((measure(trial) / unit for trial in group), "mean")


def _episodes(trials: Trials, maze: str, name: str) -> Estimate:
    return _mean(trials[maze, name], lambda trial: trial.sampled.outcome.episodes_to_route)


def _kind_of(maze: str) -> str:
    return "one route" if maze == SINGLE else "several"


def _in_words(value: float) -> str:
    return number(value) if math.isfinite(value) else "no route"


def _with_interval(found: Estimate) -> str:
    if found.failed:
        return f"no route in {found.failed} of {found.trials}"
    return f"{found.value:.1f} ± {found.high - found.value:.1f}"
