"""The figures that a lesson's text may quote, such as {1.route}. They come from the run, so they cannot be stale."""

import re

import numpy as np

from fabl.errors import InputError
from fabl.learning.values import ILLEGAL
from fabl.race.curve import COLUMNS, MARKS
from fabl.race.race import Race

Facts = dict[str, int | None]

_RECENT_EPISODES = 100


def facts_of(race: Race) -> Facts:
    """`race` must not stand rewound."""
    panes = range(len(race.agents))
    return {"shortest": race.shortest} | {
        f"{pane + 1}.{name}": value for pane in panes for name, value in _of_pane(race, pane).items()
    }


def _of_pane(race: Race, pane: int) -> Facts:
    agent, curve = race.agents[pane], race.curves[pane]
    q = agent.values()
    columns = dict(zip(COLUMNS, curve.rows.T, strict=True))
    recent = (columns["last_episode"] > agent.episodes - _RECENT_EPISODES) & agent.learner.walks
    score = race.judge.score(agent.policy())

    def lately(column: str, unit: int = 1) -> int | None:
        return round(unit * columns[column][recent].sum() / columns["episodes"][recent].sum()) if recent.any() else None

    facts: Facts = {
        "steps": agent.steps,
        "episodes": agent.episodes,
        "goals": agent.progress.goals,
        "updates": agent.progress.updates,
        "route": agent.route().steps,
        "cells_visited": int(np.count_nonzero(agent.log.visits)),
        "cells_learnt": int(((q != ILLEGAL) & (q != agent.behaviour.initial_value)).any(axis=1).sum()),
        "mean_steps": lately("steps_sum"),
        "mean_return": lately("reward_sum"),
        "success": lately("goals", 100),
        "chance": round(100 * score.success) if score else None,
    }
    for mark, (episodes, steps, _) in zip(MARKS, curve.marks.tolist(), strict=True):
        facts |= {f"episodes_to_{mark}": episodes or None, f"steps_to_{mark}": steps or None}
    return facts


def filled_in(text: str, facts: Facts) -> str:
    def write(found: re.Match[str]) -> str:
        if found[1] not in facts:
            known = ", ".join(name[2:] for name in facts if name.startswith("1."))
            raise InputError(f"There is no figure {found[0][:40]}. Use {{shortest}}, or a pane's number with: {known}.")
        value = facts[found[1]]
        return "none" if value is None else f"{value:,}".replace("-", "−")

    # Braces around anything else, such as a set, are just text.
    return re.sub(r"\{(shortest|\d+\.[a-z_]+)\}", write, text)
