"""Splits text into the cells of a table: CSV, tabs, spaces, Markdown and ruled tables."""

import csv
import re

from fabl.errors import InputError
from fabl.maze.formats.reading import SPACE, Legend, spell, too_large, without_variants
from fabl.maze.formats.rows import BLANKS, Row, is_prose, is_size
from fabl.maze.formats.symbols import WALLS, WORDS, is_number
from fabl.maze.formats.text.posts import BOX
from fabl.maze.model import MAX_SIDE

_POST = re.compile(r"\+(?!\d)")
_NAME = re.compile(r"[A-Za-z_]{1,9}\d{1,3}")


def rows_of(lines: list[str], given: Legend) -> list[Row] | None:
    """None if nothing stands between the cells, so that each character is one."""
    filled = [line for line in lines if line.strip(BLANKS)]
    core = [line for line in filled if not is_prose(line, in_table=True) and not is_size(line)] or filled
    if "|" not in given and _is_ruled([line.translate(BOX).strip(BLANKS) for line in core]):
        return _ruled_rows(lines)
    delimiter = _delimiter(core, given)
    if not delimiter:
        return None
    return [Row(number, line, _split(line, delimiter)) for number, line in enumerate(lines, start=1)]


def _delimiter(core: list[str], given: Legend) -> str:
    for delimiter in "\t;,":
        is_cell = delimiter != "\t" and spell(delimiter) in given
        # One that stands in the same way before or after each row parts nothing.
        counts, indents = {line.count(delimiter) for line in core}, {line.startswith(delimiter) for line in core}
        parts = any(delimiter in line.strip(BLANKS) for line in core) or (len(counts) == 1 < len(indents))
        parts |= all(len(line.strip(BLANKS)) == 1 and line.count(delimiter) > 1 for line in core)
        if core and parts and not is_cell and sum(delimiter in line for line in core) * 3 >= len(core):
            return delimiter
    cells = [word for line in core for word in without_variants(line).strip(BLANKS).split()]
    words = set(cells)
    # Spaces part the cells only if open ground has a symbol of its own.
    has_floor = cells.count("F") + cells.count("f") > 1 or not words <= set(WALLS + "%XSGEFABPHCsgefab")
    short = all(
        len(word) == 1 or word in given or word.lower() in WORDS or is_number(word) or _NAME.fullmatch(word)
        for word in words
    )
    # Ones with spaces for open ground, or thin walls, are a drawing.
    drawn = "%" in words or "|" in words or any(len(word) > 2 and set(word) == {"1"} for word in words)
    return " " if has_floor and short and not drawn and any(" " in line.strip() for line in core) else ""


def _split(line: str, delimiter: str) -> list[str]:
    line = line.replace("\N{MINUS SIGN}", "-")
    if (len(line.split()) if delimiter == " " else line.strip(BLANKS).count(delimiter)) > MAX_SIDE + 1:
        raise too_large(f"more than {MAX_SIDE} columns")
    if delimiter == " ":
        return line.strip(BLANKS).split()
    if delimiter not in line and not line.strip():
        return []
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise InputError("The table cannot be read: a cell is far too long. Look for a stray quote.") from None
    cells[-1] = cells[-1].rstrip(BLANKS)
    return [cell.strip() for cell in cells[: 2 * MAX_SIDE]]


def _is_rule(line: str) -> bool:
    pieces = re.split(r"[+|]", line.strip("+|"))
    long = "--" in line or "==" in line or "+" in line or ":-" in line
    return long and set(line) <= set("-=+|: ") and all("-" in piece or "=" in piece for piece in pieces)


def _is_ruled(core: list[str]) -> bool:
    """Whether there is a bar between all the cells. In a maze of thin walls, some are missing."""
    rows = [line for line in core if not _is_rule(line)]
    if not rows or not all("|" in line for line in rows) or any(_POST.search(line) for line in rows):
        return False
    if any(set(line) <= set("_| ") and "_" in line for line in rows):
        return False
    posts = {line.count("+") for line in core if _is_rule(line) and line.count("+") > 2}
    bars = {line.count("|") for line in rows}
    inner = all("|" in line.strip("|") for line in rows) or min(bars) > 2
    spaced = any(re.search(r"[^|\s]\s+[^|\s]", line) and not is_prose(line) for line in rows)
    return inner and not spaced and (bars == posts if posts else len(bars) == 1 or len(rows) < len(core))


def _ruled_rows(lines: list[str]) -> list[Row]:
    tidy = [line.translate(BOX).strip(BLANKS) for line in lines]
    edged = all(line[0] == line[-1] == "|" for line in tidy if "|" in line and not _is_rule(line))
    rows = []
    for number, line in enumerate(tidy, start=1):
        cells = _split(line[1:-1] if edged and "|" in line else line, "|")
        # An empty row above Markdown's rule may be only the header that Markdown asks for.
        is_header = "".join(tidy[number : number + 1])[:1] == "|" and _is_rule(tidy[number])
        if "|" in line and not any(cells) and not is_header:
            cells = [SPACE] * len(cells)
        if not _is_rule(line):
            rows.append(Row(number, line, cells))
    return rows
