"""Our own format: a version line, `key: value` lines, then the maze drawn as text."""

import json
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from fabl.documents import parse_json
from fabl.errors import InputError, Model, reading_a_file
from fabl.maze.drawing import draw
from fabl.maze.formats.reading import Legend, Reading, too_large, translate
from fabl.maze.formats.text import posts
from fabl.maze.model import (
    LAYERS,
    MAX_SIDE,
    OPEN,
    START,
    WALL,
    Maze,
    Noise,
    PaintedMoves,
    Reward,
    Rules,
    Wind,
    check_size,
)
from fabl.wording import shown, too_new

VERSION = 2
_HEADER = re.compile(r"\s*FABL maze (?:v|version )?(\d{1,9})[\s,;]*", re.I)
# No other format has such a line, so a typed file may lack the version line.
_OWN_FIELD = re.compile(r"(?:(?:rules|settings)\s*:\s*\{\s*\W\w+\W\s*:|(?:noise|wind|portals|policy)\s*:\s*\[\[)", re.I)
_FIELD = re.compile(r"\s*(\w+)\s*:(.*)")
_KEYS = ("name", "note", "rules", "settings", *LAYERS)
_MEANINGS = {"#": "wall", ".": "open", "S": "start", "G": "goal", "H": "hole", "C": "cliff"}
_ENTRIES = {
    "rewards": ("row, column, reward", "[[1, 2, 5]]"),
    "noise": ("row, column, standard deviation", "[[1, 2, 0.5]]"),
    "wind": ("row, column, a letter for each cell that it pushes", '[[1, 2, "UU"]]'),
    "portals": ("row, column, exit's row, exit's column, reward", "[[0, 1, 4, 1, 10]]"),
    "policy": ("row, column, moves", '[[1, 2, "UR"]]'),
}
_EXAMPLES = {"rules": '{"step_reward": -1, "bump": true}', "settings": '{"all": {"gamma": 0.9}}'} | {
    layer: example for layer, (_, example) in _ENTRIES.items()
}


class _Layers(Model):
    """Each entry begins with a row and a column."""

    rewards: tuple[tuple[int, int, Reward], ...] = ()
    noise: tuple[tuple[int, int, Noise], ...] = ()
    wind: tuple[tuple[int, int, Wind], ...] = ()
    portals: tuple[tuple[int, int, int, int, Reward], ...] = ()
    """Then its exit's row and column, and its reward."""
    policy: tuple[tuple[int, int, PaintedMoves], ...] = ()


def recognises(lines: list[str]) -> bool:
    fields = takewhile(lambda line: _key_of(line) in _KEYS, filter(str.strip, lines[heading(lines) : 20]))
    return any(map(_HEADER.fullmatch, lines[:20])) or any(map(_OWN_FIELD.match, fields))


def heading(lines: list[str]) -> int:
    """How many lines stand above the version line. Without a number, that line is itself only a title."""
    title = int(lines[0].strip().lower() == "fabl maze")
    return next((at for at, line in enumerate(lines[:20]) if _HEADER.fullmatch(line)), title)


def read(lines: list[str], given: Legend) -> Reading:
    header = _HEADER.fullmatch(lines[first := heading(lines)])
    if header and (version := int(header[1])) > VERSION:
        raise InputError(too_new("This maze", version))
    # A spreadsheet pads every line alike.
    padding = "".join(set(lines[first]) & set(",;")) if header else ""
    first += bool(header)
    fields: dict[str, Any] = {}
    drawn = []
    for number, line in enumerate(lines[first:], start=first + 1):
        if field := _FIELD.match(line):
            key = field[1].lower()
            if key in Rules.model_fields:
                raise InputError(f"Line {number} sets {key!r}. Put it in the rules, like rules: {_EXAMPLES['rules']}.")
            if key not in _KEYS or key in fields:
                raise InputError(f"Line {number} sets {key[:40]!r}. A maze sets {', '.join(_KEYS)}, each once at most.")
            value = _value(key, field[2].strip().rstrip(padding), number)
            fields[key] = _entries(key, value, number) if key in LAYERS else value
        elif row := line.strip(" \t,;"):
            drawn.append(row)

    reading = _drawing(drawn, given)
    with reading_a_file():
        layers = _Layers.model_validate({layer: fields[layer] for layer in LAYERS if layer in fields})
        fields |= {layer: _pairs(entries, layer, reading.maze) for layer, entries in layers}
        maze = Maze(grid=reading.maze.grid, thin=reading.maze.thin, **fields)
    return Reading(maze=maze, format="FABL maze", legend=reading.legend).noting(*_without_effect(maze))


