"""What a page may ask of its room. It says who it is, once, before anything else."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from fabl.classroom.screen import PollId, Screen
from fabl.lab.commands import Numbered, Secret, SetView
from fabl.race.recipe import Cell


class Join(Numbered):
    type: Literal["join"]
    voter: Secret
    """The browser makes it up, and keeps it."""


class Vote(Numbered):
    """It replaces this browser's earlier vote."""

    type: Literal["vote"]
    poll: PollId
    choice: Cell


class Lead(Numbered):
    type: Literal["lead"]
    key: Secret
    """Given only to the browser that started the room."""
    tab: Secret
    """Each page makes up its own. One page leads at a time."""
    takes_over: bool = False
    """A page that only reconnects must not take the room back from a newer one."""


class Show(Numbered):
    type: Literal["show"]
    screen: Screen


class Reveal(Numbered):
    """Ends the voting for good, and shows everybody the counts."""

    type: Literal["reveal"]
    poll: PollId


class End(Numbered):
    type: Literal["end"]
    ended: bool = True
    """False undoes it."""


Command = Annotated[Join | Vote | SetView | Lead | Show | Reveal | End, Field(discriminator="type")]
"""Of `SetView`, a student's `numbered`, `hidden`, `cell` and `why` count. With no cell, the lecturer's is sent."""
COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
