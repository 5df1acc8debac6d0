"""The colours and dashes of static/palette.toml, and which of them each learner is drawn in."""

import itertools
import tomllib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, TypedDict

from fabl.data import STATIC

_FILE = STATIC / "palette.toml"


class LineStyle(TypedDict):
    tint: str
    """The name of a colour in the palette."""
    dash: int
    """A place in the palette's list of dashes."""


def line_styles(learners: Iterable[str], kept: Sequence[int | None] = ()) -> list[LineStyle]:
    """A style for each name. No two get the same colour, and a name added at the end changes none before it."""
    return [_style(number) for number in style_numbers(learners, kept)]


def style_numbers(learners: Iterable[str], kept: Sequence[int | None] = ()) -> tuple[int, ...]:
    """The fixed styles are counted first, and then the free ones. `kept` has the numbers that some had before."""
    names, fixed = list(learners), _palette()["lines"]["fixed"]
    numbers: dict[int, int] = {}
    for place, (name, number) in enumerate(zip(names, kept, strict=False)):
        if (
            number is not None
            and number not in numbers.values()
            and (number >= len(fixed) or number == fixed.get(name))
        ):
            numbers[place] = number
    for place, name in enumerate(names):
        choices = itertools.chain([fixed[name]] if name in fixed else [], itertools.count(len(fixed)))
        numbers.setdefault(place, next(number for number in choices if number not in numbers.values()))
    return tuple(numbers[place] for place in range(len(names)))


def _style(number: int) -> LineStyle:
    lines = _palette()["lines"]
    free = number - len(lines["fixed"])
    colour, dash = (
        number if free < 0 else lines[key][free % len(lines[key])] for key in ("free_colours", "free_dashes")
    )
    return {"tint": f"learner-{colour}", "dash": dash}


def fixed_style(learner: str) -> int | None:
    """The number of the colour and the dash that this learner always has, if it is one of the paper's three."""
    number: int | None = _palette()["lines"]["fixed"].get(learner)
    return number


def colours() -> dict[str, list[str]]:
    """By name: the colour in the light theme, and in the dark one."""
    pairs: dict[str, list[str]] = _palette()["colours"]
    return pairs


def dashes() -> list[list[float]]:
    """The lengths of the marks and the gaps of each, in line widths."""
    lengths: list[list[float]] = _palette()["lines"]["dashes"]
    return lengths


def css_variables() -> str:
    """A style sheet with a variable for each colour. It needs the two switches of theme.css."""
    lines = (f"  --{name}: var(--light, {light}) var(--dark, {dark});\n" for name, (light, dark) in colours().items())
    return f":root {{\n{''.join(lines)}}}\n"


def _palette() -> dict[str, Any]:
    """It is read again after an edit, like every other static file."""
    return _read(_FILE.stat().st_mtime_ns)


@lru_cache(1)
def _read(_stamp: int) -> dict[str, Any]:
    return tomllib.loads(_FILE.read_text("utf-8"))
