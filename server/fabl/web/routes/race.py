"""The Race page and its socket."""

from contextlib import closing

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import HTMLResponse

from fabl.lab.commands import COMMAND
from fabl.lab.session import Session
from fabl.lab.views.learners import describe_learners
from fabl.maze.bundled import bundled_mazes
from fabl.race.curve import COLUMNS
from fabl.runtime.quota import Quota
from fabl.web.pages import page
from fabl.web.stream import Stream

router = APIRouter()


@router.get("/")
def race_page(request: Request) -> HTMLResponse:
    mazes = {name: maze.model_dump() for name, maze in bundled_mazes().items()}
    return page(request, "race.html", learners=describe_learners(), mazes=mazes, curve_columns=COLUMNS)


@router.websocket("/ws/race")
async def race_socket(socket: WebSocket) -> None:
    with closing(Quota(socket.app.state.scheduler.memory)) as quota:
        await Stream(socket, Session(quota=quota), COMMAND.validate_json).serve()
