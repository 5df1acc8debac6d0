"""The three kinds of rule. The tables that a rule asks for decide its state, and how the lab chooses its moves."""

from typing import Any, NamedTuple

from fabl.learning.policy_gradient.actor import VALUE_ALPHA
from fabl.learning.prediction.predictor import Exact, rms_error
from fabl.learning.rule import Rule
from fabl.learning.settings import ALPHA, COMMON, GAMMA
from fabl.learning.state import ActionValues, StateValues, arrays_of
from fabl.learning.temporal_difference.n_step_sarsa import N
from fabl.learning.temporal_difference.tile_q import TILE_SETTINGS

Tables = tuple[str, ...]
"""The names of a rule's tables: one of the keys of `RULES`."""


class OnlyQ(NamedTuple):
    q: ActionValues


class Predicting(NamedTuple):
    v: StateValues
    pi: ActionValues
    exact: Exact


class Acting(NamedTuple):
    h: ActionValues
    v: StateValues


State = OnlyQ | Predicting | Acting
"""Of a student's rule, beside its file's variables."""

ONLY_Q: Tables = ("Q",)
ONLY_V: Tables = ("V",)
ONLY_H: Tables = ("H",)
H_AND_V: Tables = ("H", "V")
_ACTOR = Rule(Acting, policy="h", has_preferences=True, values="v")
RULES: dict[Tables, Rule[Any]] = {
    ONLY_Q: Rule(OnlyQ),
    ONLY_V: Rule(Predicting, policy="pi", values="v", error=rms_error),
    ONLY_H: _ACTOR,
    H_AND_V: _ACTOR,
}
"""Each walks as its kind does, and learns nothing."""

SHARED_SETTINGS = {setting.name: setting for setting in (ALPHA, GAMMA, *COMMON)}
BORROWED_SETTINGS = {setting.name: setting for setting in (VALUE_ALPHA, N, *TILE_SETTINGS)}
"""Those of single learners. A parameter with one of these names gets that setting, unless it has a default."""


def bytes_of(state: State) -> bytes:
    return b"".join(array.tobytes() for array, _ in arrays_of(state))
