"""Seeded mazes of any size, always with a path from the top-left corner to the bottom-right."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from fabl.errors import InputError, Model
from fabl.maze import carving
from fabl.maze.carving import Doors, Rng
from fabl.maze.drawing import rows_of, thin_rows
from fabl.maze.model import GOAL, MAX_SIDE, OPEN, START, WALL, Maze
from fabl.maze.paths import shortest_path
from fabl.wording import no_such, shown

Floor = NDArray[np.bool_]
"""[row, col]: whether the cell is open."""

# A little short of the shares at which a large grid falls apart, which are 0.41 and 0.5.
_SCATTERED_BLOCKS, _SCATTERED_THIN_WALLS = 0.35, 0.45


class Generator(NamedTuple):
    label: str
    note: str
    carve: Callable[[int, int, Rng], Doors]


def _scattered_doors(rows: int, cols: int, rng: Rng) -> Doors:
    doors = carving.inner_doors(rows, cols)
    _flip(doors, doors, round(_SCATTERED_THIN_WALLS * int(doors.sum())), rng)
    if shortest_path(_thin_maze(doors, rows, cols)) is None:
        path = _winding_path(rows, cols, rng)
        doors[np.minimum(path[:-1], path[1:]), (np.abs(np.diff(path)) == cols).astype(int)] = True
    return doors


GENERATORS = {
    "depth-first": Generator("Depth-first", "Long winding corridors with few branches.", carving.depth_first),
    "kruskal": Generator("Kruskal", "Many short dead ends, and a fairly direct route.", carving.kruskal),
    "wilson": Generator("Wilson", "Every maze with one route is equally likely.", carving.wilson),
    "rooms": Generator("Rooms", "Open rooms joined by narrow doors.", carving.rooms),
    "scattered": Generator("Scattered walls", "Walls dropped at random, with a way through.", _scattered_doors),
}


class Blueprint(Model):
    """All that decides a generated maze."""

    generator: str = "depth-first"
    rows: int = Field(default=15, ge=1, le=MAX_SIDE)
    cols: int = Field(default=21, ge=1, le=MAX_SIDE, title="Columns")
    seed: int = Field(default=0, ge=0, lt=2**63)
    loops: float = Field(default=0.0, ge=0, le=1)
    """The share of the inner walls to take away: 1 leaves an open room."""
    openings: int | None = Field(default=None, ge=0)
    """In place of `loops`: open exactly this many walls, and change nothing else."""
    thin: bool = False
    """Walls between the cells, in place of cells that are walls."""
    border: bool = True
    """A frame of wall cells, where the maze is at least 5 × 5 and not thin."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.generator not in GENERATORS:
            raise InputError(no_such("generator", self.generator, GENERATORS))
        if self.rows * self.cols < 2:
            raise InputError("A maze needs two cells at least, for the start and the goal.")
        if self.loops and self.openings is not None:
            raise InputError("Give loops or openings, not both.")
        return self


def generate(blueprint: Blueprint) -> Maze:
    generator, rng = GENERATORS[blueprint.generator], carving.new_rng(blueprint.seed)
    rows, cols = blueprint.rows, blueprint.cols
    if blueprint.thin:
        doors = generator.carve(rows, cols, rng)
        _open_walls(doors, carving.inner_doors(rows, cols), blueprint, rng)
        maze = _thin_maze(doors, rows, cols)
    else:
        frame = int(blueprint.border and min(rows, cols) >= 5)
        lay = _scattered_floor if blueprint.generator == "scattered" else _carved_floor
        maze = Maze(grid=_grid(np.pad(lay(rows - 2 * frame, cols - 2 * frame, blueprint, rng), frame)))
    loops = f", loops {blueprint.loops:g}" if blueprint.loops else ""
    openings = f", extra openings {blueprint.openings}" if blueprint.openings else ""
    name = f"{generator.label} {rows} × {cols}, seed {blueprint.seed}"
    return maze.model_copy(update={"name": name, "note": f"Generated: {name}{loops}{openings}."})


