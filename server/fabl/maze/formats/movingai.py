"""MovingAI benchmarks: a `.map` holds the ground, and a `.scen` lists starts and goals on it."""

import re
from collections.abc import Callable
from pathlib import PureWindowsPath

from fabl.errors import InputError
from fabl.maze.formats.reading import Legend, Reading, check_scenario, placed, translate
from fabl.maze.model import GOAL, START, WALL, Maze, check_size

# G is ground and S is swamp. Water cannot be entered from land.
_MEANINGS = dict.fromkeys(".GS", "open") | dict.fromkeys("@OTW", "wall")
_SIZE = re.compile(r"\s*(height|width)\s+(\d{1,9})[\s,;]*", re.I)
_SCENARIO = re.compile(r"\s*\d+[\s,;]+([^\s,;].{0,300}?)" + r"[\s,;]{1,9}(\d{1,9})" * 6 + r"[\s,;]+[\d.,]+[\s,;]*")


class MapNeededError(InputError):
    """A scenario came without the map that it is set on."""

    def __init__(self, name: str) -> None:
        super().__init__(f"This scenario is set on the map {name!r}.")
        self.name = name


def is_map(lines: list[str]) -> bool:
    return len(_header(lines)) == 2


def heading(lines: list[str]) -> int:
    """How many lines stand above the map's own header."""
    return next(at for at, line in enumerate(lines) if _SIZE.fullmatch(line) or line.lower().split()[:1] == ["type"])


def read_map(lines: list[str], given: Legend) -> Reading:
    header = _header(lines)
    height, width = header["height"][1], header["width"][1]
    check_size(height, width)
    body = lines[max(at for at, _ in header.values()) + 1 :]
    rows = [row for line in body if (row := line.strip(" \t,;")) and not row.lower().startswith(("map", "type "))]
    if len(rows) != height:
        raise InputError(f"The map's height is given as {height}, but it has {len(rows)} rows.")
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise InputError(f"The map's width is given as {width}, but row {number} has {len(row)} cells.")
    grid, legend = translate([list(row) for row in rows], _MEANINGS, given)
    terrain = {"S": "S is swamp, read as open.", "G": "G is ground, read as open.", "W": "W is water, read as a wall."}
    notes = [terrain[entry.symbol] for entry in legend if entry.symbol in terrain and entry.symbol not in given]
    return Reading(maze=Maze(grid=grid), format="MovingAI map", legend=legend, notes=notes)


def is_scenario(lines: list[str]) -> bool:
    found = (_SCENARIO.fullmatch(line) for line in lines[:20] if len(line) < 400)
    return any(match and re.search(r"[^\W\d]{3}", match[1]) for match in found)


def read_scenario(lines: list[str], number: int, read_map_called: Callable[[str], Reading]) -> Reading:
    listed = [line for line in lines if line.lstrip()[:1].isdigit()]
    check_scenario(number, len(listed))
    match = _SCENARIO.fullmatch(listed[number - 1][:400])
    if not match:
        raise InputError(f"Scenario {number} should give a bucket, a map, its size, a start, a goal and a length.")
    width, height, start_x, start_y, goal_x, goal_y = map(int, match.groups()[1:])
    # Only the last part of the name counts, so a file can never point outside its own folder.
    reading = read_map_called(PureWindowsPath(match[1].strip(' "')).name)
    maze = reading.maze
    if (height, width) != (maze.rows, maze.cols):
        raise InputError(f"The scenario is for a map of {height} × {width} cells, not {maze.rows} × {maze.cols}.")
    for name, x, y in (("start", start_x, start_y), ("goal", goal_x, goal_y)):
        if x >= width or y >= height or maze.grid[y][x] == WALL:
            raise InputError(f"The {name} of scenario {number} is not on open ground.")
    if (start_x, start_y) == (goal_x, goal_y):
        raise InputError(f"Scenario {number} starts on its goal. Choose another.")
    maze = placed(maze, {start_y * width + start_x: START, goal_y * width + goal_x: GOAL})
    note = f"Scenario {number} of {len(listed)}. The file's own lengths allow diagonal moves; ours do not."
    return reading.model_copy(update={"maze": maze, "format": "MovingAI scenario", "scenarios": len(listed)}).noting(
        note
    )


def _header(lines: list[str]) -> dict[str, tuple[int, int]]:
    """The line and the value of `height` and `width`."""
    return {
        size[1].lower(): (at, int(size[2])) for at, line in enumerate(lines[:20]) if (size := _SIZE.fullmatch(line))
    }
