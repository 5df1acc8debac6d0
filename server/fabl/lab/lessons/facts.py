"""The figures that a lesson's text may quote, such as {1.route}. They come from the run, so they cannot be stale."""

import math
import re

import numpy as np

from fabl.errors import InputError
from fabl.learning.agent import Agent
from fabl.learning.prediction.predictor import Predictor
from fabl.learning.values import ILLEGAL
from fabl.maze.model import MOVE_NAMES
from fabl.race.curve import COLUMNS, MILESTONES
from fabl.race.numbers import formatter_for
from fabl.race.race import Race
from fabl.wording import listed

Facts = dict[str, int | float | None]

# Braces around anything else, such as a set, are just text.
FIGURE = re.compile(r"\{(shortest|\d+\.[a-z_]+)\}")
_RECENT_EPISODES = 100
_CHANCES = tuple(f"chance_{move}" for move in MOVE_NAMES)
_OF_A_CELL = ("value", "exact_value", *_CHANCES)
FIGURES_OF_VERSION_3 = ("error", "total_reward", *_OF_A_CELL)


def facts_of(race: Race, cell: int | None) -> Facts:
    """`race` must be at its furthest moment. `cell` is the one that the step inspects."""
    facts: Facts = {"shortest": race.shortest}
    for pane, agent in enumerate(race.agents):
        own = _of_pane(race, pane) | ({} if cell is None else _of_cell(agent, cell))
        facts |= {f"{pane + 1}.{name}": value for name, value in own.items()}
    return facts


def _of_pane(race: Race, pane: int) -> Facts:
    agent, curve = race.agents[pane], race.curves[pane]
    q = agent.values()
    columns = dict(zip(COLUMNS, curve.rows.T, strict=True))
    recent = (columns["last_episode"] > agent.episodes - _RECENT_EPISODES) & agent.learner.walks
    score = race.judge.score(agent)

    def recent_mean(column: str, unit: int = 1) -> int | None:
        return round(unit * columns[column][recent].sum() / columns["episodes"][recent].sum()) if recent.any() else None

    facts: Facts = {
        "steps": agent.steps,
        "episodes": agent.episodes,
        "goals": agent.goals,
        "updates": agent.updates,
        "route": agent.route().steps,
        "cells_visited": int(np.count_nonzero(agent.log.visits)),
        "cells_learnt": int(((q != ILLEGAL) & (q != agent.behaviour.initial_value)).any(axis=1).sum()),
        "mean_steps": recent_mean("steps_sum"),
        "mean_return": recent_mean("reward_sum"),
        "success": recent_mean("goals", 100),
        "chance": round(100 * score.success) if score else None,
        "error": agent.error,
        "total_reward": race.total_reward(pane) if agent.learner.walks else None,
    }
    for name, (episodes, steps, _) in zip(MILESTONES, curve.marks.tolist(), strict=True):
        facts |= {f"episodes_to_{name}": episodes or None, f"steps_to_{name}": steps or None}
    return facts


def _of_cell(agent: Agent, cell: int) -> Facts:
    facts: Facts = dict.fromkeys(_OF_A_CELL)
    if agent.table.legal[cell]:
        facts["value"] = float(agent.values()[cell].max())
        if isinstance(agent, Predictor) and math.isfinite(exact := agent.exact_values().item(cell)):
            facts["exact_value"] = exact
        if (chances := agent.chances()) is not None:
            facts |= dict(zip(_CHANCES, (100 * chances[cell]).tolist(), strict=True))
    return facts


def figures_in(text: str) -> set[str]:
    """Their names, without the panes' numbers."""
    return {name.rpartition(".")[2] for name in FIGURE.findall(text)}


def pane_spoken_of(text: str) -> int | None:
    """The first pane of which it quotes a figure about the inspected cell."""
    figures = (name.partition(".") for name in FIGURE.findall(text))
    return next((int(pane) - 1 for pane, _, name in figures if name in _OF_A_CELL), None)


def filled_in(text: str, facts: Facts) -> str:
    def write(found: re.Match[str]) -> str:
        if found[1] not in facts:
            if "1.value" not in facts and figures_in(found[0]).intersection(_OF_A_CELL):
                raise InputError(f"The figure {found[0][:40]} is about the inspected cell, but this step has none.")
            known = ", ".join(name[2:] for name in facts if name.startswith("1."))
            panes = listed((name.removesuffix(".steps") for name in facts if name.endswith(".steps")), "or")
            raise InputError(
                f"There is no figure {found[0][:40]}. Use {{shortest}}, or a pane's number ({panes}) with: {known}."
            )
        value = facts[found[1]]
        if isinstance(value, float):
            return formatter_for([])(value)
        return "none" if value is None else f"{value:,}".replace("-", "−")

    return FIGURE.sub(write, text)
