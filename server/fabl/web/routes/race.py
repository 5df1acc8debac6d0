"""The Race page and its socket."""

from contextlib import closing
from typing import TypedDict

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import HTMLResponse

from fabl.homework.carried import WAITING
from fabl.homework.check.tasks import TASKS
from fabl.lab.commands import COMMAND
from fabl.lab.course_mazes import course_mazes
from fabl.lab.lessons.exercises import EXERCISES, FREE_SKELETON, Exercise
from fabl.lab.lessons.opening import LessonOpening
from fabl.lab.views.learners import LearnerDescription, describe_learner, describe_learners
from fabl.maze.bundled import bundled_mazes
from fabl.maze.model import Maze
from fabl.race import first
from fabl.race.curve import COLUMNS
from fabl.race.recipe import Pane
from fabl.runtime.quota import Quota
from fabl.web.pages import page
from fabl.web.stream import Stream

router = APIRouter()


class TaskDescription(TypedDict):
    label: str
    asks: str


class RacePage(TypedDict):
    learners: list[LearnerDescription]
    mazes: dict[str, Maze]
    course_mazes: dict[str, Maze]
    lessons: dict[str, LessonOpening]
    site_url: str | None
    library_on_disk: bool
    """Whether the lab may keep a copy of its owner's library."""
    curve_columns: tuple[str, ...]
    first_panes: tuple[Pane, ...]
    my_rule: LearnerDescription
    """As it is until its code has run."""
    free_skeleton: str
    tasks: dict[str, TaskDescription]
    """What a rule can be checked as."""
    exercises: tuple[Exercise, ...]


@router.get("/")
def race_page(request: Request) -> HTMLResponse:
    config = request.app.state.config
    data = RacePage(
        learners=describe_learners(request.app.state.learner_files.catalogue()),
        mazes=bundled_mazes(),
        course_mazes=course_mazes(config.mazes)[0],
        lessons=request.app.state.course.openings(),
        site_url=config.site_url,
        library_on_disk=not config.engine,
        curve_columns=COLUMNS,
        first_panes=first.PANES,
        my_rule=describe_learner(WAITING),
        free_skeleton=FREE_SKELETON,
        tasks={name: {"label": task.label, "asks": task.asks} for name, task in TASKS.items()},
        exercises=EXERCISES,
    )
    return page(request, "race.html", **data)


@router.websocket("/ws/race")
async def race_socket(socket: WebSocket) -> None:
    shared = socket.app.state
    with closing(Quota(shared.scheduler.memory)) as quota:
        session = shared.new_session(quota=quota, current_catalogue=shared.learner_files.catalogue_for)
        await Stream(socket, session, COMMAND.validate_json).serve()
