"""Excel workbooks. Walls may be typed, painted with a fill colour, or drawn with the borders of cells."""

import io
import re
import warnings
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from fabl.errors import InputError
from fabl.maze.drawing import thin_rows
from fabl.maze.formats import ends, grid
from fabl.maze.formats.choices import Choices
from fabl.maze.formats.reading import (
    SPACE,
    Cells,
    Legend,
    Omissions,
    Reading,
    one_of,
    parse_legend,
    too_large,
)
from fabl.maze.formats.rows import Row, is_prose
from fabl.maze.formats.sheets import table
from fabl.maze.formats.text import plain
from fabl.maze.model import MAX_SIDE, WALL, Maze
from fabl.wording import shown

MAX_UNPACKED_BYTES = 16 * 2**20
_MOST_LINES = MAX_SIDE + 16
"""Rows or columns, with room for titles."""
_MOST_OTHER_TAGS = 50_000
"""Outside the sheets. Styles and texts are all loaded at once, and slowly."""
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WEIGHTS = {None: 0, "hair": 1, "dotted": 1, "dashed": 1, "thin": 2, "thick": 4, "double": 4}
_MERGED = re.compile(rb'<mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_ROW = re.compile(rb'<row r="(\d{1,7})"')
_WIDE_COLUMN = re.compile(rb'<c r="([A-Z]{2,3})\d')
_NOT_WORKED_OUT = re.compile(rb'<c r="(\w{2,10})"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_SAVE_AGAIN = "Save the sheet as .xlsx or as CSV."

# It warns of features that it would lose in saving, and we save nothing.
warnings.filterwarnings("ignore", module="openpyxl")


class _Cell(NamedTuple):
    text: str = ""
    fill: str = ""
    borders: tuple[int, ...] = (0, 0, 0, 0)
    """The weights of the top, left, bottom and right lines."""
    merged: str = ""
    """The range that it is merged into, such as B4:K4."""


_Sheet = dict[tuple[int, int], _Cell]
"""By row and column, counted from 1."""


def recognises(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read(data: bytes, choices: Choices) -> Reading:
    if data.startswith(_OLD_EXCEL):
        raise InputError(f"This is an old Office file, or one with a password. {_SAVE_AGAIN}")
    from openpyxl import load_workbook

    with _refusing_damage():
        contents = _check_archive(data)
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        sheets = [sheet for sheet in sheets if (sheet.max_row, sheet.max_column) != (1, 1)] or sheets[:1]
    within = choices.model_copy(update={"scenario": 1}) if sheets[1:] else choices
    names = [shown(sheet.title) for sheet in sheets]
    return one_of(names, "sheet", choices.scenario, lambda index: _read_sheet(sheets[index], contents, within))


def _read_sheet(worksheet: Any, contents: dict[str, bytes], choices: Choices) -> Reading:
    with _refusing_damage():
        content = contents.get(worksheet._worksheet_path, b"")
        sheet = _cells_of(worksheet, content)
        # openpyxl tells of merged cells only if it loads the whole sheet at once.
        _spread(sheet, [name.decode() for name in _MERGED.findall(content)])
    given, omissions = parse_legend(choices.legend), Omissions(choices.keep)
    rows, left = _rows_of(sheet, omissions)

    if plain.is_one_column(rows):
        texts = [row._replace(text=sheet.get((row.number, left), _Cell()).text) for row in rows]
        reading = plain.read_drawn(texts, "", given, choices.scenario, omissions)
    else:
        reading = table.read(rows, choices, omissions, lambda found: _read_table(found, sheet, given), left)
    return reading.model_copy(update={"format": "workbook", "parts": list(omissions.parts.values())})


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file, and raises almost any
        raise InputError(f"The workbook is damaged or cut short. {_SAVE_AGAIN}") from None


def _check_archive(data: bytes) -> dict[str, bytes]:
    """Refuses what would take long to open. Gives each sheet's file, by its path."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"This is a zip file, but not an Excel workbook. {_SAVE_AGAIN}")
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES or len(members) > 1000:
            raise InputError(
                f"Unpacked, the workbook passes the limit of {MAX_UNPACKED_BYTES // 2**20} MB or 1,000 parts. "
                "Copy the maze to a new workbook."
            )
        cells, tags, contents = 0, 0, {}
        for member in members:
            with archive.open(member) as file:
                content = file.read(member.file_size)
            if member.filename.startswith("xl/worksheets/"):
                # A cell takes up to six tags.
                cells += max(content.count(b"<c"), content.count(b"<") // 6)
                contents[member.filename] = content
            elif member.filename.endswith((".xml", ".rels")):
                tags += content.count(b"<")
    if cells > _MOST_LINES**2 or tags > _MOST_OTHER_TAGS:
        raise InputError("The workbook has too many cells, texts or styles. Copy the maze to a new workbook.")
    return contents


def _cells_of(sheet: Any, content: bytes) -> _Sheet:
    from openpyxl.utils import column_index_from_string

    def check(rows: int, cols: int) -> None:
        if max(rows, cols) > _MOST_LINES:
            raise InputError(
                f"Sheet {shown(sheet.title)} has values or formatting as far away as row {rows:,}, column {cols:,}. "
                f"The limit is {MAX_SIDE} × {MAX_SIDE} cells. If the maze is smaller, copy it to a new sheet."
            )

    check(sheet.max_row or 1, sheet.max_column or 1)
    # Some programs state a wrong size, and the cells outside it would be lost. Parsing up to them takes seconds.
    columns = {found[1] for found in _WIDE_COLUMN.finditer(content)}
    check(
        max((int(found[1]) for found in _ROW.finditer(content)), default=content.count(b"<row")),
        max((column_index_from_string(name.decode()) for name in columns), default=1),
    )
    if formula := _NOT_WORKED_OUT.search(content):
        raise InputError(
            f"Cell {formula[1].decode()} has a formula, but the file does not hold its result. "
            "Open the workbook in a spreadsheet program, and save it again."
        )
    sheet.reset_dimensions()
    found: _Sheet = {}
    looks: dict[tuple[int, int], _Cell] = {}
    for number, row in enumerate(sheet.iter_rows(), start=1):
        check(number, len(row) or 1)
        for col, cell in enumerate(row, start=1):
            if cell.fill is None:
                continue
            style = (cell.style_array.fillId, cell.style_array.borderId)
            if style not in looks:
                sides = (getattr(cell.border, side) for side in ("top", "left", "bottom", "right"))
                looks[style] = _Cell(
                    "", _fill(cell.fill), tuple(_WEIGHTS.get(side and side.style, 3) for side in sides)
                )
            value = int(cell.value) if isinstance(cell.value, bool) else cell.value
            seen = looks[style] if value is None else _Cell(str(value), *looks[style][1:])
            if seen != _Cell():
                found[number, col] = seen
    return found


def _spread(sheet: _Sheet, ranges: list[str]) -> None:
    """Gives each cell of a merged range the text and fill of the first. A title stays one cell."""
    from openpyxl.utils import range_boundaries

    texts = Counter(row for (row, _), cell in sheet.items() if cell.text.strip())
    outer, area = (min(texts, default=0), max(texts, default=0)), 0
    for name in ranges:
        left, top, right, bottom = (side or 1 for side in range_boundaries(name))
        first = sheet.get((top, left), _Cell())
        is_title = texts[top] == 1 and is_prose(first.text, in_table=True) and (" " in first.text or top in outer)
        if is_title or first == _Cell():
            continue
        rows, cols = range(top, bottom + 1), range(left, right + 1)
        area += len(rows) * len(cols)
        if max(bottom, right) > _MOST_LINES or area > _MOST_LINES**2:
            raise too_large(f"merged cells as far away as {name}")
        for place in product(rows, cols):
            sheet[place] = first._replace(borders=sheet.get(place, _Cell()).borders, merged=name)


def _fill(fill: Any) -> str:
    """A name for the legend, or nothing for white."""
    from openpyxl.styles.colors import COLOR_INDEX

    if fill.fill_type is None:
        return ""
    if fill.fill_type != "solid":
        return "#pattern"
    colour = fill.fgColor
    if colour.type == "theme":
        name = {0: "white", 1: "black"}.get(colour.theme, f"#theme{colour.theme + 1}")
        name += f"{colour.tint:+.0%}" if colour.tint else ""
    else:
        code = colour.rgb if colour.type == "rgb" else (*COLOR_INDEX[:64], "000000", "ffffff")[colour.value]
        name = "#" + code[-6:].lower()
    return {"white": "", "#ffffff": "", "#000000": "black"}.get(name, name)


def _rows_of(sheet: _Sheet, omissions: Omissions) -> tuple[list[Row], int]:
    """The rows, and the column where they begin."""
    if not sheet:
        raise InputError("The sheet holds no maze: it is blank.")
    top, left = (min(side) for side in zip(*sheet, strict=True))
    bottom, right = (max(side) for side in zip(*sheet, strict=True))
    cells = [[""] * right for _ in range(bottom)]
    # Borders show how far the empty ground reaches.
    if lined := [place for place, cell in sheet.items() if any(cell.borders)]:
        rows, cols = (range(min(side) - 1, max(side)) for side in zip(*lined, strict=True))
        for row in rows if min(len(rows), len(cols)) > 1 else ():
            cells[row][cols.start : cols.stop] = [SPACE] * len(cols)
    for (row, col), cell in sheet.items():
        cells[row - 1][col - 1] = cell.text.strip() or cell.fill or cells[row - 1][col - 1]
    # A maze that begins away from both edges was put there for its looks.
    if min(top, left) > 1 and omissions.drops("corner", "The empty space above and to the left of the cells"):
        cells = [row[left - 1 :] for row in cells[top - 1 :]]
    else:
        top = left = 1
    return [Row(at, ",".join(row) + ",", row, "row") for at, row in enumerate(cells, start=top)], left


def _read_table(within: table.Table, sheet: _Sheet, given: Legend) -> Reading:
    found = [[sheet.get((row, col), _Cell()) for col in within.columns] for row in within.rows]
    reading = grid.read(_with_fills(within.cells, found), given)
    top, left, bottom, right = np.moveaxis(np.array([[cell.borders for cell in row] for row in found]), 2, 0)
    upright = np.maximum(np.pad(left, ((0, 0), (0, 1))), np.pad(right, ((0, 0), (1, 0))))
    flat = np.maximum(np.pad(top, ((0, 1), (0, 0))), np.pad(bottom, ((1, 0), (0, 0))))
    merged = np.array([[cell.merged for cell in row] for row in found])
    beside = (merged[:, 1:] == merged[:, :-1]) & (merged[:, 1:] != "")
    below = (merged[1:] == merged[:-1]) & (merged[1:] != "")
    # Lines between all the cells are only those of squared paper. A merged range shows no lines inside it.
    paper = min(upright[:, 1:-1][~beside].min(initial=9), flat[1:-1][~below].min(initial=9))
    upright, flat = upright > paper, flat > paper
    upright[:, 1:-1][beside] = flat[1:-1][below] = False
    if not bottom.any() and any(entry.symbol == SPACE for entry in reading.legend):
        reading = reading.noting(*_unknown_ends(reading.maze))
    if not (thin := thin_rows(upright[:, 1:], flat[1:])):
        return reading
    if reading.maze.where(WALL).any():
        return reading.noting("Some cells have borders. The maze has wall cells, so these are not read as walls.")
    reading = reading.model_copy(update={"maze": reading.maze.model_copy(update={"thin": thin})})
    open_sides = [(~side).tolist() for side in (flat[0], upright[:, 0], flat[-1], upright[:, -1])]
    return ends.at_gaps(reading.noting("The borders of cells are read as thin walls."), open_sides)


def _unknown_ends(maze: Maze) -> list[str]:
    """A sheet does not store the empty cells after its last filled one."""
    walls = maze.where(WALL).reshape(maze.rows, maze.cols)
    if min(walls[-1].mean(), walls[:, -1].mean()) > 0.6:
        return []
    return ["The maze ends at the last row and column with a filled cell. If it is larger, draw a border around it."]


def _with_fills(cells: Cells, found: list[list[_Cell]]) -> Cells:
    """Where cells with the same text differ in colour, the colour may be what makes a wall."""
    fills = defaultdict(set)
    for row in found:
        for cell in row:
            fills[cell.text.strip()].add(cell.fill)
    mixed = {text for text, colours in fills.items() if text and len(colours) > 1}
    return [
        [f"{name}/{cell.fill}" if cell.fill and name in mixed else name for name, cell in zip(names, row, strict=True)]
        for names, row in zip(cells, found, strict=True)
    ]
