"""What every reporting command prints: a table, or with `--json` one object and nothing else."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object in place of the table.")]

# Users' text, such as a maze's name, must never be read as Rich markup.
console = Console(markup=False, highlight=False, emoji=False)


def print_json(report: object) -> None:
    print(json.dumps(report, allow_nan=False))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headers, box=box.SIMPLE_HEAD, show_header=any(headers), show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*("–" if value is None else str(value) for value in row))
    print_fitted(table)


def print_fitted(table: Table, least: Sequence[int] = ()) -> None:
    """Narrows the columns, down to these widths, to fit the terminal. Rich alone can leave the table too wide."""
    if not least or sum(least) + len(least) - 1 > console.width:
        # Prose may wrap, but a number is never cut short.
        least = [max(map(cell_len, _text_of(column).split()), default=0) for column in table.columns]
    widths = [max(map(cell_len, _text_of(column).splitlines()), default=0) for column in table.columns]
    gap = 3 if sum(least) + 3 * (len(least) - 1) <= console.width else 1
    while sum(widths) > sum(least) and sum(widths) + gap * (len(least) - 1) > console.width:
        widths[max(range(len(least)), key=lambda at: widths[at] - least[at])] -= 1
    table.padding = (0, gap // 2)
    for column, width in zip(table.columns, widths, strict=True):
        column.min_width = column.max_width = width
    console.print(table, crop=False)


def _text_of(column: Column) -> str:
    return "\n".join(map(str, (column.header, *column.cells)))


@contextmanager
def progress_bar(label: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the work done so far. The bar shows only on a terminal."""
    from rich.progress import Progress

    errors = Console(stderr=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as progress:
        task = progress.add_task(label, total=total)
        yield lambda done: progress.update(task, completed=done)
