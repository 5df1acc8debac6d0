"""What a reader gives back, and the legend that turns a file's symbols into cells."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import chain

from pydantic import Field

from fabl.errors import InputError, Model
from fabl.maze.formats.choices import Box
from fabl.maze.model import CLIFF, GOAL, HOLE, MAX_SIDE, OPEN, START, WALL, Maze
from fabl.wording import listed, shown

MAX_FILE_BYTES = 8 * 2**20
MEANINGS = {"wall": WALL, "open": OPEN, "start": START, "goal": GOAL, "hole": HOLE, "cliff": CLIFF}
SPACE = "space"
_MAX_SYMBOLS = 32
_COLOUR = re.compile(r"#[0-9a-f]{6}|black|white", re.I)
_VARIANT = re.compile("[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d.")

Legend = Mapping[str, str]
"""Symbol to meaning."""
Cells = list[list[str]]


class Entry(Model):
    symbol: str
    """As a legend spells it: a blank is `space` and a comma is `comma`."""
    meaning: str | None
    count: int


class Part(Model):
    """A part of the file that is taken to be no part of the maze, such as a title or a margin."""

    id: str
    """For `Choices.keep`, such as "line-1" or "margin"."""
    name: str
    """Such as "Line 1, 'My maze'" or "A white margin"."""
    kept: bool = False
    """Whether the user has put it back."""


class Omissions:
    """Collects a file's parts, as a reader meets them."""

    def __init__(self, keep: tuple[str, ...]) -> None:
        self._keep = keep
        self.parts: dict[str, Part] = {}

    def is_put_back(self, id: str) -> bool:
        return id in self._keep

    def drops(self, id: str, name: str) -> bool:
        """Whether to leave this part out, which is so unless the user has put it back."""
        self.parts[id] = Part(id=id, name=name, kept=id in self._keep)
        return id not in self._keep


class Picture(Model):
    """A picture's file, for the user to crop."""

    width: int
    height: int
    """In pixels, once it is upright."""
    preview: str
    """A data URL of the upright picture, perhaps made smaller."""
    crop: Box | None = None
    """Where the grid was read."""


class Reading(Model):
    maze: Maze
    format: str
    legend: list[Entry] = Field(default=[])
    notes: list[str] = Field(default=[])
    scenarios: int | None = None
    """How many scenarios, mazes or sheets the file has to choose from."""
    parts: list[Part] = Field(default=[])
    """Those that are left out, and those that the user has put back. `read_maze` adds a note for each of the first."""
    picture: Picture | None = None

    def noting(self, *notes: str) -> "Reading":
        return self.model_copy(update={"notes": [*self.notes, *notes]})


class LegendError(InputError):
    """The file's symbols need a legend. `legend` has all of them, with no meaning where it is unsettled.

    Whoever shows it adds how a legend is given there.
    """

    picture: Picture | None = None

    def __init__(self, message: str, legend: list[Entry]) -> None:
        super().__init__(message)
        self.add_note("In Python, pass a legend, such as legend='wall=0,open=1,start=2,goal=3'.")
        self.legend = legend
        self.symbols = [entry.symbol for entry in legend if entry.meaning is None]


class GridNeededError(InputError):
    """No grid was found in a picture. Whoever shows it adds how to crop it, and give its rows and columns."""

    def __init__(self, message: str, picture: Picture) -> None:
        super().__init__(message)
        self.picture = picture


def parse_legend(text: str | None) -> Legend:
    """Reads `wall=0,open=1`. A meaning may come more than once."""
    legend: dict[str, str] = {}
    for part in filter(str.strip, (text or "").split(",")):
        meaning, equals, symbol = part.partition("=")
        meaning, symbol = meaning.strip().lower(), spell(symbol)
        symbol = symbol.lower() if _COLOUR.fullmatch(symbol) else symbol
        if not equals or meaning not in MEANINGS:
            raise InputError(
                f"The legend's {part[:40]!r} should be like wall=0. The meanings are {', '.join(MEANINGS)}."
            )
        if legend.setdefault(symbol, meaning) != meaning:
            raise InputError(f"The legend makes {symbol[:40]!r} both {legend[symbol]} and {meaning}.")
    return legend


def spell(cell: str) -> str:
    """One spelling for each symbol: 1.0 and 1.000e+00, as NumPy saves it, are 1."""
    cell = without_variants(cell).strip()
    try:
        return f"{float(cell.replace(',', '.')) + 0:g}"
    except ValueError:
        return cell.replace(",", "comma") or SPACE


def without_variants(text: str) -> str:
    """Each emoji as one character."""
    return text if text.isascii() else _VARIANT.sub("", text)


def count_symbols(cells: Cells) -> Counter[str]:
    found = Counter(chain.from_iterable(cells))
    if len(found) > _MAX_SYMBOLS:
        raise InputError(f"This does not look like a maze: it has {len(found)} different symbols.")
    counts: Counter[str] = Counter()
    for cell, count in found.items():
        counts[spell(cell)] += count
    return counts


def translate(cells: Cells, usual: Legend, given: Legend) -> tuple[tuple[str, ...], list[Entry]]:
    """`Maze.grid` and the legend that was used. The user's legend overrules the format's usual one."""
    counts = count_symbols(cells)
    if "start" in [meaning for symbol, meaning in given.items() if symbol in counts]:
        usual = {symbol: meaning for symbol, meaning in usual.items() if meaning != "start"}
    meanings = {**usual, **given}
    legend = [Entry(symbol=name, meaning=meanings.get(name), count=count) for name, count in counts.most_common()]
    if unknown := [entry.symbol for entry in legend if entry.meaning is None]:
        raise LegendError(f"The maze does not say what {listed(map(shown, sorted(unknown)))} should mean.", legend)
    starts = [entry for entry in legend if entry.meaning == "start"]
    if (total := sum(entry.count for entry in starts)) > 1:
        marks = listed(shown(entry.symbol) for entry in starts)
        raise LegendError(f"A maze has one start, but this one has {total}, marked {marks}.", legend)
    ours = {cell: MEANINGS[meanings[spell(cell)]] for cell in set(chain.from_iterable(cells))}
    return tuple("".join(map(ours.__getitem__, row)) for row in cells), legend


def placed(maze: Maze, marks: Mapping[int, str]) -> Maze:
    """The maze with these symbols in these cells."""
    rows = [list(row) for row in maze.grid]
    for cell, symbol in marks.items():
        rows[cell // maze.cols][cell % maze.cols] = symbol
    return Maze(**{**dict(maze), "grid": tuple(map("".join, rows))})


def check_scenario(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise InputError(f"There is no scenario {number}: the file has {count}.")


def one_of(names: list[str], noun: str, number: int, read: Callable[[int], Reading]) -> Reading:
    """Reads one of a file's mazes or sheets, by its index. If there are several, a note says which."""
    if len(names) == 1:
        return read(0)
    check_scenario(number, len(names))
    try:
        reading = read(number - 1)
        if reading.scenarios:
            raise InputError(f"{noun.capitalize()} {number}, {names[number - 1]}, holds several mazes. Keep only one.")
    except InputError as error:
        vars(error)["scenarios"] = len(names)  # so that the user can still choose another
        raise
    note = f"The file has {len(names)} {noun}s. This is number {number}, {names[number - 1]}."
    return reading.model_copy(update={"scenarios": len(names)}).noting(note)


def too_large(what: str) -> InputError:
    return InputError(f"The maze has {what}; the limit is {MAX_SIDE} × {MAX_SIDE} cells.")
