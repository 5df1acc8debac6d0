"""`fabl site`."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from fabl.cli.options import LessonsOption, MazesOption
from fabl.cli.output import JsonFlag, print_json
from fabl.errors import InputError

if TYPE_CHECKING:
    from fabl.site.build import Built

_ENGINE_BUILT = "The engine is built. `fabl serve` now offers My own rule. Reload any page that is open."

app = typer.Typer()


@app.command()
def site(
    out: Annotated[
        Path | None, typer.Argument(metavar="OUT", help="A new or empty folder, or a site to replace.")
    ] = None,
    lessons: LessonsOption = None,
    mazes: MazesOption = None,
    engine_only: Annotated[
        bool,
        typer.Option("--engine-only", help="Write no site. Build only what `fabl serve` needs for its code editor."),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write the lab as a folder that any static host can serve. The first build takes about two minutes."""
    from fabl.site.build import build_engine, build_site

    if engine_only and (out or lessons or mazes):
        raise InputError("--engine-only writes no site, so it takes no folder, --lessons or --mazes.")
    if not (engine_only or out):
        raise InputError("Name a folder for the site, as in: fabl site my-lab")
    with _progress() as say:
        built = build_site(out, lessons, mazes, say) if out else build_engine(say)
    if as_json:
        print_json(built)
        return
    for warning in built["warnings"]:
        typer.echo(f"fabl: warning: {warning}", err=True)
    print(_summary(built) if out else _ENGINE_BUILT)


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """On standard error: one live line on a terminal, and elsewhere a line for each step, without its parts."""
    errors = Console(stderr=True)
    said: set[str] = set()

    def say_plainly(text: str) -> None:
        if (step := text.partition(":")[0]) not in said:
            said.add(step)
            typer.echo(step, err=True)

    if errors.is_terminal:
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=errors, transient=True) as progress:
            task = progress.add_task("Starting", total=None)
            yield lambda text: progress.update(task, description=text)
    else:
        yield say_plainly


def _summary(built: "Built") -> str:
    python, quote = ("py", subprocess.list2cmdline) if os.name == "nt" else ("python3", shlex.join)
    command = quote([python, "-m", "http.server", "--bind", "127.0.0.1", "--directory", built["folder"], "8080"])
    lines = [f"The site is in {built['folder']}: {built['files']} files, {built['bytes'] / 1e6:.0f} MB."]
    if built["lessons"] or built["mazes"]:
        lines += [f"From the course: lessons {len(built['lessons'])}, mazes {len(built['mazes'])}."]
    lines += ["To try it, run this, and open http://127.0.0.1:8080/", f"  {command}"]
    return "\n".join([*lines, "To publish it, copy the whole folder to any web space."])
