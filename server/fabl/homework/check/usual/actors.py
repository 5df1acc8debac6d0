"""The usual mistakes in REINFORCE and actor–critic. A row of their table is a state's preferences, and then its V."""

import math
from collections.abc import Callable

from fabl.homework.check.usual.monte_carlo import MONTE_CARLO
from fabl.homework.check.usual.parts import RATES, TARGET, Family, Form, Observed, Parts, Table, Usual, same
from fabl.homework.check.usual.prediction import FIRST_STEP_FIRST, IN_TD_ERROR, next_value, returns_of
from fabl.homework.check.walks import Update
from fabl.learning.learner import Formula
from fabl.learning.policy_gradient import actor_critic, reinforce
from fabl.learning.policy_gradient.actor import OTHER, TAKEN
from fabl.learning.values import EVERY_ACTION, ILLEGAL

Row = list[float]
Numbers = dict[str, float]

_MOVES = 4
# Pairs of mistakes are tried in four forms, so the list is kept short. A rate that is not asked for has its own hint.
_NOT_NAMED = ("first-visit", "fixed-alpha", "fixed-gamma")


def _reinforce(parts: Parts, table: Table, seen: Observed) -> list[Update]:
    updates = []
    if seen.step.episode and parts["when"](seen.step):
        read = parts["reads"](table)
        visits = [(*visit, time) for time, visit in enumerate(returns_of(parts, seen))]
        for s, a, g, time in parts["order"](parts["visits"](visits)):
            error = g
            if len(table[s]) > _MOVES:
                old = read[s][EVERY_ACTION]
                updates.append(_criticise(parts, table, seen, s, time, old, g, reinforce.VALUE_UPDATE, {"g": g}))
                error = parts["error"](lambda g=g: g, g, old, lambda s=s: table[s][EVERY_ACTION])
            updates += _act(parts, table, seen, (s, a), time, error, read[s])
    return updates


def _actor_critic(parts: Parts, table: Table, seen: Observed) -> list[Update]:
    step, (_, gamma), old = seen.step, parts["rates"](*seen.rates), table[seen.step.s][EVERY_ACTION]

    def later() -> float:
        return float(parts["at_end"](step, lambda: parts["later"](table, step)))

    def target() -> float:
        return float(parts["target"](step.r, gamma, later(), old, _rates(parts, seen)[1]))

    first, numbers = target(), {"reward": step.r, "gamma": gamma, "next_value": later()}
    update = _criticise(parts, table, seen, step.s, seen.time, old, first, actor_critic.VALUE_UPDATE, numbers)
    error = parts["error"](target, first, old, lambda: table[step.s][EVERY_ACTION])
    return [update, *_act(parts, table, seen, (step.s, step.a), seen.time, error, table[step.s])]


def _rates(parts: Parts, seen: Observed) -> tuple[float, float]:
    """Of the preferences, and of V."""
    alpha, beta = parts["both_rates"](parts["rates"](*seen.rates)[0], seen.settings.get("value_alpha", 0.0))
    return alpha, beta


def _criticise(
    parts: Parts,
    table: Table,
    seen: Observed,
    s: int,
    time: int,
    read: float,
    target: float,
    formula: Formula,
    numbers: Numbers,
) -> Update:
    """`read` is V(s) as the rule read it."""
    old, beta = table[s][EVERY_ACTION], _rates(parts, seen)[1] * parts["critic_discount"](seen.rates[1], time)
    new = table[s][EVERY_ACTION] = old - read + parts["move"](read, beta, target)
    return Update(formula, {"state": s, "action": EVERY_ACTION, "old": old, "new": new, "beta": beta, **numbers})


def _act(
    parts: Parts, table: Table, seen: Observed, move: tuple[int, int], time: int, error: float, read: Row
) -> list[Update]:
    (s, taken), (alpha, _), updates = move, _rates(parts, seen), []
    discount = parts["discount"](parts["rates"](*seen.rates)[1], time, seen)
    chances_now = parts["chances"](read)
    for a, old in enumerate(table[s][:_MOVES]):
        if old != ILLEGAL:
            chances = chances_now()
            new = table[s][a] = old + alpha * discount * error * parts["gradient"](
                a == taken, chances[a], chances[taken]
            )
            numbers = {"alpha": alpha, "discount": discount, "error": error, "chance": chances[a]}
            formula = _FORMULAS[a == taken, discount != 1]
            updates.append(Update(formula, {"state": s, "action": a, "old": old, "new": new, **numbers}))
    return updates


def _formula(taken: bool, discounted: bool) -> Formula:
    ours = reinforce.LEARNER.formulas[TAKEN if taken else OTHER]
    if not discounted:
        return ours
    return Formula(ours.symbols.replace("α", "α γ ^ t"), ours.numbers.replace("{alpha}", "{alpha} × {discount}"))


_FORMULAS = {
    (taken, discounted): _formula(taken, discounted) for taken in (False, True) for discounted in (False, True)
}


def _softmax(row: Row) -> Row:
    best = max(row[:_MOVES])
    weights = [math.exp(preference - best) for preference in row[:_MOVES]]
    total = sum(weights)
    return [weight / total for weight in weights]


def _softmax_once(row: Row) -> Callable[[], Row]:
    chances = _softmax(row)
    return lambda: chances


