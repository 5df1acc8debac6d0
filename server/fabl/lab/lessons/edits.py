"""A step's `edit`: new contents for some cells of the maze, by row and column, and new rules."""

from typing import Annotated

from pydantic import Field

from fabl.errors import InputError, Model
from fabl.maze.model import CLIFF, GOAL, HOLE, OPEN, START, WALL, Maze, Reward, Rules
from fabl.race.recipe import Edit
from fabl.wording import shown

Number = Annotated[int, Field(ge=1, strict=True)]
"""Panes, rows, columns and choices count from 1, as the page does."""
Place = tuple[Number, Number]


def cell_at(place: Place, maze: Maze) -> int:
    row, col = place
    if row > maze.rows or col > maze.cols:
        raise InputError(f"Row {shown(row)}, column {shown(col)} lies outside the {maze.rows} × {maze.cols} maze.")
    return (row - 1) * maze.cols + col - 1


class MazeEdit(Model):
    walls: tuple[Place, ...] = ()
    open: tuple[Place, ...] = ()
    goals: tuple[Place, ...] = ()
    holes: tuple[Place, ...] = ()
    cliffs: tuple[Place, ...] = ()
    start: Place | None = None
    rewards: tuple[tuple[Number, Number, Reward], ...] = ()
    rules: Rules | None = None
    """Only those that are given change."""

    def change_to(self, maze: Maze) -> Edit:
        painted = {WALL: self.walls, OPEN: self.open, GOAL: self.goals, HOLE: self.holes, CLIFF: self.cliffs}
        cells: dict[int, str] = {}
        for symbol, places in (painted | {START: (self.start,) if self.start else ()}).items():
            for place in places:
                if cells.setdefault(cell_at(place, maze), symbol) != symbol:
                    raise InputError(f"'edit' makes row {place[0]}, column {place[1]} into two different things.")
        if self.start:
            cells.setdefault(maze.require_ends(), OPEN)
        rewards = [(cell_at((row, col), maze), reward) for row, col, reward in self.rewards]
        rules = self.rules and maze.rules.model_copy(update=self.rules.model_dump(exclude_unset=True))
        return Edit.model_validate({"cells": list(cells.items()), "rewards": rewards, "rules": rules})
