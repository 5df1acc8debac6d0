"""The named values of a script or a JSON file, and which of them look like mazes."""

import re
from typing import NamedTuple

from fabl.errors import InputError
from fabl.maze.formats.reading import without_variants
from fabl.maze.formats.rows import is_prose
from fabl.maze.formats.symbols import FLOORS, WALLS, WORDS, is_number

_MOST_VALUES = 20_000
_DRAWN = set(WALLS + FLOORS + "01XSFHG%+|_─│")

SOME_CELLS = object()
"""The value of a line that names cells in passing, such as `if state == (2, 2)`."""

Changes = dict[tuple[str, int], int]
"""By name and owner, the line where code changes a value."""


class Computed(NamedTuple):
    """Stands for a value that only running the code would give."""

    line: int


class Named(NamedTuple):
    name: str
    value: object
    line: int
    """0 in JSON."""
    owner: int
    """The same for the values of one table or one function."""
    is_copy: bool = False

    @property
    def words(self) -> list[str]:
        return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", self.name[:80])]


def collect(found: list[Named], named: Named) -> None:
    """Adds a value, and those within it if it is a table or a list of mazes."""
    if len(found) > _MOST_VALUES:
        raise InputError(f"The file has more than {_MOST_VALUES:,} values. Keep only the maze, its start and its goal.")
    found.append(named)
    value = named.value
    if isinstance(value, dict):
        for key, inner in value.items():
            collect(found, Named(str(key), inner, named.line, id(value)))
    elif isinstance(value, list) and value and _is_whole(value[0]):
        for at, inner in enumerate(value):
            collect(found, named._replace(name=f"{named.name[:80]}[{at}]", value=inner))


def is_grid(value: object) -> bool:
    """Whether it is rows of cells, rows of text, or text with rows. Only its beginning is looked at."""
    if isinstance(value, str):
        lines = [line for line in value[:20_000].splitlines() if line.strip()]
        return len(lines) > 1 and _are_drawn(lines)
    if not isinstance(value, list) or not value or _is_whole(value[0]):
        return False
    if all(isinstance(row, str) for row in value[:9]):
        return len(without_variants(value[0])) > 1 and _are_drawn(value[:9])
    first = value[0]
    if not isinstance(first, list) or not first or all(isinstance(cell, Computed) for cell in first):
        return False
    return sum(isinstance(cell, str) and is_prose(cell, in_table=True) for cell in first[:9]) * 2 <= len(first[:9])


def _are_drawn(lines: list[str]) -> bool:
    drawn = [line for line in lines if not is_prose(line)]
    return len(drawn) * 2 > len(lines) and bool(_DRAWN & set("".join(drawn)))


def _is_whole(value: object) -> bool:
    """Whether an item of a list is more than one row."""
    if isinstance(value, str):
        return "\n" in value.strip()
    if not isinstance(value, list) or not value:
        return isinstance(value, dict) and not {"row", "x", "r"} & set(value)
    texts = [cell for cell in value[:9] if isinstance(cell, str) and len(without_variants(cell).strip()) > 1]
    rows = [text for text in texts if text.lower() not in WORDS and (text.isdigit() or not is_number(text))]
    return isinstance(value[0], list | dict) or len(rows) == len(value[:9]) > 1
