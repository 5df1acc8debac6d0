"""The `fabl` command: gathers the command groups and turns bad input into one message."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
from typing import Annotated

import typer

from fabl.cli import commands
from fabl.cli.refusals import RefusingGroup


def build() -> typer.Typer:
    app = typer.Typer(
        cls=RefusingGroup,
        help="Watch reinforcement learning happen. With no command, serves the lab and opens it in the browser.",
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(_options)
    for module in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"fabl {version('fabl')}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    # Start-up makes a million objects that all stay, and the usual threshold would search them over and over.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # nor need they be searched on the way out
    arguments = sys.argv[1:] if arguments is None else arguments
    # Windows redirects output in an encoding that has no Greek letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        build()(arguments or ["serve"], prog_name="fabl")
    except OSError as error:
        sys.exit(f"fabl: {error.filename}: {error.strerror}" if error.filename else f"fabl: {error}")
