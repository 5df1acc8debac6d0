"""Mazes as they stand in code, and as programs print them."""

import json
import pprint
import textwrap

import numpy as np

from maze.written.random_mazes import TITLES, Written, blocks, place, spelt

NAMES = ["maze", "grid", "MAP", "world", "m", "floor_plan", "self.layout"]
BEFORE = ["import numpy as np", "# Week 3 [draft]", "ACTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]", "gamma = 0.9"]
BEFORE += ['"""Q-learning.\n\nRun it with python.\n"""', "names = ['up', 'down']", "%matplotlib inline"]
AFTER = ["Q = np.zeros((10, 4))", "for i in range(3):\n    print(i)", "def step(s, a):\n    return s[0] + a[0], 1"]


def _value(dice, grid):
    kind = dice.choice([[0, 1, "S", "G", "H"], ".#SGH", " #SGH", ["", "wall", "start", "goal", "hole"], "01SGH"])
    rows = spelt(grid, kind)
    return ["".join(row) for row in rows] if isinstance(kind, str) and dice.random() < 0.5 else rows


def _literal(dice, rows):
    if dice.random() < 0.2:
        rows = tuple(row if isinstance(row, str) else tuple(row) for row in rows)
    commented = "[\n" + "".join(f"    {row!r},  # row [{at}]\n" for at, row in enumerate(rows))
    return dice.choice([repr(rows), pprint.pformat(rows, width=60), f"{commented}    # {rows[0]!r},\n]"])


def _in_a_script(dice, statement):
    code = "\n".join([*dice.sample(BEFORE, dice.randint(0, 3)), statement, *dice.sample(AFTER, dice.randint(0, 2))])
    cell = {"cell_type": "code", "source": code.splitlines(keepends=True), "outputs": []}
    notebook = {"cells": [{"cell_type": "markdown", "source": ["# [[1, 1], [0, 0]]"]}, cell], "nbformat": 4}
    fenced = f"{dice.choice(TITLES)}\n\n```python\n{code}\n```\nWhy does it not learn?"
    return dice.choice([code, code, textwrap.indent(code, "    "), fenced, json.dumps(notebook, indent=1)])


def python_list(dice):
    grid = blocks(dice)
    literal = _literal(dice, _value(dice, grid))
    call = dice.choice(["{}", "{}", "np.array({})", "np.array({}, dtype=object)", "Maze({}, slip=0.1)"]).format(literal)
    return Written(_in_a_script(dice, f"{dice.choice(NAMES)} = {call}"), grid)


def quoted_text(dice):
    grid = blocks(dice)
    text = "\n".join(map("".join, spelt(grid, " #SGH" if set(grid[0] + grid[-1]) == {"#"} else ".#SGH")))
    text = textwrap.indent(text, dice.choice(["", "    "]))
    quotes, tail = dice.choice(['"""', "'''"]), dice.choice(["", ".strip()", ".strip().split('\\n')", ".splitlines()"])
    return Written(_in_a_script(dice, f"{dice.choice(NAMES)} = {quotes}\n{text}\n{quotes}{tail}"), grid)


def _numbers(dice, grid):
    return np.array(spelt(grid, [0, 1, 0, 0, 0]), dtype=dice.choice([int, int, float, bool, np.uint8]))


def ends_beside(dice):
    grid = blocks(dice, holes=False)
    array, start, goal = _numbers(dice, grid), place(grid, "S"), place(grid, "G")
    ends = [
        f"start = {start}\ngoal = {goal}",
        f"START, GOAL = {start}, {goal}",
        f"start_pos = {list(start)}\ngoals = [{goal}]",
    ]
    statements = [f"maze = {dice.choice([repr(array.tolist()), 'np.' + repr(array)])}", dice.choice(ends)]
    return Written(_in_a_script(dice, "\n".join(dice.sample(statements, 2))), grid)


