"""A maze as an exported report shows it: our PNG, with letters and rewards to write over it, and its rules in words."""

from base64 import b64encode
from typing import NamedTuple

from fabl.experiments.plans import spelt
from fabl.experiments.wording import name_of, plural
from fabl.maze import features
from fabl.maze.formats.pictures import png
from fabl.maze.formats.reading import MEANINGS
from fabl.maze.model import GOAL, START, Maze

# In a larger maze, a cell is too small for a grid or a number, and the letters are larger than their cells.
_SIDE_WITH_NUMBERS = 32
_MOST_LETTERS = 20


class Mark(NamedTuple):
    """Its place and size are in cells."""

    text: str
    x: float
    y: float
    size: float


class MazePicture(NamedTuple):
    maze: Maze
    name: str
    address: str
    paths: dict[str, str]
    """In SVG, by their class in the style sheet."""
    marks: list[Mark]
    colours: dict[str, str]
    """By meaning, for those that the maze has."""
    rules: str


def picture_of(maze: Maze) -> MazePicture:
    def mark(text: str, cell: int, size: float) -> Mark:
        return Mark(text, cell % maze.cols + 0.5, cell // maze.cols + 0.5, size)

    scale = max(maze.rows, maze.cols) / _SIDE_WITH_NUMBERS
    ends = [(symbol, cell) for symbol in (START, GOAL) for cell in maze.where(symbol).nonzero()[0].tolist()]
    marks = [mark(symbol, cell, max(0.7, scale)) for symbol, cell in ends[:_MOST_LETTERS]]
    labels = features.labels(maze) if scale <= 1 else {}
    marks += [mark(text, cell, min(0.4, 1.4 / len(text))) for cell, text in labels.items()]
    colours = {name: ink for name, ink in png.COLOURS.items() if name != "open" and maze.where(MEANINGS[name]).any()}
    lines = [f"M{col} 0v{maze.rows}" for col in range(maze.cols)]
    lines += [f"M0 {row}h{maze.cols}" for row in range(maze.rows)]
    address = f"data:image/png;base64,{b64encode(png.write(maze)).decode()}"
    drawers = {"wind": features.wind_path, "portals": features.portal_path, "arrows": features.painted_path}
    paths = {"grid": "".join(lines)} | {name: draw(maze, 1) for name, draw in drawers.items()} if scale <= 1 else {}
    return MazePicture(maze, name_of(maze), address, paths, marks, colours, _rules(maze, [*colours]))


def _rules(maze: Maze, meanings: list[str]) -> str:
    rules = maze.rules
    rewards = {"step": rules.step_reward}
    rewards |= {name: getattr(rules, f"{name}_reward") for name in ("goal", "hole", "cliff") if name in meanings}
    sentences = [
        f"{maze.rows} rows, {maze.cols} columns.",
        f"Rewards: {', '.join(f'{name} {spelt(value)}' for name, value in rewards.items())}.".replace(" -", " −"),
        f"A reward is painted on {plural(len(maze.rewards), 'cell')}." * bool(maze.rewards),
        f"A move slips with a chance of {rules.slip:.3g}." if rules.slip else "No move slips.",
        "A move into a wall is allowed, and goes nowhere." if rules.bump else "No move goes into a wall.",
        *features.sentences(maze),
    ]
    return " ".join(filter(None, sentences))
