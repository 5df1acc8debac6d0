"""Completes a learner's settings for a maze."""

import math
from collections.abc import Mapping

from fabl.errors import InputError
from fabl.learning.catalogue import LEARNERS
from fabl.learning.learner import Learner
from fabl.maze.model import CLIFF, Maze
from fabl.maze.paths import shortest_steps
from fabl.maze.table import open_moves
from fabl.settings import Settings, Value
from fabl.wording import listed, shown

# The default γ rises so that the start's value stays above ten to this power.
_LEAST_POWER = -100


def resolve(learner: Learner, maze: Maze, chosen: Mapping[str, Value]) -> Settings:
    """Every setting, checked: the chosen value, else the world's, else the learner's default fitted to the maze."""
    known = {setting.name: setting for setting in learner.settings}
    suggested = maze.settings.get("all", {}) | maze.settings.get(learner.stands_in_for, {})
    shared = {name: suggested[name] for name, setting in known.items() if setting.follows_world and name in suggested}
    values: Settings = {**shared, **maze.settings.get(learner.name, {}), **chosen}
    if learner.fit or any(name in known and name not in values for name in ("gamma", "max_steps")):
        distance = shortest_steps(maze) or maze.rows + maze.cols
        if "gamma" in known:
            values.setdefault("gamma", max(float(known["gamma"].default), _least_gamma(distance)))
        if "max_steps" in known:
            values.setdefault("max_steps", min(known["max_steps"].most, _step_limit(maze, distance)))
        if learner.fit:
            values = learner.fit(maze, complete(learner, chosen, values), distance) | values
    return complete(learner, chosen, values)


def complete(learner: Learner, chosen: Mapping[str, Value], fitted: Mapping[str, Value]) -> Settings:
    """Every setting, checked: the chosen value, else the one fitted to the world, else the learner's default."""
    known = {setting.name: setting for setting in learner.settings}
    for name in chosen:
        if name not in known:
            raise InputError(f"{learner.label} has no setting {name[:40]!r}. It has {', '.join(known)}.")
    values = {**fitted, **chosen}
    return {name: setting.checked(values.get(name, setting.default)) for name, setting in known.items()}


def unused_settings(maze: Maze) -> list[str]:
    """Notes on those of the maze's settings that no built-in learner takes, which are usually misspelt."""
    known = {name: {setting.name for setting in learner.settings} for name, learner in LEARNERS.items()}
    known["all"] = set().union(*known.values())
    notes = []
    for whose, settings in maze.settings.items():
        if whose not in known:
            notes.append(f"It has settings for {shown(whose)}, but no built-in learner has that name.")
        elif unknown := [shown(name) for name in settings if name not in known[whose]]:
            lacks = "no built-in learner has" if whose == "all" else f"{shown(whose)} does not have"
            notes.append(f"It sets {listed(unknown[:3], 'and')}, which {lacks}.")
    return notes


def _least_gamma(distance: int) -> float:
    # Never 1, at which a long route is worth as much as a short one.
    return min(math.ceil(10 ** (_LEAST_POWER / distance) * 1000), 999) / 1000


def _step_limit(maze: Maze, distance: int) -> int:
    """Moves × distance bounds a random walk's mean length, and eight means leave under one walk in 1,000.

    In a task with no end, every episode has this length. It is then enough to try each move about ten times.
    """
    moves = 4 * maze.open_cells if maze.rules.bump else int(open_moves(maze).sum())
    # Cliffs, wind and portals void that bound, by sending the walk back. The book's cliff makes it three times as long.
    sends_back = maze.wind or maze.portals or maze.where(CLIFF).any()
    limit = max(1000, 10 * moves) if maze.rules.endless else max(1000, 8 * moves * distance) * (10 if sends_back else 1)
    unit: int = 10 ** (len(str(limit)) - 1)
    return -(-limit // unit) * unit
