"""The command line that runs a plan."""

from contextlib import suppress

from fabl.errors import InputError
from fabl.experiments.contestants import Contestant
from fabl.experiments.plans import Compare, Paper, Plan, Sweep, spelt
from fabl.maze.bundled import bundled_mazes
from fabl.maze.formats.choices import MAX_GOALS, Place, with_ends
from fabl.maze.model import GOAL, START, Maze
from fabl.race.recipe import Pane


def command_for(plan: Plan, contestants: list[Contestant]) -> str:
    """It reads alike in any shell. A maze that is not bundled travels in the exported JSON."""
    words = ["fabl", plan.kind]
    if isinstance(plan, Compare | Sweep):
        name = _bundled(plan.maze)
        if name is None:
            return " ".join([f"fabl rerun {plan.kind}.json", *_own_files(contestants)])
        words.append(name)
    if isinstance(plan, Sweep):
        words += ["--algo", _learner(plan.learner)]
        words += [f"--vary {axis.setting}={','.join(map(spelt, axis.values))}" for axis in plan.axes]
    elif not isinstance(plan, Paper):
        words += [f"--algo {_learner(pane)}" for pane in plan.learners]
    words += _own_files(contestants)
    fields = type(plan).model_fields
    for flag in ("tuning", "score", "generator", "sizes", "loops", "trials", "episodes", "seed", "budget", "average"):
        if flag in fields and (value := getattr(plan, flag)) != fields[flag].default:
            words += [f"--{flag}", ",".join(map(spelt, value if isinstance(value, tuple) else [value]))]
    return " ".join(words)


def _bundled(maze: Maze) -> str | None:
    """The bundled maze's name, and the flags that move its ends to where this maze has them."""
    starts, goals = _places(maze, START), _places(maze, GOAL)
    for name, bundled in bundled_mazes().items():
        if bundled == maze:
            return name
        if bundled.name != maze.name or len(goals) > MAX_GOALS:
            continue
        with suppress(InputError):
            if with_ends(bundled, next(iter(starts), None), goals) == maze:
                moved = [("start", starts)] * (starts != _places(bundled, START))
                moved += [("goal", goals)] * (goals != _places(bundled, GOAL))
                return " ".join([name, *(f"--{end} {row},{col}" for end, places in moved for row, col in places)])
    return None


def _places(maze: Maze, symbol: str) -> tuple[Place, ...]:
    return tuple((cell // maze.cols + 1, cell % maze.cols + 1) for cell in maze.where(symbol).nonzero()[0].tolist())


def _own_files(contestants: list[Contestant]) -> list[str]:
    files = dict.fromkeys(c.learner.label for c in contestants if c.learner.file_version is not None)
    return [f'--learner "{file}"' for file in files]


def _learner(pane: Pane) -> str:
    settings = ",".join(f"{name}={spelt(value)}" for name, value in pane.without_defaults().settings.items())
    return f"{pane.learner}:{settings}" if settings else pane.learner
