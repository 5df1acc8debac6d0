"""The Race page and its socket."""

from contextlib import closing

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import HTMLResponse

from fabl.lab.allowance import Allowance
from fabl.lab.catalogue import describe_learners
from fabl.lab.commands import COMMAND
from fabl.lab.curve import COLUMNS
from fabl.lab.session import Session
from fabl.maze.bundled import bundled_mazes
from fabl.web.pages import page
from fabl.web.stream import Stream

router = APIRouter()


@router.get("/")
def race_page(request: Request) -> HTMLResponse:
    mazes = {name: maze.model_dump() for name, maze in bundled_mazes().items()}
    return page(request, "race.html", learners=describe_learners(), mazes=mazes, curve_columns=COLUMNS)


@router.websocket("/ws/race")
async def race_socket(socket: WebSocket) -> None:
    with closing(Allowance(socket.app.state.hub.memory)) as allowance:
        await Stream(socket, Session(allowance=allowance), COMMAND.validate_json).serve()
