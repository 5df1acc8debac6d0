"""Wind, portals and rewards for a picture: as SVG paths, as labels of cells, and in words.

The page's twin is static/js/maze/features.js.
"""

import cmath
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from fabl.maze.model import CLIFF, GOAL, HOLE, MOVE_NAMES, MOVES, OPEN, START, WALL, Maze
from fabl.wording import figure, listed

# More portals than this get no line and no sentence each.
_MOST_LINKS = 12
_RING = 0.36
_WAYS = dict(zip(MOVES, (-1j, 1, 1j, -1), strict=True))


class _Portal(NamedTuple):
    cell: int
    exit: int
    reward: float
    letter: str


def wind_path(maze: Maze, size: float) -> str:
    """A wide chevron for each cell that the wind pushes. `size` is a cell's."""
    wall, lines = maze.where(WALL), []
    for cell, wind in maze.wind:
        way, pitch = _WAYS[wind[0]], min(0.22, 0.66 / len(wind))
        for band in range(0 if wall[cell] else len(wind)):
            tip = _centre(maze, cell) + way * (pitch * (band - (len(wind) - 1) / 2) + 0.1)
            lines.append(_line((tip + way * (0.4j - 0.2), tip, tip - way * (0.4j + 0.2)), size))
    return "".join(lines)


def portal_path(maze: Maze, size: float) -> str:
    """A ring on each entrance, and an arrow from it to a broken ring on its exit."""
    portals, lines = _portals(maze), []
    for cell, exit, *_ in portals:
        start, end = _centre(maze, cell), _centre(maze, exit)
        ring = [cmath.rect(_RING, part * cmath.pi / 12) for part in range(25)]
        lines.append(_line((start + point for point in ring), size))
        lines += [_line((end + ring[part], end + ring[part + 1]), size) for part in range(0, 24, 2)]
        if len(portals) <= _MOST_LINKS and cell != exit:
            lines.append(_line(_bow(start, end, complex(maze.cols, maze.rows) / 2), size))
    return "".join(lines)


def painted_path(maze: Maze, size: float) -> str:
    ground, shape = maze.where(OPEN, START), (0, 0.36, 0.24 + 0.11j, 0.36, 0.24 - 0.11j)
    return "".join(
        _line((_centre(maze, cell) + _WAYS[move] * point for point in shape), size)
        for cell, moves in maze.policy
        for move in moves
        if ground[cell]
    )


def labels(maze: Maze) -> dict[int, str]:
    """By cell: its portal's letter and reward, and its own reward, as "mean ± deviation" if that is noisy."""
    found, rules = defaultdict[int, list[str]](list), maze.rules
    portals, rewards, noise, symbols = _portals(maze), dict(maze.rewards), dict(maze.noise), "".join(maze.grid)
    for portal in portals:
        found[portal.cell].append(f"{portal.letter} {_signed(portal.reward)}" if portal.reward else portal.letter)
    for exit, letter in {portal.exit: portal.letter for portal in portals}.items():
        found[exit].append(f"{letter}\N{PRIME}")
    usual = {GOAL: rules.goal_reward, HOLE: rules.hole_reward, CLIFF: rules.cliff_reward}
    for cell in rewards | noise:
        mean = _signed(rewards.get(cell, usual.get(symbols[cell], rules.step_reward)))
        found[cell].append(f"{mean} ± {figure(noise[cell], 3)}" if cell in noise else mean)
    return {cell: ", ".join(texts) for cell, texts in found.items()}


def sentences(maze: Maze) -> list[str]:
    """On all that a maze of version 1 cannot have."""
    portals, said = _portals(maze), []
    if maze.wind:
        ways = [name for move, name in zip(MOVES, MOVE_NAMES, strict=True) if any(move in way for _, way in maze.wind)]
        most = max(len(wind) for _, wind in maze.wind)
        reach = f"{most} cells at most" if most > 1 else "1 cell"
        said.append(f"In {_cells(len(maze.wind))}, wind pushes each move {listed(ways, 'or')}, by {reach}.")
    if len(portals) > _MOST_LINKS:
        said.append(f"It has {len(portals):,} portals.")
    for cell, exit, reward, letter in portals if len(portals) <= _MOST_LINKS else ():
        pays = f", and pays {figure(reward, 3)}" * bool(reward)
        said.append(f"Portal {letter} leads from {_place(maze, cell)} to {_place(maze, exit)}{pays}.")
    if maze.noise:
        said.append(f"The reward is noisy in {_cells(len(maze.noise))}.")
    if maze.policy:
        said.append(f"Arrows are painted in {_cells(len(maze.policy))}.")
    if maze.rules.bump_reward is not None and (maze.rules.bump or maze.rules.slip):
        said.append(f"A move into a wall pays {figure(maze.rules.bump_reward, 3)}.")
    if maze.rules.endless:
        said.append("The task has no end.")
    return said


def entrances(maze: Maze) -> list[int]:
    """Of the portals that work."""
    return [portal.cell for portal in _portals(maze)]


def _portals(maze: Maze) -> list[_Portal]:
    """Those that work. Portals with the same exit have the same letter."""
    ground, wall = maze.where(OPEN, START), maze.where(WALL)
    usable = [(cell, exit, reward) for cell, (exit, reward) in maze.portals if ground[cell]]
    exits = dict.fromkeys(exit for _, exit, _ in usable)
    letters = {exit: f"{chr(65 + index % 26)}{index // 26 or ''}" for index, exit in enumerate(exits)}
    return [_Portal(cell, exit, reward, letters[exit]) for cell, exit, reward in usable if not wall[exit]]


def _bow(start: complex, end: complex, middle: complex) -> list[complex]:
    """An arrow from ring to ring, which bends towards the maze's middle."""
    aside = 1j * (end - start) / abs(end - start)
    bend = aside * (-2 if ((middle - start) / aside).real < 0 else 2)
    curve = [start + share * (end - start + bend * (1 - share)) for share in (part / 48 for part in range(48))]
    points = [point for point in curve if min(abs(point - start), abs(point - end)) > _RING]
    back = (points[-2] - points[-1]) / abs(points[-2] - points[-1])
    return [*points, points[-1] + back * (0.16 + 0.09j), points[-1], points[-1] + back * (0.16 - 0.09j)]


def _centre(maze: Maze, cell: int) -> complex:
    return complex(cell % maze.cols + 0.5, cell // maze.cols + 0.5)


def _line(points: Iterable[complex], size: float) -> str:
    return "M" + " ".join(f"{point.real * size:.2f},{point.imag * size:.2f}" for point in points)


def _signed(reward: float) -> str:
    return "+" * (reward > 0) + figure(reward, 3)


def _cells(count: int) -> str:
    return f"{count:,} cell{'s' * (count != 1)}"


def _place(maze: Maze, cell: int) -> str:
    return f"row {cell // maze.cols + 1}, column {cell % maze.cols + 1}"
