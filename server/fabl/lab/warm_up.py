"""Calls kernels as the lab does, on tiny inputs, so that they are compiled before anyone needs them."""

import zlib
from itertools import product

from fabl.lab.commands import Episode, Open, SetView
from fabl.lab.gif import gif_frame
from fabl.lab.session import Session
from fabl.learning.agent import new_agent
from fabl.learning.catalogue import LEARNERS, PAPER_LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.generators import GENERATORS, Blueprint, generate
from fabl.maze.model import Maze, Rules
from fabl.maze.solve import solve
from fabl.maze.table import table_of
from fabl.race.recipe import Pane, Recipe

_CORRIDOR = Maze(grid=("S.G",))


def warm_up() -> None:
    """What the first page needs. The solver comes first: it is quick to compile, and too slow on ice as Python."""
    solve(table_of(_CORRIDOR), 0.9)
    _race(_CORRIDOR, SetView())


def compile_everything() -> None:
    """Kernels with no Python fallback come first. The first page's come last, as the server asks for those itself."""
    _othello()
    _race(Maze(grid=("S.G",), rules=Rules(slip=0.2)), SetView(layers=frozenset(["truth"])))
    for shares_walk, learner in product((False, True), LEARNERS.values()):
        new_agent(table_of(_CORRIDOR), learner, resolve(learner, _CORRIDOR, {}), 0).compile(shares_walk)
    for name in GENERATORS:
        generate(Blueprint(generator=name, loops=0.1))
    gif_frame(zlib.compress(bytes(4)), 1, 1, 100, first=True)
    warm_up()


def _race(maze: Maze, view: SetView) -> None:
    session = Session()
    recipe = Recipe(maze=maze, panes=tuple(Pane(learner=name) for name in PAPER_LEARNERS))
    for command in (Open(type="open", recipe=recipe), view, Episode(type="episode")):
        session.submit(command)
    while session.busy:
        session.work(1)
    session.frame()


def _othello() -> None:
    # Imported here, so that the first page need not wait for them.
    from fabl.experiments.othello import training
    from fabl.othello import exact
    from fabl.othello.agent import OthelloAgent
    from fabl.othello.game import Game
    from fabl.othello.settings import Settings

    OthelloAgent(4).values(Game.start(4))
    for size in (4, 6):
        training.warm_up(Settings.of(size))
    exact.solve(Game.start(4, ["b1", "a1"]))
    exact.perft(4, 1)
