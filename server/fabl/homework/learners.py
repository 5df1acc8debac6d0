"""A version of a student's code, as an entry of the catalogue."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from fabl.homework.agent import OwnAgent, OwnPredictor, OwnRule
from fabl.homework.kinds import BORROWED_SETTINGS, ONLY_H, ONLY_Q, ONLY_V, RULES, SHARED_SETTINGS
from fabl.homework.messages import FileSummary
from fabl.homework.version import Version
from fabl.learning.catalogue import LEARNERS
from fabl.learning.learner import Formula, Learner
from fabl.learning.prediction.predictor import POLICY, START_ANYWHERE, STARTING_V
from fabl.learning.rule import no_choice
from fabl.learning.settings import COMMON, GAMMA, MAX_KEPT_STEPS, MAX_STEPS
from fabl.settings import Setting, Value

GROUP = "Your own"
_NOT_LOADED = FileSummary("", {"step": ("Q",)}, {}, (), "")
# The `needs` of a setting that is never shown.
_NEVER = ("exploration", "never")
# The settings of the lab's own choice of moves, each with the parameter through which a rule would feel it.
_FOR_CHOOSING = {"epsilon": "epsilon", "epsilon_decay": "epsilon", "exploration": "exploration"}


def learner_of(version: Version, name: str, source: str, about: str, kept: Iterable[Setting] = ()) -> Learner:
    """`about` stands in for a docstring. A recipe may name the `kept` settings though the code lacks them."""
    summary = version.summary or _NOT_LOADED
    step, chooses = summary.parameters.get("step", ()), "choose_action" in summary.parameters
    like, settings = _most_like(summary), settings_of(summary)
    if chooses:
        settings |= _for_own_choice(settings, summary)
    hidden = {setting.name: replace(setting, needs=_NEVER) for setting in kept if setting.name not in settings}
    formulas = [Formula(text, "{old} + {change}", f"Line {line}.") for line, text in summary.updates]
    walk = replace(
        RULES[summary.tables], choose=_elsewhere if chooses else no_choice, needs_trajectory=summary.asks_for("episode")
    )
    predicts, alpha_is_ours = summary.tables == ONLY_V, summary.settings.get("alpha", 0) is None
    return Learner(
        name=name,
        label=version.code.file,
        summary=summary.summary or about,
        source=source,
        group=GROUP,
        rule=OwnRule(**vars(walk), version=version, tables=summary.tables, loop_settings=(*_for_walking(summary),)),
        settings=(*settings.values(), *hidden.values()),
        formulas=(*formulas, Formula("", "{old} + {change}")),
        timing="step" if set(summary.tables) & set(step) else "backward",
        values="state" if like else "return",
        on_policy=bool(like) or "a2" in step,
        caveat="It keeps no V, so each cell's value stays 0. Its arrows show what it learns."
        if summary.tables == ONLY_H
        else "",
        fit=like.fit if like and (predicts or alpha_is_ours) else None,
        stands_in_for=like.name if like and predicts else "",
        agent_class=OwnPredictor if predicts else OwnAgent,
        file_version=version.number,
        file_sha256=sha256(version.code.source).hexdigest(),
    )


def setting_for(name: str, value: Value) -> Setting:
    """One that takes whatever the code's own setting of that name might, for code that has not been loaded."""
    if isinstance(value, str):
        return Setting(name, name, "", value, "choice", choices=(value,))
    return Setting(name, name, "", value, "switch" if isinstance(value, bool) else "number", -1e10, 1e10)


def _elsewhere(*_: object) -> int:
    raise AssertionError("Only the runner's copy of the rule chooses.")


def _for_own_choice(settings: dict[str, Setting], summary: FileSummary) -> dict[str, Setting]:
    """Shows only those that still have an effect."""
    felt = {name: summary.asks_for(_FOR_CHOOSING.get(name, name)) for name in (*_FOR_CHOOSING, "temperature")}
    return {name: replace(settings[name], needs=None if shown else _NEVER) for name, shown in felt.items()}


def _most_like(summary: FileSummary) -> Learner | None:
    """The learner whose α suits a rule with V or H."""
    keeps_episode = summary.asks_for("episode")
    if summary.tables == ONLY_V:
        return LEARNERS["monte-carlo-prediction" if keeps_episode else "td-prediction"]
    return None if summary.tables == ONLY_Q else LEARNERS["reinforce" if keeps_episode else "actor-critic"]


def _for_walking(summary: FileSummary) -> dict[str, Setting]:
    """The settings that it has whatever it asks for. A predictor's γ is also that of the exact values."""
    of_kind = {ONLY_Q: COMMON, ONLY_V: (POLICY, GAMMA, START_ANYWHERE, STARTING_V)}.get(summary.tables, ())
    limit = MAX_KEPT_STEPS if summary.asks_for("episode") else MAX_STEPS
    return {setting.name: setting for setting in (*of_kind, limit)}


def settings_of(summary: FileSummary) -> dict[str, Setting]:
    walking, like = _for_walking(summary), _most_like(summary)
    unused = {setting.name: replace(setting, needs=_NEVER) for setting in COMMON}
    rates = {setting.name: setting for setting in like.settings if setting.name == "alpha"} if like else {}
    known = SHARED_SETTINGS | unused | rates | walking
    asked = {}
    for name, default in summary.settings.items():
        if default is None:
            asked[name] = known.get(name) or BORROWED_SETTINGS[name]
        else:
            asked[name] = replace(known.get(name) or _slider(name, default), default=default, follows_world=False)
    return asked | {name: setting for name, setting in walking.items() if name not in asked}


def _slider(name: str, default: float) -> Setting:
    setting = Setting(name, name, "A setting from the learner's file.", default)
    if isinstance(default, bool):
        return replace(setting, kind="switch")
    whole = isinstance(default, int)
    most = max(100, 10 * abs(default)) if whole else 1 if abs(default) <= 1 else 10 * abs(default)
    return replace(setting, kind="integer" if whole else "number", least=-most if default < 0 else 0, most=most)
