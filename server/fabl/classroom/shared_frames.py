"""The lecturer's race as students get it. It is computed once, and holds nothing of what comes after its moment.

It travels as named *parts*, so that only those that have changed need to be stored and read. Any frame can be shown
without those before it, so a latecomer or a slow phone simply gets the newest.
"""

import operator
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import count, takewhile
from typing import Any, TypedDict

import numpy as np
from pydantic_core import from_json, to_json

from fabl.classroom.limits import MAX_CELLS
from fabl.lab.commands import Block, SetView, Why
from fabl.lab.lessons.moments import changes_by
from fabl.lab.live import Planes
from fabl.lab.views.frames import FrameBuilder, RaceFrame, cells_in, changes_from
from fabl.lab.views.inspection import details_of
from fabl.learning.agent import EVERY_STATE
from fabl.race.curve import COLUMNS
from fabl.race.race import Race
from fabl.race.recipe import Change, Moment, Recipe

Parts = Mapping[str, bytes]

HEAD = "head"
_BLOCK_BYTES = 8192
_NEWS_KEPT = 32
# What a page needs only once, or when it changes.
_SELDOM = ("recipe", "learners", "world", "cast")
# Only a student who inspects a cell, or has room for numbers, is sent some of these.
DETAIL = "detail_"
"""Begins the name of a plane of `details_of`."""
_KEPT_BACK = ("values", "visit_counts", DETAIL)
_TOO_LARGE = f"A class can follow a maze of at most {MAX_CELLS:,} cells, so only the projector shows this one."


class _Head(TypedDict):
    playing: bool
    holding: bool
    race: Any
    planes: list[dict[str, tuple[str, int]]]
    """For each pane and plane, its type and how many blocks it has."""
    size: tuple[int, int]
    cell: int | None
    why: Any
    work: int | None
    """What a replay to this moment costs. None if a pane runs someone's own code."""


class PartsBuilder:
    """Builds the parts of one race."""

    def __init__(self, race: Race) -> None:
        self.race, self._frames = race, FrameBuilder(race)
        self._seldom: dict[str, bytes] = {}
        self._changes: tuple[Change, ...] | None = None

    def parts(self, view: SetView, close_up: bool, playing: bool, holding: bool) -> Parts:
        race, maze = self.race, self.race.setup.maze
        if maze.size > MAX_CELLS:
            return {HEAD: to_json(_TOO_LARGE)}
        frame, all_planes = self._frames.frame(view.model_copy(update={"numbered": None}), close_up)
        self._take_what_seldom_changes(frame)
        _drop_future(frame)
        parts, index = dict(self._seldom), []
        for pane, (planes, agent, curve) in enumerate(zip(all_planes, race.agents, race.curves, strict=True)):
            planes |= {"curve": curve.rows_so_far(), "values": agent.values(), "visit_counts": agent.log.visits}
            planes |= {DETAIL + name: rows for name, rows in details_of(agent, EVERY_STATE).items()}
            entries: dict[str, tuple[str, int]] = {}
            for name, array in planes.items():
                data = array.tobytes()
                starts = range(0, len(data), _BLOCK_BYTES)
                parts |= {f"{pane} {name} {n}": data[start : start + _BLOCK_BYTES] for n, start in enumerate(starts)}
                entries[name] = (array.dtype.char, len(starts))
            index.append(entries)
        head: _Head = {
            "playing": playing,
            "holding": holding,
            "race": frame,
            "planes": index,
            "size": (maze.rows, maze.cols),
            "cell": race.watched,
            "why": view.why,
            "work": None if race.external.agents else race.work(),
        }
        return parts | {HEAD: to_json(head, inf_nan_mode="null")}

    def _take_what_seldom_changes(self, frame: RaceFrame) -> None:
        news: dict[str, Any] = frame  # type: ignore[assignment]
        self._seldom |= {name: to_json(news.pop(name), inf_nan_mode="null") for name in _SELDOM if name in news}
        frame.pop("changes", None)
        timeline = self.race.timeline
        made = changes_by(timeline.changes[: frame["applied"]], frame["moment"])
        if made != self._changes:
            self._changes = made
            self._seldom["changes"] = to_json(changes_from(0, made, timeline.change_times[: len(made)]))
        frame["applied"] = len(made)


