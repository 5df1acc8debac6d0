"""What one student's page is sent of the lecturer's race."""

from collections.abc import Callable
from typing import Any

from fabl.classroom.inspecting import can_replay, values_alone
from fabl.classroom.shared_frames import SharedFrame
from fabl.lab.commands import SetView, Why
from fabl.lab.live import Planes
from fabl.lab.views.inspection import Inspection

FindUpdates = Callable[[int, Why | None], list[Inspection] | None]
"""For a cell of the newest frame. None while they are not yet known."""


class StudentView:
    def __init__(self, find_updates: FindUpdates) -> None:
        self._find_updates = find_updates
        self._view = SetView()
        self._sent: SharedFrame | None = None
        self._stale = self._awaits_updates = False

    def look(self, view: SetView) -> None:
        self._view, self._stale = view, True
        if view.hidden:
            self._sent = None  # the page may show another race meanwhile

    def lacks(self, frame: SharedFrame) -> bool:
        view = self._view
        if view.hidden:
            return False
        if self._stale or frame is not self._sent:
            return True
        return self._awaits_updates and view.cell is not None and self._find_updates(view.cell, view.why) is not None

    def news(self, frame: SharedFrame) -> tuple[Any, list[Planes]]:
        """A `RaceFrame` and its planes. The page must be sent them."""
        view = self._view
        race, planes = frame.since(self._sent, view.numbered)
        self._sent, self._stale, self._awaits_updates = frame, False, False
        cell, why = view.cell, view.why
        if cell is not None and cell < frame.size[0] * frame.size[1] and (cell, why) != (frame.cell, frame.why):
            found = self._find_updates(cell, why) if can_replay(frame) else None
            self._awaits_updates = can_replay(frame) and not found
            pairs = zip(race["panes"], found or values_alone(frame, cell, why), strict=True)
            race = race | {"panes": [pane | {"inspection": inspection} for pane, inspection in pairs]}
        return race, planes
