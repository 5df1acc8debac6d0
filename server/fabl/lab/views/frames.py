"""Builds what the page draws. Of the curves, and of what seldom changes, it sends only what the page lacks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal, NotRequired, TypedDict, get_args

import numpy as np
from numpy.typing import NDArray

from fabl.lab.commands import Block, SetView
from fabl.lab.live import Planes
from fabl.lab.views.diagnosis import Diagnoser
from fabl.lab.views.findings import Diagnosis
from fabl.lab.views.inspection import Inspection, inspect
from fabl.lab.views.learners import LearnerDescription, describe_learner
from fabl.lab.views.picture import ZERO, Picture, picture_of, shares_as_bytes, visits_as_bytes
from fabl.lab.views.scales import Scale, value_scales, visit_scales
from fabl.lab.views.truth import Accuracy, LargestError, Truth, largest_error
from fabl.learning.agent import EVERY_STATE, Agent
from fabl.learning.backtrack import ACTIONS_LEFT
from fabl.learning.learner import Square
from fabl.learning.log import TRAIL_LENGTH, Progress
from fabl.learning.prediction.predictor import Predictor
from fabl.learning.route import Fault
from fabl.learning.temporal_difference import n_step_sarsa
from fabl.learning.values import ILLEGAL
from fabl.maze.analysis import Analysis, analyse
from fabl.maze.model import Maze
from fabl.maze.policy import BRIEF_WORK, FULL_WORK, Score
from fabl.maze.table import FELL, GOES_ON, REACHED_GOAL, path_table
from fabl.palette import LineStyle, line_styles, style_numbers
from fabl.race.curve import MILESTONES
from fabl.race.race import Race
from fabl.race.recipe import Change, Driver, Moment, Pane, Recipe
from fabl.race.setup import Setup
from fabl.race.standings import Standings, standings_of

Ending = Literal["goes-on", "goal", "hole", "cut-off", "not-begun"]
ENDINGS: tuple[Ending, ...] = get_args(Ending)
# More than a large screen can show with a number in each.
_MOST_CELLS_WITH_NUMBERS = 8192
# No screen has room for arrows in all the cells of a larger maze. There, only the numbered cells get chances.
_MOST_CELLS_WITH_CHANCES = 128 * 128


class PaneFrame(TypedDict):
    steps: int
    time: int
    """Its place on the race's clock."""
    episodes: int
    episode_steps: int
    total_reward: float
    """With that of the unfinished episode, which the curve does not have yet."""
    updates: int
    goals: int
    cell: int
    ending: Ending
    finished: bool
    aimless: bool
    route: int | None
    fault: Fault | None
    """Both are None where too many moves slip for a route to mean anything."""
    firsts: dict[str, tuple[int, int, int]]
    """By the names in `curve.MILESTONES`: episode, step and time. Some may lie ahead of a rewound pane."""
    scale: Scale
    curve_from: int
    """The row at which the plane `curve` goes on; the page drops its rows from there."""
    diagnosis: Diagnosis | None
    jump: NotRequired[tuple[int, int]]
    """From and to, in an episode that began at a BackTrack flag."""
    printed: NotRequired[str]
    """The last line that an own learner printed."""
    error: NotRequired[float | None]
    """For a pane that predicts. None if the exact values are not known."""
    first_error: NotRequired[float | None]
    """Before its first step."""
    largest_error: NotRequired[LargestError | None]
    """In place of `truth`, for a pane that predicts."""
    tiles: NotRequired[list[Square]]
    """Those that hold the inspected cell, or else the cell of the last step."""
    visits_scale: NotRequired[Scale]
    truth: NotRequired[Accuracy]
    inspection: NotRequired[Inspection]


class MazeFacts(TypedDict):
    maze: Maze
    analysis: Analysis
    rewards_only_the_goal: bool
    leaps: list[tuple[int, list[int]]]
    """For each cell with wind or a portal, where each move lands."""


class LineUp(TypedDict):
    panes: tuple[Pane, ...]
    styles: list[LineStyle]
    driver: Driver


