"""What a diagnosis is made of: a finding in plain words, the cells concerned, and remedies."""

from typing import Literal, NotRequired, TypedDict

from fabl.learning.agent import Agent
from fabl.race.numbers import formatter_for
from fabl.settings import Setting, Settings, Value

MOST_CELLS = 400

DiagnosisKind = Literal[
    "waiting",
    "failed",
    "unreachable",
    "trapped",
    "cut-off",
    "never-found",
    "loops",
    "not-shortest",
    "shortest",
    "not-optimal",
    "optimal-at-own-gamma",
    "optimal",
    "no-end",
    "collapsed",
    "diverged",
    "unpainted",
    "no-exact-values",
    "biased",
    "unvisited",
    "converged",
]


class Remedy(TypedDict):
    label: str
    action: Literal["edit", "forget", "tune", "restart", "learner", "seed", "truth", "reset", "code"]
    """With settings, "tune" keeps what was learnt, and "restart" begins the race again."""
    settings: NotRequired[Settings]
    learner: NotRequired[str]


class Diagnosis(TypedDict):
    kind: DiagnosisKind
    title: str
    text: str
    cells: list[int]
    line: NotRequired[int | None]
    """Of the code, where a rule has failed."""
    remedies: list[Remedy]


EDIT: Remedy = {"label": "Edit the maze", "action": "edit"}
FORGET: Remedy = {"label": "Forget what it learnt", "action": "forget"}
SEED: Remedy = {"label": "Try another seed", "action": "seed"}
TRUTH: Remedy = {"label": "Check its arrows", "action": "truth"}
RESET: Remedy = {"label": "Reset with the saved file", "action": "reset"}
CODE: Remedy = {"label": "Show the code", "action": "code"}


def found(kind: DiagnosisKind, title: str, text: str, cells: list[int], *remedies: Remedy) -> Diagnosis:
    return {"kind": kind, "title": title, "text": text, "cells": cells, "remedies": list(remedies)}


def tune(label: str, **settings: Value) -> Remedy:
    return {"label": label, "action": "tune", "settings": dict(settings)}


def try_learner(label: str, name: str) -> Remedy:
    return {"label": f"Try {label}", "action": "learner", "learner": name}


def restart_with_alpha(agent: Agent, about: float) -> Remedy:
    alpha = max(float(f"{about:.1g}"), setting_of(agent, "alpha").least)
    label = f"Start again with α {formatter_for([])(alpha)}"
    return {"label": label, "action": "restart", "settings": {"alpha": alpha}}


def higher_step_limit(agent: Agent) -> list[Remedy]:
    limit = agent.behaviour.max_steps
    raised = min(10 * limit, int(setting_of(agent, "max_steps").most))
    return [tune(f"Raise the limit to {raised:,}", max_steps=raised)] if raised > limit else []


def setting_of(agent: Agent, name: str) -> Setting:
    return next(setting for setting in agent.learner.settings if setting.name == name)
