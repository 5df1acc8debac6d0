"""A room at one moment: who may vote, and what each page may know."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypedDict

from fabl.classroom import limits
from fabl.classroom.screen import Poll, Screen
from fabl.errors import InputError
from fabl.race.recipe import Moment, reached

Status = Literal["open", "ended", "unknown", "taken-over"]
"""A page whose key is wrong is told that the room is unknown."""
_ONLY_ON_THE_PROJECTOR = (
    "This race uses “My own rule”, which runs in the lecturer's browser. Only the projector shows it."
)


class Tally(TypedDict):
    revealed: bool
    votes: int | None
    """Until it is revealed, only for the lecturer."""
    counts: list[tuple[int, int]] | None
    """Each choice that has votes, and how many. Nobody gets these until it is revealed."""
    mine: int | None


class RoomState(TypedDict):
    status: Status
    screen: Screen | None
    tallies: dict[str, Tally]
    """Of the screen's polls."""
    students: int | None
    """How many browsers are connected. Only for the lecturer."""
    has_lecturer: bool
    no_race: str | None
    """Why students cannot be shown the race."""


@dataclass(frozen=True)
class Room:
    ended: bool = False
    leader: str | None = None
    """The fingerprint of the tab that leads it."""
    screen: Screen | None = None
    revealed: frozenset[str] = frozenset()
    votes: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """For each of the screen's polls, by voter."""
    students: int = 0
    has_lecturer: bool = False

    @property
    def polls(self) -> tuple[Poll, ...]:
        return self.screen.polls if self.screen else ()

    def may_show(self, moment: Moment) -> bool:
        """Whether students may see the race at that moment. Past an open question, it would give the answer away."""
        if self.ended or not self.screen or self.screen.own_rule:
            return False
        return all(len(poll.moment) == len(moment) and reached(moment, poll.moment) for poll in self._open_polls)

    def check_vote(self, voter: str, poll_id: str, choice: int) -> None:
        votes = self.votes.get(poll_id, {})
        if votes.get(voter) == choice:
            return  # a page that lost its connection sends it again, and must not hear that it was not counted
        if self.ended:
            raise InputError("This class has ended, so your answer was not counted.")
        poll = next((poll for poll in self._open_polls if poll.id == poll_id), None)
        if poll is None:
            raise InputError("This question is closed, so your answer was not counted.")
        if choice >= poll.options:
            raise InputError("That is not one of the possible answers.")
        if voter not in votes and len(votes) >= limits.MAX_STUDENTS:
            raise InputError(f"A question takes at most {limits.MAX_STUDENTS} answers, so yours was not counted.")

    def for_student(self, voter: str, no_race: str | None) -> RoomState:
        screen = None if self.ended else self._screen_without_answers
        tallies = {poll.id: self._tally(poll, voter) for poll in (screen.polls if screen else ())}
        return self._state(screen, tallies, None, no_race)

    def for_lecturer(self, tab: str, no_race: str | None) -> RoomState:
        if tab != self.leader:
            return without_a_room("taken-over")
        return self._state(
            self.screen, {poll.id: self._tally(poll, None) for poll in self.polls}, self.students, no_race
        )

    def _state(
        self, screen: Screen | None, tallies: dict[str, Tally], students: int | None, no_race: str | None
    ) -> RoomState:
        return {
            "status": "ended" if self.ended else "open",
            "screen": screen,
            "tallies": tallies,
            "students": students,
            "has_lecturer": self.has_lecturer,
            "no_race": _ONLY_ON_THE_PROJECTOR if screen and screen.own_rule else no_race,
        }

    def _tally(self, poll: Poll, voter: str | None) -> Tally:
        votes, revealed = self.votes.get(poll.id, {}), poll.id in self.revealed
        return {
            "revealed": revealed,
            "votes": len(votes) if revealed or voter is None else None,
            "counts": self._counts[poll.id] if revealed else None,
            "mine": None if voter is None else votes.get(voter),
        }

    @cached_property
    def _open_polls(self) -> list[Poll]:
        return [poll for poll in self.polls if poll.id not in self.revealed]

    @cached_property
    def _counts(self) -> dict[str, list[tuple[int, int]]]:
        return {poll.id: sorted(Counter(self.votes.get(poll.id, {}).values()).items()) for poll in self.polls}

    @cached_property
    def _screen_without_answers(self) -> Screen | None:
        if not self.screen or not self._open_polls:
            return self.screen
        polls = [poll if poll.id in self.revealed else poll.model_copy(update={"answer": None}) for poll in self.polls]
        return self.screen.model_copy(update={"polls": tuple(polls)})


def without_a_room(status: Status) -> RoomState:
    return {"status": status, "screen": None, "tallies": {}, "students": None, "has_lecturer": False, "no_race": None}
