"""The usual mistakes in FABL."""

from collections.abc import Iterable

from fabl.homework.check.usual.parts import RATES, WITH_ALPHA, Family, Observed, Parts, Table, Usual, Visit, same
from fabl.learning.values import ILLEGAL


def _fabl(parts: Parts, q: Table, seen: Observed) -> None:
    step = seen.step
    if step.episode and parts["when"](step):
        alpha, _ = parts["rates"](*seen.rates)
        for s, final, r in parts["finals"](step.episode):
            for a, old in enumerate(q[s]):
                if a == final:
                    q[s][a] = parts["move"](old, alpha, parts["prize"](step, r))
                elif old != ILLEGAL:
                    q[s][a] = parts["others"](old, alpha, any(visit[:2] == (s, a) for visit in step.episode))


def _last_in_each_state(visits: Iterable[Visit]) -> Iterable[Visit]:
    return {visit[0]: visit for visit in visits}.values()


_IN_FABL = (
    Usual(
        "first-action",
        "finals",
        lambda episode: _last_in_each_state(reversed(episode)),
        "from the first action in each cell. The final action is the one of the last visit.",
    ),
    Usual("every-visit", "finals", same, "with an update at every visit. Update each cell once, by its last visit."),
    Usual(
        "every-visit",
        "finals",
        reversed,
        "with an update at every visit. Update each cell once, by its last visit.",
    ),
    Usual(
        "final-repeated",
        "finals",
        lambda episode: [last for s, _, _ in episode for last in _last_in_each_state(episode) if last[0] == s],
        "if a cell were updated as often as it was visited. Update each cell once.",
    ),
    Usual(
        "others-kept",
        "others",
        same,
        "if the other moves kept their values. They must move towards 0.",
    ),
    Usual("others-zeroed", "others", lambda *_: 0.0, "if the other moves became 0 at once. They lose only a share α."),
    Usual(
        "others-minus-alpha",
        "others",
        lambda old, alpha, tried: old - alpha,
        "if α were subtracted from the other moves. They lose α times their value.",
    ),
    Usual(
        "others-times-alpha",
        "others",
        lambda old, alpha, tried: old * alpha,
        "if the other moves were multiplied by α. They keep the share 1 − α.",
    ),
    Usual(
        "only-tried-weakened",
        "others",
        lambda old, alpha, tried: old - alpha * old * tried,
        "if only the moves that this episode tried were weakened. All other moves of the cell are.",
    ),
    Usual("any-ending", "when", lambda step: True, "by learning from every episode. Learn only if reached_goal."),
    Usual("done-for-goal", "when", lambda step: step.done, "with done in place of reached_goal. A hole is no success."),
    Usual(
        "reward-for-goal",
        "when",
        lambda step: step.r > 0,
        "if any positive last reward counted as a goal. Ask for reached_goal.",
    ),
    Usual("prize-of-one", "prize", lambda step, r: 1.0, "if the goal's reward were always 1. It is the last reward."),
    Usual(
        "own-reward",
        "prize",
        lambda step, r: r,
        "from each step's own reward. All final actions get the goal's reward, which is the last one.",
    ),
    Usual(
        "summed-rewards",
        "prize",
        lambda step, r: sum(reward for _, _, reward in step.episode),
        "from the sum of the rewards. FABL uses only the goal's reward, which is the last one.",
    ),
)
_RIGHT_FABL: Parts = {
    "when": lambda step: step.reached_goal,
    "finals": _last_in_each_state,
    "prize": lambda step, r: step.r,
    "others": lambda old, alpha, tried: old - alpha * old,
}
FABL = Family(_fabl, {**RATES, **_RIGHT_FABL}, (*WITH_ALPHA, *_IN_FABL))
