"""A class's votes as a table. It has counts alone, so nobody's answers can be followed from question to question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fabl.classroom.screen import Poll
from fabl.documents import csv_text
from fabl.lab.lessons.markup import words_of

_COLUMNS = ("question", "lesson", "text", "choice", "row", "column", "votes", "right")


class Result(NamedTuple):
    poll: Poll
    lesson: str
    counts: Mapping[int, int]


def votes_csv(results: Iterable[Result]) -> str:
    rows = (row for number, result in enumerate(results, start=1) for row in _rows(number, result))
    return csv_text([_COLUMNS, *rows])


def _rows(number: int, result: Result) -> Iterator[Sequence[object]]:
    """One for each choice, or for each cell that was tapped or is right."""
    poll, lesson, counts = result
    for option in sorted({*counts, *(poll.answer or ())}) if poll.grid else range(poll.options):
        choice: tuple[object, ...]
        if poll.grid:
            choice = (None, *(place + 1 for place in divmod(option, poll.grid[1])))
        else:
            choice = (words_of(poll.choices[option]), None, None)
        right = None if poll.answer is None else option in poll.answer
        yield number, lesson, words_of(poll.text), *choice, counts.get(option, 0), right
