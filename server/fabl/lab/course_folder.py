"""A lecturer's folder, which may hold a course's lessons, its mazes, and other files too."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from fabl.errors import InputError

# A browser numbers a file that is downloaded again, and its link must stay the same.
LESSON_ENDING = re.compile(r"((\(\d+\))?\.fabl( ?\(\d+\)|-\d+)?)?\.toml(\.txt)?$", re.IGNORECASE)
# Editors keep copies under names that begin with . or ~.
IN_SIGHT = "[!.~]*"


class BadFile(TypedDict):
    filename: str
    cause: str


def entries_of(folder: Path | None) -> list[Path]:
    """In the order of their names, with 2 before 10."""
    return sorted(
        folder.glob(IN_SIGHT) if folder else (),
        key=lambda path: (re.sub(r"\d+", lambda number: number[0].zfill(9), path.name.lower()), path.name),
    )


def shown_name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


@contextmanager
def refusing_unreadable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"The server cannot read it: {error.strerror}.") from None
