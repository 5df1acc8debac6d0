"""A version of a student's code, as an entry of the catalogue."""

from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from fabl.homework.agent import OwnAgent, OwnRule
from fabl.homework.messages import FileSummary
from fabl.homework.version import Version
from fabl.learning.learner import Formula, Learner
from fabl.learning.rule import no_choice
from fabl.learning.settings import ALPHA, COMMON, GAMMA, MAX_STEPS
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
    step, end = (summary.parameters.get(hook, ()) for hook in ("step", "end_episode"))
    chooses = "choose_action" in summary.parameters
    settings = _settings_of(summary, keeps_episode="episode" in end)
    if chooses:
        settings |= _for_own_choice(settings, summary)
    hidden = {setting.name: replace(setting, needs=_NEVER) for setting in kept if setting.name not in settings}
    formulas = [Formula(text, "{old} + {change}", f"Line {line}.") for line, text in summary.updates]
    return Learner(
        name=name,
        label=version.code.file,
        summary=summary.summary or about,
        source=source,
        group=GROUP,
        rule=OwnRule(needs_trajectory="episode" in end, choose=_elsewhere if chooses else no_choice, version=version),
        settings=(*settings.values(), *hidden.values()),
        formulas=(*formulas, Formula("", "{old} + {change}")),
        timing="step" if "Q" in step else "backward",
        on_policy="a2" in step,
        agent_class=OwnAgent,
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


def _settings_of(summary: FileSummary, keeps_episode: bool) -> dict[str, Setting]:
    common = {setting.name: setting for setting in COMMON}
    if keeps_episode:
        common["max_steps"] = replace(MAX_STEPS, most=10**7)
    known = {"alpha": ALPHA, "gamma": GAMMA, **common}
    asked = {}
    for name, default in summary.settings.items():
        if default is None:
            asked[name] = known[name]
        else:
            asked[name] = replace(known.get(name) or _slider(name, default), default=default, follows_world=False)
    return asked | {name: setting for name, setting in common.items() if name not in asked}


def _slider(name: str, default: float) -> Setting:
    setting = Setting(name, name, "A setting from the learner's file.", default)
    if isinstance(default, bool):
        return replace(setting, kind="switch")
    whole = isinstance(default, int)
    most = max(100, 10 * abs(default)) if whole else 1 if abs(default) <= 1 else 10 * abs(default)
    return replace(setting, kind="integer" if whole else "number", least=-most if default < 0 else 0, most=most)
