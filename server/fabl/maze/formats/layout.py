"""Finds the rows and cells in a grid of text, however it was typed, saved or pasted."""

import csv
import re
from collections import Counter

from fabl.errors import InputError
from fabl.maze.formats.reading import Cells, Legend, spell, too_large
from fabl.maze.formats.symbols import FLOORS, WALLS
from fabl.maze.model import MAX_SIDE, check_size

_LIST_OPENS = re.compile(
    r"""[\[{]\s{0,99}[\[{]\s{0,99}(b?["']|[-\d])|\[\s{0,99}["']"""
    r"""|= *\{\s{0,99}"[^"\n]*",|^ *\[[-\d][^\]\n]{0,9999}\],?$""",
    re.M,
)
_LIST_CLOSES = re.compile(r"[\]}][\s,]{0,99}[\]}]")
_INNER_LIST = re.compile(r"[\[{]([^\[\]{}]*)[\]}]")
_QUOTED = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?(e[-+]?\d+)?")
_SIZE_LINE = re.compile(r"\W*\d+(\s*[\sx×X*,;]\s*\d+)?\W*")
_WORD = re.compile(r"[^\W\d_]{2,}")
_COLUMN_NAMES = re.compile(r"(\W{0,3}[A-Za-z_]{1,9}\d{1,3}\W){2}")
_FENCE = re.compile(r"""\s{0,99}("{3}|'{3})\)?|={3,999}""")
_DOUBLED = re.compile(r"(?:([^SGEFABsgefab])\1|[SGEFABsgefab] | [SGEFABsgefab])+")
_MAZE_LETTERS = set("SGHFEXCABPsghfxow")
_PLAIN = set("SGHsgX01 " + WALLS + FLOORS)
_BLANKS = " \t,;"


