"""The usual mistakes in TD and Monte Carlo prediction. They are those of control, with V as the only column."""

from collections.abc import Iterable

from fabl.homework.check.usual.monte_carlo import FIRST_VISIT_MONTE_CARLO, MONTE_CARLO
from fabl.homework.check.usual.one_step import SARSA
from fabl.homework.check.usual.parts import Family, Form, Observed, Parts, Table, Usual, Visit, named, same
from fabl.homework.check.walks import Step, Update
from fabl.learning.prediction.monte_carlo_prediction import UPDATE
from fabl.learning.values import EVERY_ACTION

FIRST_STEP_FIRST = Form("order", same, "with the first step updated first")


def next_value(v: Table, step: Step) -> float:
    return 0.0 if step.done else v[step.s2][EVERY_ACTION]


def _td(parts: Parts, v: Table, seen: Observed) -> None:
    SARSA.update(parts, v, seen._replace(step=seen.step._replace(a=EVERY_ACTION)))


def _monte_carlo(parts: Parts, v: Table, seen: Observed) -> list[Update]:
    updates = []
    if seen.step.episode and parts["when"](seen.step):
        alpha, _ = parts["rates"](*seen.rates)
        share = parts["share"](alpha, (visit for one in seen.earlier for visit in _counted(parts, one.step.episode)))
        for s, a, g in parts["order"](_counted(parts, returns_of(parts, seen))):
            old = v[s][a]
            new = v[s][a] = parts["move"](old, share(s, a), g)
            updates.append(Update(UPDATE, {"state": s, "action": a, "old": old, "new": new, "alpha": alpha, "g": g}))
    return updates


def _counted(parts: Parts, episode: Iterable[Visit]) -> list[Visit]:
    """The visits to cells from which the rule learns."""
    return list(parts["visits"]([(s, EVERY_ACTION, amount) for s, _, amount in episode]))


def returns_of(parts: Parts, seen: Observed) -> list[Visit]:
    alpha, gamma = parts["rates"](*seen.rates)
    visits: list[Visit] = parts["returns"](
        seen.step.episode, lambda r, later: parts["target"](r, gamma, later, 0.0, alpha)
    )
    return visits


IN_TD_ERROR = (
    *(mistake for mistake in SARSA.mistakes if mistake.part in ("rates", "move", "target", "at_end")),
    Usual("own-value", "later", lambda v, step: v[step.s][EVERY_ACTION], "from V[s] itself. Look ahead, at s2."),
)
TD_PREDICTION = Family(
    _td,
    {**SARSA.right, "later": next_value},
    (
        *IN_TD_ERROR,
        *(mistake for mistake in SARSA.mistakes if mistake.part == "reward"),
        *named(SARSA.mistakes, "last-step-skipped", "only-last-step", "only-with-reward"),
        Usual(
            "next-state-updated",
            "entries",
            lambda step: [(step.s2, step.a)],
            "by updating V[s2]. The step was made in s.",
        ),
    ),
)


def _for_cells(control: Family, *forms: Form) -> Family:
    mistakes = tuple(
        mistake._replace(hint=mistake.hint.replace("each move", "each cell"))
        for mistake in control.mistakes
        if mistake.name not in ("forward-order", "first-visit-to-cell")
    )
    return Family(_monte_carlo, control.right, mistakes, forms)


MONTE_CARLO_PREDICTION = _for_cells(MONTE_CARLO, FIRST_STEP_FIRST)
FIRST_VISIT_PREDICTION = _for_cells(FIRST_VISIT_MONTE_CARLO)
