"""Compiles, or loads from the cache, what the first page will need."""

from fabl.lab.commands import Episode, Open
from fabl.lab.recipe import Pane, Recipe
from fabl.lab.session import Session
from fabl.learning.learners import PAPER_LEARNERS
from fabl.maze.model import Maze


def warm_up() -> None:
    session = Session()
    recipe = Recipe(maze=Maze(grid=("S.G",)), panes=tuple(Pane(learner=name) for name in PAPER_LEARNERS))
    session.submit(Open(type="open", recipe=recipe))
    session.submit(Episode(type="episode"))
    while session.hurried:
        session.work(1)
    session.frame()