def _drop_future(frame: RaceFrame) -> None:
    frame["furthest"], frame["furthest_time"] = frame["moment"], frame["time"]
    for pane in frame["panes"]:
        pane["firsts"] = {name: first for name, first in pane["firsts"].items() if first[1] <= pane["steps"]}


def read_parts(parts: Parts) -> "SharedFrame | str":
    """Or the reason why there is no frame."""
    head = from_json(parts[HEAD])
    return head if isinstance(head, str) else SharedFrame(head, parts)


class SharedFrame:
    """What is the same for many students is worked out once."""

    _serials = count()

    def __init__(self, head: _Head, parts: Parts) -> None:
        self._serial, self._parts = next(self._serials), {name: parts[name] for name in (*_SELDOM, "changes")}
        self.playing, self.holding, self.race = head["playing"], head["holding"], head["race"]
        self.moment: Moment = tuple(self.race["moment"])
        self.size, self.cell, self.work = head["size"], head["cell"], head["work"]
        self.why = head["why"] and Why(**head["why"])
        self.planes: list[Planes] = [
            {
                name: np.frombuffer(b"".join([parts[f"{pane} {name} {n}"] for n in range(blocks)]), kind)
                for name, (kind, blocks) in entries.items()
            }
            for pane, entries in enumerate(head["planes"])
        ]
        self._news: dict[tuple[int | None, Block | None], tuple[Any, list[Planes]]] = {}

    def recipe(self) -> Recipe:
        changes = {"changes": self._changes["added"], "episodes": self.race["finish"]}
        return Recipe.model_validate(from_json(self._parts["recipe"]) | changes)

    def since(self, earlier: "SharedFrame | None", numbered: Block | None) -> tuple[Any, list[Planes]]:
        """A `RaceFrame` and its planes, for a page that has `earlier`, and has room for numbers in those cells."""
        if earlier and earlier._parts["recipe"] != self._parts["recipe"]:
            earlier = None
        if (key := (earlier._serial if earlier else None, numbered)) not in self._news:
            # A race that stands still keeps its frame, while hundreds of students zoom in and out.
            if len(self._news) >= _NEWS_KEPT:
                self._news.clear()
            race, planes = self._since(earlier)
            if numbered:
                planes = [one | other for one, other in zip(planes, self._numbers(numbered), strict=True)]
            self._news[key] = race, planes
        return self._news[key]

    def _numbers(self, block: Block) -> Iterator[Planes]:
        cells = cells_in(block, *self.size)
        counting = any("visits" in planes for planes in self.planes)
        for facts, planes in zip(self.race["panes"], self.planes, strict=True):
            counts = {"counts": planes["visit_counts"][cells]} if "visits" in planes else {}
            numbers = {"numbers": planes["values"].reshape(-1, 4)[cells]}
            if "largest_error" in facts:
                numbers["exact"] = planes[DETAIL + "exact"][cells]
            yield {"numbered": cells, **(counts if counting else numbers)}

    @cached_property
    def _changes(self) -> Any:
        return from_json(self._parts["changes"])

    def _since(self, earlier: "SharedFrame | None") -> tuple[Any, list[Planes]]:
        had = earlier._parts if earlier else {}
        race = self.race | {
            name: from_json(self._parts[name]) for name in _SELDOM if self._parts[name] != had.get(name)
        }
        if self._parts["changes"] != had.get("changes"):
            added, times = self._changes["added"], self._changes["times"]
            keep = sum(takewhile(bool, map(operator.eq, added, earlier._changes["added"] if earlier else ())))
            race["changes"] = {"keep": keep, "added": added[keep:], "times": times[keep:]}
        race["panes"], all_planes = [dict(pane) for pane in race["panes"]], []
        for pane, planes in enumerate(self.planes):
            curve, old = planes["curve"], earlier.planes[pane]["curve"] if earlier else planes["curve"][:0]
            both = min(len(curve), len(old))
            differing = np.flatnonzero(curve[:both] != old[:both])
            first = (differing.item(0) if len(differing) else both) // len(COLUMNS)
            race["panes"][pane]["curve_from"] = first
            sent = {name: plane for name, plane in planes.items() if not name.startswith(_KEPT_BACK)}
            all_planes.append(sent | {"curve": curve[first * len(COLUMNS) :]})
        return race, all_planes
