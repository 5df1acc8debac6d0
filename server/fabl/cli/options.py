"""Arguments and options that several commands take."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fabl.errors import InputError

if TYPE_CHECKING:
    from fabl.learning.catalogue import Catalogue

SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Any setting from `fabl learners`. May repeat.")
]
LearnerOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--learner", metavar="FILE.py", exists=True, dir_okay=False, help="A learner of your own. May repeat."
    ),
]
LessonsOption = Annotated[
    Path | None,
    typer.Option("--lessons", metavar="DIR", exists=True, file_okay=False, help="A folder with a course's lessons."),
]
MazesOption = Annotated[
    Path | None,
    typer.Option("--mazes", metavar="DIR", exists=True, file_okay=False, help="A folder with a course's mazes."),
]


def catalogue_with(context: typer.Context, files: list[Path] | None) -> "Catalogue":
    """The built-in learners and the files of `LearnerOption`, which can run until the command ends."""
    from fabl.homework.files import LearnerFiles

    return context.with_resource(closing(LearnerFiles(files or ()))).catalogue()


def own_names(catalogue: "Catalogue") -> list[str]:
    return [name for name, learner in catalogue.items() if learner.file_version is not None]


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
