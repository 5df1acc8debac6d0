"""The parts that refusals are made of: names, values and lists, as a person reads them."""

import math
import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple, Protocol

_LONGEST = 40


class Named(Protocol):
    """What a user sets. A file calls it by its name, a command by its flag, and a page by its label."""

    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...


class Name(NamedTuple):
    name: str
    label: str


def shown(value: object) -> str:
    """Any value, in a few characters."""
    match value:
        case None:
            return "empty"
        case bool():
            return str(value).lower()
        case int():
            return f"{value:,}" if abs(value) < 10**20 else "a number of more than 20 digits"
        case float() if math.isfinite(value):
            return f"{value:,}".removesuffix(".0")
        case float():
            return "NaN" if math.isnan(value) else "infinite"
        case str():
            return repr(value if len(value) <= _LONGEST else value[:_LONGEST] + "…")
        case list() | tuple():
            return "a list"
        case dict():
            return "a table"
    return shown(str(value))


def figure(value: float, digits: int = 6) -> str:
    return f"{value + 0.0:.{digits}g}".replace("-", "−")


def listed(words: Iterable[str], last: str = "and") -> str:
    """Semicolons part words that hold commas themselves, such as "FABL, ε 0.1"."""
    *first, final = words
    if len(first) > 1 and any(", " in word for word in (*first, final)):
        return f"{'; '.join(first)}; {last} {final}"
    return f"{', '.join(first)} {last} {final}" if first else final


def number_between(least: float | None, most: float | None, whole: bool) -> str:
    noun = "a whole number" if whole else "a number"
    if least is not None and most is not None:
        return f"{noun} from {shown(least)} to {shown(most)}"
    if least is not None:
        return f"{noun}, {shown(least)} or more"
    return noun if most is None else f"{noun}, {shown(most)} or less"


def must_be(expected: str, value: object) -> str:
    """The rest of a sentence that begins with the name of a field."""
    looks_like_a_value = isinstance(value, str) and re.fullmatch(r"[-+\d.,]+|true|false", value)
    return f" must be {expected}, but it is {'the text ' if looks_like_a_value else ''}{shown(value)}."


def no_such(noun: str, name: str, known: Iterable[str]) -> str:
    return f"There is no {noun} called {shown(name)}. {suggestion(name, known)}"


def suggestion(name: str, known: Iterable[str]) -> str:
    """The known name that is most like this one, or else all of them."""
    names, typed = list(known), name[:_LONGEST].lower()
    nearest = get_close_matches(typed, names, 1, 0.7) or [found for found in names if typed[2:] and typed in found]
    return f"Did you mean {listed(map(repr, nearest), 'or')}?" if nearest else f"Choose from {listed(names)}."


def too_new(what: str, version: int) -> str:
    return f"{what} was made by a newer FABL Lab, in format version {shown(version)}. Upgrade this lab to open it."
