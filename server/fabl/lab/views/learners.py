"""The catalogue of learners, as plain data for the pages and for `fabl learners`."""

from dataclasses import asdict
from typing import Annotated, Any, NotRequired, TypedDict

from fabl.learning.catalogue import Catalogue
from fabl.learning.learner import Arrows, Formula, Learner, Timing, ValueKind
from fabl.palette import fixed_style
from fabl.settings import Setting


class WorkingsDescription(TypedDict):
    label: str
    help: str
    tiles: bool


class LearnerDescription(TypedDict):
    """Most keys are explained in `Learner`."""

    name: str
    label: str
    summary: str
    source: str
    group: str
    colour: int | None
    """Its fixed colour and dash in the palette. None for a learner that takes free ones in each race."""
    timing: Timing
    values: ValueKind
    arrows: Arrows
    on_policy: bool
    caveat: str
    plans: bool
    walks: bool
    predicts: bool
    has_preferences: bool
    own: bool
    """Whether it comes from a file given with --learner."""
    file_version: NotRequired[int]
    settings: list[Annotated[dict[str, Any], Setting]]
    formulas: list[Annotated[dict[str, Any], Formula]]
    workings: WorkingsDescription | None


def describe_learners(catalogue: Catalogue) -> list[LearnerDescription]:
    return [describe_learner(learner) for learner in catalogue.values()]


def describe_learner(learner: Learner) -> LearnerDescription:
    description: LearnerDescription = {
        "name": learner.name,
        "label": learner.label,
        "summary": learner.summary,
        "source": learner.source,
        "group": learner.group,
        "colour": fixed_style(learner.name),
        "timing": learner.timing,
        "values": learner.values,
        "arrows": learner.arrows,
        "on_policy": learner.on_policy,
        "caveat": learner.caveat,
        "plans": learner.plans,
        "walks": learner.walks,
        "predicts": learner.predicts,
        "has_preferences": learner.rule.has_preferences,
        "own": learner.file_version is not None,
        "settings": [dict(vars(setting)) for setting in learner.settings],
        "formulas": [asdict(formula) for formula in learner.formulas],
        "workings": None,
    }
    if workings := learner.workings:
        description["workings"] = {"label": workings.label, "help": workings.help, "tiles": bool(workings.tiles)}
    if learner.file_version is not None:
        description["file_version"] = learner.file_version
    return description
