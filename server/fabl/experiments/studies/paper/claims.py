"""The FABL paper's claims, each with a rule that is applied in every maze. The rules are ours."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fabl.experiments.statistics import Estimate, estimate, paired
from fabl.experiments.studies.paper.family import KINDS, MULTI, SHORTEST, SINGLE
from fabl.experiments.studies.paper.trials import FEW_EPISODES, InMaze, PaperTrial, Trials
from fabl.experiments.studies.paper.verdicts import Finding, ahead, always, between, worst
from fabl.experiments.wording import number

PAPER_ROUTES = {"q-learning": 48, "monte-carlo": 51.2, "fabl": 70.8}

_LABELS = {"fabl": "FABL", "monte-carlo": "Monte Carlo", "q-learning": "Q-learning"}
# The paper says that Q-learning found the shortest path, so it has less room.
_TOLERANCES = {"q-learning": 0.05, "monte-carlo": 0.1, "fabl": 0.1}
_NEAR = 1.25
_MOSTLY = 0.8
_ACTIONS = 4


@dataclass(frozen=True)
class Claim:
    name: str
    claim: str
    paper: str
    rule: str
    measured: str
    """In the stand-ins."""
    values: dict[str, float]
    """The numbers behind `measured`."""
    findings: list[Finding]
    """One for each maze that the claim is about."""
    evidence: str
    """What those mazes show, in a few words."""


def claims_of(trials: Trials) -> list[Claim]:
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


def episodes_to_route(maze: InMaze, name: str) -> Estimate:
    return estimate(_episodes(maze, name), "mean")


def final_route(maze: InMaze, name: str) -> Estimate:
    return estimate((trial.outcome.final_route for trial in maze[name]), "mean")


def _order(trials: Trials) -> Claim:
    mazes = _every_maze(trials)
    first, second = ([paired(_episodes(maze, a), _episodes(maze, b)) for maze in mazes] for a, b in pairwise(_LABELS))
    found = {kind: {name: episodes_to_route(trials[kind][0], name).value for name in _LABELS} for kind in KINDS}
    return Claim(
        "order",
        "Fewest episodes: FABL, Monte Carlo, Q-learning",
        "in that order",
        "Each beats the next on more seeds than it loses.",
        _by_kind({kind: ", ".join(map(_in_words, found[kind].values())) for kind in KINDS}),
        {f"{kind} {name}": value for kind in KINDS for name, value in found[kind].items()},
        [worst(*map(ahead, pairs)) for pairs in zip(first, second, strict=True)],
        _count([[bool(a < b < c) for a, b, c in zip(*(_episodes(m, n) for n in _LABELS), strict=True)] for m in mazes]),
    )


def _fabl_at_once(trials: Trials) -> Claim:
    hits = [[trial.first_route == SHORTEST[SINGLE] for trial in maze["fabl"]] for maze in trials[SINGLE]]
    return Claim(
        "fabl-at-once",
        "One route: FABL has it after one episode",
        "1 episode",
        "It does so in every trial.",
        f"in {sum(hits[0])} of {len(hits[0])} trials",
        {"share": always(hits[0]).value},
        list(map(always, hits)),
        _count(hits),
    )


def _monte_carlo_soon(trials: Trials) -> Claim:
    found = [episodes_to_route(maze, "monte-carlo") for maze in trials[SINGLE]]
    return Claim(
        "monte-carlo-soon",
        "One route: Monte Carlo needs a few episodes",
        "a few",
        f"The mean is {FEW_EPISODES} at most.",
        _with_interval(found[0]),
        {"episodes": found[0].value},
        [between(mean, most=FEW_EPISODES) for mean in found],
        _span(found),
    )


def _an_episode_a_step(trials: Trials) -> Claim:
    found, path = [episodes_to_route(maze, "q-learning") for maze in trials[SINGLE]], SHORTEST[SINGLE]
    return Claim(
        "q-learning-slow",
        "One route: Q-learning needs an episode a step",
        f"about {path}",
        f"The mean is within 10% of {path}.",
        _with_interval(found[0]),
        {"episodes": found[0].value},
        [between(mean, 0.9 * path, 1.1 * path) for mean in found],
        _span(found),
    )


def _slower_among_many(trials: Trials) -> Claim:
    rates = {
        kind: [[episodes / SHORTEST[kind] for episodes in _episodes(maze, "q-learning")] for maze in trials[kind]]
        for kind in KINDS
    }
    pairs = [paired(single, multi) for single, multi in zip(rates[SINGLE], rates[MULTI], strict=True)]
    found = {kind: estimate(rates[kind][0], "mean").value for kind in KINDS}
    return Claim(
        "q-learning-slower",
        "Several routes: Q-learning is slower still",
        "slower",
        "More episodes a step, on more seeds than not.",
        f"{_in_words(found[MULTI])} a step, against {_in_words(found[SINGLE])}",
        found,
        list(map(ahead, pairs)),
        f"{sum(pair.wins for pair in pairs)} of {sum(pair.trials for pair in pairs)} trials",
    )


def _single_route_at_the_end(trials: Trials) -> Claim:
    path = SHORTEST[SINGLE]
    hits = [[trial.outcome.final_route == path for name in _LABELS for trial in maze[name]] for maze in trials[SINGLE]]
    return Claim(
        "final-single",
        "One route: the final route of all three",
        str(path),
        "Every trial ends on it.",
        f"{path} in {sum(hits[0])} of {len(hits[0])} trials",
        {"share": always(hits[0]).value},
        list(map(always, hits)),
        _count(hits),
    )


def _final_routes(trials: Trials) -> Iterator[Claim]:
    for name, reported in PAPER_ROUTES.items():
        found, margin = [final_route(maze, name) for maze in trials[MULTI]], _TOLERANCES[name] * reported
        yield Claim(
            f"final-{name}",
            f"Several routes: {_LABELS[name]}'s final route",
            number(reported),
            f"The mean is within {_TOLERANCES[name]:.0%} of {number(reported)}.",
            _with_interval(found[0]),
            {"route": found[0].value, "margin": margin},
            [between(mean, reported - margin, reported + margin) for mean in found],
            _span(found),
        )


def _near_shortest(trials: Trials) -> Claim:
    near = _NEAR * SHORTEST[MULTI]
    found = [
        {name: estimate((trial.early_route for trial in maze[name]), "median") for name in ("monte-carlo", "fabl")}
        for maze in trials[MULTI]
    ]
    values = {name: median.value for name, median in found[0].items()}
    return Claim(
        "near-shortest",
        "Monte Carlo and FABL soon near the shortest",
        f"near {SHORTEST[MULTI]}",
        f"Several routes: medians up to {number(near)} after {FEW_EPISODES} episodes.",
        "; ".join(f"{_LABELS[name]}: {_in_words(value)}" for name, value in values.items()),
        values,
        [worst(*(between(median, most=near) for median in medians.values())) for medians in found],
        ", ".join(f"{_LABELS[name]} in {sum(medians[name].value <= near for medians in found)}" for name in values),
    )


def _heuristic(trials: Trials) -> Claim:
    found = {kind: [estimate((t.hit_rate for t in maze["fabl"]), "mean") for maze in trials[kind]] for kind in KINDS}
    values, means = {kind: found[kind][0].value for kind in KINDS}, [*found[SINGLE], *found[MULTI]]
    return Claim(
        "heuristic",
        "Final actions are mostly right",
        "about 90%",
        f"{_MOSTLY:.0%} lie on a shortest path after episode 1.",
        _by_kind({kind: f"{values[kind]:.0%}" for kind in KINDS}),
        values,
        [between(mean, least=_MOSTLY) for mean in means],
        _span(means, "{:.0%}".format),
    )


def _cost(trials: Trials) -> Claim:
    values = {name: max(_update_rate(trial) for kind in KINDS for trial in trials[kind][0][name]) for name in _LABELS}
    hits = [[_update_rate(t) <= _ACTIONS for name in _LABELS for t in maze[name]] for maze in _every_maze(trials)]
    return Claim(
        "cost",
        "An episode's cost is in proportion to its steps",
        "for all three",
        f"At most {_ACTIONS} updates a step, in episode 1 and later.",
        f"at most {max(values.values()):.2g} per step",
        values,
        list(map(always, hits)),
        _count(hits),
    )


def _update_rate(trial: PaperTrial) -> float:
    outcome, first_steps = trial.outcome, trial.sampled.first_steps
    later = (outcome.updates - trial.first_updates) / max(1, outcome.steps - first_steps)
    return max(trial.first_updates / first_steps, later)


def _every_maze(trials: Trials) -> Sequence[InMaze]:
    return [maze for kind in KINDS for maze in trials[kind]]


def _episodes(maze: InMaze, name: str) -> list[float]:
    return [trial.outcome.episodes_to_route for trial in maze[name]]


def _in_words(value: float) -> str:
    return number(round(value, 1)) if math.isfinite(value) else "no route"


def _by_kind(words: dict[str, str]) -> str:
    return f"one route: {words[SINGLE]}; several: {words[MULTI]}"


def _span(found: Sequence[Estimate], write: Callable[[float], str] = _in_words) -> str:
    values = [mean.value for mean in found]
    return "mean " + " to ".join(dict.fromkeys(map(write, (min(values), max(values)))))


def _count(hits: Sequence[Sequence[bool]]) -> str:
    return f"{sum(map(sum, hits))} of {sum(map(len, hits))} trials"


def _with_interval(found: Estimate) -> str:
    if found.failed:
        return f"no route in {found.failed} of {found.trials}"
    return f"{found.value:.1f} ± {found.high - found.value:.1f}"
