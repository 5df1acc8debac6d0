"""Our own format: a version line, `key: value` lines, then the maze drawn as text."""

import json
import re
from typing import Any

from fabl.errors import InputError
from fabl.maze.model import Maze


def read(lines: list[str]) -> Maze:
    fields: dict[str, Any] = {}
    grid = []
    for line in lines:
        if pair := re.match(r"(\w+): (.*)", line):
            fields[pair[1]] = pair[2] if pair[1] in ("name", "note") else json.loads(pair[2])
        elif line.strip() and not line.startswith("FABL maze"):
            grid.append(line.strip())
    if not grid:
        raise InputError("The maze has no cells.")
    return Maze(grid=tuple(grid), **fields)
