"""Mazes as spreadsheets and libraries save them."""

import csv
import io

import numpy as np
from openpyxl import Workbook
from openpyxl.styles import Border, PatternFill, Side

from maze.written.random_mazes import REMARKS, TITLES, Written, blocks, spelt, walls

SYMBOLS = [[0, 1, "S", "G", "H"], ["", "X", "S", "G", "H"], ["", 1, "S", "G", "H"], ".#SGH"]
SYMBOLS += [["", "Wall", "Start", "Goal", "Hole"], ["free", "wall", "start", "end", "pit"], [-1, "#", "S", 10, -10]]


def _table(dice, grid):
    rows, cols = spelt(grid, dice.choice(SYMBOLS)), len(grid[0])
    names = dice.choice([list(range(cols)), [f"V{at + 1}" for at in range(cols)], list("ABCDEFGHIJK"[:cols])])
    if (chance := dice.random()) < 0.15:
        rows = [names, *rows]
    elif chance < 0.3:
        rows = [["", *names], *([at, *row] for at, row in enumerate(rows))]
    if dice.random() < 0.3:
        rows = [[dice.choice(TITLES)], *[[]] * dice.randint(0, 1), *rows]
    if dice.random() < 0.15:
        rows = [*rows, *[[]] * dice.randint(0, 1), [dice.choice(REMARKS)]]
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def _grid(dice):
    """Its edges are not empty: a workbook holds no empty cells, and beside a title an empty row is a gap."""
    while True:
        grid = blocks(dice)
        if all(set(edge) != {"."} for edge in (grid[0], grid[-1], [row[-1] for row in grid])):
            return grid


def _csv(dice, rows):
    file, quoting = io.StringIO(), dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(file, delimiter=dice.choice(",,;\t"), quoting=quoting, lineterminator="\n").writerows(rows)
    return file.getvalue()


def csv_file(dice):
    grid = _grid(dice)
    return Written(_csv(dice, _table(dice, grid)), grid)


def csv_with_open_edges(dice):
    grid = blocks(dice, framed=False)
    # Inside a border of walls, the empty cells around it would be a margin.
    grid = [*["." * len(grid[0])] * dice.randint(0, 3), *grid, "." * (len(grid[0]) - 1) + "H"]
    return Written(_csv(dice, spelt(grid, ["", "X", "S", "G", "H"])), grid)


def savetxt(dice):
    grid, file = blocks(dice), io.StringIO()
    options = {"fmt": dice.choice(["%d", "%.18e", "%.1f", "%2d"]), "header": dice.choice(["", "my maze"])}
    np.savetxt(file, spelt(grid, [0, 1, 2, 3, 4]), delimiter=dice.choice([" ", ",", "\t", ", "]), **options)
    return Written(file.getvalue(), grid, legend="start=2,goal=3,hole=4")


def saved_book(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(dice):
    book, grids = Workbook(), [_grid(dice) for _ in range(dice.choice([1, 1, 2]))]
    for at, grid in enumerate(grids):
        sheet = book.create_sheet(f"Level {at}", at)
        rows = _table(dice, grid)
        for r, row in enumerate(rows, start=1):
            for c, value in enumerate(row, start=1):
                sheet.cell(r, c, None if value == "" else value)
    chosen = dice.randrange(len(grids))
    return Written(saved_book(book), grids[chosen], scenario=chosen + 1)


def painted_workbook(dice):
    book, grid, line = Workbook(), blocks(dice), Side("thin")
    top, left, colour = dice.randint(1, 4), dice.randint(1, 4), dice.choice(["000000", "595959", "adcafe"])
    for r, row in enumerate(spelt(grid, dice.choice([[None, None, "S", "G", "H"], [0, 1, "S", "G", "H"]]))):
        for c, value in enumerate(row):
            cell = book.active.cell(top + r, left + c, value)
            cell.border = Border(line, line, line, line)
            if grid[r][c] == "#":
                cell.fill = PatternFill("solid", fgColor=colour)
    return Written(saved_book(book), grid, legend=f"wall=#{colour}")


def bordered_workbook(dice):
    book, gaps, at = Workbook(), dice.random() < 0.5, dice.randint(1, 3)
    maze, sides = walls(dice, gaps), dice.choice([[Side(), Side("thin")], [Side("thin"), Side("thick")]])
    for r, row in enumerate(maze.grid):
        for c, mark in enumerate(row):
            around = (maze.upright[r][c], maze.upright[r][c + 1], maze.flat[r][c], maze.flat[r + 1][c])
            cell = book.active.cell(at + r, at + c, None if gaps or mark == "." else mark)
            cell.border = Border(*(sides[wall] for wall in around))
    return Written(saved_book(book), maze.grid, maze.thin)


WRITERS = [csv_file, csv_with_open_edges, savetxt, workbook, painted_workbook, bordered_workbook]
