"""Random mazes for the writers in this folder, which share no code with the readers."""

from typing import NamedTuple

TITLES = ["My maze", "Level 3", "Assignment 2: gridworld", "# made by hand", "Labyrinth (easy)", "Maze, week 5"]
REMARKS = ["S = start, G = goal", "Drawn by Kim", "shortest path: 12 steps"]


class Written(NamedTuple):
    data: str | bytes
    grid: list[str]
    thin: tuple[str, ...] = ()
    legend: str | None = None
    scenario: int = 1


def blocks(dice, framed=None, holes=True, ends=True):
    """Rows of `.#SGH`, with at least one wall."""
    rows, cols = dice.randint(2, 9), dice.randint(3, 9)
    density, pits = dice.uniform(0.1, 0.45), dice.choice([0, 0.08]) * holes
    cells = dice.choices("#H.", [density, pits, 1 - density - pits], k=rows * cols)
    for at, mark in zip(dice.sample(range(rows * cols), 4), "SG#." if ends else "..#.", strict=True):
        cells[at] = mark
    grid = ["".join(cells[at : at + cols]) for at in range(0, rows * cols, cols)]
    if dice.random() < 0.4 if framed is None else framed:
        grid = ["#" * (cols + 2), *(f"#{row}#" for row in grid), "#" * (cols + 2)]
    return grid


def spelt(grid, symbols):
    """`symbols` are those for `.#SGH`."""
    return [[symbols[".#SGH".index(cell)] for cell in row] for row in grid]


def place(grid, mark):
    return divmod("".join(grid).index(mark), len(grid[0]))


class Walls(NamedTuple):
    """Thin walls, with those of the border. The start is below the top's gap, and the goal above the bottom's."""

    upright: list[list[bool]]
    flat: list[list[bool]]
    grid: list[str]

    @property
    def thin(self):
        rows, cols = len(self.grid), len(self.grid[0])
        return tuple(
            "".join(
                str((c + 1 < cols and self.upright[r][c + 1]) + 2 * (r + 1 < rows and self.flat[r + 1][c]))
                for c in range(cols)
            )
            for r in range(rows)
        )


def walls(dice, gaps):
    rows, cols = dice.randint(3, 8), dice.randint(3, 8)
    upright, flat = [[True] * (cols + 1) for _ in range(rows)], [[True] * cols for _ in range(rows + 1)]
    seen, trail = {(0, 0)}, [(0, 0)]
    while trail:
        r, c = trail[-1]
        near = [(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)]
        if not (free := [(y, x) for y, x in near if 0 <= y < rows and 0 <= x < cols and (y, x) not in seen]):
            trail.pop()
            continue
        y, x = dice.choice(free)
        (upright if y == r else flat)[max(y, r)][max(x, c)] = False
        seen.add((y, x))
        trail.append((y, x))
    start, goal = dice.randrange(cols), dice.randrange(cols)
    flat[0][start] = flat[rows][goal] = not gaps
    return Walls(
        upright,
        flat,
        [("." * start + "S").ljust(cols, "."), *["." * cols] * (rows - 2), ("." * goal + "G").ljust(cols, ".")],
    )


def saved(dice, text):
    """As an editor saves it."""
    text = text.rstrip("\n") + dice.choice(["", "\n", "\n\n"])
    text = text.replace("\n", dice.choice(["\n", "\n", "\r\n"]))
    return text.encode(dice.choice(["utf-8", "utf-8", "utf-8-sig", "utf-16"]))
