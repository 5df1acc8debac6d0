"""Text that is not code: a table, or one of the kinds of drawing."""

import re

from fabl.maze.formats import grid
from fabl.maze.formats.choices import Choices
from fabl.maze.formats.reading import Legend, Omissions, Reading, parse_legend, too_large, without_variants
from fabl.maze.formats.rows import BLANKS, Row, is_prose, leave_out, read_chosen
from fabl.maze.formats.sheets import delimited, table
from fabl.maze.formats.symbols import WORDS, is_number
from fabl.maze.formats.text import blocks, compact, posts
from fabl.maze.formats.text.remarks import without_remarks
from fabl.maze.model import MAX_SIDE

_QUOTED = re.compile(r"""(["'])(.*)\1""")


def read(lines: list[str], filename: str, choices: Choices, exact: bool = False) -> Reading:
    """`exact` lines come from between quotes, so that their spaces are surely cells."""
    if (longest := max(map(len, lines))) > 64 * MAX_SIDE:
        raise too_large(f"a line of {longest:,} characters")
    if sum(max(len(line.split()), *map(line.count, ",;\t")) for line in lines) > 5 * MAX_SIDE**2:
        raise too_large(f"more than {MAX_SIDE**2:,} cells")
    given, omissions = parse_legend(choices.legend), Omissions(choices.keep)
    lines = without_remarks(lines, omissions)
    if rows := delimited.rows_of(lines, given):
        reading = table.read(rows, choices, omissions, lambda found: grid.read(found.cells, given, filename))
    else:
        bare = lines if "comma" in given else [_unquoted(line) for line in lines]
        rows = [Row(number, line, []) for number, line in enumerate(bare, start=1)]
        quoted = all(line.strip()[:1] in "\"'" for line in lines)
        reading = read_drawn(rows, filename, given, choices.scenario, omissions, exact or quoted)
    return reading.model_copy(update={"parts": list(omissions.parts.values())})


def is_one_column(rows: list[Row]) -> bool:
    """Whether a sheet holds a whole row of the maze in each of its cells."""
    marks = [mark for row in rows for mark in row.marks if not is_prose(mark) and mark.lower() not in WORDS]
    long = any(len(mark) > 1 and (mark.isdigit() or not is_number(mark)) for mark in marks)
    return long and all(len(row.cells) <= 1 for row in rows)


def read_drawn(
    rows: list[Row], filename: str, given: Legend, scenario: int, omissions: Omissions, exact: bool = False
) -> Reading:
    def read_one(own: list[Row]) -> Reading:
        lines = [row.text for row in own]
        if reading := compact.read([line for line in lines if line.strip()], given):
            return reading
        if posts.recognises(lines):
            inside = posts.extent(lines)
            leave_out(own[: inside.start] + own[inside.stop :], omissions)
            return posts.read(lines[inside.start : inside.stop], given)
        cells, notes = blocks.cells_of(own, omissions, exact)
        return grid.with_ends_at_gaps(grid.read(cells, given, filename).noting(*notes))

    rows = [row._replace(text=without_variants(row.text).replace("\N{IDEOGRAPHIC SPACE}", "  ")) for row in rows]
    if (longest := max(len(row.text) for row in rows)) > 10 * MAX_SIDE or sum(len(row.text) for row in rows) > 2**22:
        raise too_large(f"{len(rows):,} lines of up to {longest:,} characters")
    # A line of spaces is a row of open cells if it is as long as the others.
    widths = {len(row.text) for row in rows if row.text.strip()}
    rows = [row._replace(cells=list(row.text) if row.text.strip() or len(row.text) in widths else []) for row in rows]
    return read_chosen(rows, given, scenario, omissions, read_one)


def _unquoted(line: str) -> str:
    """A row as it stands in a one-column table or in source code: perhaps in quotes, perhaps with a comma after it."""
    quoted = _QUOTED.fullmatch(line.strip(BLANKS))
    return quoted[2] if quoted and quoted[1] not in quoted[2] else line.rstrip(",;\t").lstrip(",;\t")