class Changes(TypedDict):
    keep: int
    added: list[Annotated[dict[str, Any], Change]]
    """Without their default values, even in an edit's rules, as a race may hold thousands."""
    times: list[int]


class RaceFrame(TypedDict):
    moment: Moment
    furthest: Moment
    time: int
    furthest_time: int
    applied: int
    finish: int
    forks: int
    panes: list[PaneFrame]
    standings: Standings
    one_random_walk: bool
    """Whether the panes have learnt nothing yet, and have all made the same moves."""
    recipe: NotRequired[Recipe]
    """Without its changes and with every pane's style, in the first frame of a race."""
    learners: NotRequired[list[LearnerDescription]]
    """Own learners, as this race has them, in its first frame."""
    changes: NotRequired[Changes]
    world: NotRequired[MazeFacts]
    cast: NotRequired[LineUp]


@dataclass
class _Cursor:
    """How much of a pane's curve the page has."""

    rows: int = 0
    episodes: int = 0


class FrameBuilder:
    """Builds the frames of one race for one page."""

    def __init__(self, race: Race) -> None:
        self._race = race
        self._setup: Setup | None = None
        self._changes: list[Change] = []
        self._cursors = [_Cursor() for _ in race.agents]
        self._truths: dict[float, Truth] = {}
        self._diagnoser: Diagnoser

    def note_fork(self) -> None:
        """Call after each new change: the page's curve may hold episodes that now never happened."""
        for cursor, curve in zip(self._cursors, self._race.curves, strict=True):
            if cursor.episodes > curve.episodes:
                cursor.rows, cursor.episodes = min(cursor.rows, len(curve.rows)), -1

    def frame(self, view: SetView, close_up: bool) -> tuple[RaceFrame, list[Planes]]:
        """`close_up` adds what it takes to animate single updates."""
        race = self._race
        scores = [race.judge.score(agent, FULL_WORK if close_up else BRIEF_WORK) for agent in race.agents]
        frame: RaceFrame = {
            "moment": race.moment,
            "furthest": race.furthest,
            "time": race.time,
            "furthest_time": race.timeline.time_of(race.furthest, race.timeline.applied_by(race.furthest)),
            "applied": race.setup.applied,
            "finish": race.finish,
            "forks": race.forks,
            "panes": [],
            "standings": standings_of(race, scores),
            "one_random_walk": False,
        }
        self._add_news(frame)
        all_planes = []
        for pane, scale in enumerate(value_scales(race.agents, view, race.judge)):
            facts, planes = self._pane(pane, scores[pane], scale, view, close_up)
            frame["panes"].append(facts)
            all_planes.append(planes)
        if "visits" in view.layers:
            self._add_visits(frame["panes"], all_planes, view)
        frame["one_random_walk"] = all(facts["aimless"] for facts in frame["panes"]) and _walked_alike(race)
        return frame, all_planes

    def _add_news(self, frame: RaceFrame) -> None:
        race, shown, setup = self._race, self._setup, self._race.setup
        if shown is None:
            numbers = style_numbers(race.opening.learner_names, race.opening.styles)
            frame["recipe"] = race.opening.model_copy(update={"styles": numbers})
            frame["learners"] = [describe_learner(agent.learner) for agent in race.external.agents.values()]
        if shown is None or shown.maze is not setup.maze:
            frame["world"] = {
                "maze": setup.maze,
                "analysis": analyse(setup.maze),
                "rewards_only_the_goal": race.judge.by_route,
                "leaps": _leaps(setup.maze),
            }
            self._diagnoser, self._truths = Diagnoser(race.judge), {}
        if shown is None or shown.panes is not setup.panes or shown.driver != setup.driver:
            styles = line_styles(race.opening.learner_names, race.opening.styles)
            frame["cast"] = {"panes": setup.panes, "styles": styles, "driver": setup.driver}
        self._setup = setup
        changes = race.timeline.changes
        keep = min(len(changes), len(self._changes))
        while keep and changes[keep - 1] is not self._changes[keep - 1]:
            keep -= 1
        if keep < max(len(changes), len(self._changes)):
            frame["changes"] = changes_from(keep, changes, race.timeline.change_times)
            self._changes = list(changes)

    def _add_visits(self, panes: list[PaneFrame], all_planes: list[Planes], view: SetView) -> None:
        agents = self._race.agents
        for agent, scale, facts, planes in zip(agents, visit_scales(agents, view), panes, all_planes, strict=True):
            if agent.learner.walks:
                facts["visits_scale"], planes["visits"] = scale, visits_as_bytes(agent.log.visits, scale)
                if view.numbered:
                    planes["counts"] = agent.log.visits[planes["numbered"]]

    def _pane(
        self, pane: int, score: Score | None, scale: Scale, view: SetView, close_up: bool
    ) -> tuple[PaneFrame, Planes]:
        race, agent = self._race, self._race.agents[pane]
        layers = view.layers
        log, progress, route = agent.log, agent.progress, agent.route()
        picture = picture_of(agent, scale, "wedges" in layers)
        curve, cursor = race.curves[pane], self._cursors[pane]
        planes: Planes = {"heat": picture.heat, "arrows": picture.arrows, "route": route.states, "trail": log.trail}
        shows_route = race.judge.shows_routes and not agent.learner.predicts
        aimless = _is_aimless(agent, picture, scale)
        # Where moves slip, only the first goal means anything.
        firsts = zip(MILESTONES[: 1 if race.judge.slips else None], curve.marks.tolist(), strict=False)
        curve_from = cursor.rows
        if cursor.episodes != curve.episodes:
            # The last row sent may have been a bin that was still filling.
            curve_from = max(0, cursor.rows - 1)
            planes["curve"] = curve.rows[curve_from:]
            cursor.rows, cursor.episodes = len(curve.rows), curve.episodes
        facts: PaneFrame = {
            "steps": progress.steps,
            "time": progress.steps + race.timeline.time_ahead(pane, race.setup.applied),
            "episodes": progress.episodes,
            "episode_steps": progress.steps - progress.episode_start,
            "total_reward": race.total_reward(pane),
            "updates": progress.updates,
            "goals": progress.goals,
            "cell": progress.state,
            "ending": ENDINGS[progress.ending],
            "finished": race.finished(pane),
            "aimless": aimless,
            "route": route.steps if shows_route else None,
            "fault": route.fault if shows_route else None,
            "firsts": {name: (episode, step, time) for name, (episode, step, time) in firsts if episode},
            "scale": scale,
            "curve_from": curve_from,
            "diagnosis": self._diagnoser.examine(race, pane, progress, route, score, aimless),
        }
        if pane in race.external.agents:
            facts["printed"] = race.external.agents[pane].last_printed
        if agent.learner.predicts:
            facts["error"], facts["first_error"] = agent.error, race.first_errors[pane]
        if "wedges" in layers:
            planes["wedges"] = picture.wedges
        if view.numbered:
            planes["numbered"] = cells = cells_in(view.numbered, race.setup.maze.rows, race.setup.maze.cols)
            if "visits" not in layers:
                planes["numbers"] = agent.values()[cells]
        wanted = EVERY_STATE if race.setup.maze.size <= _MOST_CELLS_WITH_CHANCES else planes.get("numbered")
        if wanted is not None and (chances := agent.chances(wanted)) is not None:
            planes["chances"] = shares_as_bytes(chances)
        # At λ 0, the only trace is that of the last step.
        if "workings" in layers and agent.learner.workings and agent.settings.get("lambda") != 0:
            planes["workings"] = shares_as_bytes(agent.workings())
            if (tiles_of := agent.learner.workings.tiles) and (progress.steps or race.watched is not None):
                last_cell = log.trail.item(progress.steps % TRAIL_LENGTH) >> 1
                facts["tiles"] = tiles_of(agent.state, last_cell if race.watched is None else race.watched)
        if agent.behaviour.backtrack:
            planes["flags"] = log.flags[ACTIONS_LEFT, :-1].astype(np.uint8)
        if progress.branch and facts["episode_steps"] < TRAIL_LENGTH:
            facts["jump"] = _jump(agent, progress.episode_start)
        if close_up and REACHED_GOAL <= progress.ending <= FELL:
            planes["updated"] = _just_updated(agent, progress)
        best_q = None
        if "truth" in layers and isinstance(agent, Predictor):
            facts["largest_error"] = largest_error(agent)
            if "numbers" in planes:
                planes["exact"] = agent.exact_values()[planes["numbered"]]
        elif "truth" in layers:
            truth = self._truth(agent)
            facts["truth"], planes["best_route"] = truth.judge(agent, picture.arrows), truth.route
            if race.watched is not None and facts["truth"]["error"] is not None:
                best_q = truth.solution.q[race.watched].tolist()
        if race.watched is not None:
            facts["inspection"] = inspect(race, pane, race.watched, view.why, best_q)
        return facts, planes

    def _truth(self, agent: Agent) -> Truth:
        judge = self._race.judge
        gamma = float(agent.settings.get("gamma", judge.gamma))
        if gamma not in self._truths:
            self._truths = dict(list(self._truths.items())[-3:])
            self._truths[gamma] = Truth(judge, self._race.table, gamma)
        return self._truths[gamma]


