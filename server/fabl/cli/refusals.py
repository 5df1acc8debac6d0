"""Reports bad input on the command line: in one line, which names the flag."""

import sys
from collections.abc import Iterator
from typing import Any

import typer
from pydantic import ValidationError
from typer.core import TyperGroup

from fabl.errors import REFUSALS, explain
from fabl.wording import Named, number_between, shown


class RefusingGroup(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        self._typed = {word.partition("=")[0] for word in args if word.startswith("--")}
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except REFUSALS as error:
            sys.exit(f"fabl: {explain(error, self._name_of)}{_advice_on(error)}{_other_mazes(error)}")
        except typer.BadParameter as error:
            if not isinstance(error.__cause__, ValidationError):
                raise
            typer.echo(f"fabl: {_bad_value(error.param, error.__cause__)}", err=True)
            raise typer.Exit(error.exit_code) from None

    def _name_of(self, named: Named) -> str:
        """As it was typed: a flag, or a name after --set or --algo."""
        flags = [flag for option in _options_of(self) if option.name == named.name for flag in option.opts]
        return next((flag for flag in (f"--{named.name}", *flags) if flag in self._typed), named.name)


def _options_of(command: Any) -> Iterator[Any]:
    yield from command.params
    for subcommand in getattr(command, "commands", {}).values():
        yield from _options_of(subcommand)


def _advice_on(error: Exception) -> str:
    from fabl.maze.formats import GridNeededError, LegendError, MapNeededError
    from fabl.maze.formats.reading import MEANINGS

    if isinstance(error, LegendError) and error.symbols:
        example = shown(f"MEANING={error.symbols[0]}")
        return f" Give a legend, such as --legend {example}, where MEANING is one of {', '.join(MEANINGS)}."
    if isinstance(error, LegendError):
        return " Keep one, or give the symbol another meaning with --legend."
    if isinstance(error, GridNeededError):
        size = f"{error.picture.width} × {error.picture.height} pixels"
        return f" Give the grid with --crop LEFT,TOP,RIGHT,BOTTOM, --rows and --cols. The picture has {size}."
    return " Put that file beside it, or give it with --map." if isinstance(error, MapNeededError) else ""


def _other_mazes(error: Exception) -> str:
    count = getattr(error, "scenarios", None)
    return f" --scenario chooses another, from 1 to {count}." if count else ""


def _bad_value(option: Any, error: ValidationError) -> str:
    """For a word that Typer could not turn into its option's type."""
    detail = error.errors()[0]
    kind, bounds, word = detail["type"], detail.get("ctx", {}), str(detail["input"])
    if "error" in bounds:
        return str(bounds["error"])
    whole = kind.startswith("int") or any(isinstance(bound, int) for bound in bounds.values())
    expected = number_between(option.min, option.max, whole)
    return f"{option.opts[0]} must be {expected}, but it is {word[:40] if bounds else shown(word)}."
