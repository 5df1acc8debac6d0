"""Reads the maze in a script, a notebook or a JSON file."""

import re

from fabl.errors import InputError
from fabl.maze.formats import grid
from fabl.maze.formats.choices import Choices
from fabl.maze.formats.code import places, unused
from fabl.maze.formats.code.mazes import MAZE_NAMES, mazes_in, values_beside
from fabl.maze.formats.code.source import values_in
from fabl.maze.formats.code.values import Changes, Computed, Named, is_grid
from fabl.maze.formats.reading import Legend, Reading, one_of, parse_legend, spell, too_large
from fabl.maze.formats.text import plain
from fabl.maze.formats.text.blocks import BRACKETED
from fabl.maze.model import MAX_SIDE, OPEN, Maze
from fabl.wording import shown

_CODE = re.compile(
    r"""[\w\]] ?=[^=]|\w\(|^\s*(import|from|def|class|for|print) """
    r"""|^\s*[\[{(](?!.{1,3}\] ?\[)|": |^\s*[\]})]"""
)
_PRINT_IT = "No code is run here. Print the finished maze, and paste that."


def read(lines: list[str], choices: Choices) -> Reading | None:
    """None if the text is not code."""
    text = "\n".join(lines)
    if not any(mark in text for mark in ("[", "{", "(", '"""', "'''", "= `", '= "', "= '")):
        return None
    if sum(bool(BRACKETED.fullmatch(line.strip())) for line in lines[:20]) > 1:
        return None
    filled = [line for line in lines[:2000] if line.strip() and not line.lstrip().startswith(("# ", "//", "% ", "```"))]
    is_code = sum(bool(_CODE.search(line[:200])) for line in filled) * 2 > len(filled)
    values, changes, first = values_in(text, is_code)
    mazes = mazes_in(values, is_code)
    if not mazes:
        values = places.without_moves(values)
        return _from_size(values, changes, choices, first) if is_code or places.size_in(values) else None

    within = choices.model_copy(update={"scenario": 1}) if mazes[1:] else choices

    def read_one(index: int) -> Reading:
        maze = mazes[index]
        same = [named for named in values if named.value is maze.value]
        # In `maze = np.array(rows)`, the copy is the maze that is meant.
        is_named = bool(MAZE_NAMES & set(maze.words))
        copies = [named for named in same[1:] if named.is_copy and (is_named or named.name.lower() not in MAZE_NAMES)]
        spared = set(map(id, copies))
        _check_unchanged([named for named in same if id(named) not in spared], changes)
        beside = places.without_moves(values_beside(maze, mazes, values))
        reading = places.with_places(_grid_of(maze, beside, within), beside, choices, first, at_gaps=True)
        reading = reading.noting(*unused.notes(reading.maze, beside, changes, copies))
        if maze.line and (len(values) > 1 or len(filled) > reading.maze.rows + 2) and not mazes[1:]:
            reading = reading.noting(f"The maze is {_called(maze)}. No code is run.")
        return reading

    return one_of([_called(maze) for maze in mazes], "maze", choices.scenario, read_one)


def _called(maze: Named) -> str:
    name = shown(maze.name) if maze.name[:1] not in "[" else "the text" if isinstance(maze.value, str) else "the list"
    return f"{name} in line {maze.line}" if maze.line else name


def _check_unchanged(values: list[Named], changes: Changes) -> None:
    for named in values:
        line = changes.get((named.name.partition("[")[0], named.owner), 0)
        if line and (named.name or line == named.line):
            raise InputError(f"Line {line} changes {_called(named)}. {_PRINT_IT}")


def _from_size(values: list[Named], changes: Changes, choices: Choices, first: int) -> Reading:
    if not (size := places.size_in(values)):
        raise InputError(f"The code has no list of rows, and no size with a list of walls. {_PRINT_IT}")
    grids = [named for named in values if set(named.words) & MAZE_NAMES or places.role_of(named) == "wall"]
    _check_unchanged(grids, changes)
    reading = Reading(maze=Maze(grid=(OPEN * size[1],) * size[0]), format="size and walls")
    reading = reading.noting(f"The size is read as {size[0]} rows and {size[1]} columns.")
    reading = places.with_places(reading, values, choices, first, at_gaps=False)
    return reading.noting(*unused.notes(reading.maze, values, changes, []))


def _grid_of(maze: Named, beside: list[Named], choices: Choices) -> Reading:
    rows = maze.value
    if isinstance(rows, str):
        return _text_of(rows.strip("\n").splitlines(), choices, exact=False)
    assert isinstance(rows, list)
    if len(rows) > 2 * MAX_SIDE + 1:
        raise too_large(f"{len(rows):,} rows")
    if any(row is ... or (isinstance(row, list) and ... in row) for row in rows):
        raise InputError("The list has '...' in place of some of its cells. Print the whole of it, with tolist().")
    if all(isinstance(row, list) and len(row) == 1 and is_grid(row) for row in rows):
        rows = [row[0] for row in rows]
    if all(isinstance(row, str) for row in rows):
        return _text_of([row.rstrip("\n") for row in rows], choices, exact=True)
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, list):
            raise InputError(f"Row {number} of the maze is not a list of cells, as the first row is.")
        if len(row) > MAX_SIDE:
            raise too_large(f"{len(row):,} columns")
    cells = grid.rectangle([[_symbol(cell, number) for cell in row] for number, row in enumerate(rows, start=1)])
    given = parse_legend(choices.legend)
    stated = {name: meaning for name, meaning in _legend_in(beside, cells).items() if name not in given}
    notes = [f"The code says that {shown(name)} means {meaning}." for name, meaning in stated.items()]
    return grid.read(cells, {**stated, **given}).noting(*notes)


def _text_of(lines: list[str], choices: Choices, exact: bool) -> Reading:
    if len(lines) > 8 * MAX_SIDE:
        raise too_large(f"{len(lines):,} lines")
    # The indent of the closing quotes is no row.
    lines = lines[:-1] if not exact and not lines[-1].strip() and len(lines[-1]) != len(lines[0]) else lines
    return plain.read([line.encode(errors="replace").decode() for line in lines], "", choices, exact)


def _symbol(cell: object, row: int) -> str:
    if isinstance(cell, str):
        return cell[:80].encode(errors="replace").decode()
    if cell is None or isinstance(cell, float):
        return str(cell)
    if isinstance(cell, int) and abs(cell) < 10**20:
        return str(int(cell))
    if isinstance(cell, Computed):
        raise InputError(f"A cell in row {row} is worked out by code. {_PRINT_IT}")
    raise InputError(f"A cell in row {row} is not a symbol or a usual number.")


def _legend_in(values: list[Named], cells: list[list[str]]) -> Legend:
    """Such as `WALL = 0`. But `start = 0` is more often the number of a state."""
    symbols, legend = {spell(cell) for cell in {cell for row in cells for cell in row}}, {}
    for named in values:
        if (role := places.role_of(named)) and isinstance(named.value, str | int) and len(shown(named.value)) < 9:
            symbol = spell(_symbol(named.value, 0))
            if symbol in symbols and (role in ("wall", "open") or symbol not in ("0", "1")):
                legend[symbol] = role
    return legend
