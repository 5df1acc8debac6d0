"""A run as people keep it: a recipe, a moment and a view. Links and files both hold one."""

from typing import Literal, Self

from pydantic import Field, model_validator

from fabl.documents import check_length, read_json
from fabl.errors import InputError, Model, reading_a_file
from fabl.lab.commands import ScaleChoice, Why
from fabl.lab.playback import Speed
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.maze.model import MAX_SIDE
from fabl.palette import style_numbers
from fabl.race.recipe import OWN_RULE, Cell, CurrentCatalogue, Moment, PaneIndex, Recipe, built_in_catalogue, check_pane
from fabl.race.stepper import Clock
from fabl.wording import shown

VERSION = 4
_NEW_IN_VERSION_2 = ("scale", "one_scale", "numbers")
MEASURES_OF_VERSION_4 = ("total", "error")
# It must fit in one message to the race's socket.
MAX_RUN_BYTES = 6 * 2**20


class Camera(Model):
    zoom: float = Field(default=1, ge=1, le=10_000)
    row: float = Field(default=0, ge=-MAX_SIDE, le=2 * MAX_SIDE)
    col: float = Field(default=0, ge=-MAX_SIDE, le=2 * MAX_SIDE)


class View(Model):
    """What the page shows. It never alters a result."""

    fill: Literal["heat", "wedges", "visits", "none"] = "heat"
    arrows: Literal["auto", "policy", "final", "none"] = "auto"
    scale: ScaleChoice = "auto"
    one_scale: bool = False
    numbers: bool = True
    route: bool = True
    trail: bool = True
    workings: bool = True
    truth: bool = False
    measure: Literal["steps", "route", "reward", "total", "error"] = "steps"
    clock: Clock = "steps"
    speed: Speed = 250
    cell: Cell | None = None
    why: Why | None = None
    camera: Camera = Camera()
    consulted: PaneIndex | None = None
    """The pane whose diagnosis is shown."""


class SavedRun(Model):
    format: Literal["fabl-run"] = "fabl-run"
    version: Literal[1, 2, 3, 4] = 1
    recipe: Recipe
    moment: Moment | None = None
    """None is the beginning."""
    furthest: Moment | None = None
    """How far the run had got, if it has been rewound."""
    view: View = View()
    caption: str = Field(default="", max_length=500)
    controls: Literal["all", "playback", "none"] = "all"

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.recipe.check_moments(self.moment, self.furthest)
        if self.view.cell is not None and self.view.cell >= self.recipe.maze.size:
            raise InputError("The inspected cell lies outside the maze.")
        if self.view.why:
            check_pane(self.view.why.pane, self.recipe.panes)
        return self

    def completed(self, catalogue: Catalogue = LEARNERS) -> "SavedRun":
        """With every setting written out, so that it never depends on a later release's defaults."""
        for name in self.recipe.learner_names:
            if name not in catalogue and not (name == OWN_RULE and self.recipe.has_own_rule):
                raise InputError(
                    f"It needs a learner called {shown(name)}, which this lab lacks. "
                    "If that is someone's own rule, it opens only in a lab that was started with the rule's file."
                )
        view = self.view if "view" in self.model_fields_set else self._usual_view(catalogue)
        return self.model_copy(update={"recipe": self.recipe.completed(catalogue), "view": view})

    def _usual_view(self, catalogue: Catalogue) -> View:
        """With the curve that the page would choose."""
        if all(name in catalogue and catalogue[name].predicts for name in self.recipe.learner_names):
            return View(measure="error")
        return View(measure="total") if self.recipe.maze.rules.endless else View()


def write_run(saved: SavedRun, catalogue: Catalogue = LEARNERS) -> bytes:
    """In the oldest version that can hold it, so that an older lab opens it too."""
    saved = saved.completed(catalogue)
    unused = {name for name in _NEW_IN_VERSION_2 if getattr(saved.view, name) == getattr(View(), name)}
    names = saved.recipe.learner_names
    usual_styles = style_numbers(names, saved.recipe.styles) == style_numbers(names)
    has_code = saved.recipe.has_own_rule
    needs = {
        1: True,
        2: not usual_styles or len(unused) < len(_NEW_IN_VERSION_2),
        3: has_code,
        4: saved.recipe.maze_version > 1 or saved.view.measure in MEASURES_OF_VERSION_4,
    }
    version = max(version for version, needed in needs.items() if needed)
    whole = saved.model_copy(update={"version": version})
    absent = {name for name, needed in (("styles", not usual_styles), ("code", has_code)) if not needed}
    data = whole.model_dump_json(exclude={"view": unused, "recipe": absent}).encode()
    check_length("This run", data, MAX_RUN_BYTES)
    return data


def read_run(data: bytes, current_catalogue: CurrentCatalogue = built_in_catalogue) -> SavedRun:
    document = read_json(data, "fabl-run", VERSION, MAX_RUN_BYTES)
    with reading_a_file():
        saved = SavedRun.model_validate(document)
        catalogue = current_catalogue(saved.recipe)
        return saved.model_copy(update={"recipe": saved.recipe.without_lost_settings(catalogue)}).completed(catalogue)
