"""Finds the maze in a table's cells, among column names, row numbers, remarks and margins."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from fabl.errors import InputError
from fabl.maze.formats.choices import Choices
from fabl.maze.formats.grid import rectangle
from fabl.maze.formats.reading import SPACE, Cells, Legend, Omissions, Reading, parse_legend, spell
from fabl.maze.formats.rows import Row, drops, is_prose, read_chosen
from fabl.maze.formats.symbols import FLOORS, WORDS, is_number
from fabl.maze.formats.text.blocks import is_framed
from fabl.maze.model import MAX_SIDE, check_size
from fabl.wording import shown

_LABEL = re.compile(r"([A-Za-z_ ]{0,9})(\d{1,3})(?:\.0)?")


class Table(NamedTuple):
    cells: Cells
    rows: list[int]
    columns: list[int]
    """Where the cells stand in the sheet, counted from 1."""
    notes: list[str]


def read(
    rows: list[Row], choices: Choices, omissions: Omissions, finish: Callable[[Table], Reading], left: int = 1
) -> Reading:
    """`finish` makes a maze of the table that is found. `left` is the column of the sheet where the rows begin."""
    given = parse_legend(choices.legend)
    width = max(len(row.cells) for row in rows)
    in_sheet = {row.number for row in rows if row.marks and len(row.cells) == width}

    def read_one(own: list[Row]) -> Reading:
        titles = in_sheet - {row.number for row in own}
        table = _table_of(_without_gaps(own, titles, omissions), given, omissions, left)
        return finish(table).noting(*table.notes)

    return read_chosen(_with_gaps(rows, given), given, choices.scenario, omissions, read_one)


def _with_gaps(rows: list[Row], given: Legend) -> list[Row]:
    """If open ground has a symbol, an empty row is not ground, but a gap."""
    labels = _labelled(rows, given)
    if not _has_floor([row.cells[labels:] for row in rows if not _counts_up(row.marks, 3)], given):
        return rows
    return [row if row.marks else row._replace(cells=[]) for row in rows]


def _table_of(rows: list[Row], given: Legend, omissions: Omissions, left: int) -> Table:
    first, *body = (row for row in rows if row.marks)
    has_labels = bool(body) and _has_labels(first, body)
    if (has_labels or (body and _is_header(first, body, given))) and drops(first, omissions):
        rows = [row for row in rows if row.number > first.number]
    width = max(len(row.cells) for row in rows)
    columns = list(range(width))
    cells = [row.cells + [""] * (width - len(row.cells)) for row in rows]
    for at, name in _side_columns(cells, given, has_labels or omissions.is_put_back(f"column-{left}")).items():
        if omissions.drops(f"column-{at + left}", f"Column {at + left} ({name})"):
            columns.remove(at)

    inked = [at for at, row in enumerate(cells) if any(row[col] for col in columns)]
    used = [col for col in columns if any(row[col] for row in cells)]
    if not used:
        raise InputError("The table holds no maze: it has only names and numbers for its rows and columns.")
    lines, box = list(range(len(rows))), [col for col in columns if used[0] <= col <= used[-1]]
    inner = [[row[col] for col in box] for row in cells[inked[0] : inked[-1] + 1]]
    has_floor, notes = _has_floor(inner, given), []
    if (len(inner), len(box)) != (len(rows), len(columns)):
        if not has_floor and not is_framed(inner):
            notes.append("The empty rows or columns at the edge of the table are read as open cells.")
        elif omissions.drops("margin", "An empty margin"):
            lines, columns = lines[inked[0] : inked[-1] + 1], box
    check_size(len(lines), len(columns))
    if has_floor and not any(SPACE in row for row in inner):
        _check_filled([row for row in inner if any(row)])
    found = [[cells[line][col] for col in columns] for line in lines]
    return Table(found, [rows[line].number for line in lines], [col + left for col in columns], notes)


def _without_gaps(rows: list[Row], titles: set[int], omissions: Omissions) -> list[Row]:
    """A blank line is nothing, but an empty row of cells may be ground."""
    if not (filled := [row.number for row in rows if row.marks]):
        raise InputError("The table holds no maze: it is blank.")
    kept = []
    for row in rows:
        within = filled[0] < row.number < filled[-1]
        beside_title = not within and not row.marks and {row.number - 1, row.number + 1} & titles
        is_empty_header = "|" in row.text and not row.marks
        if (beside_title and row.cells) or is_empty_header or (within and not row.cells and row.text.strip(" ")):
            kept += [] if drops(row, omissions) else [row]
        elif row.cells or (row.text.strip(" ") and not beside_title):
            kept.append(row)
    if len(filled) > MAX_SIDE + 1:
        check_size(len(filled), max(len(row.cells) for row in rows))
    return kept


def _has_floor(cells: Cells, given: Legend) -> bool:
    """Whether open ground has a symbol. One F is the finish; several are FrozenLake's ground."""
    found = Counter(cell for row in cells if any(row) for cell in _stripped(row))
    empty = found.pop("", 0)
    names = {spell(cell): count for cell, count in found.most_common(64)}
    # Beside empty cells, a symbol that the legend calls open is only a second kind of ground.
    floors = [name for name in names if given.get(name) == "open"] if not empty else []
    floors += [
        name for name in names.keys() - given.keys() if name in ("0", *FLOORS) or WORDS.get(name.lower()) == "open"
    ]
    step_costs = [name for name, count in names.items() if is_number(name) and -1 <= float(name) < 0 and count > empty]
    has_steps = bool(step_costs) and sum(any(spell(cell) in step_costs for cell in set(row)) for row in cells) > 1
    is_swapped = given.get("0") == "wall" and {"0", "1"} <= names.keys()
    return bool(floors) or has_steps or is_swapped or found["F"] + found["f"] > 1


