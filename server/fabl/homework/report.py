"""A verdict for a reader: in a terminal, on Gradescope or in a notebook."""

import re
import textwrap
from collections.abc import Iterator
from itertools import zip_longest

from fabl.homework.check.verdict import Verdict
from fabl.maze.model import MOVE_NAMES
from fabl.wording import figure

Rows = list[tuple[str, ...]]
"""A table whose first column names its rows. It is never wrapped."""

# Control codes, marks that turn the direction of text, and halves of characters.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_YOURS = "Your rule"


def printable(text: str) -> str:
    """A student's text, with each character that could steer a terminal spelt out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def headline(verdict: Verdict) -> str:
    return f"{'Passed' if verdict['passed'] else 'Not passed'}. {verdict['summary']}"


def details(verdict: Verdict) -> Iterator[str | Rows]:
    """The paragraphs and tables that follow the headline."""
    if verdict["hint"]:
        yield verdict["hint"]
    yield from _difference(verdict)
    yield from (f"Note: {note}" for note in verdict["notes"])
    if verdict["printed"]:
        yield _lines("It printed", verdict["printed"].splitlines())


def details_text(verdict: Verdict, width: int = 100) -> list[str]:
    return [
        textwrap.fill(printable(part), width, break_on_hyphens=False) if isinstance(part, str) else _aligned(part)
        for part in details(verdict)
    ]


def _difference(verdict: Verdict) -> Iterator[str | Rows]:
    difference, label = verdict["first_difference"], verdict["label"]
    if difference is None:
        return
    if difference["kind"] == "update":
        yield f"{difference['situation']} Before that, {difference['entry']} was {figure(difference['old'])}."
        formulas = (label, difference["expected_formula"]), (f"Line {verdict['line']}", difference["got_formula"])
        if rows := [(name, formula) for name, formula in formulas if formula]:
            yield [*rows]
        ours, theirs = (
            text.replace("; then ", "\nthen ") for text in (difference["expected_sum"], difference["got_sum"])
        )
        yield _lines(label, ours.splitlines()) + _lines(_YOURS, theirs.splitlines())
    elif difference["kind"] == "choice":
        yield difference["situation"]
        shares = {"ε-greedy": difference["expected"], _YOURS: difference["got"]}
        yield [("", *MOVE_NAMES), *((name, *(f"{share:.0%}" for share in row)) for name, row in shares.items())]
    else:
        yield difference["situation"]


def _lines(name: str, lines: list[str]) -> Rows:
    return list(zip_longest([name], lines, fillvalue=""))


def _aligned(rows: Rows) -> str:
    widths = [max(len(_YOURS), *map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(printable("  " + "  ".join(map(str.ljust, row, widths))).rstrip() for row in rows)
