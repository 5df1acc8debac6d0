"""What code gives beside its grid: a start, goals, holes, walls and a size."""

import re

from fabl.errors import InputError
from fabl.maze.formats import grid
from fabl.maze.formats.choices import Choices
from fabl.maze.formats.code.values import Computed, Named
from fabl.maze.formats.reading import MEANINGS, LegendError, Reading, placed
from fabl.maze.formats.symbols import WORDS
from fabl.maze.model import GOAL, OPEN, START, WALL, Maze, check_size
from fabl.wording import listed, shown

_ROLES = {
    word: meaning for word, meaning in WORDS.items() if word not in ("path", "black", "none", "null", "nan", "inf")
}
_ROLES |= dict.fromkeys(("source", "src", "entry", "initial", "origin", "s", "player"), "start")
_ROLES |= dict.fromkeys(("dest", "destination", "win", "g"), "goal") | {"barrier": "wall", "lose": "hole"}
_ROLES |= dict.fromkeys(("lava", "fire", "bomb", "mine"), "hole")
_FILLERS = {"pos", "position", "state", "cell", "point", "loc", "location", "coord", "coordinate", "node", "list"}
_FILLERS |= {"maze", "grid", "agent", "the", "n", "num", "board", "world"}
_ROWS, _COLS = ("row", "r", "height", "nrow"), ("col", "column", "c", "width", "ncol")
_MOVES = {
    "action",
    "move",
    "direction",
    "dir",
    "delta",
    "up",
    "down",
    "left",
    "right",
    "north",
    "south",
    "east",
    "west",
}
_WRITTEN = re.compile(r"[(\[]?(\d{1,9}), ?(\d{1,9})[)\]]?")

_Place = tuple[int, int]
_Stated = list[tuple[Named, list[_Place]]]


def role_of(named: Named) -> str | None:
    """The meaning that a name such as `goal_states` stands for."""
    words = words_of(named)
    return _ROLES.get(words[0]) if len(words) == 1 and "[" not in named.name else None


def size_in(values: list[Named]) -> _Place | None:
    sizes: dict[str, int] = {}
    for named in values:
        match words_of(named), _whole(named.value):
            case [word], int(count) if word in _ROWS + _COLS and len(word) > 1:
                sizes.setdefault("rows" if word in _ROWS else "cols", count)
            case ["size" | "shape"], int(side):
                sizes = {"rows": side, "cols": side} | sizes
            case ["size" | "shape"], [int(rows), int(cols)]:
                sizes = {"rows": rows, "cols": cols} | sizes
    if len(sizes) < 2 or not any(role_of(named) and _places(named.value) for named in values):
        return None
    if max(map(abs, sizes.values())) > 10**9:
        raise InputError("The size of the maze is far beyond the limit.")
    check_size(sizes["rows"], sizes["cols"])
    return sizes["rows"], sizes["cols"]


def without_moves(values: list[Named]) -> list[Named]:
    """Steps such as (0, 1) look like places, and `S` among them is south."""
    tables = {id(named.value) for named in values if isinstance(named.value, dict) and _are_moves(named)}
    return [named for named in values if named.owner not in tables and not _are_moves(named)]


def stated_in(values: list[Named]) -> dict[str, _Stated]:
    """The places for each meaning, in the order in which they are marked."""
    stated: dict[str, _Stated] = {role: [] for role in ("wall", "hole", "cliff", "goal", "start")}
    for named in values + _joined(values):
        if (role := role_of(named) or "") in stated and (places := _places(named.value)):
            stated[role].append((named, places))
    # Beside a start, the player is only where a game has got to.
    stated["start"] = [start for start in stated["start"] if "player" not in start[0].words] or stated["start"]
    return stated


