"""What a page may ask of its race."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, TypeAdapter, model_validator

from fabl.errors import Model
from fabl.lab.playback import Speed
from fabl.learning.agent import MAX_EPISODES, MAX_STEPS
from fabl.race.recipe import MAX_PANES, Cell, Change, Moment, PaneIndex, Recipe
from fabl.race.stepper import Clock

Layer = Literal["wedges", "visits", "truth", "workings"]
"""What is sent only on request. Heat, arrows, route and trail always are."""
ScaleChoice = Literal["auto", "linear", "log"]
"""The automatic scale is logarithmic, but linear for confidence, negative values, and values of similar size."""
RoomCode = Annotated[str, Field(pattern=r"^[A-Z0-9]{1,16}$")]
Secret = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{16,64}$")]


class Numbered(Model):
    id: int = Field(default=0, ge=0, lt=2**53)
    """Each frame names the last command that it reflects."""


class Open(Numbered):
    type: Literal["open"]
    recipe: Recipe
    moment: Moment | None = None
    furthest: Moment | None = None
    """How far the run had got, if it was rewound; its curve is replayed that far."""

    @model_validator(mode="after")
    def _moments_fit(self) -> Self:
        self.recipe.check_moments(self.moment, self.furthest)
        return self


class Play(Numbered):
    type: Literal["play"]
    until: Moment | None = None
    """Pause there, as a lesson does."""


class Pause(Numbered):
    """It also stops a long episode, but waits for a replay."""

    type: Literal["pause"]


class Cancel(Numbered):
    """Stop a long replay where it is."""

    type: Literal["cancel"]


class Pace(Numbered):
    type: Literal["pace"]
    speed: Speed
    clock: Clock


class Step(Numbered):
    type: Literal["step"]
    back: bool = False


class Episode(Numbered):
    type: Literal["episode"]


class Continue(Numbered):
    """Move the finish line ten times further."""

    type: Literal["continue"]


class Seek(Numbered):
    """Go to a place on the timeline: a time on the race's clock, a number of episodes, or one pane's step."""

    type: Literal["seek"]
    axis: Clock | PaneIndex = "steps"
    to: float = Field(ge=0, le=max(MAX_PANES * MAX_STEPS, MAX_EPISODES))


class MakeChange(Numbered):
    """Make a change now. Its `at` is filled in."""

    type: Literal["change"]
    change: Change


class Broadcast(Numbered):
    """From now on, show this race to a class, if that tab leads it. With no room, stop."""

    type: Literal["broadcast"]
    room: RoomCode | None
    tab: Secret


class Why(Model):
    pane: PaneIndex
    action: int = Field(ge=-1, le=3)
    """-1 asks about the cell's own value, V."""


class Block(Model):
    """A rectangle of cells: the first row and column in it, and the first past it."""

    rows: tuple[NonNegativeInt, NonNegativeInt]
    cols: tuple[NonNegativeInt, NonNegativeInt]


class SetView(Numbered):
    """What the page draws. Only that is sent."""

    type: Literal["look"] = "look"
    layers: frozenset[Layer] = frozenset()
    scale: ScaleChoice = "auto"
    one_scale: bool = False
    numbered: Block | None = None
    """The cells whose values, or counts of visits, are sent in full."""
    cell: Cell | None = None
    why: Why | None = None
    hidden: bool = False
    """A hidden page's race waits, and costs nothing."""


Command = Annotated[
    Open | Play | Pause | Cancel | Pace | Step | Episode | Continue | Seek | MakeChange | Broadcast | SetView,
    Field(discriminator="type"),
]
COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
