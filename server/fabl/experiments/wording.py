"""Numbers, names and notes as every report writes them."""

import math
from collections.abc import Iterable

from fabl.experiments.runner import TrialResult
from fabl.learning.values import DIVERGED
from fabl.maze.model import Maze


def name_of(maze: Maze) -> str:
    return maze.name or f"{maze.rows} × {maze.cols} maze"


def number(value: float, longest: float = 1e12) -> str:
    """Whole from 1,000, and three or four digits below. From `longest`, it gets an exponent."""
    if abs(value) >= longest:
        text = f"{value:.3g}".replace("+0", "").replace("+", "")
    elif abs(value) >= 1000 or value == round(value):
        text = f"{value:,.0f}"
    else:
        text = f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}"
    return text.replace("-", "−")


def plural(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def trial_notes(outcomes: Iterable[TrialResult], budget: int) -> list[str]:
    """On those that stopped early, or diverged."""
    trials = list(outcomes)
    stopped = sum(trial.stopped for trial in trials)
    diverged = sum(
        any(DIVERGED < error < math.inf for error in (trial.mean_error, trial.final_error)) for trial in trials
    )
    note = f"{plural(stopped, 'trial')} used up the budget of {plural(budget, 'step')}, and stopped early."
    return [note] * bool(stopped) + [f"In {plural(diverged, 'trial')}, the values diverged. Lower α."] * bool(diverged)