def changes_from(keep: int, changes: Sequence[Change], times: list[int]) -> Changes:
    added = [change.model_dump(exclude_defaults=True) | {"kind": change.kind} for change in changes[keep:]]
    return {"keep": keep, "added": added, "times": times[keep:]}


def _is_aimless(agent: Agent, picture: Picture, scale: Scale) -> bool:
    """Whether every value is 0, and it has nothing else to steer by."""
    if agent.behaviour.initial_value != 0 or not agent.learner.follows_values:
        return False
    if scale["signed"]:
        # Here 0 has no colour of its own, and the negative values may be another pane's.
        return scale.get("shared", False) and not agent.values()[agent.values() != ILLEGAL].any()
    return picture.heat.item(picture.heat.argmax()) <= ZERO  # several times faster than max() on a small array


@lru_cache(64)
def cells_in(block: Block, height: int, width: int) -> NDArray[np.uint32]:
    rows, cols = np.arange(height)[slice(*block.rows)], np.arange(width)[slice(*block.cols)]
    return np.add.outer(rows * width, cols).ravel()[:_MOST_CELLS_WITH_NUMBERS].astype(np.uint32)


def _leaps(maze: Maze) -> list[tuple[int, list[int]]]:
    cells = sorted({cell for cell, _ in (*maze.wind, *maze.portals)})
    return list(zip(cells, path_table(maze).target[cells, :, 0].tolist(), strict=True)) if cells else []


