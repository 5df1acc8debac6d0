"""Numbers, names and notes as every report writes them."""

from collections.abc import Iterable

from fabl.experiments.runner import TrialResult
from fabl.maze.model import Maze


def name_of(maze: Maze) -> str:
    return maze.name or f"{maze.rows} × {maze.cols} maze"


def number(value: float) -> str:
    """Whole from 1,000, and three or four digits below. A number that has run away gets an exponent."""
    if abs(value) >= 1e12:
        text = f"{value:.3g}".replace("+", "")
    elif abs(value) >= 1000 or value == round(value):
        text = f"{value:,.0f}"
    else:
        text = f"{value:.1f}" if abs(value) >= 10 else f"{value:.3g}"
    return text.replace("-", "−")


def plural(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def budget_notes(outcomes: Iterable[TrialResult], budget: int) -> list[str]:
    stopped = sum(trial.stopped for trial in outcomes)
    note = f"{plural(stopped, 'trial')} used up the budget of {plural(budget, 'step')}, and stopped early."
    return [note] if stopped else []
