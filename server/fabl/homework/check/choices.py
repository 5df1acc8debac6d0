"""Checks `choose_action` by how often it picks each move, since right rules use their random numbers in many ways."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fabl.homework.check.verdict import SKIPPED, Finding, WrongChoice
from fabl.homework.messages import Call, Code, Fault, Replay, Replayed, Runner, Script
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.values import ILLEGAL
from fabl.maze.model import MOVE_NAMES
from fabl.wording import figure, listed

DRAWS = 1500
# In standard deviations. A right rule strays further, for some move of some case, about once in 30,000 checks.
_MOST_DEVIATIONS = 5
_STATES, _COLS, _STATE = 9, 3, 4

Shares = list[float]


class Case(NamedTuple):
    values: tuple[float, ...]
    epsilon: float

    @property
    def possible(self) -> list[int]:
        return [action for action, value in enumerate(self.values) if value != ILLEGAL]

    def within(self, margin: float = 0.0) -> list[int]:
        """The best moves."""
        return [action for action in self.possible if self.values[action] >= max(self.values) - margin]

    def shares(self, greedy: list[int], random: list[int] | None = None, epsilon: float | None = None) -> Shares:
        random, epsilon = random or self.possible, self.epsilon if epsilon is None else epsilon
        return [(1 - epsilon) * (a in greedy) / len(greedy) + epsilon * (a in random) / len(random) for a in range(4)]


Usual = tuple[str, Callable[[Case], Shares], str]
"""A mistake's name, the shares that it gives, and what follows "This is what you would get"."""

CASES = (
    Case((1, 3, 2, 0.5), 0),
    Case((1, 3, 2, 0.5), 0.4),
    Case((0, 0, 0, 0), 0),
    Case((-3, -2, -1, -1), 0),
    Case((5, 5, 1, 5), 0.2),
    Case((0, 0, 0, 1), 1),
    Case((2, ILLEGAL, 2, 1), 0.3),
    Case((ILLEGAL, -4, -2, ILLEGAL), 0.7),
    # Far from a goal, values are as small as this.
    Case((0, 1e-12, 0, 0), 0),
)


def _others(case: Case, best: list[int]) -> list[int]:
    return [action for action in case.possible if action not in best]


def _fixed_epsilon(fixed: float) -> Usual:
    hint = f"with ε always {fixed}. Use the parameter epsilon."
    return "fixed-epsilon", lambda case: case.shares(case.within(), epsilon=fixed), hint


_TIES = "Collect all the best moves, and pick one of them at random."
_USUAL: tuple[Usual, ...] = (
    (
        "first-of-ties",
        lambda case: case.shares(case.within()[:1]),
        f"if a tie always went to the first of the best moves, as it does with argmax or index. {_TIES}",
    ),
    (
        "last-of-ties",
        lambda case: case.shares(case.within()[-1:]),
        f"if a tie always went to the last best move. {_TIES}",
    ),
    ("never-explores", lambda case: case.shares(case.within(), epsilon=0), "without any random moves. Use epsilon."),
    (
        "argmax-only",
        lambda case: case.shares(case.within()[:1], epsilon=0),
        "by always taking the first of the best moves. With chance ε, pick any possible move.",
    ),
    (
        "always-random",
        lambda case: case.shares(case.possible),
        "by always moving at random. Do that only with chance ε.",
    ),
    (
        "epsilon-reversed",
        lambda case: case.shares(case.within(), epsilon=1 - case.epsilon),
        "with the comparison the wrong way round. ε is the chance of a random move.",
    ),
    (
        "explores-only-others",
        lambda case: case.shares(case.within(), _others(case, case.within())),
        "if a random move never picked a best one. It picks among all possible moves.",
    ),
    (
        "near-ties",
        lambda case: case.shares(case.within(1e-9)),
        "if values that are nearly equal counted as tied. Far from a goal, very small values show the way, so use ==.",
    ),
    (
        "min-for-max",
        lambda case: case.shares(
            [a for a in case.possible if case.values[a] == min(case.values[b] for b in case.possible)]
        ),
        "by taking the lowest value in place of the highest.",
    ),
    *map(_fixed_epsilon, (0.1, 0.2, 0.3)),
)