def cells_of(lines: list[str], given: Legend) -> tuple[Cells, list[str]]:
    """The grid, and notes on whatever was left out or filled in."""
    lines = _unwrap_list(lines)
    filled = [line for line in lines if line.strip(_BLANKS)]
    core = [line for line in filled if not _is_prose(line) and not _is_size(line)] or filled
    if not core:
        raise InputError("The file holds no maze: it is blank.")
    sample = core[len(core) // 2 :][:8] + core[: len(core) // 2][-8:]
    if not any(set(line.rstrip(_BLANKS)) & set(",;\t") for line in core) and "comma" not in given:
        lines, sample = ([_unquoted(line) for line in some] for some in (lines, sample))
    delimiter = _delimiter(sample, given)
    lines, notes = _drop_headings(lines, _split(sample, delimiter), delimiter)

    rows = _split(lines, delimiter)
    if delimiter:
        rows = _trim_table(rows)
        # A spreadsheet that holds a whole row of the maze in each of its cells.
        if any(len(row) > 1 or _NUMBER.fullmatch("".join(row)) for row in rows):
            return _table(rows), notes
        lines = ["".join(row) for row in rows]
    return _drawing(lines, notes), notes


def _unwrap_list(lines: list[str]) -> list[str]:
    """Rows from a list in Python, JSON or C: of strings, or of lists of cells."""
    text = "\n".join(lines)
    opening = _LIST_OPENS.search(text, 0, 20_000)
    if not opening:
        return lines
    closing = _LIST_CLOSES.search(text, opening.start())
    end = closing.end() if closing else len(text)
    groups = [group for group in _INNER_LIST.findall(text, opening.start(), end) if group.strip()]
    if not groups:
        return lines
    if "[" in text[end:]:
        raise InputError("The file holds another list after the maze's rows. Keep only the rows.")
    if len(groups) > MAX_SIDE:
        raise too_large(f"{len(groups)} rows")
    rows = [["".join(pair) for pair in _QUOTED.findall(group)] for group in groups]
    if len(rows) == 1 and any(len(cell) > 1 for cell in rows[0]):
        if len(rows[0]) > MAX_SIDE:
            raise too_large(f"{len(rows[0])} rows")
        return rows[0]
    if all(row and all(len(cell) == 1 for cell in row) for row in rows):
        return ["".join(row) for row in rows]
    return [",".join(row or group.replace(",", " ").split()) for row, group in zip(rows, groups, strict=True)]


def _unquoted(line: str) -> str:
    """A row as it stands in a one-column table or in source code: perhaps in quotes, perhaps with a comma after it."""
    quoted = _QUOTED.fullmatch(line.strip(_BLANKS))
    return "".join(quoted.groups("")) if quoted else line.rstrip(",;\t")


def _is_prose(line: str) -> bool:
    if line.startswith("```") or _FENCE.fullmatch(line) or _COLUMN_NAMES.match(line):
        return True
    return any(len(set(word) - _MAZE_LETTERS) > 1 for word in _WORD.findall(line[:200]))


def _is_size(line: str) -> bool:
    return len(line) < 2000 and bool(_SIZE_LINE.fullmatch(line.rstrip(_BLANKS)[:20])) and not set(line) <= _PLAIN


def _delimiter(sample: list[str], given: Legend) -> str:
    """What stands between cells, or nothing if each character is a cell."""
    for delimiter in "\t;,":
        is_cell = delimiter != "\t" and spell(delimiter) in given
        if not is_cell and sum(delimiter in line for line in sample) * 3 >= len(sample):
            return delimiter
    if "|" not in given and all("|" in line for line in sample) and len({line.count("|") for line in sample}) == 1:
        return "|"
    words = {word for line in sample for word in line.split()}
    # Spaces part the cells only if open ground has a symbol of its own.
    has_floor = _is_frozen(" ".join(sample).split()) or any(word not in WALLS + "%XSGEFABPHsgefab" for word in words)
    short = all(len(word) == 1 or word in given or _NUMBER.fullmatch(word) for word in words)
    pacman = "%" in words
    return " " if has_floor and short and not pacman and any(" " in line.strip() for line in sample) else ""


def _is_frozen(cells: list[str]) -> bool:
    """One F is the finish; several are FrozenLake's ground."""
    return cells.count("F") + cells.count("f") > 1


def _split(lines: list[str], delimiter: str) -> Cells:
    if not delimiter:
        return [[line] for line in lines]
    for line in lines:
        if (len(line.split()) if delimiter == " " else line.strip(_BLANKS).count(delimiter)) > MAX_SIDE + 1:
            raise too_large(f"more than {MAX_SIDE} columns")
    if delimiter == " ":
        return [line.split() for line in lines]
    try:
        return [next(csv.reader([line.rstrip(delimiter)], delimiter=delimiter), []) for line in lines]
    except csv.Error:
        raise InputError(
            "The table cannot be read: one of its cells is far too long. Look for a stray quote."
        ) from None


def _drop_headings(lines: list[str], sample: Cells, delimiter: str) -> tuple[list[str], list[str]]:
    """Leaves out titles, sizes and column names above the grid, and remarks below it."""

    def cells(row: list[str]) -> list[str]:
        return [cell.strip() for cell in row if cell.strip()] if len(row) > 1 else list("".join(row).strip())

    width = Counter(len(cells(row)) for row in sample).most_common(1)[0][0]
    alphabet = {cell for row in sample for cell in cells(row)} | _PLAIN

    def is_heading(line: str) -> bool:
        row = cells(_split([line], delimiter)[0])
        shared = sum(cell in alphabet for cell in row)
        if len(row) == width and shared * 2 >= width:
            return False
        sizes = {int(number) for number in re.findall(r"\d+", line[:20])}
        gives_size = width in sizes and len(line.strip(_BLANKS)) < 10 and _SIZE_LINE.fullmatch(line.strip(_BLANKS))
        named = len(row) > 2 and len(set(row)) == len(row) and not shared
        return bool(_is_prose(line) or _is_size(line) or gives_size or named or (len(row) != width and not shared))

    filled = [number for number, line in enumerate(lines) if line.strip(_BLANKS)]
    first, last, notes = 0, len(lines), []
    while len(filled) > 1 and is_heading(lines[filled[0]]):
        first = filled.pop(0) + 1
        notes.append(f"Line {first} is not part of the maze: {lines[first - 1].strip(_BLANKS)[:60]!r}.")
    while len(filled) > 1 and _is_prose(lines[filled[-1]]) and is_heading(lines[filled[-1]]):
        last = filled.pop()
        notes.append(f"Line {last + 1} is not part of the maze: {lines[last].strip(_BLANKS)[:60]!r}.")
    if len(filled) > MAX_SIDE + 1:
        raise too_large(f"{len(filled)} rows")
    return lines[first:last], notes[:5]


def _trim_table(rows: Cells) -> Cells:
    """Without the empty rows and columns around the table, or the numbers that pandas and R put there."""
    filled = [number for number, row in enumerate(rows) if "".join(row).strip()]
    rows = rows[filled[0] : filled[-1] + 1] if filled else []
    while any(rows) and not any("".join(row[:1]).strip() for row in rows):
        skip = min(next((at for at, cell in enumerate(row) if cell.strip()), len(row)) for row in rows if row)
        rows = [row[max(skip, 1) :] for row in rows]
    for row in rows:
        while len(row) > 1 and not row[-1].strip():
            row.pop()
    if len(rows) > 1 and _counts_up(rows[0]):
        return rows[1:]
    if len(rows) > 1 and rows[0][:1] == [""] and _counts_up([name.lstrip("VX") for name in rows[0][1:]]):
        return [row[1:] for row in rows[1:]]
    if len(rows) > 5 and _counts_up(["".join(row[:1]) for row in rows]):
        return [row[1:] for row in rows]
    return rows


def _counts_up(row: list[str]) -> bool:
    return len(row) > 3 and any(row == [str(first + at) for at in range(len(row))] for first in (0, 1))


def _table(rows: Cells) -> Cells:
    width = max(map(len, rows))
    if width > MAX_SIDE:
        check_size(len(rows), width)
    marks = {cell.strip() for row in rows for cell in row}
    has_floor = any(spell(cell) in ("0", *FLOORS) for cell in list(marks)[:64])
    if "" in marks and not has_floor and not _is_frozen([cell.strip() for row in rows for cell in row]):
        # Open ground is left empty, as when a maze is drawn in a spreadsheet.
        check_size(len(rows), width)
        return [row + [""] * (width - len(row)) for row in rows]
    rows = [row for row in rows if "".join(row).strip()]
    for number, row in enumerate(rows, start=1):
        if "" in marks and "" in (cells := [cell.strip() for cell in row]):
            raise InputError(f"Row {number} has nothing in column {cells.index('') + 1}. Fill in that cell.")
    return _rectangle(rows)


def _drawing(lines: list[str], notes: list[str]) -> Cells:
    """A character a cell. Spaces are open ground, except outside a border or where open ground has another symbol."""
    lines = [line.strip("\t").rstrip(",;") for line in lines]
    inked = [line.rstrip() for line in lines if line.strip()]
    if not inked:
        raise InputError("The file holds no maze: it is blank.")
    indent = min(len(line) - len(line.lstrip()) for line in inked)
    width = max(map(len, inked))
    if width - indent > 2 * MAX_SIDE:
        check_size(len(inked), width - indent)
    box = [line[indent:].ljust(width - indent) for line in inked]
    spaced = any(" " in line.strip() for line in inked)
    symbols = set("".join(inked))
    has_floor = bool(symbols & set(FLOORS + "0")) or ("F" in symbols and symbols <= set("SFHG "))
    if not spaced and (has_floor or not any(" " in line for line in lines)):
        return _rectangle([line.strip() for line in inked])

    halved = [line[::2] for line in box]
    if all(not line[1::2].strip() for line in box) and _is_framed(halved):
        return _rectangle(halved)
    if _is_framed(box):
        if len(box) >= 5 and box[0] != box[1] and all(map(_DOUBLED.fullmatch, box)):
            notes.append("Each cell is drawn two characters wide.")
            box = ["".join(max(pair) for pair in zip(line[::2], line[1::2], strict=True)) for line in box]
        return _rectangle(box)
    lengths = {len(line) for line in lines if line.strip()}
    if len(lengths) == 1 and any(line.endswith(" ") for line in box):
        width = lengths.pop()
    elif any(len(line) < width for line in lines if line.strip()):
        notes.append("Short rows are filled up with open cells.")
    return _rectangle([line[:width].ljust(width) for line in lines if line.strip() or len(line) == width])


def _is_framed(box: list[str]) -> bool:
    """Whether a border goes round, apart from a few gaps."""
    edge = box[0] + box[-1] + "".join(line[0] + line[-1] for line in box[1:-1])
    return min(len(box), len(box[0])) >= 3 and Counter(edge.replace(" ", "")).most_common(1)[0][1] >= 0.7 * len(edge)


def _rectangle(rows: Cells | list[str]) -> Cells:
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    check_size(len(rows), width)
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise InputError(f"Row {number} has {len(row)} cells, but most rows have {width}.")
    return [list(row) for row in rows]
