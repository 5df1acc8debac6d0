"""What code gives beside its grid: a start, goals, holes, walls and a size."""

from fabl.errors import InputError
from fabl.maze.formats.choices import Choices
from fabl.maze.formats.code.values import Computed, Named
from fabl.maze.formats.reading import MEANINGS, Reading, placed
from fabl.maze.formats.symbols import WORDS
from fabl.maze.model import GOAL, OPEN, START, WALL, check_size
from fabl.wording import listed, shown

_ROLES = {
    word: meaning for word, meaning in WORDS.items() if word not in ("path", "black", "none", "null", "nan", "inf")
}
_ROLES |= dict.fromkeys(("source", "src", "entry", "initial", "origin", "s"), "start")
_ROLES |= dict.fromkeys(("dest", "destination", "win", "g"), "goal") | {"barrier": "wall", "lose": "hole"}
_FILLERS = {"pos", "position", "state", "cell", "point", "loc", "location", "coord", "coordinate", "node", "list"}
_FILLERS |= {"maze", "grid", "agent", "the", "n", "num", "board", "world"}
_ROWS, _COLS = ("row", "r", "height", "nrow"), ("col", "column", "c", "width", "ncol")

_Place = tuple[int, int]


def role_of(named: Named) -> str | None:
    """The meaning that a name such as `goal_states` stands for."""
    words = _words(named)
    return _ROLES.get(words[0]) if len(words) == 1 and "[" not in named.name else None


def size_in(values: list[Named]) -> _Place | None:
    sizes: dict[str, int] = {}
    for named in values:
        match _words(named), _whole(named.value):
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


def with_places(reading: Reading, values: list[Named], choices: Choices, first: int) -> Reading:
    """`first` is the number of the first row and column. What the user has placed is not taken from the file."""
    said, notes = [], []
    own = {"start": choices.start, "goal": choices.goals}
    for role in ("wall", "hole", "cliff", "goal", "start"):
        found = [named for named in values + _joined(values) if role_of(named) == role and not own.get(role)]
        stated = [(named, places) for named in found if (places := _places(named.value))]
        if stated:
            _check_one(role, stated)
            reading = _marked(reading, role, stated, first)
            said += list(dict.fromkeys(shown(named.name) for named, _ in stated))
        elif found and role in own and not reading.maze.where(MEANINGS[role]).any():
            notes.append(f"The file's {shown(found[0].name)} is not a row and a column, so it is not used.")
        elif role not in own and (odd := [named for named in found if _nests(named.value)]):
            raise InputError(f"The file's {shown(odd[0].name)} must list cells, each as a row and a column.")
        elif role not in own and any(isinstance(named.value, Computed) and named.name[1:] for named in found):
            notes.append(f"The code may add {role}s. No code is run, so they are not in the maze.")
    if said:
        has_axes = any(isinstance(named.value, dict) and "x" in named.value for named in values if role_of(named))
        order = "row and column, with x as the column" if has_axes else "row, column"
        names = f"{listed(said[::-1])} {'are' if said[1:] else 'is'}"
        notes.append(f"The file's {names} read as {order}, counted from {first}.")
    if unused := list(dict.fromkeys(shown(named.name) for named in values if _is_unused(named)))[:5]:
        notes.append(f"The file also sets {listed(unused)}, which the maze does not use.")
    return reading.noting(*notes)


def _is_unused(named: Named) -> bool:
    """Whether a reader may expect it to count, such as `step_reward` or `goal_x`."""
    words = _words(named)
    if {"reward", "penalty", "cost", "slip", "slippery", "noise", "wind"} & set(words):
        return not isinstance(named.value, Computed) and "[" not in named.name
    if len(words) == 2 and words[0] in _ROLES:
        return words[1] in ("x", "y")
    return not named.line and not role_of(named) and _nests(named.value) and bool(_places(named.value))


def _nests(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], list | dict)


def _words(named: Named) -> list[str]:
    words = [word if word in _ROLES or word in _FILLERS else word.removesuffix("s") for word in named.words]
    return [word for word in words if word not in _FILLERS]


def _joined(values: list[Named]) -> list[Named]:
    """Such as `start_row` and `start_col`, as one place."""
    halves = {tuple(words): named for named in values if len(words := _words(named)) == 2}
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


def _place(value: object) -> _Place | None:
    match _whole(value):
        case [int(row), int(col)] | {"row": int(row), "col": int(col)} | {"row": int(row), "column": int(col)}:
            return row, col
        case {"r": int(row), "c": int(col)} | {"y": int(row), "x": int(col)}:
            return row, col
    return None


def _places(value: object) -> list[_Place]:
    if place := _place(value):
        return [place]
    places = [_place(item) for item in value] if isinstance(value, list) else []
    return [place for place in places if place] if all(places) else []


def _check_one(role: str, stated: list[tuple[Named, list[_Place]]]) -> None:
    seen: dict[str, list[_Place]] = {}
    for named, places in stated:
        is_restated = seen.setdefault(role if role == "start" else named.name, places) != places
        if is_restated or (role == "start" and places[1:]):
            raise InputError(f"The file gives the {role} more than once, in different places. Keep one of them.")


def _marked(reading: Reading, role: str, stated: list[tuple[Named, list[_Place]]], first: int) -> Reading:
    maze, symbol, marks = reading.maze, MEANINGS[role], {}
    for named, places in stated:
        for row, col in places:
            inside = 0 <= row - first < maze.rows and 0 <= col - first < maze.cols
            under = maze.grid[row - first][col - first] if inside else None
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
            advice = "Correct it, or place it yourself." if symbol in (START, GOAL) else "Correct it."
            raise InputError(
                f"The file's {shown(named.name)}, ({shown(row)}, {shown(col)}), {fault}. "
                f"It is read as row, column, counted from {first}. {advice}"
            )
    return reading.model_copy(update={"maze": placed(maze, marks)})
