"""A run as people keep it: a recipe, a moment and a view. Links and files both hold one."""

from typing import Literal, Self

from pydantic import Field, model_validator

from fabl.documents import check_length, read_json
from fabl.errors import InputError, Model, reading_a_file
from fabl.homework.files import fitted_to_saved
from fabl.lab.commands import Why
from fabl.lab.playback import Speed
from fabl.learning.catalogue import LEARNERS
from fabl.maze.model import MAX_SIDE
from fabl.race.pacing import Clock
from fabl.race.recipe import Cell, Moment, PaneIndex, Recipe
from fabl.wording import shown

VERSION = 1
# It must fit in one message to the race's socket.
MAX_RUN_BYTES = 6 * 2**20


class Camera(Model):
    zoom: float = Field(default=1, ge=1, le=10_000)
    row: float = Field(default=0, ge=-MAX_SIDE, le=2 * MAX_SIDE)
    col: float = Field(default=0, ge=-MAX_SIDE, le=2 * MAX_SIDE)


class View(Model):
    """What is on show. It never alters a result."""

    fill: Literal["heat", "wedges", "visits", "none"] = "heat"
    arrows: Literal["auto", "policy", "final", "none"] = "auto"
    route: bool = True
    trail: bool = True
    workings: bool = True
    truth: bool = False
    measure: Literal["steps", "route", "reward"] = "steps"
    clock: Clock = "steps"
    speed: Speed = 250
    cell: Cell | None = None
    why: Why | None = None
    camera: Camera = Camera()
    consulted: PaneIndex | None = None
    """The pane whose diagnosis is on show."""


class SavedRun(Model):
    format: Literal["fabl-run"] = "fabl-run"
    version: Literal[1] = 1
    recipe: Recipe
    moment: Moment | None = None
    """None is the beginning."""
    furthest: Moment | None = None
    """How far the run had got, if it stands rewound."""
    view: View = View()
    caption: str = Field(default="", max_length=500)
    controls: Literal["all", "playback", "none"] = "all"

    @model_validator(mode="after")
    def _check(self) -> Self:
        panes = len(self.recipe.panes)
        if any(moment is not None and len(moment) != panes for moment in (self.moment, self.furthest)):
            raise InputError(f"A moment needs a step count for each of the {panes} panes.")
        if self.view.cell is not None and self.view.cell >= self.recipe.maze.size:
            raise InputError("The inspected cell lies outside the maze.")
        if self.view.why and self.view.why.pane >= panes:
            raise InputError(f"There is no pane {self.view.why.pane + 1}.")
        return self

    def completed(self) -> "SavedRun":
        """With every setting written out, so that it never leans on a later release's defaults."""
        require_learners(self.recipe)
        return self.model_copy(update={"recipe": self.recipe.completed()})


def require_learners(recipe: Recipe) -> None:
    for pane in recipe.panes:
        if pane.learner not in LEARNERS:
            raise InputError(
                f"It needs a learner called {shown(pane.learner)}, which this server lacks. "
                "If that is someone's own rule, start the server with --learner and the rule's file."
            )


def write_run(saved: SavedRun) -> bytes:
    data = saved.completed().model_dump_json().encode()
    check_length("This run", data, MAX_RUN_BYTES)
    return data


def read_run(data: bytes) -> SavedRun:
    document = read_json(data, "fabl-run", VERSION, MAX_RUN_BYTES)
    with reading_a_file():
        saved = SavedRun.model_validate(document)
        return saved.model_copy(update={"recipe": fitted_to_saved(saved.recipe)}).completed()
