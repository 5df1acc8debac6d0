"""The changes of a race in order, and the one clock on which all its panes' moments lie.

The clock counts steps. Panes may stand at different steps when a change is made; then the clock takes
the one that ran furthest, and the others are taken to have waited for it.
"""

from bisect import bisect_right

from fabl.race.recipe import Change, Moment, reached, size_of


class Timeline:
    def __init__(self, beginning: Moment, changes: tuple[Change, ...]) -> None:
        self.changes: list[Change] = []
        # Entry n is the beginning of the stretch in which n changes have been made.
        self._moments, self._times, self._sizes = [beginning], [0], [0]
        for change in changes:
            self.append(change)

    @property
    def change_times(self) -> list[int]:
        return self._times[1:]

    @property
    def size(self) -> int:
        return self._sizes[-1]

    def size_of(self, applied: int) -> int:
        return self._sizes[applied]

    def append(self, change: Change) -> None:
        self._times.append(self.time_of(change.at, len(self.changes)))
        self._moments.append(change.at)
        self._sizes.append(self.size + size_of(change))
        self.changes.append(change)

    def keep(self, count: int) -> None:
        del self.changes[count:], self._moments[count + 1 :], self._times[count + 1 :], self._sizes[count + 1 :]

    def next_moment(self, applied: int) -> Moment | None:
        return self._moments[applied + 1] if applied < len(self.changes) else None

    def applied_by(self, moment: Moment) -> int:
        """A moment includes the changes made at it."""
        return bisect_right(self._moments, False, key=lambda at: not reached(at, moment)) - 1

    def time_ahead(self, pane: int, applied: int) -> int:
        return self._times[applied] - self._moments[applied][pane]

    def time_of(self, moment: Moment, applied: int) -> int:
        return max(steps + self.time_ahead(pane, applied) for pane, steps in enumerate(moment))

    def time_of_step(self, pane: int, step: int) -> int:
        """When that pane took that step."""
        applied = max(0, bisect_right(self._moments, step - 1, key=lambda at: at[pane]) - 1)
        return step + self.time_ahead(pane, applied)

    def moment_at(self, time: int, furthest: Moment) -> Moment:
        applied = bisect_right(self._times, time) - 1
        ends = self.next_moment(applied) or furthest
        return tuple(min(time - self.time_ahead(pane, applied), end, furthest[pane]) for pane, end in enumerate(ends))
