"""Where the start and the goal go when a file does not mark them."""

from fabl.maze.formats.reading import Reading, placed
from fabl.maze.model import GOAL, OPEN, START, Maze


def rim(rows: int, cols: int) -> list[list[int]]:
    """The cells of the top, left, bottom and right sides. The first gap in this order is the start."""
    top, left = range(cols), range(0, rows * cols, cols)
    return [[*top], [*left], [cell + (rows - 1) * cols for cell in top], [cell + cols - 1 for cell in left]]


def at_gaps(reading: Reading, open_sides: list[list[bool]]) -> Reading:
    """`open_sides` says, in the order of `rim`, where the border is open. Gaps fill in for whichever end is missing."""
    maze, gaps = reading.maze, list[list[int]]()
    if sum(map(sum, open_sides)) > 0.3 * sum(map(len, open_sides)):
        return reading
    for cells, side in zip(rim(maze.rows, maze.cols), open_sides, strict=True):
        for at, cell in enumerate(cells):
            if side[at]:
                gaps += [] if at and side[at - 1] else [[]]
                gaps[-1].append(cell)
    plain = maze.where(OPEN)
    gaps = [gap for gap in gaps if plain[gap].all()]
    marks = {}
    if maze.start is None and gaps:
        entrance = gaps.pop(0)
        marks[entrance[len(entrance) // 2]] = START
    if not maze.where(GOAL).any():
        marks = {cell: GOAL for gap in gaps for cell in gap} | marks
    return _marked(reading, marks, {START: "a gap in the border", GOAL: "at each other gap in the border"})


def as_micromouse(reading: Reading) -> Reading:
    maze = reading.maze
    rows, cols = {(maze.rows - 1) // 2, maze.rows // 2}, {(maze.cols - 1) // 2, maze.cols // 2}
    marks = {} if maze.where(GOAL).any() else {row * maze.cols + col: GOAL for row in rows for col in cols}
    if maze.start is None:
        marks[maze.size - maze.cols] = START
    plain = maze.where(OPEN)
    places = {START: "the bottom-left cell, as in micromouse", GOAL: "the centre, as in micromouse"}
    return _marked(reading, {cell: symbol for cell, symbol in marks.items() if plain[cell]}, places)


def missing_ends(maze: Maze) -> list[str]:
    missing = maze.missing_ends()
    return [f"The file marks no {' and no '.join(missing)}. Place what is missing before a run."] if missing else []


def _marked(reading: Reading, marks: dict[int, str], places: dict[str, str]) -> Reading:
    names = {START: "start", GOAL: "goal"}
    notes = [f"The {names[symbol]} is {place}." for symbol, place in places.items() if symbol in marks.values()]
    return reading.model_copy(update={"maze": placed(reading.maze, marks)}).noting(*notes)
