"""The file that holds a whole library of mazes."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from fabl.documents import read_json
from fabl.errors import Model, reading_a_file
from fabl.maze.model import Maze

FORMAT, VERSION = "fabl-library", 2
# A browser holds about half of this.
MAX_LIBRARY_BYTES = 10 * 2**20

EntryId = Annotated[str, Field(max_length=64)]
Time = Annotated[int, Field(ge=0, le=2**52)]
"""Milliseconds since 1970."""


class LibraryEntry(Model):
    id: EntryId
    draft: bool
    time: Time
    maze: Maze
    source: EntryId | None = None
    """The bundled or saved maze that a draft began as."""

    @field_validator("maze")
    @classmethod
    def _can_be_raced(cls, maze: Maze) -> Maze:
        maze.require_ends()
        return maze


class Library(Model):
    format: Literal["fabl-library"] = "fabl-library"
    version: Literal[1, 2] = 1
    """The highest `Maze.version` in it, so that older releases read all that they can."""
    mazes: tuple[LibraryEntry, ...] = Field(max_length=10_000)


def read_library(data: bytes) -> Library:
    with reading_a_file():
        return Library.model_validate(read_json(data, FORMAT, VERSION, MAX_LIBRARY_BYTES))