def _stripped(row: list[str]) -> list[str]:
    """Without the empty cells at its end."""
    return row[: max(at for at, cell in enumerate(row) if cell) + 1]


def _counts_up(labels: list[str], least: int) -> bool:
    """Such as 0 1 2, V1 V2 V3 or A B C."""
    if len(labels) < least:
        return False
    if len(labels) > 2 and "".join(labels).upper() == "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: len(labels)]:
        return True
    found = [match for label in labels if (match := _LABEL.fullmatch(label))]
    numbers = [int(match[2]) for match in found]
    counted = numbers in (list(range(len(labels))), list(range(1, len(labels) + 1)))
    return counted and len({match[1] for match in found}) == 1


def _is_explained(labels: list[str], given: Legend) -> bool:
    return all(spell(label) in given or spell(label) in ("0", "1") for label in labels)


def _labelled(rows: list[Row], given: Legend) -> bool:
    first = [row.cells[0] for row in rows if row.cells and is_number(row.cells[0])]
    return _counts_up(first, 3) and not _is_explained(first, given)


def _has_labels(row: Row, body: list[Row]) -> bool:
    """Whether both the columns and the rows are numbered, with nothing in the corner."""
    has_corner = row.cells[0] == "" or len(row.cells) == len(body[0].cells) - 1
    numbers = [below.marks[0] for below in body]
    return has_corner and _counts_up(row.marks, 2) and _counts_up(numbers, 2)


def _is_header(row: Row, body: list[Row], given: Legend) -> bool:
    names = row.marks
    if not _counts_up(names, 2) or _is_explained(names, given):
        return False
    # A short run of numbers may be cells, unless the start is marked elsewhere.
    has_start = any(mark.lower() in ("s", "start") for below in body for mark in below.marks)
    return len(names) > 3 or not is_number(names[0]) or has_start


def _side_columns(cells: Cells, given: Legend, is_numbered: bool) -> dict[int, str]:
    """Row numbers on the left, and remarks on the right, each with what to call it."""
    columns = [[cell for cell in column if cell] for column in zip(*cells, strict=True)]
    used = [at for at, column in enumerate(columns) if column]
    if len(used) < 2:
        return {}
    found, first = {}, columns[used[0]]
    numbered = _counts_up(first, 2 if is_numbered else 4) and len(first) >= sum(map(any, cells)) - 1
    if numbered and (is_numbered or not _is_explained(first, given)):
        found[used[0]] = "the numbers of the rows"
    while len(used) > 1 and _are_remarks(columns[used[-1]], given):
        last = used.pop()
        found |= dict.fromkeys(range(used[-1] + 1, last), "empty") | {last: shown(columns[last][0])}
    return found


def _are_remarks(column: list[str], given: Legend) -> bool:
    return " " in "".join(column) and all(is_prose(cell, in_table=True) and spell(cell) not in given for cell in column)


def _check_filled(cells: Cells) -> None:
    rows = [_stripped(row) for row in cells]
    for number, row in enumerate(rows, start=1):
        if "" in row:
            raise InputError(
                f"The maze's row {number} has nothing in its column {row.index('') + 1}. Fill in that cell."
            )
    rectangle(rows)
