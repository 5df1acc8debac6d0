"""The MAZE argument and its options, for every command that takes a maze."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fabl.errors import InputError

if TYPE_CHECKING:
    from fabl.maze.formats import Reading

_option = partial(typer.Option, rich_help_panel="Reading the maze")


@dataclass(frozen=True)
class MazeSource:
    maze: Annotated[str, typer.Argument(metavar="MAZE", help="A maze file, or a name from `fabl maze list`.")]
    start: Annotated[str | None, _option(metavar="ROW,COL", help="The start, counting from 1.")] = None
    goals: Annotated[
        list[str] | None, _option("--goal", metavar="ROW,COL", help="A goal, in place of the maze's own. May repeat.")
    ] = None
    legend: Annotated[str | None, _option(help='What the symbols mean, such as "wall=0,open=1,start=2,goal=3".')] = None
    keep: Annotated[
        list[str] | None, _option(metavar="PART", help="Put back a part that is left out, such as margin. May repeat.")
    ] = None
    scenario: Annotated[int, _option(help="Which maze, sheet or scenario of the file, counting from 1.")] = 1
    map_file: Annotated[Path | None, _option("--map", help="The map of a .scen file, if it is not beside it.")] = None
    crop: Annotated[
        str | None, _option(metavar="L,T,R,B", help="The left, top, right and bottom of a picture's grid, in pixels.")
    ] = None
    rows: Annotated[int | None, _option(help="How many rows a picture's grid has.")] = None
    cols: Annotated[int | None, _option(help="How many columns a picture's grid has.")] = None

    def read(self) -> "Reading":
        """The maze, with notes on how it was read. They name the flags that would read it in another way."""
        from fabl.learning.defaults import unused_settings
        from fabl.maze.bundled import open_maze
        from fabl.maze.formats import Choices

        choices = Choices(
            **{name: value for name in Choices.model_fields if (value := getattr(self, name)) is not None}
        )
        reading = open_maze(self.maze, choices, self.map_file)
        keeps = {part.name: f" --keep {part.id} puts it back." for part in reading.parts}
        notes = [note + keeps.get(note.removesuffix(" is left out."), "") for note in reading.notes]
        return reading.model_copy(update={"notes": [*notes, *unused_settings(reading.maze), *self._advice(reading)]})

    def read_with_ends(self) -> "Reading":
        """For a command that needs a start and a goal."""
        reading = self.read()
        try:
            reading.maze.require_ends()
        except InputError as error:
            raise InputError(f"{error} {_how_to_place(reading)}") from None
        return reading

    def _advice(self, reading: "Reading") -> Iterator[str]:
        if advice := _how_to_place(reading):
            yield advice
        if (reading.scenarios or 1) > 1:
            yield f"--scenario chooses another, from 1 to {reading.scenarios}."
        if reading.picture and reading.picture.crop:
            grid = f"--crop {','.join(map(str, reading.picture.crop))} --rows {reading.maze.rows}"
            yield f"The grid is read as {grid} --cols {reading.maze.cols}. If that is wrong, give other numbers."
        walls, floors = ([item.symbol for item in reading.legend if item.meaning == kind] for kind in ("wall", "open"))
        could_swap = walls == ["1"] or (reading.picture and len(reading.legend) == 2)
        if len(walls) == len(floors) == 1 and could_swap and "wall" not in (self.legend or "").lower():
            yield f"--legend wall={floors[0]},open={walls[0]} swaps the walls and the open cells."


def takes_maze(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of `MazeSource` in place of the command's `source`. Typer has no groups of options."""
    fields = inspect.signature(MazeSource).parameters

    @wraps(command)
    def with_source(**given: Any) -> None:
        source = MazeSource(**{name: given.pop(name) for name in fields})
        command(source=source, **given)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, own in inspect.signature(command).parameters.items()
        for parameter in (fields.values() if name == "source" else [own])
    ]
    vars(with_source)["__signature__"] = inspect.Signature(parameters)
    with_source.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_source


def _how_to_place(reading: "Reading") -> str:
    flags = [f"--{end}" for end in reading.maze.missing_ends()]
    return f"Give {' and '.join(f'{flag} ROW,COL' for flag in flags)}, counting from 1." if flags else ""
