"""Which of a script's values are mazes, and which of the others go with each."""

from fabl.maze.formats.code import places
from fabl.maze.formats.code.values import Named, is_grid

MAZE_NAMES = {"maze", "grid", "map", "world", "layout", "board", "desc", "lake", "level", "labyrinth", "gridworld"}
_OTHER_NAMES = {"action", "move", "direction", "dir", "delta", "offset", "neighbor", "neighbour", "path", "route", "q"}
_OTHER_NAMES |= {"color", "colour", "policy", "value", "visited", "solution", "kernel", "transition", "arrow", "label"}


def mazes_in(values: list[Named], is_code: bool) -> list[Named]:
    """Those that are called mazes come first. A list of pairs counts only if there is nothing else."""
    named_so, others, pairs = [], [], []
    seen = set()
    has_walls = bool(places.stated_in(values)["wall"]) or any(
        named.name.lower() in MAZE_NAMES and is_grid(named.value) for named in values
    )
    for named in values:
        if id(named.value) in seen or not is_grid(named.value):
            continue
        seen.add(id(named.value))
        words = {word.removesuffix("s") for word in named.words}
        rows = named.value if isinstance(named.value, list) else []
        is_pairs = bool(rows) and all(isinstance(row, list) and len(row) <= 2 for row in rows[:9])
        if words & _OTHER_NAMES or (is_pairs and places.role_of(named._replace(name=named.name.partition("[")[0]))):
            continue
        # Beside the walls, `specials = [(2, 2, -10), (1, 2, -5)]` lists cells, and is no second maze.
        is_narrow = bool(rows) and all(isinstance(row, list) and len(row) <= 3 for row in rows[:9])
        if has_walls and is_narrow and named.name.lower() not in MAZE_NAMES and named.name.lower().endswith("s"):
            continue
        if words & MAZE_NAMES:
            named_so.append(named)
        elif is_pairs and not any(isinstance(cell, str) for row in rows[:9] for cell in row):
            pairs.append(named)
        else:
            others.append(named)
    is_alone = sum(not places.role_of(named) for named in values) == len(pairs)
    return named_so + others or (pairs if is_code and is_alone else [])


def values_beside(chosen: Named, mazes: list[Named], values: list[Named]) -> list[Named]:
    """The values that belong to this maze, and to no other."""
    taken = {maze.owner for maze in mazes} - {chosen.owner, 0}
    grids = {id(maze.value) for maze in mazes}
    values = [named for named in values if named.owner not in taken]
    order = [at for at, named in enumerate(values) if any(named is maze for maze in mazes)]
    own = next(at for at in order if values[at] is chosen)
    for role in ("start", "goal"):
        stated = [at for at, named in enumerate(values) if places.role_of(named) == role]
        if len(stated) == len(order) > 1:
            other = set(stated) - {stated[order.index(own)]}
            values = [named._replace(name="") if at in other else named for at, named in enumerate(values)]
    return [named for named in values if id(named.value) not in grids]
