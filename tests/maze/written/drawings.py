"""Mazes as people draw them in text."""

from maze.written.random_mazes import REMARKS, TITLES, Written, blocks, spelt, walls

_CORNERS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"


def decorated(dice, lines, rows, cols, indent=True):
    if indent and dice.random() < 0.25:
        lines = ["    " + line for line in lines]
    if dice.random() < 0.15:
        lines = ["```", *lines, "```"]
    elif dice.random() < 0.15:
        lines = [dice.choice([f"{rows} {cols}", f"{rows}x{cols}", f"{rows},{cols}"]), *lines]
    if dice.random() < 0.4:
        lines = [dice.choice(TITLES), *[""] * dice.randint(0, 1), *lines]
    if dice.random() < 0.2:
        lines = [*lines, *[""] * dice.randint(0, 1), dice.choice(REMARKS)]
    return "\n" * dice.randint(0, 1) + "\n".join(lines)


def _drawn(dice, grid, symbols, between="", indent=True):
    lines = [between.join(row) for row in spelt(grid, symbols)]
    return Written(decorated(dice, lines, len(grid), len(grid[0]), indent), grid)


def characters(dice):
    symbols = dice.choice([".#SGH", ".XSGH", "01SGH", "·█SGH", ".#sgh", ".#SEH", ".#ABH", "□■SGH"])
    return _drawn(dice, blocks(dice), symbols, dice.choice(["", "", " "]))


def spaces_in_a_border(dice):
    return _drawn(dice, blocks(dice, framed=True), dice.choice([" #SGH", " █SEH", " XSGH"]), dice.choice(["", "", " "]))


def spaces_without_a_border(dice):
    grid = blocks(dice, framed=False)
    # Nothing can show a last row or column of spaces.
    grid[0], grid[-1] = grid[0] + "#", grid[-1] + "#"
    grid = ["#" + grid[0], *(f".{row}." for row in grid[1:-1]), "." + grid[-1]]
    return _drawn(dice, grid, " #SGH")


def wide_cells(dice):
    symbols = dice.choice(
        [
            ["  ", "##", "S ", "G ", "H "],
            ["  ", "██", " S", " G", " H"],
            ["   ", "###", " S ", " G ", " H "],
            [" . ", "███", " S ", " G ", " H "],
            ["   ", " # ", " S ", " G ", " H "],
            ["[ ]", "[#]", "[S]", "[G]", "[H]"],
        ]
    )
    return _drawn(dice, blocks(dice, framed=True), symbols)


def emoji(dice):
    tail = dice.choice(["", "\ufe0f"])
    symbols = ["⬜" + tail, dice.choice(["⬛" + tail, "🧱"]), dice.choice(["S", "S ", "🐭"]), "🏁", "🕳" + tail]
    return _drawn(dice, blocks(dice), symbols)._replace(legend="start=🐭")


def gaps_in_the_border(dice):
    grid = blocks(dice, framed=True, holes=False, ends=False)
    for row, mark in ((0, "S"), (-1, "G")):
        at = dice.randint(1, len(grid[0]) - 2)
        grid[row] = grid[row][:at] + mark + grid[row][at + 1 :]
    return _drawn(dice, grid, dice.choice([" #   ", ".#...", "01000"]))


def several(dice):
    grids, lines = [blocks(dice) for _ in range(dice.randint(2, 3))], []
    between, titled = dice.choice(["", " ", ","]), dice.random() < 0.5
    for number, grid in enumerate(grids, start=1):
        lines += (
            [f"Maze {number}"] * titled
            + [between.join(row) for row in grid]
            + [dice.choice(["", "", "-" * 20])] * dice.randint(not titled, 2)
        )
    chosen = dice.randrange(len(grids))
    return Written("\n".join(lines), grids[chosen], scenario=chosen + 1)


def ruled_table(dice):
    grid = blocks(dice)
    # In Markdown, an empty first row is the header.
    grid[0] = grid[0].replace(".", "#", 1)
    cols, rows = len(grid[0]), ["| " + " | ".join(row) + " |" for row in spelt(grid, dice.choice([" #SGH", "01SGH"]))]
    rule = dice.choice(["+" + "---+" * cols, "-" * (4 * cols + 1)])
    lines = dice.choice(
        [
            [rule, *(line for row in rows for line in (row, rule))],
            [rule, *rows, rule],
            [rows[0], "|" + "---|" * cols, *rows[1:]],
            ["| " + " | ".join(map(str, range(cols))) + " |", "|" + ":-:|" * cols, *rows],
            [
                "┌" + "┬".join(["───"] * cols) + "┐",
                *f"\n├{'┼'.join(['───'] * cols)}┤\n".join(rows).replace("|", "│").split("\n"),
                "└" + "┴".join(["───"] * cols) + "┘",
            ],
        ]
    )
    return Written(decorated(dice, lines, len(grid), cols), grid)


def _thin(dice, lines, maze):
    lines = [line.rstrip() for line in lines] if dice.random() < 0.5 else lines
    return Written(decorated(dice, lines, len(maze.grid), len(maze.grid[0])), maze.grid, maze.thin)


def _corner(maze, r, c):
    rows, cols = len(maze.grid), len(maze.grid[0])
    arms = [r > 0 and maze.upright[r - 1][c], c < cols and maze.flat[r][c]]
    arms += [r < rows and maze.upright[r][c], c > 0 and maze.flat[r][c - 1]]
    return _CORNERS[sum(arm << bit for bit, arm in enumerate(arms))]


def _wall_line(maze, r, post, dash, width):
    pieces = [(dash if wall else " ") * width for wall in maze.flat[r]]
    return "".join((post or _corner(maze, r, c)) + piece for c, piece in enumerate([*pieces, ""]))


def posts(dice):
    gaps, width = dice.random() < 0.5, dice.randint(1, 3)
    maze, (post, dash, bar), lines = walls(dice, gaps), dice.choice(["+-|", "o-|", ("", "─", "│")]), []
    for r, row in enumerate(maze.grid):
        cells = [(" " if gaps or cell == "." else cell).center(width) for cell in row]
        sides = zip(maze.upright[r], [*cells, ""], strict=True)
        lines += [
            _wall_line(maze, r, post, dash, width),
            "".join((bar if wall else " ") + cell for wall, cell in sides),
        ]
    return _thin(dice, [*lines, _wall_line(maze, len(maze.grid), post, dash, width)], maze)


def compact_boxes(dice):
    maze, width = walls(dice, gaps=True), dice.choice([0, 1, 1, 2])
    return _thin(dice, [_wall_line(maze, r, "", "─", width) for r in range(len(maze.grid) + 1)], maze)


def underscores(dice):
    maze, joined, width = walls(dice, gaps=True), dice.random() < 0.5, dice.choice([1, 1, 2])
    lines = []
    for sides, floors in zip([[False] * len(maze.upright[0]), *maze.upright], maze.flat, strict=True):
        line = ""
        for c, wall in enumerate(sides):
            line += "|" if wall else "_" if joined and 0 < c < len(floors) and floors[c - 1] and floors[c] else " "
            line += ("_" if floors[c] else " ") * width if c < len(floors) else ""
        lines.append(line)
    return _thin(dice, lines, maze)


WRITERS = [
    *(characters, spaces_in_a_border, spaces_without_a_border, wide_cells, emoji, gaps_in_the_border, several),
    *(ruled_table, posts, compact_boxes, underscores),
]
