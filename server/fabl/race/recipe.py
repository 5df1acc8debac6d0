"""A run is a pure function of its recipe: the maze, the learners, the seed and the changes made on the way."""

from collections.abc import Callable, Sized
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from fabl.chance import MAX_SEED
from fabl.errors import InputError, Model, within
from fabl.learning.agent import MAX_EPISODES, MAX_STEPS
from fabl.learning.catalogue import LEARNERS, Catalogue
from fabl.learning.defaults import resolve
from fabl.maze.model import LAYERS, Maze, Noise, PaintedMoves, Portal, Reward, Rules, Wind, checked_moves, unless_used
from fabl.settings import Settings
from fabl.wording import shown

MAX_PANES = 4
# The paper's three learners have styles 0 to 2, and each pane may need a free one.
LAST_STYLE = 2 + MAX_PANES
MAX_CHANGES = 10_000
# Over all changes. A recipe with this many still fits in one message.
MAX_ENTRIES = 350_000
TOO_MANY_CHANGES = f"A race holds at most {MAX_CHANGES:,} changes, of {MAX_ENTRIES:,} cells in all."
DEFAULT_EPISODES = 1000
OWN_RULE = "my-rule"
"""The learner whose code the recipe itself carries."""
MOST_CODE_BYTES = 100_000

Moment = Annotated[tuple[Annotated[int, Field(ge=0, le=MAX_STEPS)], ...], Field(max_length=MAX_PANES)]
"""One step count for each pane."""
PaneIndex = Annotated[int, Field(ge=0, lt=MAX_PANES)]
Cell = Annotated[int, Field(ge=0)]
Driver = Literal["own", "hand"] | PaneIndex
"""Who picks the actions: each learner for itself, a person, or one pane for all."""


CurrentCatalogue = Callable[["Recipe"], Catalogue]
"""Gives a recipe's learners as they are now. Students' files among them are read again first."""


def built_in_catalogue(_recipe: "Recipe") -> Catalogue:
    return LEARNERS


def _some_moves(moves: str) -> str:
    if letters := checked_moves(moves):
        return letters
    raise InputError("A walk needs at least one of the moves U, R, D and L, but this has none.")


def _short_code(code: str) -> str:
    if len(code.encode()) > MOST_CODE_BYTES:
        raise InputError(f"A rule may have at most {MOST_CODE_BYTES:,} bytes.")
    return code


Moves = Annotated[str, Field(max_length=100_000), AfterValidator(_some_moves)]
RuleCode = Annotated[str, AfterValidator(_short_code)]


class Pane(Model):
    learner: str
    settings: Settings = Field(default={}, max_length=64)
    chosen: tuple[str, ...] | None = Field(default=None, max_length=64)
    """The settings that someone picked. The others are defaults, which are chosen again for a new maze."""

    def completed(self, maze: Maze, catalogue: Catalogue = LEARNERS) -> "Pane":
        """With every setting checked and present."""
        chosen = self.settings if self.chosen is None else [name for name in self.chosen if name in self.settings]
        settings = resolve(catalogue.named(self.learner), maze, self.settings)
        return Pane(learner=self.learner, settings=settings, chosen=tuple(sorted(set(chosen))))

    def without_defaults(self) -> "Pane":
        return Pane(learner=self.learner, settings={name: self.settings[name] for name in self.chosen or ()})


class Edit(Model):
    """New contents for some cells, and perhaps new rules. What was learnt is kept."""

    kind: Literal["edit"] = "edit"
    at: Moment = ()
    cells: tuple[tuple[Cell, Literal[".", "#", "S", "G", "H", "C"]], ...] = ()
    thin: tuple[tuple[Cell, Literal[0, 1, 2, 3]], ...] = ()
    rewards: tuple[tuple[Cell, Reward | None], ...] = ()
    """In this and the other `LAYERS`, None takes a cell's value away."""
    noise: tuple[tuple[Cell, Noise | None], ...] = unless_used(())
    wind: tuple[tuple[Cell, Wind | None], ...] = unless_used(())
    portals: tuple[tuple[Cell, Portal | None], ...] = unless_used(())
    policy: tuple[tuple[Cell, PaintedMoves | None], ...] = unless_used(())
    rules: Rules | None = None


class Tune(Model):
    kind: Literal["tune"] = "tune"
    at: Moment = ()
    pane: PaneIndex
    settings: Settings = Field(max_length=64)


class Forget(Model):
    kind: Literal["forget"] = "forget"
    at: Moment = ()
    pane: PaneIndex


class Drive(Model):
    kind: Literal["drive"] = "drive"
    at: Moment = ()
    driver: Driver


class Walk(Model):
    """Moves made by hand."""

    kind: Literal["walk"] = "walk"
    at: Moment = ()
    moves: Moves


