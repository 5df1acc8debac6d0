"""The Race page and its socket."""

from contextlib import closing
from typing import TypedDict

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import HTMLResponse

from fabl.lab.commands import COMMAND
from fabl.lab.course_mazes import course_mazes
from fabl.lab.lessons.opening import LessonOpening
from fabl.lab.session import Session
from fabl.lab.views.learners import LearnerDescription, describe_learners
from fabl.maze.bundled import bundled_mazes
from fabl.maze.model import Maze
from fabl.race import first
from fabl.race.curve import COLUMNS
from fabl.race.recipe import Pane
from fabl.runtime.quota import Quota
from fabl.web.pages import page
from fabl.web.stream import Stream

router = APIRouter()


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
    )
    return page(request, "race.html", **data)


@router.websocket("/ws/race")
async def race_socket(socket: WebSocket) -> None:
    with closing(Quota(socket.app.state.scheduler.memory)) as quota:
        session = Session(quota=quota, current_catalogue=socket.app.state.learner_files.catalogue_for)
        await Stream(socket, session, COMMAND.validate_json).serve()
