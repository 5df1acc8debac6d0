"""A cell that a student inspects, while the lecturer inspects another one or none."""

from fabl.classroom.shared_frames import DETAIL, SharedFrame
from fabl.lab.commands import Why
from fabl.lab.views.inspection import Inspection, finite, inspect
from fabl.lab.views.picture import FINAL_IS_FRESH, FINAL_SHIFT
from fabl.race.race import Race
from fabl.race.stepper import replay

# A tenth of a second or so. Each cell that someone inspects costs a replay.
_MOST_WORK = 5_000_000


def can_replay(frame: SharedFrame) -> bool:
    return not frame.playing and frame.work is not None and frame.work <= _MOST_WORK


def values_alone(frame: SharedFrame, cell: int, why: Why | None) -> list[Inspection]:
    """For each pane. A frame has every value, but only a replay finds the updates that made them."""
    if frame.playing:
        note = "Its updates are shown while the race is paused."
    else:
        note = "Finding its updates…" if can_replay(frame) else "To see its updates, explore a copy of the race."
    inspections: list[Inspection] = []
    for pane, (facts, planes) in enumerate(zip(frame.race["panes"], frame.planes, strict=True)):
        arrows = planes["arrows"].item(cell)
        final, action = arrows >> FINAL_SHIFT & 7, why.action if why and why.pane == pane else None
        inspections.append(
            {
                "cell": cell,
                "action": action,
                "q": finite(planes["values"][4 * cell : 4 * cell + 4].tolist()),
                "best_q": None,
                "details": {
                    name.removeprefix(DETAIL): finite(plane.reshape(len(planes["arrows"]), -1)[cell].tolist())
                    for name, plane in planes.items()
                    if name.startswith(DETAIL)
                },
                "visits": planes["visit_counts"].item(cell),
                "final": final - 1 if final else None,
                "final_is_fresh": bool(arrows & FINAL_IS_FRESH),
                "last_update": None,
                "updates": None if action is None else [],
                "all_listed": False,
                "known_since": facts["steps"],
                "forgotten_at": None,
                "note": note,
            }
        )
    return inspections


def with_updates(frame: SharedFrame, cell: int, why: Why | None) -> list[Inspection]:
    race = Race(frame.recipe())
    race.watch(cell)
    replay(race, frame.moment)
    return [inspect(race, pane, cell, why, None) for pane in range(len(race.agents))]
