"""Takes a remark off the row that it stands beside: `#..G#  <- exit`, or `Sam: #####` from a chat."""

import re
from collections import Counter
from itertools import groupby

from fabl.maze.formats.reading import Omissions
from fabl.maze.formats.rows import BLANKS, is_prose
from fabl.maze.formats.symbols import FLOORS, WALLS
from fabl.wording import shown

_USUAL = set("SGEFHX01 " + WALLS + FLOORS)
_POINTER = re.compile(r"\s*(<-|←|//)|\s+(<|# |% |\()")


def without_remarks(lines: list[str], omissions: Omissions) -> list[str]:
    """The rows around a line show how long its own row is, and which symbols it may have."""
    bare = list(lines)
    for _, run in groupby(range(len(lines)), lambda at: bool(lines[at].strip())):
        block = list(run)
        widths = {at: len(lines[at].rstrip()) for at in block if not is_prose(lines[at])}
        if not widths:
            continue
        width = Counter(sorted(widths.values())).most_common(1)[0][0]
        clean = {at for at in widths if widths[at] == width}
        symbols = set("".join(lines[at] for at in clean)) | _USUAL
        first, last = min(clean), max(clean)
        for at in block:
            if at in clean or "\t" in symbols:
                continue
            row, remark = _parted(lines[at].rstrip(), width, symbols, is_inside=first < at < last)
            if remark and omissions.drops(f"remark-{at + 1}", f"The remark in line {at + 1} ({shown(remark)})"):
                bare[at] = row
    return bare


def _parted(line: str, width: int, symbols: set[str], is_inside: bool) -> tuple[str, str]:
    def is_row(text: str) -> bool:
        return set(text) <= symbols and sum(symbol not in BLANKS for symbol in text) > 2 and text[-1] not in BLANKS

    row, rest = line[:width], line[width:]
    # With nothing that points, a word such as "goal" may be a cell.
    points = bool(_POINTER.match(rest))
    if is_row(row) and (points or rest[:1].isspace()) and is_prose(rest, in_table=not points):
        # "### Maze" and "#####  Level 1  #####" are titles.
        is_title = len(set(row)) == 1 and (rest.endswith(row[0]) or not (points or rest[:2].isspace()))
        if is_inside or not is_title:
            return row, rest.strip()
    rest, row = line[:-width], line[-width:]
    if is_row(row) and rest.endswith((": ", "] ", "> ")) and any(map(str.isalpha, rest)):
        return row, rest.strip()
    return line, ""