def with_places(reading: Reading, values: list[Named], choices: Choices, first: int, at_gaps: bool) -> Reading:
    """`first` is the number of the first row and column. What the user has placed is not taken from the file."""
    stated, own = stated_in(values), {"start": choices.start, "goal": choices.goals}
    every = [entry for entries in stated.values() for entry in entries]
    is_xy = _fit_only_as_xy(reading.maze, every, first)
    if is_xy:
        stated = {role: [(named, [(y, x) for x, y in places]) for named, places in stated[role]] for role in stated}
    is_settled = choices.legend or any(role_of(named) == "wall" and named.value == 1 for named in values)
    if not is_settled and any(stated[role] and not own[role] for role in own):
        _check_not_swapped(reading, stated, first)

    said, notes = [], []
    for role in (role for role in stated if not own.get(role)):
        found = [named for named in values + _joined(values) if role_of(named) == role]
        if stated[role]:
            _check_one(role, stated[role])
            reading = _without_guess(reading, role)
            reading, walled = _marked(reading, role, stated[role], first, is_xy)
            at_gaps = at_gaps and not walled
            said += list(dict.fromkeys(shown(named.name) for named, _ in stated[role]))
            notes += [f"{fault}, so it is not used. Place the {role} yourself." for fault in walled[:3]]
        elif found and role in own and not reading.maze.where(MEANINGS[role]).any():
            notes.append(f"The file's {shown(found[0].name)} is not a row and a column, so it is not used.")
        elif role not in own and (odd := [named for named in found if _nests(named.value)]):
            raise InputError(f"The file's {shown(odd[0].name)} must list cells, each as a row and a column.")
        if role not in own and any(isinstance(named.value, Computed) and named.name[1:] for named in found):
            notes.append(f"The code may add {role}s. No code is run, so they are not in the maze.")
    if said:
        has_axes = any("x" in point for named, _ in every for point in _points(named.value))
        order = "x, y" if is_xy else "row and column, with x as the column" if has_axes else "row, column"
        notes.append(
            f"The file's {listed(said[::-1])} {'are' if said[1:] else 'is'} read as {order}, counted from {first}."
        )
    if said and is_xy:
        notes.append("They do not fit as row, column. So x is the column, and y is the row from the top.")
    if hazards := list(dict.fromkeys(shown(named.name) for named, _ in stated["hole"] if words_of(named) != ["hole"])):
        notes.append(f"The cells of {listed(hazards)} are read as holes, which end the episode.")
    reading = reading.noting(*notes)
    return grid.with_ends_at_gaps(reading) if at_gaps else reading


def _without_guess(reading: Reading, role: str) -> Reading:
    """A drawing gets its ends at the gaps in its border, but the code knows better."""
    notes = [note for note in reading.notes if not note.startswith(f"The {role} is ")]
    if notes == reading.notes:
        return reading
    marks = dict.fromkeys(reading.maze.where(MEANINGS[role]).nonzero()[0].tolist(), OPEN)
    return reading.model_copy(update={"maze": placed(reading.maze, marks), "notes": notes})


def _are_moves(named: Named) -> bool:
    value = named.value
    steps = _places(list(value.values()) if isinstance(value, dict) else value)
    numbers = {number for step in steps for number in step}
    is_called_so = bool(_MOVES & set(words_of(named)))
    return bool(steps) and numbers <= {-1, 0, 1} and (is_called_so or (-1 in numbers and len(steps) > 2))


