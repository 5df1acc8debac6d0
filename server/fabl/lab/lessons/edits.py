"""A step's `edit`: new contents for some cells of the maze, by row and column, and new rules."""

from typing import Annotated, Any

from pydantic import Field, field_serializer

from fabl.errors import InputError, Model
from fabl.maze.model import CLIFF, GOAL, HOLE, LAYERS, OPEN, START, WALL, Maze, Noise, PaintedMoves, Reward, Rules, Wind
from fabl.race.recipe import Edit
from fabl.wording import shown

Number = Annotated[int, Field(ge=1, strict=True)]
"""Panes, rows, columns and choices count from 1, as the page does."""
Place = tuple[Number, Number]
_NEW_IN_VERSION_3 = {"noise", "wind", "portals", "policy", "clear", "bump_reward", "endless"}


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
    noise: tuple[tuple[Number, Number, Noise], ...] = ()
    wind: tuple[tuple[Number, Number, Wind], ...] = ()
    portals: tuple[tuple[Number, Number, Number, Number, Reward], ...] = ()
    policy: tuple[tuple[Number, Number, PaintedMoves], ...] = ()
    clear: tuple[Place, ...] = ()
    """These cells first lose what they have in the five layers above."""
    rules: Rules | None = None
    """Only those that are given change."""

    @field_serializer("rules")
    def _given_rules(self, rules: Rules | None) -> dict[str, Any]:
        """`Rules` itself would leave out an `endless = false`."""
        return {name: value for name, value in rules if name in rules.model_fields_set} if rules else {}

    @property
    def needs_version_3(self) -> bool:
        return not _NEW_IN_VERSION_3.isdisjoint([*self.model_fields_set, *self._given_rules(self.rules)])

    def change_to(self, maze: Maze) -> Edit:
        painted = {WALL: self.walls, OPEN: self.open, GOAL: self.goals, HOLE: self.holes, CLIFF: self.cliffs}
        cells: dict[int, str] = {}
        for symbol, places in (painted | {START: (self.start,) if self.start else ()}).items():
            for place in places:
                if cells.setdefault(cell_at(place, maze), symbol) != symbol:
                    raise InputError(f"'edit' makes row {place[0]}, column {place[1]} into two different things.")
        if self.start:
            cells.setdefault(maze.require_ends(), OPEN)
        layers = {layer: self._entries(layer, maze) for layer in LAYERS}
        rules = self.rules and maze.rules.model_copy(update=self._given_rules(self.rules))
        return Edit.model_validate({"cells": list(cells.items()), **layers, "rules": rules})

    def _entries(self, layer: str, maze: Maze) -> list[tuple[int, object]]:
        given = getattr(self, layer)
        if layer == "portals":
            given = [(*portal[:2], (cell_at(portal[2:4], maze), portal[4])) for portal in given]
        cleared = {cell_at(place, maze) for place in self.clear}
        removed: list[tuple[int, object]] = [(cell, None) for cell, _ in getattr(maze, layer) if cell in cleared]
        return removed + [(cell_at((row, col), maze), value) for row, col, value in given]
