"""What the lecturer's page shows beside the race: its layers, a lesson's words, and the questions."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from fabl.errors import InputError, Model
from fabl.lab.lessons.markup import Text
from fabl.lab.saved import View
from fabl.maze.model import MAX_SIDE
from fabl.race.recipe import Cell, Moment, PaneIndex

PollId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_:-]{1,80}$")]
Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]


class Poll(Model):
    """A question to the class. A vote is the number of a choice or, if it has a grid, of a cell."""

    id: PollId
    text: Text
    choices: tuple[Text, ...] = Field(default=(), max_length=5)
    grid: tuple[Side, Side] | None = None
    """The maze's rows and columns."""
    pane: PaneIndex | None = None
    """The one that it asks about."""
    moment: Moment
    """Until it is revealed, students see nothing of the race after this."""
    answer: tuple[Cell, ...] | None = None
    """The right votes, once they are to be marked. It is empty after a race that nobody has won."""

    @model_validator(mode="after")
    def _has_options(self) -> Self:
        if bool(self.choices) == bool(self.grid):
            raise InputError("A question needs either choices or a grid.")
        return self

    @property
    def options(self) -> int:
        return self.grid[0] * self.grid[1] if self.grid else len(self.choices)


class LessonWords(Model):
    title: str = Field(max_length=80)
    place: str = Field(max_length=40)
    text: Text


class Screen(Model):
    view: View = View()
    caption: str = Field(default="", max_length=500)
    lesson: LessonWords | None = None
    polls: tuple[Poll, ...] = Field(default=(), max_length=2)
    """The last is the current one. Any other is the question before it, while that is marked."""
    own_rule: bool = False
    """Whether the race has “My own rule”, which runs in the lecturer's browser, where the server cannot see it."""