def _gradient(name: str, gradient: Callable[[bool, float, float], float], hint: str) -> Usual:
    return Usual(name, "gradient", gradient, hint)


_IN_ACTOR = (
    _gradient(
        "only-taken-move",
        lambda taken, chance, _: taken * (1 - chance),
        "if only H[s, a] changed. Each other move b loses α × δ × π(b).",
    ),
    _gradient(
        "no-gradient",
        lambda taken, chance, _: taken,
        "with α × δ added to H[s, a] alone. The gradient of ln π is 1 − π(a) for that move, and −π(b) for each other.",
    ),
    _gradient(
        "taken-move-gets-all",
        lambda taken, chance, _: 1 if taken else -chance,
        "with 1 in place of 1 − π(a) for the move that was made.",
    ),
    _gradient(
        "descent",
        lambda taken, chance, _: chance - taken,
        "by going down the gradient. A positive δ must make the move more likely.",
    ),
    _gradient(
        "others-rise",
        lambda taken, chance, _: 1 - chance if taken else chance,
        "if α × δ × π(b) were added to the other moves. It is taken from them.",
    ),
    _gradient(
        "chance-of-taken-move",
        lambda taken, _, of_taken: taken - of_taken,
        "if every move used π(a). Each other move b uses its own chance, π(b).",
    ),
    _gradient(
        "no-logarithm",
        lambda taken, chance, of_taken: of_taken * (taken - chance),
        "from the gradient of π. That of ln π has no factor π(a).",
    ),
    Usual(
        "chances-change-in-loop",
        "chances",
        lambda row: lambda: _softmax(row),
        "if π were worked out again after each change to H[s]. Work it out once, before the loop over the moves.",
    ),
    Usual(
        "discount-never-reset",
        "discount",
        lambda gamma, time, seen: gamma ** (len(seen.earlier) - seen.time + time),
        "if the factor γᵗ ran on from one episode to the next. Set it to 1 in begin_episode.",
    ),
    Usual(
        "discount-too-early",
        "discount",
        lambda gamma, time, seen: gamma ** (time + 1),
        "with γᵗ⁺¹. For an episode's first step, the factor is 1.",
    ),
)
_IN_CRITIC = (
    Usual(
        "no-baseline",
        "error",
        lambda target_now, target, old, value_now: target,
        "if H learnt from the target alone. Its δ is the target minus V[s].",
    ),
    Usual(
        "error-after-update",
        "error",
        lambda target_now, target, old, value_now: target_now() - value_now(),
        "if δ were worked out again after V[s] has changed. Work it out once, and use it for V and for H.",
    ),
    Usual("one-rate", "both_rates", lambda alpha, beta: (alpha, alpha), "with alpha for V too. V has value_alpha."),
    Usual(
        "only-value-rate", "both_rates", lambda alpha, beta: (beta, beta), "with value_alpha for H too. H has alpha."
    ),
    Usual("swapped-alphas", "both_rates", lambda alpha, beta: (beta, alpha), "with alpha and value_alpha swapped."),
    Usual("values-not-learnt", "move", same, "if V never changed. Add value_alpha × δ to V[s]."),
    Usual("discounted-values", "critic_discount", pow, "if the factor γᵗ were also used for V. It is only for H."),
)
_ONLY_IN_REINFORCE = (
    Usual(
        "all-at-once",
        "reads",
        lambda table: [list(row) for row in table],
        "if every step used the tables as they were when the episode ended. Each step sees the updates before it.",
    ),
    Usual(
        "time-from-the-end",
        "discount",
        lambda gamma, time, seen: gamma ** (seen.time - time),
        "if the t in γᵗ were counted from the episode's end. The first step has t = 0.",
    ),
)
_RIGHT: Parts = {
    **RATES,
    **TARGET,
    "both_rates": lambda alpha, beta: (alpha, beta),
    "error": lambda target_now, target, old, value_now: target - old,
    "discount": lambda gamma, time, seen: 1.0,
    "critic_discount": lambda gamma, time: 1.0,
    "chances": _softmax_once,
    "gradient": lambda taken, chance, _: taken - chance,
}
_DISCOUNTED = Form("discount", lambda gamma, time, seen: gamma**time, "with the book's factor γᵗ")


def _reinforce_family(*more: Usual, without: tuple[str, ...] = ()) -> Family:
    in_returns = (
        mistake._replace(hint=mistake.hint.replace("Monte Carlo learns", "REINFORCE learns"))
        for mistake in MONTE_CARLO.mistakes
        if mistake.part not in ("order", "share", *without) and mistake.name not in _NOT_NAMED
    )
    mistakes = (*_IN_ACTOR, *more, *_ONLY_IN_REINFORCE, *in_returns)
    return Family(_reinforce, {**MONTE_CARLO.right, **_RIGHT, "reads": same}, mistakes, (FIRST_STEP_FIRST, _DISCOUNTED))


REINFORCE, REINFORCE_WITHOUT_BASELINE = _reinforce_family(*_IN_CRITIC), _reinforce_family(without=("move",))
ACTOR_CRITIC = Family(
    _actor_critic,
    {**_RIGHT, "later": next_value, "at_end": lambda step, later: later()},
    (*_IN_ACTOR, *_IN_CRITIC, *IN_TD_ERROR),
    (_DISCOUNTED,),
)
