"""Othello as the rule book tells it, square by square: a peer that shares no code with the bitboards."""

from functools import cache
from itertools import product

OTHER = {"B": "W", "W": "B"}


def start(size):
    half = size // 2
    rows = [["."] * size for _ in range(size)]
    rows[half - 1][half - 1] = rows[half][half] = "W"
    rows[half - 1][half] = rows[half][half - 1] = "B"
    return tuple(map("".join, rows))


def boards_after(rows, side):
    """The board after each of a side's legal moves."""
    cells = {(row, column): cell for row, text in enumerate(rows) for column, cell in enumerate(text)}
    boards = {}
    for (row, column), cell in cells.items():
        flipped = []
        for down, right in product((-1, 0, 1), repeat=2) if cell == "." else ():
            run, at = [], (row + down, column + right)
            while cells.get(at) == OTHER[side]:
                run.append(at)
                at = (at[0] + down, at[1] + right)
            flipped += run if cells.get(at) == side else []
        if flipped:
            after = cells | dict.fromkeys([*flipped, (row, column)], side)
            board = tuple("".join(after[y, x] for x in range(len(rows))) for y in range(len(rows)))
            boards[f"{'abcdefgh'[column]}{row + 1}"] = board
    return boards


@cache
def best_lead(rows, side):
    if boards := boards_after(rows, side):
        return max(-best_lead(board, OTHER[side]) for board in boards.values())
    if boards_after(rows, OTHER[side]):
        return -best_lead(rows, OTHER[side])
    return "".join(rows).count(side) - "".join(rows).count(OTHER[side])