Change = Annotated[Edit | Tune | Forget | Drive | Walk, Field(discriminator="kind")]


class Recipe(Model):
    model_config = ConfigDict(title="race")

    version: Literal[1] = 1
    maze: Maze
    panes: tuple[Pane, ...] = Field(min_length=1, max_length=MAX_PANES)
    seed: int = Field(default=1, ge=0, le=MAX_SEED)
    changes: tuple[Change, ...] = Field(default=(), max_length=MAX_CHANGES)
    episodes: int = Field(default=DEFAULT_EPISODES, ge=1, le=MAX_EPISODES)
    """Where each pane finishes. It never alters a step."""
    styles: tuple[Annotated[int, Field(ge=0, le=LAST_STYLE)] | None, ...] = Field(default=(), max_length=MAX_PANES)
    """The colour and dash that each pane keeps while others come and go; see `palette.style_numbers`."""
    code: RuleCode | None = None
    """Python for the panes of `OWN_RULE`. To hold it is not to run it: see homework/carried.py."""

    @model_validator(mode="after")
    def _changes_in_order(self) -> Self:
        if sum(map(size_of, self.changes)) > MAX_ENTRIES:
            raise InputError(TOO_MANY_CHANGES)
        last = self.beginning
        for number, change in enumerate(self.changes, start=1):
            if len(change.at) != len(self.panes) or not reached(last, change.at):
                raise InputError(f"Change {number} needs a step count for each pane, none before the last change's.")
            last = change.at
        return self

    @property
    def beginning(self) -> Moment:
        return (0,) * len(self.panes)

    @property
    def learner_names(self) -> list[str]:
        return [pane.learner for pane in self.panes]

    @property
    def has_own_rule(self) -> bool:
        return self.code is not None and OWN_RULE in self.learner_names

    @property
    def maze_version(self) -> int:
        """The newest version of our maze format that its maze needs at any time."""
        edits = [change for change in self.changes if isinstance(change, Edit)]
        newer = any(e.noise or e.wind or e.portals or e.policy or (e.rules and e.rules.version > 1) for e in edits)
        return 2 if newer else self.maze.version

    def completed(self, catalogue: Catalogue = LEARNERS) -> "Recipe":
        """Only its code knows an own rule's settings. If the catalogue lacks that rule, they stay as they are."""
        self.maze.require_ends()
        unknown = OWN_RULE if self.has_own_rule and OWN_RULE not in catalogue else None
        panes = completed_panes(self.panes, self.maze, catalogue, unknown)
        return self.model_copy(update={"panes": panes, "code": self.code if self.has_own_rule else None})

    def without_lost_settings(self, catalogue: Catalogue) -> "Recipe":
        """A student's file may have lost a setting since the recipe was made. The recipe must still open."""
        known = {
            pane: {setting.name for setting in catalogue[name].settings}
            for pane, name in enumerate(self.learner_names)
            if name in catalogue and catalogue[name].file_version is not None
        }
        if not known:
            return self

        def kept(pane: int, settings: Settings) -> dict[str, Settings]:
            return {"settings": {name: value for name, value in settings.items() if name in known.get(pane, settings)}}

        panes = tuple(pane.model_copy(update=kept(index, pane.settings)) for index, pane in enumerate(self.panes))
        changes = tuple(
            change.model_copy(update=kept(change.pane, change.settings)) if isinstance(change, Tune) else change
            for change in self.changes
        )
        return self.model_copy(update={"panes": panes, "changes": changes})

    def check_moments(self, *moments: Moment | None) -> None:
        if any(moment is not None and len(moment) != len(self.panes) for moment in moments):
            raise InputError(f"A moment needs a step count for each of the {len(self.panes)} panes.")


def completed_panes(
    panes: tuple[Pane, ...], maze: Maze, catalogue: Catalogue = LEARNERS, but: str | None = None
) -> tuple[Pane, ...]:
    completed = []
    for number, pane in enumerate(panes, start=1):
        with within(f"learner {number}"):
            completed.append(pane if pane.learner == but else pane.completed(maze, catalogue))
    return tuple(completed)


def check_pane(index: int, panes: Sized) -> None:
    if index >= len(panes):
        raise InputError(f"There is no pane {shown(index + 1)}; the race has {len(panes)}.")


def size_of(change: Change) -> int:
    """In entries, each of which is about as long as one edited cell in JSON."""
    if isinstance(change, Edit):
        return len(change.cells) + len(change.thin) + 3 * sum(len(getattr(change, layer)) for layer in LAYERS)
    return len(change.moves) // 12 if isinstance(change, Walk) else 0


def reached(earlier: Moment, later: Moment) -> bool:
    return all(first <= second for first, second in zip(earlier, later, strict=True))
