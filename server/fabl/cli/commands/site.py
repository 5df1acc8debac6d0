"""`fabl site`."""

from pathlib import Path
from typing import Annotated

import typer

from fabl.cli.options import LessonsOption, MazesOption
from fabl.cli.output import console

app = typer.Typer()


@app.command()
def site(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The folder to write.")],
    lessons: LessonsOption = None,
    mazes: MazesOption = None,
) -> None:
    """Write the lab as a folder that any static host can serve."""
    from fabl.site.build import build_site

    build_site(out, lessons, mazes, console.print)
