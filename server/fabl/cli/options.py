"""Arguments and options that several commands take."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fabl.errors import InputError

if TYPE_CHECKING:
    from fabl.learning.catalogue import Catalogue
    from fabl.maze.formats import Reading

MazeArgument = Annotated[str, typer.Argument(metavar="MAZE", help="A maze file, or a name from `fabl maze list`.")]
LegendOption = Annotated[
    str | None, typer.Option(help='What the symbols mean, such as "wall=0,open=1,start=2,goal=3".')
]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any setting from `fabl learners`. May repeat.")
]
LearnerOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--learner", metavar="FILE.py", exists=True, dir_okay=False, help="A learner of your own. May repeat."
    ),
]


def catalogue_with(context: typer.Context, files: list[Path] | None) -> "Catalogue":
    """The built-in learners and the files of `LearnerOption`, which can run until the command ends."""
    from fabl.homework.files import LearnerFiles

    return context.with_resource(closing(LearnerFiles(files or ()))).catalogue()


def own_names(catalogue: "Catalogue") -> list[str]:
    return [name for name, learner in catalogue.items() if learner.file_version is not None]


def read_maze_argument(source: str, legend: str | None, scenario: int = 1, map_file: Path | None = None) -> "Reading":
    """The maze, with notes on how it was read. Where walls and open cells might be swapped, they give the flag."""
    from fabl.maze.bundled import open_maze
    from fabl.maze.formats import Choices

    reading = open_maze(source, Choices(legend=legend, scenario=scenario), map_file)
    walls, floors = ([entry.symbol for entry in reading.legend if entry.meaning == kind] for kind in ("wall", "open"))
    two_colours = reading.format == "PNG" and len(reading.legend) == 2
    if len(walls) == len(floors) == 1 and (walls == ["1"] or two_colours) and "wall" not in (legend or "").lower():
        return reading.noting(f"--legend wall={floors[0]},open={walls[0]} swaps the walls and the open cells.")
    return reading


def parse_settings(pairs: list[str] | None) -> dict[str, bool | float | str]:
    settings: dict[str, bool | float | str] = {}
    for pair in pairs or ():
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, but it was given {pair!r}.")
        name = name.replace("-", "_")
        try:
            settings[name] = float(text)
        except ValueError:
            settings[name] = {"true": True, "false": False}.get(text.lower(), text)
    return settings
