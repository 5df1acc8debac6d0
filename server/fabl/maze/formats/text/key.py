"""A key that the text itself gives, in a title or a comment: "1 = path, 0 = wall"."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from fabl.maze.formats.choices import Choices
from fabl.maze.formats.reading import LegendError, Reading, parse_legend, without_variants
from fabl.maze.formats.symbols import FLOORS, WORDS
from fabl.wording import listed, shown

_WORDS = {word: meaning for word, meaning in WORDS.items() if word not in ("black", "none", "null", "nan", "inf")}
_WORDS |= dict.fromkeys(("passage", "passable", "walkable", "corridor", "road", "clear"), "open")
_WORDS |= dict.fromkeys(("barrier", "closed", "impassable"), "wall") | {"starting": "start", "destination": "goal"}
_VERBS = "is|are|means?|represents?|denotes?|indicates?|marks?"
_STATEMENT = re.compile(
    r"(?:(?P<before>\w+|[=<>!]=|[-+*<>=]) +|(?:^|(?<=[\s(,;:#%/{\"])))"
    r"""['"`*]{0,2}(?P<symbol>-?\d|[A-Z]|[^\w\s,;=|'"`:()])(?:'?s)?['"`*]{0,2}"""
    rf"(?P<link> *(?:=|:|->|→) *| +(?:{_VERBS}|for|-|–) +)(?:(?:an?|the) )?"
    r"(?P<word>[A-Za-z]+)\b(?! *[=\[]|\(|\.\w| in )"
)
_WALLS_ARE = re.compile(r"\b(?:walls?|obstacles?)(?: (?:is|are) | ?[=:] ?(?=.*\b(?:path|open|free)))([01])\b", re.I)
_LEADS = {"where", "and", "with", "while", "but", "here", "that", "a", "value", "key", "legend", "-", "*"}
_MOST_LINES, _MOST_CHARACTERS = 4096, 300


def read_with_key(lines: list[str], choices: Choices, read: Callable[[Choices], Reading]) -> Reading:
    """The user's legend overrules the key."""
    given, said = parse_legend(choices.legend), defaultdict(set)
    for line in lines[:_MOST_LINES]:
        for symbol, meaning in _statements(without_variants(line[:_MOST_CHARACTERS])):
            said[symbol].add(meaning)
    # Whoever makes the key's open cells into walls does not want its walls too.
    moved = {meaning for symbol, meaning in given.items() if symbol in said and meaning not in said[symbol]}
    key = {name: min(said[name]) for name in said if name not in given and len(said[name]) == 1}
    key = {name: meaning for name, meaning in key.items() if meaning not in moved}
    # In a legend, the usual ground would become a second kind of ground, beside empty cells.
    usual = [*FLOORS, *["0"] * (key.get("1") != "open")]
    added = [f"{meaning}={name}" for name, meaning in key.items() if not (meaning == "open" and name in usual)]
    reading = read(choices.model_copy(update={"legend": ",".join([*added, choices.legend or ""])}))

    if unclear := [e.symbol for e in reading.legend if len(said[e.symbol]) > 1 and e.symbol not in given]:
        legend = [e.model_copy(update={"meaning": None}) if e.symbol in unclear else e for e in reading.legend]
        raise LegendError(f"The file gives more than one meaning for {listed(map(shown, unclear))}.", legend)
    used = [f"{shown(e.symbol)} means {e.meaning}" for e in reading.legend if key.get(e.symbol) == e.meaning]
    return reading.noting(f"The file says that {listed(used)}.") if used else reading


def _statements(line: str) -> Iterator[tuple[str, str]]:
    if not any(map(str.isalpha, line)):
        return
    for found in _STATEMENT.finditer(line):
        symbol, link, word = found["symbol"], found["link"].strip(), found["word"].lower()
        meaning, before = _WORDS.get(word) or _WORDS.get(word.removesuffix("s")), (found["before"] or "a").lower()
        # "Maze 1: open field", "row 1 is a wall" and "# for open cells" are no keys.
        if not meaning or not (before in _LEADS or (link == "=" and before.isalpha())):
            continue
        if not symbol[-1].isalnum() and link in ("for", "-", "–", "->"):
            continue
        # "0 is the start" more often tells the number of a state.
        if symbol not in ("0", "1") or meaning in ("wall", "open"):
            yield symbol, meaning
    for symbol in _WALLS_ARE.findall(line):
        yield symbol, "wall"
