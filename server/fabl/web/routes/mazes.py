"""The editor's requests: bundled mazes, files, generators and analysis. All the work is done in threads."""

import json
import re
from functools import partial
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from fabl.errors import InputError, Model, explain
from fabl.learning.defaults import unused_settings
from fabl.maze.analysis import analyse
from fabl.maze.bundled import bundled_mazes
from fabl.maze.formats import (
    MEDIA_TYPES,
    Choices,
    Entry,
    GridNeededError,
    LegendError,
    MapNeededError,
    read_maze,
    write_maze,
)
from fabl.maze.formats.reading import Part, Picture
from fabl.maze.generators import GENERATORS, Blueprint, generate
from fabl.maze.model import Maze

router = APIRouter(prefix="/api/mazes")


async def _body(request: Request) -> bytes:
    return await request.body()


# Bodies stay bytes until they are in the thread, as checking a large maze takes a while.
Body = Annotated[bytes, Depends(_body)]


class Import(Model):
    """A file's maze, or what is needed to read it. Asking is no error, so both come with status 200."""

    needs: Literal["legend", "map", "grid", "scenario"] | None = None
    message: str = ""
    map_name: str | None = None
    maze: Maze | None = None
    format: str | None = None
    legend: list[Entry] = Field(default=[])
    notes: list[str] = Field(default=[])
    scenarios: int | None = None
    parts: list[Part] = Field(default=[])
    picture: Picture | None = None


class BundledMaze(Model):
    id: str
    maze: Maze


class GeneratorDescription(Model):
    name: str
    label: str
    note: str


@router.get("")
def list_bundled() -> list[BundledMaze]:
    return [BundledMaze(id=key, maze=maze) for key, maze in bundled_mazes().items()]


@router.get("/generators")
def list_generators() -> list[GeneratorDescription]:
    return [GeneratorDescription(name=name, label=row.label, note=row.note) for name, row in GENERATORS.items()]


def _choices(
    *,
    legend: str = "",
    scenario: int = 1,
    keep: Annotated[list[str], Query(default_factory=list)],
    start: str | None = None,
    goal: Annotated[list[str], Query(default_factory=list)],
    crop: str | None = None,
    rows: int | None = None,
    cols: int | None = None,
) -> Choices:
    return Choices(
        legend=legend, scenario=scenario, keep=keep, start=start, goals=goal, crop=crop, rows=rows, cols=cols
    )


@router.post("/read")
def read_file(
    body: Body, choices: Annotated[Choices, Depends(_choices)], filename: str = "", map_size: int = 0
) -> Response:
    """A scenario's map follows it in the same body, as the last `map_size` bytes."""
    if not 0 <= map_size <= len(body):
        raise InputError("map_size must be the number of bytes at the body's end that hold the map.")
    split = len(body) - map_size
    try:
        reading = read_maze(body[:split], filename, choices, lambda _: body[split:] or None)
        return _reply(Import(**dict(reading.noting(*unused_settings(reading.maze)))))
    except InputError as error:
        return _reply(_question(error))


def _question(error: InputError) -> Import:
    """What the user can say to get past a refusal. If there is nothing, it stays a refusal."""
    scenarios = getattr(error, "scenarios", None)
    ask = partial(Import, picture=getattr(error, "picture", None), scenarios=scenarios)
    if isinstance(error, LegendError):
        advice = "Choose in the legend." if error.symbols else "Keep one, or choose another meaning in the legend."
        return ask(needs="legend", message=f"{error} {advice}", legend=error.legend)
    if isinstance(error, MapNeededError):
        return ask(needs="map", message=f"{error} Choose or drop that file too.", map_name=error.name)
    if isinstance(error, GridNeededError):
        return ask(needs="grid", message=explain(error))
    if scenarios:
        return ask(needs="scenario", message=explain(error))
    raise error


@router.post("/write")
def write_file(body: Body, format: str = "txt") -> Response:
    maze = Maze.model_validate_json(body)
    export = write_maze(maze, format)
    stem = re.sub(r"\W+", "-", maze.name).strip("-") or "maze"
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(stem)}.{format}",
        "X-Fabl-Losses": json.dumps(export.losses),
    }
    return Response(export.data, media_type=MEDIA_TYPES[format], headers=headers)


@router.post("/generate")
def generate_maze(body: Body) -> Response:
    return _reply(generate(Blueprint.model_validate_json(body)))


@router.post("/analyse")
def analyse_maze(body: Body) -> Response:
    return _reply(analyse(Maze.model_validate_json(body)))


def _reply(record: Model) -> Response:
    return Response(record.model_dump_json(), media_type="application/json")