def _walked_alike(race: Race) -> bool:
    first, *others = [agent.log.last_visit.tobytes() for agent in race.agents]  # quicker to compare than arrays
    return all(first == other for other in others)


def _jump(agent: Agent, began: int) -> tuple[int, int]:
    trail = agent.log.trail
    last, first = (int(trail[step % TRAIL_LENGTH]) >> 1 for step in (began, began + 1))
    ends = agent.table.target[last][agent.table.ending[last] != GOES_ON]
    return int(ends[0]) if len(ends) else last, first


def _just_updated(agent: Agent, progress: Progress) -> NDArray[np.uint32]:
    """The cells that learnt from the step that ended the episode, in the order in which they did."""
    log, values, learner = agent.log, agent.values(), agent.learner
    if learner.timing == "step":
        if learner is n_step_sarsa.LEARNER:
            since = max(progress.episode_start, progress.steps - int(agent.settings["n"]))
            cells = np.flatnonzero(log.last_visit > since)
        elif learner.workings and learner.workings.tiles:
            cells = np.flatnonzero(agent.workings())
        else:
            cells = np.array([log.trail[progress.steps % TRAIL_LENGTH] >> 1])
        # A fall that costs nothing leaves zeros as they were.
        return np.asarray(cells[(np.isfinite(values[cells]) & (values[cells] != 0)).any(axis=1)], np.uint32)
    cells = np.flatnonzero((log.last_visit > progress.episode_start) & (values.max(axis=1) != 0))
    if agent.learner.timing == "at-once" and progress.ending != REACHED_GOAL:
        cells = cells[:0]
    return cells[np.argsort(log.last_visit[cells])[::-1]].astype(np.uint32)
