"""An experiment's report in the terminal."""

from rich import box
from rich.table import Table as Grid
from rich.text import Text

from fabl.cli.output import console, print_fitted
from fabl.experiments.report import Cell, Report, ResultTable

_STYLES = {"": "", "good": "green", "bad": "red", "mixed": "yellow"}
# Up to this length a line is kept whole, since it is a number or an interval.
_UNBROKEN = 22


def print_report(report: Report) -> None:
    console.print(report.title, style="bold")
    for table in report.tables:
        _print_table(table)
    console.print()
    console.print(report.answer, style="bold")
    for note in report.notes:
        console.print(note)


def _print_table(table: ResultTable) -> None:
    lines = [table.head, *table.rows]
    # Whichever way round is narrower.
    head, *rows = min(lines, [list(column) for column in zip(*lines, strict=True)], key=_width)
    # Rows that wrap would run into each other.
    wraps = _width([head, *rows]) > console.width
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_lines=wraps)
    for cell in head:
        grid.add_column(_text(cell))
    for row in rows:
        grid.add_row(*map(_text, row))
    console.print(f"\n{table.title}")
    print_fitted(grid, [max(map(_unbroken_width, column)) for column in zip(head, *rows, strict=True)])


def _text(cell: Cell) -> Text:
    return Text.assemble((cell.text, _STYLES[cell.tone]), (f"\n{cell.detail}" if cell.detail else "", "dim"))


def _least_width(cell: Cell) -> int:
    return min(_UNBROKEN, max(len(cell.text), len(cell.detail)))


def _unbroken_width(cell: Cell) -> int:
    """Words may wrap; a line that begins with a figure stays whole."""
    lines = (cell.text, cell.detail)
    whole = [line for line in lines if not line[:1].isalpha() and len(line) <= _UNBROKEN]
    return max(map(len, [*whole, *" ".join(lines).split()]), default=0)


def _width(lines: list[list[Cell]]) -> int:
    return sum(3 + max(map(_least_width, column)) for column in zip(*lines, strict=True))
