"""The symbols that have a settled meaning in text, which depends on the company that they keep."""

import re
from collections import Counter

from fabl.maze.formats.reading import SPACE, Entry, Legend
from fabl.wording import shown

WALLS = "#█■▓⬛◼🧱"
FLOORS = ".·□⬜◻░"
ONE_IS_WALL = "1 is read as a wall and 0 as open."
_NUMBER = re.compile(r"[-+]?(\d{1,30}([.,]\d{0,30})?|\.\d{1,30})(e[-+]?\d\d?)?", re.I | re.ASCII)
_LETTERS = {"S": "start", "G": "goal", "H": "hole"}
_WORDS = {
    "wall": "wall obstacle block blocked black none null nan inf -inf",
    "open": "open empty free floor path space frozen",
    "start": "start begin entrance",
    "goal": "goal end finish exit target 🏁",
    "hole": "hole pit trap 🕳",
    "cliff": "cliff",
}
_NO_NUMBER = ("none", "null", "nan", "inf", "-inf")
WORDS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}
"""What a cell may say, in lower case."""


def usual_meanings(counts: Counter[str], given: Legend) -> Legend:
    meanings = dict.fromkeys(WALLS, "wall") | dict.fromkeys([*FLOORS, SPACE], "open") | {"C": "cliff"}
    meanings |= {symbol: WORDS[symbol.lower()] for symbol in counts if symbol.lower() in WORDS}
    letters, present = dict(_LETTERS), {symbol.upper() for symbol in counts if symbol not in given}

    def has(meaning: str) -> bool:
        return any(given.get(name, meanings.get(name, letters.get(name.upper()))) == meaning for name in counts)

    # Beside another wall, X may as well mark the spot, and 1 may be a cost.
    if not has("wall"):
        walls = [symbol for symbol in "1%X" if symbol in counts and symbol not in given]
        meanings |= dict.fromkeys(walls[:1], "wall")
    if given.get("0") == "wall":
        meanings["1"] = "open"
    elif given.get("1") == "open" and not has("wall"):
        meanings["0"] = "wall"
    elif given.get("1", meanings.get("1")) == "wall" or not has("wall") or not has("open"):
        meanings["0"] = "open"

    if is_lake(counts):
        letters["F"] = "open"
    elif not has("goal") and has("start") and len(finishes := present & {"E", "F"}) == 1:
        letters[finishes.pop()] = "goal"
    elif not has("goal") and not has("start") and {"A", "B"} <= present:
        letters |= {"A": "start", "B": "goal"}
    return meanings | letters | {letter.lower(): meaning for letter, meaning in letters.items()}


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_lake(counts: Counter[str]) -> bool:
    """In FrozenLake's rows F is frozen ground; elsewhere it is the finish."""
    letters = {symbol.upper() for symbol in counts}
    return "F" in letters and letters <= set("SFHG") and ("G" in letters or counts["F"] + counts["f"] > 1)


def remarks(legend: list[Entry], given: Legend) -> list[str]:
    """Notes on the meanings that we chose and that could have been others."""
    chosen = {entry.symbol: entry.meaning for entry in legend if entry.symbol not in given}
    notes = []
    if chosen.get("1") == "wall":
        notes.append(ONE_IS_WALL)
    if chosen.get("X") == "wall":
        notes.append("X is read as a wall.")
    notes += [f"{shown(name)} is read as a wall." for name in chosen if name.lower() in _NO_NUMBER]
    if chosen.get("C") == "cliff":
        notes.append("C is read as a cliff, which sends the agent back to the start.")
    return notes
