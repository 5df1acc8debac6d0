"""The usual mistakes in n-step Sarsa."""

from fabl.homework.check.usual.one_step import SARSA
from fabl.homework.check.usual.parts import Family, Observed, Parts, Table, Usual, named, same


def _n_step(parts: Parts, q: Table, seen: Observed) -> None:
    step, (alpha, gamma), n = seen.step, parts["rates"](*seen.rates), parts["n"](seen.settings["n"])
    steps = [*(one.step for one in seen.earlier[len(seen.earlier) - min(seen.time, n - 1) :]), step]

    def later() -> float:
        return float(parts["later"](q, step))

    def update(waiting: int, value: float) -> None:
        """The move that has waited for this many rewards."""
        s, a = parts["updated"](steps[-waiting:])[:2]
        rewards = sum(parts["weight"](gamma, time, waiting) * one.r for time, one in enumerate(steps[-waiting:]))
        q[s][a] = parts["move"](q[s][a], alpha, rewards + parts["discount"](gamma, waiting, n) * value)

    first = later()
    if len(steps) == n and parts["is_due"](seen.time + 1 - n):
        update(n, first)
    second = later()
    if step.episode:
        for waiting in parts["left"](range(min(len(steps), parts["most_left"](n)), 0, -1), step):
            update(waiting, parts["last_value"](later(), first, second))


_READ_ONCE = "if Q[s2, a2] were read only once at a cut-off. Read it for each update, as an earlier one may change it."
_STILL_WAIT = "When an episode ends, its last n − 1 moves still wait. Update them in end_episode."
_IN_N_STEP = (
    Usual("one-step", "n", lambda n: 1, "with n always 1. That is Sarsa."),
    Usual("one-step-too-many", "n", lambda n: n + 1, "with n + 1 rewards in each update."),
    Usual("one-step-too-few", "n", lambda n: max(1, n - 1), "with n − 1 rewards in each update."),
    Usual(
        "first-move-skipped",
        "is_due",
        lambda tau: tau > 0,
        "if an episode's first move were not updated when it has n rewards. In the book's box, the test is τ ≥ 0.",
    ),
    Usual(
        "updated-twice",
        "most_left",
        same,
        "if the last n moves were updated at an episode's end. Only n − 1 still wait, so one is updated twice.",
    ),
    Usual(
        "last-moves-dropped",
        "left",
        lambda waiting, step: (),
        f"if only moves with n rewards were updated. {_STILL_WAIT}",
    ),
    Usual(
        "dropped-at-cut-off",
        "left",
        lambda waiting, step: waiting if step.done else (),
        "if the moves that wait at a cut-off were dropped. Update them too, with Q[s2, a2] after their rewards.",
    ),
    Usual(
        "newest-first",
        "left",
        lambda waiting, step: reversed(waiting),
        "if an episode's last moves were updated newest first. The order matters when a move is repeated.",
    ),
    Usual(
        "cut-off-as-end",
        "last_value",
        lambda *_: 0.0,
        "if a cut-off counted as an end. After a cut-off, Q[s2, a2] follows the rewards of each move that waits.",
    ),
    Usual("value-read-once", "last_value", lambda now, first, second: first, _READ_ONCE),
    Usual("value-read-once", "last_value", lambda now, first, second: second, _READ_ONCE),
    Usual("gamma-once", "discount", lambda gamma, waiting, n: gamma, "with γ in place of γⁿ before Q[s2, a2]."),
    Usual("value-not-discounted", "discount", lambda *_: 1.0, "without γⁿ before Q[s2, a2]."),
    Usual("no-bootstrap", "discount", lambda *_: 0.0, "from the rewards alone. Add γⁿ × Q[s2, a2]."),
    Usual(
        "power-too-low",
        "discount",
        lambda gamma, waiting, n: gamma ** (waiting - 1),
        "with γⁿ⁻¹ before Q[s2, a2]. After n rewards, the power is n.",
    ),
    Usual(
        "power-always-n",
        "discount",
        lambda gamma, waiting, n: gamma**n,
        "with γⁿ also at a cut-off. The power is the number of rewards, which is then less than n.",
    ),
    Usual("rewards-not-discounted", "weight", lambda *_: 1.0, "from the plain sum of the rewards. Discount each."),
    Usual(
        "first-reward-discounted",
        "weight",
        lambda gamma, time, waiting: gamma ** (time + 1),
        "if the first reward were discounted too. The powers of γ begin at 0.",
    ),
    Usual(
        "rewards-reversed",
        "weight",
        lambda gamma, time, waiting: gamma ** (waiting - 1 - time),
        "if the oldest reward were discounted most. It is not discounted at all.",
    ),
    Usual(
        "newest-updated",
        "updated",
        lambda steps: steps[-1],
        "by updating the newest move. Update the one from n steps ago.",
    ),
)
_RIGHT: Parts = {
    "n": same,
    "is_due": lambda tau: True,
    "most_left": lambda n: n - 1,
    "left": same,
    "last_value": same,
    "updated": lambda steps: steps[0],
    "weight": lambda gamma, time, waiting: gamma**time,
    "discount": lambda gamma, waiting, n: gamma**waiting,
}
N_STEP_SARSA = Family(
    _n_step,
    {**SARSA.right, **_RIGHT},
    (
        *_IN_N_STEP,
        *named(SARSA.mistakes, "q-learning-target", "same-action"),
        *(mistake for mistake in SARSA.mistakes if mistake.part in ("rates", "move")),
    ),
)
