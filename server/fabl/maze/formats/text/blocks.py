"""Drawings whose walls are cells. A cell is one character, or a few."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from fabl.maze.formats.grid import rectangle
from fabl.maze.formats.reading import Cells, Omissions
from fabl.maze.formats.rows import Row, drops
from fabl.maze.formats.symbols import FLOORS, WALLS
from fabl.maze.model import MAX_SIDE, check_size

BRACKETED = re.compile(r"(\[[^\[\]]{1,3}\] ?){2,}")
_NUMBERED = re.compile(r" *(\d{1,3})[:|]? (?=.)")
_ENDS = "SGEFABPHCsgefab"
_INDENT = 4


def cells_of(rows: list[Row], omissions: Omissions, exact: bool) -> tuple[Cells, list[str]]:
    """The cells, and notes. Spaces are open ground, except outside a border or where that has another symbol."""
    rows = _without_numbers(rows, omissions)
    inked = [row.text.rstrip() for row in rows if row.marks]
    if all(BRACKETED.fullmatch(line.strip()) for line in inked):
        return rectangle([re.findall(r"\[(.*?)\]", line) for line in inked]), []
    symbols = set("".join(inked))
    has_floor = bool(symbols & set(FLOORS + "0")) or ("F" in symbols and symbols <= set("SFHG "))
    if " " in symbols and any(map(_is_wide, symbols)):
        # An emoji is as wide as two other characters.
        if has_floor:
            return rectangle([line.replace(" ", "") for line in inked]), []
        if "  " in "".join(line.strip() for line in inked):
            inked = ["".join(symbol * (1 + _is_wide(symbol)) for symbol in line) for line in inked]

    indent = min(len(line) - len(line.lstrip()) for line in inked)
    width = max(map(len, inked))
    if width - indent > 4 * MAX_SIDE:
        check_size(len(inked), width - indent)
    box = [line[indent:].ljust(width - indent) for line in inked]
    spaced = any(" " in line.strip() for line in inked)
    if not spaced and (has_floor or not any(" " in row.text for row in rows)):
        box = ["".join(row) for row in _even([line.strip() for line in inked])]
        return _narrowed(box) if is_framed(box) else (rectangle(box), [])
    for pitch in (2, 3, 4):
        narrow = [line[::pitch] for line in box]
        if _is_spread(box, pitch) and (is_framed(narrow) or (has_floor and " " not in "".join(narrow))):
            return rectangle(narrow), []
    if is_framed(box):
        return _narrowed(box)
    return _unframed(rows, indent, width, omissions, exact)


def is_framed(box: Sequence[Sequence[str]]) -> bool:
    """Whether a border goes round, apart from a few gaps."""
    if min(len(box), len(box[0])) < 3:
        return False
    edge = [*box[0], *box[-1], *(cell for line in box[1:-1] for cell in (line[0], line[-1]))]
    return max(Counter(cell for cell in edge if cell.strip(FLOORS + " 0F")).values(), default=0) >= 0.7 * len(edge)


def _even(lines: list[str]) -> Sequence[Sequence[str]]:
    """Wide cells may make a line longer than the limit, so only uneven lines are checked here."""
    return lines if len(set(map(len, lines))) == 1 else rectangle(lines)


def _without_numbers(rows: list[Row], omissions: Omissions) -> list[Row]:
    found = [_NUMBERED.match(row.text) for row in rows if row.marks]
    numbers = [int(match[1]) if match else None for match in found]
    if len(numbers) < 3 or numbers not in (list(range(len(found))), list(range(1, len(found) + 1))):
        return rows
    if not omissions.drops("column-1", "Column 1 (the numbers of the rows)"):
        return rows
    return [row._replace(text=_NUMBERED.sub("", row.text, count=1)) for row in rows]


def _is_wide(symbol: str) -> bool:
    return unicodedata.east_asian_width(symbol) == "W"


def _is_spread(box: list[str], pitch: int) -> bool:
    return all(not line[at::pitch].strip() for line in box for at in range(1, pitch))


def _narrowed(box: list[str]) -> tuple[Cells, list[str]]:
    """Each cell may be several characters wide. If it is as many lines high, the corridors are just broad."""
    for pitch, word in ((3, "three"), (2, "two")):
        is_scaled = box == [line for line in box[::pitch] for _ in range(pitch)]
        is_tall = len(box) >= (4 if pitch == 2 else 3)
        if is_tall and not is_scaled and (cells := _wide_cells(box, pitch)):
            return rectangle(cells), [f"Each cell is drawn {word} characters wide."]
    return rectangle(box), []


def _wide_cells(box: list[str], pitch: int) -> Cells | None:
    if len(box[0]) % pitch:
        return None
    pieces = [[line[at : at + pitch] for at in range(0, len(line), pitch)] for line in box]
    cells = {}
    for piece in {piece for row in pieces for piece in row}:
        mark = piece.strip(" " + FLOORS)
        if len(set(piece)) > 1 and not (len(mark) == 1 and mark in _ENDS) and piece not in (" . ", " · "):
            return None
        cells[piece] = mark[:1] or piece[1]
    # A mark beside open ground is no wide cell, unless it is in the middle of it.
    if any(len(set(piece)) > 1 and " " not in piece and piece[0] != piece[-1] for piece in cells):
        return None
    return [[cells[piece] for piece in row] for row in pieces]


def _unframed(rows: list[Row], indent: int, width: int, omissions: Omissions, exact: bool) -> tuple[Cells, list[str]]:
    """No border shows where the ground ends, so the lengths of the lines must."""
    lengths, notes = {len(row.text) for row in rows if row.marks}, []
    if len(lengths) == 1 and (exact or any(len(row.text.rstrip()) < width for row in rows if row.marks)):
        width = lengths.pop()
    elif min(lengths) < width:
        notes.append("Short rows are filled up with open cells.")
    elif max(lengths) > width and not omissions.drops("line-ends", "The space at the end of each line"):
        width = max(lengths)

    numbers = [row.number for row in rows if row.marks]
    gaps = [row for row in rows if not row.cells and numbers[0] < row.number < numbers[-1]]
    is_double_spaced = len(gaps) >= len(numbers) - 1 > 1
    put_back = {row.number for row in gaps if not is_double_spaced and not drops(row, omissions)}
    box = [row.text[:width].ljust(width) for row in rows if row.cells or row.number in put_back]
    if not exact and indent >= _INDENT and omissions.drops("margin", "The indent of the lines"):
        box = [line[indent - indent % _INDENT :] for line in box]
    elif indent and not exact:
        notes.append("The spaces at the start of the lines are read as open cells.")

    ink = "".join(box).replace(" ", "")
    wide = _wide_cells([line.ljust(len(line) + -len(line) % 3) for line in box], 3)
    if wide and set(ink) & set(WALLS) and all(f" {mark} " in "".join(box) + " " for mark in set(ink) & set(_ENDS)):
        if omissions.drops("padding", "The padding that makes each cell three characters wide"):
            return rectangle(wide), notes
    elif (
        len(ink) >= 12
        and all(map(str.strip, box))
        and _is_spread(box, 2)
        and omissions.drops("padding", "The space between each two cells")
    ):
        box = [line[::2] for line in box]
    return rectangle(box), notes