def write(maze: Maze) -> bytes:
    """In the oldest version that can hold it."""
    lines = [f"FABL maze {maze.version}"]
    for key, text in (("name", maze.name), ("note", maze.note)):
        plain = text.isprintable() and text == text.strip() and not text.startswith('"')
        lines += [f"{key}: {text if plain else json.dumps(text)}"] if text else []
    values = {
        "rules": maze.rules.model_dump(exclude_defaults=True),
        "settings": maze.settings,
        **{layer: [_entry(cell, value, maze.cols) for cell, value in getattr(maze, layer)] for layer in LAYERS},
    }
    lines += [f"{key}: {json.dumps(value)}" for key, value in values.items() if value]
    return "\n".join([*lines, "", *draw(maze), ""]).encode()


def _key_of(line: str) -> str | None:
    return field[1].lower() if (field := _FIELD.match(line)) else None


def _without_effect(maze: Maze) -> Iterator[str]:
    """Notes on entries that do nothing. In a typed file, they have usually been counted from 1."""
    symbols, enterable, ground = "".join(maze.grid), ~maze.where(WALL), maze.where(OPEN, START)
    for what, cells, has_effect in (
        ("A painted reward lies", [cell for cell, _ in maze.rewards], enterable),
        ("A noisy reward lies", [cell for cell, _ in maze.noise], enterable),
        ("A painted arrow lies", [cell for cell, _ in maze.policy], ground),
        ("A portal's entrance lies", [cell for cell, _ in maze.portals], ground),
        ("A portal's exit lies", [exit for _, (exit, _) in maze.portals], enterable),
    ):
        if idle := [cell for cell in cells if not has_effect[cell]]:
            row, col = divmod(idle[0], maze.cols)
            place = f"on a {_MEANINGS[symbols[idle[0]]]}, at row {row}, column {col} (counted from 0)"
            yield f"{what} {place}, so it has no effect."
    if maze.rules.bump_reward is not None and not (maze.rules.bump or maze.rules.slip):
        yield 'The bump reward has no effect, because the rules do not have "bump": true.'


def _entries(layer: str, given: object, number: int) -> list[list[object]]:
    """Checks their shape. A portal may leave out its reward."""
    parts, example = _ENTRIES[layer]
    if isinstance(given, list) and all(isinstance(entry, list) for entry in given):
        entries = [[*entry, 0] if layer == "portals" and len(entry) == 4 else entry for entry in given]
        if all(len(entry) == len(parts.split(",")) for entry in entries):
            return entries
    raise InputError(f"Line {number}: '{layer}:' needs a list of [{parts}], such as {example}.")


def _pairs(entries: tuple[tuple[Any, ...], ...], layer: str, maze: Maze) -> list[tuple[int, object]]:
    """The entries of the file, as `Maze` holds them."""
    rows, cols, pairs = maze.rows, maze.cols, dict[int, object]()

    def cell_at(row: int, col: int, verb: str) -> int:
        if not (0 <= row < rows and 0 <= col < cols):
            place = f"row {shown(row)}, column {shown(col)}"
            raise InputError(f"A {LAYERS[layer]} {verb} outside the maze, at {place}. Rows and columns count from 0.")
        return row * cols + col

    for row, col, *exit, last in entries:
        cell, value = cell_at(row, col, "lies"), (cell_at(exit[0], exit[1], "leads"), last) if exit else last
        # Of two rewards, the last has always counted.
        if pairs.get(cell, value) != value and layer != "rewards":
            raise InputError(f"'{layer}:' has two entries for row {row}, column {col}. A cell can have only one.")
        pairs[cell] = value
    return list(pairs.items())


def _entry(cell: int, value: Any, cols: int) -> tuple[object, ...]:
    rest = (*divmod(value[0], cols), value[1]) if isinstance(value, tuple) else (value,)
    return *divmod(cell, cols), *rest


def _value(key: str, text: str, number: int) -> object:
    is_text = key in ("name", "note")
    try:
        return text if is_text and not text.startswith('"') else parse_json(text)
    except (ValueError, RecursionError):
        if is_text:
            return text
        advice = f"Write it on one line, with straight double quotes, like {_EXAMPLES[key]}."
        raise InputError(f"Line {number}: what follows '{key}:' is not valid JSON. {advice}") from None


def _drawing(drawn: list[str], given: Legend) -> Reading:
    if drawn and drawn[0].startswith("+") and posts.recognises(drawn):
        return posts.read_as_drawn(drawn, given)[0]
    if any(len(row) > MAX_SIDE for row in drawn):
        raise too_large(f"{max(map(len, drawn))} columns")
    check_size(len(drawn), len(drawn[0]) if drawn else 0)
    usual = _MEANINGS | {symbol.lower(): meaning for symbol, meaning in _MEANINGS.items()}
    grid, legend = translate([list(row) for row in drawn], usual, given)
    with reading_a_file():
        return Reading(maze=Maze(grid=grid), format="", legend=legend)