def _carved_floor(rows: int, cols: int, blueprint: Blueprint, rng: Rng) -> Floor:
    """Cells at even places, with the doors and the posts between them as cells too."""
    if max(rows, cols) <= 2:
        corner = np.array([[True, True], [cols == 1, True]])[:rows, :cols]
        _open_walls(corner, np.ones_like(corner), blueprint, rng)
        return corner
    high, wide = (rows + 1) // 2, (cols + 1) // 2
    doors = GENERATORS[blueprint.generator].carve(high, wide, rng)
    floor = np.ones((2 * high, 2 * wide), np.bool_)
    plan = doors.reshape(high, wide, 2)

    floor[1::2, 1::2] = _lone_posts(plan)
    _open_walls(doors, carving.inner_doors(high, wide), blueprint, rng)
    if blueprint.loops:
        floor[1::2, 1::2] = _lone_posts(plan)
    floor[::2, 1::2], floor[1::2, ::2] = plan[:, :, 0], plan[:, :, 1]
    return floor[np.ix_(_lines(rows), _lines(cols))] | (blueprint.loops == 1)


def _lone_posts(plan: Doors) -> NDArray[np.bool_]:
    """For each cell, whether no wall touches the post at its lower right."""
    lone = np.zeros(plan.shape[:2], np.bool_)
    lone[:-1, :-1] = plan[:-1, :-1, 0] & plan[1:, :-1, 0] & plan[:-1, :-1, 1] & plan[:-1, 1:, 1]
    return lone


def _lines(count: int) -> list[int]:
    """Cells and walls alternate, which fills an odd side. On an even one a middle line of walls is drawn twice."""
    if count % 2 or count == 2:
        return list(range(count))
    return sorted([*range(count - 1), (count // 2 - 1) | 1])


def _scattered_floor(rows: int, cols: int, blueprint: Blueprint, rng: Rng) -> Floor:
    floor = np.ones((rows, cols), np.bool_)
    _flip(floor, floor, int(_SCATTERED_BLOCKS * floor.size), rng)
    floor[0, 0] = floor[-1, -1] = True
    if shortest_path(Maze(grid=_grid(floor))) is None:
        floor.flat[_winding_path(rows, cols, rng)] = True
    _open_walls(floor, np.ones_like(floor), blueprint, rng)
    return floor


def _winding_path(rows: int, cols: int, rng: Rng) -> NDArray[np.intp]:
    return np.array(shortest_path(_thin_maze(carving.kruskal(rows, cols, rng), rows, cols)))


def _open_walls(is_open: NDArray[np.bool_], can_open: NDArray[np.bool_], blueprint: Blueprint, rng: Rng) -> None:
    """Opens walls in an order that the seed fixes, so that more loops only ever take walls away."""
    closed = can_open & ~is_open
    walls = int(closed.sum())
    count = int(np.ceil(blueprint.loops * walls)) if blueprint.openings is None else blueprint.openings
    if count > walls:
        raise InputError(f"This maze can have at most {walls:,} openings, but this asks for {shown(count)}.")
    _flip(is_open, closed, count, rng)


def _flip(marks: NDArray[np.bool_], among: NDArray[np.bool_], count: int, rng: Rng) -> None:
    marks.flat[carving.shuffled(np.flatnonzero(among), rng)[:count]] ^= True


def _grid(floor: Floor) -> tuple[str, ...]:
    codes = np.where(floor, ord(OPEN), ord(WALL)).astype(np.uint8)
    codes.flat[np.flatnonzero(floor)[[0, -1]]] = ord(START), ord(GOAL)
    return rows_of(codes)


def _thin_maze(doors: Doors, rows: int, cols: int) -> Maze:
    walls = ~doors.reshape(rows, cols, 2)
    return Maze(grid=_grid(np.ones((rows, cols), np.bool_)), thin=thin_rows(walls[:, :, 0], walls[:, :, 1]))
