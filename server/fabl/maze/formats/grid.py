"""Turns a grid with a symbol a cell into a maze, whichever kind of file it came from."""

from collections import Counter
from collections.abc import Sequence

from fabl.errors import InputError
from fabl.maze.formats import ends, pacman, rewards
from fabl.maze.formats.reading import Cells, Legend, Reading, count_symbols, translate
from fabl.maze.formats.symbols import ONE_IS_WALL, is_lake, remarks, usual_meanings
from fabl.maze.model import OPEN, WALL, Maze, check_size
from fabl.maze.paths import shortest_path

# Only digits and capital letters are written, so a spreadsheet can take no cell for a formula.
_CSV_SYMBOLS = str.maketrans({OPEN: "0", WALL: "1"})


def read(cells: Cells, given: Legend, filename: str = "") -> Reading:
    counts, notes = count_symbols(cells), []
    name, usual = "0/1 grid" if {"0", "1"} & set(counts) else "plain text", usual_meanings(counts, given)
    if pacman.recognises(counts, filename):
        name, usual = "Pacman layout", pacman.MEANINGS
        notes += [] if given else [pacman.NOTE]
    elif rewards.recognises(cells, counts, usual, given):
        return rewards.read(cells, counts, usual, given)
    elif is_lake(counts):
        name = "FrozenLake"
        notes.append("F is read as frozen ground and H as a hole. The rows say nothing of slipping, so it is off.")
    grid, legend = translate(cells, usual, given)
    return Reading(maze=Maze(grid=grid), format=name, legend=legend, notes=notes + remarks(legend, given))


def with_ends_at_gaps(reading: Reading) -> Reading:
    maze = reading.maze
    if min(maze.rows, maze.cols) < 3:
        return reading
    free = ~maze.where(WALL)
    marked = ends.at_gaps(reading, [free[side].tolist() for side in ends.rim(maze.rows, maze.cols)])
    is_guessed = ONE_IS_WALL in reading.notes and marked.maze != maze and not ends.missing_ends(marked.maze)
    if is_guessed and shortest_path(marked.maze) is None:
        return marked.noting("No path leads from the start to a goal. The walls and the open cells may be swapped.")
    return marked


def rectangle(rows: Sequence[Sequence[str]]) -> Cells:
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    check_size(len(rows), width)
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise InputError(f"Row {number} has {len(row)} cells, but most rows have {width}.")
    return [list(row) for row in rows]


def write_csv(maze: Maze) -> bytes:
    return "".join(",".join(row.translate(_CSV_SYMBOLS)) + "\r\n" for row in maze.grid).encode()
