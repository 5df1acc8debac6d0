"""Finds the maze in a script, a notebook or a JSON file."""

import json
import re
from itertools import groupby

from fabl.errors import InputError
from fabl.maze.formats import grid
from fabl.maze.formats.choices import Choices
from fabl.maze.formats.code import dialects, places
from fabl.maze.formats.code.python import MAX_TOKENS, Script, too_long
from fabl.maze.formats.code.values import Computed, Named, collect, is_grid
from fabl.maze.formats.reading import (
    Legend,
    Reading,
    one_of,
    parse_legend,
    spell,
    too_large,
)
from fabl.maze.formats.text import plain
from fabl.maze.formats.text.blocks import BRACKETED
from fabl.maze.model import MAX_SIDE, OPEN, Maze
from fabl.wording import shown

_MAZE_NAMES = {"maze", "grid", "map", "world", "layout", "board", "desc", "lake", "level", "labyrinth", "gridworld"}
_OTHER_NAMES = {"action", "move", "direction", "dir", "delta", "offset", "neighbor", "neighbour", "path", "route", "q"}
_OTHER_NAMES |= {"color", "colour", "policy", "value", "visited", "solution", "kernel", "transition", "arrow", "label"}
_CODE = re.compile(
    r"""[\w\]] ?=[^=]|\w\(|^\s*(import|from|def|class|for|print) """
    r"""|^\s*[\[{(](?!.{1,3}\] ?\[)|": |^\s*[\]})]"""
)
_NOT_PYTHON = re.compile(r"\s*(%%?[a-z_]{3,}|![a-z]{2,})(\s.*)?")
_PROMPT = re.compile(r"^(>>> |\.\.\. |In ?\[\d*\]: ?|Out ?\[\d*\]: ?)")
_PRINTED = re.compile(r"""^ ?\[{1,2}(b?'[^'\n]*' b?'| *-?[\d.]+ +-\d)""", re.M)
"""NumPy prints no commas. Python would join these texts, and subtract these numbers."""
_NESTED = re.compile(r"[\[{]\s{0,99}[\[{]")
_PRINT_IT = "No code is run here. Print the finished maze, and paste that."

_Changes = dict[tuple[str, int], int]
_Parsed = tuple[list[Named], _Changes, int]
"""The values, the lines that change them, and the number of the first row in their language."""


def read(lines: list[str], choices: Choices) -> Reading | None:
    """None if the text is not code."""
    text = "\n".join(lines)
    if not any(mark in text for mark in ("[", "{", "(", '"""', "'''", "= `", '= "', "= '")):
        return None
    if sum(bool(BRACKETED.fullmatch(line.strip())) for line in lines[:20]) > 1:
        return None
    filled = [line for line in lines[:2000] if line.strip() and not line.lstrip().startswith(("# ", "//", "% ", "```"))]
    is_code = sum(bool(_CODE.search(line[:200])) for line in filled) * 2 > len(filled)
    values, changes, first = _values(text, is_code)
    mazes = _mazes(values, is_code)
    if not mazes:
        return _from_size(values, changes, choices, first) if is_code or places.size_in(values) else None

    within = choices.model_copy(update={"scenario": 1}) if mazes[1:] else choices

    def read_one(index: int) -> Reading:
        maze = mazes[index]
        _check_unchanged([named for named in values if named.value is maze.value], changes)
        beside = _beside(maze, mazes, values)
        reading = places.with_places(_grid_of(maze, beside, within), beside, choices, first)
        if maze.line and (len(values) > 1 or len(filled) > reading.maze.rows + 2) and not mazes[1:]:
            reading = reading.noting(f"The maze is {_called(maze)}. No code is run.")
        return grid.with_ends_at_gaps(reading)

    return one_of([_called(maze) for maze in mazes], "maze", choices.scenario, read_one)


def _values(text: str, is_code: bool) -> _Parsed:
    if (document := _json(text)) is not None:
        if not (isinstance(document, dict) and "nbformat" in document):
            values: list[Named] = []
            try:
                collect(values, Named("", document, 0, 0))
            except RecursionError:
                raise too_long() from None
            return _with_loose_rows(values), {}, 0
        text = _notebook_code(document)
    if is_code and text.count(",") > MAX_TOKENS * 0.75:
        raise too_long()
    source = _source(text)
    python = refusal = None
    try:
        python = None if _PRINTED.search(source) else _parsed(source, 0)
    except InputError as error:
        refusal = error  # a long list in another language may still be read
    if python and _mazes(python[0], is_code):
        return python
    try:
        rewritten = dialects.as_python(source)
        other = _parsed(rewritten.source, int(rewritten.is_matlab))
    except InputError as error:
        other, refusal = None, error
    if other and _mazes(other[0], is_code) and not (refusal and other[1]):
        return other
    # What is not code may be a large drawing, with a bracket in its title.
    if refusal and not python and (is_code or _NESTED.search(text)):
        raise refusal
    return python or other or ([], {}, 0)


def _parsed(source: str, first: int) -> _Parsed | None:
    try:
        script = Script(source)
    except SyntaxError:
        return None
    return _with_loose_rows(script.values), script.changes, first


def _json(text: str) -> object:
    if not text.lstrip().startswith(("[", "{")):
        return None
    if sum(map(text.count, ",[{")) > 2 * MAX_TOKENS:
        raise too_long()
    try:
        return json.loads(text)
    except RecursionError:
        raise too_long() from None
    except ValueError:
        return None