_OCCASIONS: dict[str, Callable[[Case], bool]] = {
    "In this check, it goes wrong only when several moves are equally good. ": lambda case: len(case.within()) > 1,
    "In this check, it goes wrong only beside a wall. ": lambda case: len(case.possible) < 4,
    "In this check, it goes wrong only when it may explore. ": lambda case: case.epsilon > 0,
}


def check_choices(code: Code, runner: Runner) -> tuple[Finding | None, str]:
    """Also gives what the rule printed."""
    done: Replayed | Fault = runner.ask(Replay(code, [_script(case) for case in CASES]))
    fault, choices = (done, []) if isinstance(done, Fault) else (done.fault, done.choices)
    if not fault and [len(made) for made in choices] != [DRAWS] * len(CASES):
        fault, choices = Fault(code.file, None, SKIPPED), []
    seen = [(case, [made.count(a) / DRAWS for a in range(4)]) for case, made in zip(CASES, choices, strict=False)]
    seen = seen[:-1] if fault else seen
    for case, got in seen:
        if not _fits(got, expected := case.shares(case.within())):
            return _explained(case, expected, got, seen), done.printed
    if fault:
        situation = _situation(CASES[len(seen)]) if choices else "It was asked to choose a move."
        return Finding(
            {"kind": "failure", "situation": situation}, fault.text_without_file, line=fault.line
        ), done.printed
    return None, done.printed


def _script(case: Case) -> Script:
    q = np.zeros((_STATES, 4))
    q[_STATE] = case.values
    settings = {setting.name: setting.default for setting in (ALPHA, GAMMA, *COMMON)} | {"epsilon": float(case.epsilon)}
    choose = Call("choose_action", {"s": _STATE})
    return Script(
        q, _COLS, settings, [[Call("begin_episode", {}), choose], *[[choose]] * (DRAWS - 1)], seed=CASES.index(case)
    )


def _fits(got: Shares, expected: Shares) -> bool:
    return all(
        abs(share - chance) <= _MOST_DEVIATIONS * math.sqrt(abs(chance * (1 - chance)) / DRAWS) + 1e-9
        for share, chance in zip(got, expected, strict=True)
    )


def _explained(case: Case, expected: Shares, got: Shares, seen: list[tuple[Case, Shares]]) -> Finding:
    values = [None if value == ILLEGAL else float(value) for value in case.values]
    difference = WrongChoice(
        kind="choice",
        situation=f"{_situation(case)} choose_action was called {DRAWS:,} times.",
        values=values,
        epsilon=case.epsilon,
        draws=DRAWS,
        expected=expected,
        got=got,
    )
    for name, shares, hint in _USUAL:
        if all(_fits(their_shares, shares(other)) for other, their_shares in seen):
            return Finding(difference, f"This is what you would get {hint}", name)
    worst = max(range(4), key=lambda action: abs(got[action] - expected[action]))
    shares_of = f"{got[worst]:.0%} of the time, and ε-greedy would in {expected[worst]:.0%}"
    wrong = [other for other, shares in seen if not _fits(shares, other.shares(other.within()))]
    occasion = next((text for text, holds in _OCCASIONS.items() if all(map(holds, wrong))), "")
    return Finding(difference, f"{occasion}It chose {MOVE_NAMES[worst]} {shares_of}.")


def _situation(case: Case) -> str:
    values = [f"{MOVE_NAMES[action]} {figure(case.values[action])}" for action in case.possible]
    walls = [name for action, name in enumerate(MOVE_NAMES) if action not in case.possible]
    blocked = f" A wall blocks {listed(walls)}." if walls else ""
    return f"With ε {figure(case.epsilon)}, in a cell whose values are {listed(values)}.{blocked}"