def printed(dice):
    grid = blocks(dice, holes=False)
    array = np.array(spelt(grid, dice.choice([[0, 1, 2, 3], [0.0, 1.0, 2.0, 3.0], [0, -1, 2, 3], ".#SG", " #SG"])))
    text = dice.choice([str(array), repr(array), "\n".join(map(str, array.tolist())), "\n".join(map(str, array))])
    legend = "start=2,goal=3" + ",wall=-1" * ("-1" in text)
    return Written(dice.choice(["", "", dice.choice(TITLES) + "\n", "Out[3]:\n"]) + text, grid, legend=legend)


def json_file(dice):
    grid = blocks(dice, holes=False)
    ends = {"start": place(grid, "S"), "goal": place(grid, "G")}
    cells = [(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell == "#"]
    points = {name: {"x": col, "y": row} for name, (row, col) in ends.items()}
    document = dice.choice(
        [
            _value(dice, grid),
            {"name": "Level 1", "grid": _numbers(dice, grid).tolist(), **dice.choice([ends, points])},
            {"env": {"layout": _value(dice, grid)}, "alpha": 0.1},
            {"rows": len(grid), "cols": len(grid[0]), dice.choice(["walls", "obstacles"]): cells, **ends},
        ]
    )
    return Written(json.dumps(document, indent=dice.choice([None, 2]), sort_keys=dice.random() < 0.5), grid)


def rewards(dice):
    grid = blocks(dice)
    symbols = [dice.choice([0, -1, -0.04, " "]), dice.choice([None, "#"]), "S", dice.choice([10, 100]), -100]
    return Written(_in_a_script(dice, f"rewards = {_literal(dice, spelt(grid, symbols))}"), grid)


def braces(dice):
    grid = blocks(dice)
    kind, rows = dice.choice([("int", spelt(grid, [0, 1, 2, 3, 4])), ("char", spelt(grid, " #SGH"))])
    body = "".join(
        f"    {{{', '.join(map(repr, row))}}},{dice.choice(['', ' // a row', ' /* [x] */'])}\n" for row in rows
    )
    code = dice.choice(
        [
            f"{kind}[][] maze = {{\n{body}}};",
            f"public class Main {{\n  static {kind}[][] grid = new {kind}[][] {{\n{body}}};\n  int n = 3;\n}}",
            f"#include <stdio.h>\n{kind} maze[{len(grid)}][COLS] = {{\n{body}}};\nint main() {{ return maze[0][0]; }}",
            f"const maze = [\n{body.replace('{', '[').replace('}', ']')}];\nconsole.log(maze);",
            "String[] rows = {\n" + ",\n".join(f'  "{row}"' for row in grid) + "\n};",
        ]
    )
    return Written(code, grid, legend="start=2,goal=3,hole=4")


def matlab(dice):
    grid = blocks(dice, holes=False)
    between, end = dice.choice([" ", ", ", ","]), dice.choice(["; ", ";\n     ", "\n     ", "; ...\n     "])
    body = end.join(between.join(row) for row in spelt(grid, "01000"))
    (r, c), (y, x) = place(grid, "S"), place(grid, "G")
    return Written(f"% A maze\nM = [{body}];\nstart = [{r + 1} {c + 1}];\ngoal = [{y + 1}, {x + 1}];", grid)


def several(dice):
    grids = [blocks(dice, holes=False) for _ in range(dice.randint(2, 3))]
    levels = [{"grid": spelt(g, [0, 1, 0, 0]), "start": place(g, "S"), "goal": place(g, "G")} for g in grids]
    variables = "\n".join(f"{key}{at} = {value}" for at, level in enumerate(levels) for key, value in level.items())
    text = dice.choice(
        [json.dumps(levels), f"LEVELS = {levels}", variables, f"MAPS = {dict(enumerate(grids))}", repr(grids)]
    )
    chosen = dice.randrange(len(grids))
    return Written(text, grids[chosen], scenario=chosen + 1)


WRITERS = [python_list, quoted_text, ends_beside, printed, json_file, rewards, braces, matlab, several]
