"""The usual mistakes in Q-learning, Sarsa and Expected Sarsa."""

from collections.abc import Callable, Iterable

from fabl.homework.check.usual.parts import (
    FIXED,
    RATES,
    TARGET,
    WITH_ALPHA,
    WITH_GAMMA,
    Family,
    Observed,
    Parts,
    Table,
    Usual,
    named,
)
from fabl.homework.check.walks import Step
from fabl.learning.values import ILLEGAL


def _possible(q: Table, state: int) -> list[float]:
    return [value for value in q[state] if value != ILLEGAL]


def _one_step(parts: Parts, q: Table, seen: Observed) -> None:
    step, (alpha, gamma) = seen.step, parts["rates"](*seen.rates)
    later = parts["at_end"](step, lambda: parts["later"](q, step))
    for s, a in parts["entries"](step):
        if (old := q[s][a]) != ILLEGAL:
            q[s][a] = parts["move"](old, alpha, parts["target"](parts["reward"](step, gamma), gamma, later, old, alpha))


def _ahead(value: Callable[[list[float], Step], float]) -> Callable[[Table, Step], float]:
    """Of the possible moves in s2."""
    return lambda q, step: value(_possible(q, step.s2), step) if not step.done else 0.0


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _expected(values: list[float], epsilon: float) -> float:
    return (1 - epsilon) * max(values) + epsilon * _mean(values)


_BEST = _ahead(lambda values, step: max(values))
_EXPECTED = _ahead(lambda values, step: _expected(values, step.epsilon))


def _taken(q: Table, step: Step) -> float:
    return 0.0 if step.done else q[step.s2][step.a2]


_IN_ONE_STEP = (
    Usual(
        "q-learning-target",
        "later",
        _BEST,
        "from the best value of s2, as in Q-learning. This rule must follow the moves that the agent really makes.",
    ),
    Usual("sarsa-target", "later", _taken, "from Q[s2, a2], the value of the move that is made next. That is Sarsa."),
    Usual(
        "expected-sarsa-target", "later", _EXPECTED, "from the expected value of the next move. That is Expected Sarsa."
    ),
    Usual("best-of-s", "later", lambda q, step: max(q[step.s]), "from the best value of s. Look ahead, at s2."),
    Usual("a2-in-s", "later", lambda q, step: q[step.s][step.a2], "from Q[s, a2]. Look ahead, at s2."),
    Usual("own-value", "later", lambda q, step: q[step.s][step.a], "from Q[s, a] itself. Look ahead, at s2."),
    Usual(
        "same-action",
        "later",
        lambda q, step: 0.0 if step.done else q[step.s2][step.a],
        "from Q[s2, a]. But a is the move that was just made, in s.",
    ),
    Usual(
        "argmax-for-max",
        "later",
        lambda q, step: q[step.s2].index(max(q[step.s2])),
        "with argmax in place of max. That gives the number of the best move, and not its value.",
    ),
    Usual("min-for-max", "later", _ahead(lambda values, step: min(values)), "from the lowest value of s2."),
    Usual(
        "plain-mean", "later", _ahead(lambda values, step: _mean(values)), "from the plain mean of the values of s2."
    ),
    Usual("plain-sum", "later", _ahead(lambda values, step: sum(values)), "from the sum of the values of s2."),
    Usual(
        "never-negative",
        "later",
        _ahead(lambda values, step: max(0.0, *values)),
        "if the best value could not be below 0. Where moves cost, all values can be negative.",
    ),
    # A rule that tests done has a second formula for the last step, which this mistake does not reach.
    *(
        mistake._replace(part="reward", instead=lambda step, gamma: step.r if step.done else gamma * step.r)
        for mistake in named(WITH_GAMMA, "discounted-reward")
    ),
    Usual("no-reward", "target", lambda r, gamma, later, old, alpha: gamma * later, "without the reward r."),
    Usual(
        "later-subtracted",
        "target",
        lambda r, gamma, later, old, alpha: r - gamma * later,
        "with r − γ … in place of r + γ …",
    ),
    Usual(
        "gamma-bracket",
        "target",
        lambda r, gamma, later, old, alpha: r + gamma * (later - old) + old,
        "with a misplaced bracket, so that γ also multiplies the old value.",
    ),
    Usual(
        "alpha-on-reward",
        "target",
        lambda r, gamma, later, old, alpha: old + r + (gamma * later - old) / alpha,
        "without the bracket, so that α multiplies only the reward.",
    ),
    Usual(
        "reward-outside-bracket",
        "target",
        lambda r, gamma, later, old, alpha: r / alpha + gamma * later,
        "with the reward outside the bracket. α must multiply it too.",
    ),
    Usual(
        "done-reversed",
        "at_end",
        lambda step, later: later() if step.done else 0.0,
        "with the test of done the wrong way round. Look ahead when the episode is not done.",
    ),
    Usual(
        "cut-off-as-end",
        "at_end",
        lambda step, later: 0.0 if step.episode else later(),
        "if a cut-off counted as an end. After a cut-off, s2 still has its value.",
    ),
    Usual(
        "last-step-skipped",
        "entries",
        lambda step: [] if step.done else [(step.s, step.a)],
        "if the step that ends an episode were skipped. It must be learnt too, with 0 for what comes later.",
    ),
    Usual(
        "only-last-step",
        "entries",
        lambda step: [(step.s, step.a)] if step.done else [],
        "if only the step that ends an episode were learnt.",
    ),
    Usual(
        "only-with-reward",
        "entries",
        lambda step: [(step.s, step.a)] if step.r else [],
        "if steps without a reward were skipped. They pass the value of s2 back to s.",
    ),
    Usual(
        "next-state-updated",
        "entries",
        lambda step: [(step.s2, step.a)],
        "by updating Q[s2, a]. The step was made in s.",
    ),
    Usual(
        "whole-row",
        "entries",
        lambda step: [(step.s, action) for action in range(4)],
        "by updating all of Q[s]. Only the move that was made, Q[s, a], changes.",
    ),
    Usual(
        "reward-as-end",
        "at_end",
        lambda step, later: 0.0 if step.r else later(),
        "if every reward ended the episode. A step can also cost or pay on the way, so ask for done.",
    ),
    Usual(
        "only-upwards",
        "move",
        lambda old, alpha, to: max(old, old + alpha * (to - old)),
        "if a value could only rise. It must also fall, when the target is lower.",
    ),
)