def _points(value: object) -> list[dict[object, object]]:
    """Those places that name their own axes."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _under(maze: Maze, row: int, col: int, first: int) -> str | None:
    inside = 0 <= row - first < maze.rows and 0 <= col - first < maze.cols
    return maze.grid[row - first][col - first] if inside else None


def _fit_only_as_xy(maze: Maze, stated: _Stated, first: int) -> bool:
    places = [place for _, places in stated for place in places]
    # Places that fit when counted from 1 may as well be rows and columns.
    if any(all(_under(maze, row, col, low) for row, col in places) for low in (first, 1)):
        return False
    return all(_under(maze, y, x, first) for x, y in places) and not any(_points(named.value) for named, _ in stated)


def _check_not_swapped(reading: Reading, stated: dict[str, _Stated], first: int) -> None:
    """Many programs have 1 for a free cell."""
    places = [place for role in stated if role != "wall" for _, places in stated[role] for place in places]
    meanings = {entry.symbol: entry.meaning for entry in reading.legend}
    if (meanings.get("1"), meanings.get("0", "open")) != ("wall", "open"):
        return
    if all(_under(reading.maze, row, col, first) == WALL for row, col in places):
        ends = [shown(stated[role][0][0].name) for role in ("start", "goal") if stated[role]]
        raise LegendError(
            f"If 1 is a wall, the file's {listed(ends)} {'are on walls' if ends[1:] else 'is on a wall'}. "
            "Perhaps 1 is open here, and 0 is a wall.",
            [
                entry.model_copy(update={"meaning": None}) if entry.symbol in ("0", "1") else entry
                for entry in reading.legend
            ],
        )


def _nests(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | dict)


def words_of(named: Named) -> list[str]:
    words = [word if word in _ROLES or word in _FILLERS else word.removesuffix("s") for word in named.words]
    return [word for word in words if word not in _FILLERS]


def _joined(values: list[Named]) -> list[Named]:
    """Such as `start_row` and `start_col`, as one place."""
    halves = {tuple(words): named for named in values if len(words := words_of(named)) == 2}
    return [
        row._replace(name=role, value=[row.value, halves[role, col].value])
        for (role, axis), row in halves.items()
        for col in _COLS[:3]
        if axis in _ROWS[:2] and (role, col) in halves
    ]


def _whole(value: object, is_inner: bool = False) -> object:
    """A number or a place, with 2.0 and "2" as 2."""
    match value:
        case float() if value.is_integer():
            return int(value)
        case str() if value.isdecimal() and len(value) < 10:
            return int(value)
        case [_, _] if not is_inner:
            return [_whole(item, is_inner=True) for item in value]
        case dict() if not is_inner and len(value) < 10:
            return {key: _whole(item, is_inner=True) for key, item in value.items()}
    return value


def place_in(value: object) -> _Place | None:
    match _whole(value):
        case str(text) if written := _WRITTEN.fullmatch(text):
            return int(written[1]), int(written[2])
        case [int(row), int(col)] | {"row": int(row), "col": int(col)} | {"row": int(row), "column": int(col)}:
            return row, col
        case {"r": int(row), "c": int(col)} | {"y": int(row), "x": int(col)}:
            return row, col
    return None


def _places(value: object) -> list[_Place]:
    if place := place_in(value):
        return [place]
    places = [place_in(item) for item in value] if isinstance(value, list) else []
    return [place for place in places if place] if all(places) else []


def _check_one(role: str, stated: _Stated) -> None:
    seen: dict[str, list[_Place]] = {}
    for named, places in stated:
        is_restated = seen.setdefault(role if role == "start" else named.name, places) != places
        if is_restated or (role == "start" and places[1:]):
            raise InputError(f"The file gives the {role} more than once, in different places. Keep one of them.")


def _marked(reading: Reading, role: str, stated: _Stated, first: int, is_xy: bool) -> tuple[Reading, list[str]]:
    """Also says which ends are left out, as they are on walls."""
    maze, symbol, marks, walled = reading.maze, MEANINGS[role], {}, []
    for named, places in stated:
        for row, col in places:
            under = _under(maze, row, col, first)
            cell = (row - first) * maze.cols + col - first
            if under is None:
                fault = f"lies outside the {maze.rows} × {maze.cols} cells"
            elif under not in (OPEN, symbol) and (under in (WALL, START) or symbol != GOAL):
                fault = "is on a " + next(name for name, mark in MEANINGS.items() if mark == under)
            elif symbol == START and maze.start not in (None, cell):
                fault = "is not where the grid marks the start"
            else:
                marks[cell] = symbol
                continue
            written = ", ".join(map(shown, (col, row) if is_xy else (row, col)))
            fault = f"The file's {shown(named.name)}, ({written}), {fault}"
            if symbol in (START, GOAL) and under == WALL:
                walled.append(fault)
                continue
            advice = "Correct it, or place it yourself." if symbol in (START, GOAL) else "Correct it."
            raise InputError(
                f"{fault}. It is read as {'x, y' if is_xy else 'row, column'}, counted from {first}. {advice}"
            )
    return reading.model_copy(update={"maze": placed(maze, marks)}), walled
