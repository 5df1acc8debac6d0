"""Notes on what a script says of its world, and the maze does not have."""

from fabl.maze.formats.code import places
from fabl.maze.formats.code.values import SOME_CELLS, Changes, Computed, Named
from fabl.maze.model import Maze
from fabl.wording import listed, shown

_REWARDS = {"reward", "penalty", "penaltie", "cost"}
_RULES = _REWARDS | {"slip", "slippery", "noise", "wind"}
_SIZES = {"size", "shape", "figsize", "dim", "dimension"}
_MOST_NAMED = 12
_DEPTH = 3


def notes(maze: Maze, values: list[Named], changes: Changes, copies: list[Named]) -> list[str]:
    """`copies` are those of the maze itself."""
    taken = {id(named.value) for stated in places.stated_in(values).values() for named, _ in stated}
    side = max(maze.rows, maze.cols)
    names = [_name(named) for named in values if id(named.value) not in taken and _may_count(named, side)]
    watched = {*names, *map(_name, copies), "R", "r"}
    changed = {
        line: name
        for (name, owner), line in changes.items()
        if name in watched or _is_about_cells(Named(name, None, line, owner))
    }
    lines = [str(named.line) for named in values if named.value is SOME_CELLS and named.line not in changed]
    said = [f"The file also sets {_few([*map(shown, names)])}, which the maze does not use."] if names else []
    if changed:
        where = _few([f"{shown(name)} in line {line}" for line, name in changed.items()])
        said.append(f"The code changes {where}. No code is run, so that is not in the maze.")
    if lines:
        said.append(f"The code names cells in line{'s' * (len(set(lines)) > 1)} {_few(lines)}. That is not used.")
    return said


def _name(named: Named) -> str:
    return named.name.partition("[")[0]


def _few(words: list[str]) -> str:
    words = list(dict.fromkeys(words))
    more = len(words) - _MOST_NAMED
    return listed(words[:_MOST_NAMED] + [f"{more:,} more"] * (more > 0))


def _is_about_cells(named: Named) -> bool:
    return bool(_REWARDS & set(places.words_of(named))) or places.role_of(named) in ("wall", "hole", "cliff", "goal")


def _may_count(named: Named, side: int) -> bool:
    """Whether a reader may expect it in the maze, such as `step_reward`, `goal_x` or `swamp = [(2, 2)]`."""
    words, value = places.words_of(named), named.value
    if isinstance(value, Computed) or not _name(named) or not named.words:
        return False
    if _RULES & set(words) or (len(words) == 2 and named.words[-1] in ("x", "y", "row", "col")):
        return True
    if isinstance(value, list) and value and (_is_about_cells(named) or {"states", "cells"} & set(named.words)):
        return True  # perhaps the numbers of states
    return not (words and words[-1] in _SIZES) and _holds_places(value, side, _DEPTH)


def _holds_places(value: object, side: int, depth: int) -> bool:
    if place := places.place_in(value):
        return min(place) >= 0 and max(place) <= side
    if isinstance(value, dict):
        # At the top, what stands under a word has a name of its own.
        value = [[key, inner] for key, inner in value.items() if depth < _DEPTH or not str(key)[:1].isalpha()]
    if not depth or not isinstance(value, list):
        return False
    # A reward may follow the row and the column.
    items = [item[:2] if isinstance(item, list) and len(item) == 3 else item for item in value[:9]]
    return any(_holds_places(item, side, depth - 1) for item in items)