def _notebook_code(notebook: dict[str, object]) -> str:
    cells, sources = notebook.get("cells"), []
    for cell in cells if isinstance(cells, list) else []:
        match cell:
            case {"cell_type": "code", "source": str() | list() as source}:
                sources.append("".join(map(str, source)))
    return "\n".join(sources).encode(errors="replace").decode()


def _source(text: str) -> str:
    """Without Markdown, prompts, a notebook's commands and a common indent. Each line keeps its number."""
    lines = text.split("\n")
    if len(lines) > MAX_TOKENS:
        raise too_long()
    fences = [at for at, line in enumerate(lines) if line.lstrip().startswith("```")]
    if fences[1:]:
        fenced = {at for top, end in zip(fences[::2], fences[1::2], strict=False) for at in range(top + 1, end)}
        lines = [line if at in fenced else "" for at, line in enumerate(lines)]
    prompt = _PROMPT if re.search(r"^(>>> |In ?\[|Out ?\[)", text, re.M) else re.compile("^```.*")
    lines = ["" if _NOT_PYTHON.fullmatch(line) else prompt.sub("", line) for line in lines]
    indent = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    # A word processor curls the quotes.
    return "\n".join(line[indent:] for line in lines).translate(str.maketrans("‘’“”−", "''\"\"-"))


def _with_loose_rows(values: list[Named]) -> list[Named]:
    """Rows that were printed one by one, as one grid."""

    def is_row(named: Named) -> bool:
        value = named.value
        return not named.name and isinstance(value, list) and bool(value) and not is_grid(value) and not _nests(value)

    joined: list[Named] = []
    for loose, run in groupby(values, is_row):
        rows = list(run)
        if not loose or len({row.line for row in rows}) < len(rows) or len(rows) == 1 < len(values):
            joined += rows
            continue
        # An empty line parts two mazes, unless there is one after every row.
        blocks = [[row for _, row in block] for _, block in groupby(enumerate(rows), lambda at: at[1].line - at[0])]
        for block in blocks if min(map(len, blocks)) > 1 else [rows]:
            joined.append(block[0]._replace(value=[row.value for row in block]))
    return joined


def _nests(value: list[object]) -> bool:
    return isinstance(value[0], list | dict | Computed)


def _mazes(values: list[Named], is_code: bool) -> list[Named]:
    """Those that are called mazes come first. A list of pairs counts only if there is nothing else."""
    named_so, others, pairs = [], [], []
    seen = set()
    for named in values:
        if id(named.value) in seen or not is_grid(named.value):
            continue
        seen.add(id(named.value))
        words = {word.removesuffix("s") for word in named.words}
        rows = named.value if isinstance(named.value, list) else []
        is_pairs = bool(rows) and all(isinstance(row, list) and len(row) <= 2 for row in rows[:9])
        if words & _OTHER_NAMES or (is_pairs and places.role_of(named._replace(name=named.name.partition("[")[0]))):
            continue
        if words & _MAZE_NAMES:
            named_so.append(named)
        elif is_pairs and not any(isinstance(cell, str) for row in rows[:9] for cell in row):
            pairs.append(named)
        else:
            others.append(named)
    return named_so + others or (pairs if is_code and not places.size_in(values) else [])


def _called(maze: Named) -> str:
    name = shown(maze.name) if maze.name[:1] not in "[" else "the text" if isinstance(maze.value, str) else "the list"
    return f"{name} in line {maze.line}" if maze.line else name


def _check_unchanged(values: list[Named], changes: _Changes) -> None:
    for named in values:
        line = changes.get((named.name.partition("[")[0], named.owner), 0)
        if line and (named.name or line == named.line):
            raise InputError(f"Line {line} changes {_called(named)}. {_PRINT_IT}")


def _beside(chosen: Named, mazes: list[Named], values: list[Named]) -> list[Named]:
    """The values that belong to this maze, and to no other."""
    taken = {maze.owner for maze in mazes} - {chosen.owner, 0}
    grids = {id(maze.value) for maze in mazes}
    values = [named for named in values if named.owner not in taken]
    order = [at for at, named in enumerate(values) if any(named is maze for maze in mazes)]
    own = next(at for at in order if values[at] is chosen)
    for role in ("start", "goal"):
        stated = [at for at, named in enumerate(values) if places.role_of(named) == role]
        if len(stated) == len(order) > 1:
            other = set(stated) - {stated[order.index(own)]}
            values = [named._replace(name="") if at in other else named for at, named in enumerate(values)]
    return [named for named in values if id(named.value) not in grids]


def _from_size(values: list[Named], changes: _Changes, choices: Choices, first: int) -> Reading:
    if not (size := places.size_in(values)):
        raise InputError(f"The code has no list of rows, and no size with a list of walls. {_PRINT_IT}")
    grids = [named for named in values if set(named.words) & _MAZE_NAMES or places.role_of(named) == "wall"]
    _check_unchanged(grids, changes)
    reading = Reading(maze=Maze(grid=(OPEN * size[1],) * size[0]), format="size and walls")
    reading = reading.noting(f"The size is read as {size[0]} rows and {size[1]} columns.")
    return places.with_places(reading, values, choices, first)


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