def _others(values: list[float]) -> float:
    return sum(values) - max(values)


def _weighing(name: str, value: Callable[[list[float], float], float], hint: str) -> Usual:
    return Usual(name, "later", _ahead(lambda values, step: value(values, step.epsilon)), hint)


def _fixed_epsilon(fixed: float) -> Usual:
    hint = f"with ε always {fixed}. Use the parameter epsilon."
    return _weighing("fixed-epsilon", lambda values, _: _expected(values, fixed), hint)


_IN_EXPECTATION = (
    _weighing(
        "always-four-moves",
        lambda values, epsilon: (1 - epsilon) * max(values) + epsilon * sum(values) / 4,
        "if ε were always shared among four moves. Beside a wall there are fewer: len(Q.actions(s2)).",
    ),
    _weighing(
        "best-misses-its-share",
        lambda values, epsilon: (1 - epsilon) * max(values) + epsilon * _others(values) / len(values),
        "if the best move had only the chance 1 − ε. A random move may pick it too, so it also gets its share of ε.",
    ),
    _weighing(
        "explores-only-others",
        lambda values, epsilon: (1 - epsilon) * max(values) + epsilon * _mean(sorted(values)[:-1] or values),
        "if a random move never picked the best one. ε is shared among all possible moves.",
    ),
    _weighing(
        "ties-counted-twice",
        lambda values, epsilon: (1 - epsilon) * max(values) * values.count(max(values)) + epsilon * _mean(values),
        "if each of several best moves had the whole chance 1 − ε. They share it.",
    ),
    _weighing(
        "epsilon-not-shared",
        lambda values, epsilon: (1 - epsilon) * max(values) + epsilon * sum(values),
        "if each move had the whole chance ε. Divide it by the number of possible moves.",
    ),
    _weighing("epsilon-reversed", lambda values, epsilon: _expected(values, 1 - epsilon), "with ε and 1 − ε swapped."),
    *map(_fixed_epsilon, FIXED),
)


def _one_step_family(later: Callable[[Table, Step], float], more: Iterable[Usual] = ()) -> Family:
    right: Parts = {
        "reward": lambda step, gamma: step.r,
        "later": later,
        "at_end": lambda step, later: later(),
        "entries": lambda step: [(step.s, step.a)],
    }
    mistakes = (*WITH_GAMMA, *WITH_ALPHA, *_IN_ONE_STEP, *more)
    return Family(_one_step, {**RATES, **TARGET, **right}, tuple(one for one in mistakes if one.instead is not later))


Q_LEARNING, SARSA = _one_step_family(_BEST), _one_step_family(_taken)
EXPECTED_SARSA = _one_step_family(_EXPECTED, _IN_EXPECTATION)
