"""The usual mistakes in Monte Carlo."""

from collections import Counter
from collections.abc import Callable, Iterable

from fabl.homework.check.usual.parts import (
    RATES,
    TARGET,
    WITH_ALPHA,
    WITH_GAMMA,
    Family,
    Observed,
    Parts,
    Table,
    Usual,
    Visit,
    same,
)


def _monte_carlo(parts: Parts, q: Table, seen: Observed) -> None:
    step = seen.step
    if step.episode and parts["when"](step):
        alpha, gamma = parts["rates"](*seen.rates)
        visits = parts["returns"](step.episode, lambda r, later: parts["target"](r, gamma, later, 0.0, alpha))
        share = parts["share"](alpha, (visit for one in seen.earlier for visit in parts["visits"](one.step.episode)))
        for s, a, g in parts["order"](parts["visits"](visits)):
            q[s][a] = parts["move"](q[s][a], share(s, a), g)


def _one_over_count(alpha: float, earlier: Iterable[Visit]) -> Callable[[int, int], float]:
    counts = Counter(visit[:2] for visit in earlier)

    def share(s: int, a: int) -> float:
        counts[s, a] += 1
        return 1 / counts[s, a]

    return share


def _summed(episode: Iterable[Visit], add: Callable[[float, float], float]) -> list[Visit]:
    g = 0.0
    return [(s, a, g := add(r, g)) for s, a, r in episode]


def _returns(episode: list[Visit], add: Callable[[float, float], float]) -> list[Visit]:
    return _summed(reversed(episode), add)[::-1]


def _next_returns(episode: list[Visit], add: Callable[[float, float], float]) -> list[Visit]:
    later = [g for _, _, g in _returns(episode, add)[1:]]
    return [(s, a, g) for (s, a, _), g in zip(episode, [*later, 0.0], strict=True)]


def _last_of_each(visits: Iterable[Visit]) -> list[Visit]:
    return list({visit[:2]: visit for visit in visits}.values())


_EVERY_VISIT = Usual("every-visit", "visits", same, "if every visit counted. Only the first of each move does here.")
_FIRST_VISIT = Usual(
    "first-visit",
    "visits",
    lambda visits: _last_of_each(reversed(visits)),
    "if only the first visit of each move counted. That is another Monte Carlo method. Here every visit counts.",
)
_FIRST_IN_CELL = Usual(
    "first-visit-to-cell",
    "visits",
    lambda visits: {visit[0]: visit for visit in reversed(visits)}.values(),
    "if only the first visit to each cell counted. Count each move, a pair (s, a), on its own.",
)
_FORWARD_ORDER = Usual(
    "forward-order",
    "order",
    same,
    "by updating the first step first. The order matters when a move is repeated, so begin with the last step.",
)
_IN_MONTE_CARLO = (
    Usual(
        "averages",
        "share",
        _one_over_count,
        "from the average of all returns, as in the book's box. That is Monte Carlo too, but this check uses α.",
    ),
    Usual(
        "last-visit",
        "visits",
        _last_of_each,
        "if only the last visit of each move counted. Going backwards, the first that you meet is the last one.",
    ),
    Usual("first-step-skipped", "visits", lambda visits: visits[1:], "if the loop missed the episode's first step."),
    Usual("last-step-skipped", "visits", lambda visits: visits[:-1], "if the loop missed the episode's last step."),
    Usual(
        "summed-forwards",
        "returns",
        _summed,
        "by adding up the rewards before a step. The return is what comes after it, so go backwards.",
    ),
    Usual(
        "reward-too-late",
        "returns",
        _next_returns,
        "if G were used before the step's own reward is added to it. Swap those two lines.",
    ),
    Usual(
        "whole-return",
        "returns",
        lambda episode, add: [(s, a, _returns(episode, add)[0][2]) for s, a, _ in episode],
        "if every step got the return of the whole episode. Each gets the return from that step on.",
    ),
    Usual(
        "return-added-to-itself",
        "target",
        lambda r, gamma, later, old, alpha: later + r + gamma * later,
        "with G += in place of G =. The formula r + γ G already holds the old G.",
    ),
    Usual(
        "only-at-goal",
        "when",
        lambda step: step.reached_goal,
        "if only episodes that reach a goal were learnt. Monte Carlo learns from all.",
    ),
    Usual(
        "cut-off-skipped",
        "when",
        lambda step: step.done,
        "if episodes that are cut off were skipped. Here they count, with the rewards that they got.",
    ),
)


def _monte_carlo_family(right: Usual, *wrong: Usual) -> Family:
    parts: Parts = {
        "when": lambda step: True,
        "returns": _returns,
        "visits": right.instead,
        "order": reversed,
        "share": lambda alpha, earlier: lambda s, a: alpha,
    }
    return Family(_monte_carlo, {**RATES, **TARGET, **parts}, (*WITH_GAMMA, *WITH_ALPHA, *_IN_MONTE_CARLO, *wrong))


MONTE_CARLO = _monte_carlo_family(_EVERY_VISIT, _FIRST_VISIT, _FORWARD_ORDER)
FIRST_VISIT_MONTE_CARLO = _monte_carlo_family(_FIRST_VISIT, _EVERY_VISIT, _FIRST_IN_CELL)
