"""The Othello page: a socket to watch self-play, jobs to race and train, and the agent's moves."""

from functools import partial

from fastapi import APIRouter, Request, WebSocket
from fastapi.responses import HTMLResponse, JSONResponse

from fabl.experiments.othello.race import Contest, race
from fabl.lab.othello.catalogue import describe_othello
from fabl.lab.othello.play import Training, Turn, answer, train
from fabl.lab.othello.watch import COMMAND, Watch
from fabl.web.jobs import JobResponse
from fabl.web.pages import page
from fabl.web.stream import Stream

router = APIRouter()


@router.get("/othello")
def othello_page(request: Request) -> HTMLResponse:
    return page(request, "othello.html", **describe_othello())


@router.websocket("/ws/othello")
async def watch_socket(socket: WebSocket) -> None:
    await Stream(socket, Watch(), COMMAND.validate_json).serve()


@router.post("/api/othello/race")
def race_methods(contest: Contest) -> JobResponse:
    return JobResponse(partial(race, contest), contest)


@router.post("/api/othello/train")
def train_agent(training: Training) -> JobResponse:
    return JobResponse(partial(train, training), training)


@router.post("/api/othello/turn")
async def take_turn(turn: Turn, request: Request) -> JSONResponse:
    # On the scheduler's few threads, so that only so many agents are unpacked at once.
    return JSONResponse(await request.app.state.scheduler.answer(partial(answer, turn)))
