"""Grids with a symbol a cell: plain text, CSV, FrozenLake rows and Pacman layouts."""

from fabl.maze.formats import pacman
from fabl.maze.formats.layout import cells_of
from fabl.maze.formats.reading import Legend, Reading, count_symbols, translate
from fabl.maze.formats.symbols import is_lake, remarks, usual_meanings
from fabl.maze.model import OPEN, WALL, Maze

# Only digits and capital letters are written, so a spreadsheet can take no cell for a formula.
_CSV_SYMBOLS = str.maketrans({OPEN: "0", WALL: "1"})


def read(lines: list[str], filename: str, given: Legend) -> Reading:
    cells, notes = cells_of(lines, given)
    counts = count_symbols(cells)
    name, usual = "0/1 grid" if {"0", "1"} & set(counts) else "plain text", usual_meanings(counts, given)
    if pacman.recognises(counts, filename):
        name, usual = "Pacman layout", pacman.MEANINGS
        notes += [] if given else [pacman.NOTE]
    elif is_lake(counts):
        name = "FrozenLake"
        notes.append("F is read as frozen ground and H as a hole. The rows say nothing of slipping, so it is off.")
    grid, legend = translate(cells, usual, given)
    return Reading(maze=Maze(grid=grid), format=name, legend=legend, notes=notes + remarks(legend, given))


def write_csv(maze: Maze) -> bytes:
    return "".join(",".join(row.translate(_CSV_SYMBOLS)) + "\r\n" for row in maze.grid).encode()
