"""Live classes: starting one, its short address, its socket and its votes."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, WebSocket
from fastapi.requests import HTTPConnection
from fastapi.responses import RedirectResponse, Response

from fabl.classroom.codes import new_secret, read_code
from fabl.classroom.next_change import next_change
from fabl.classroom.votes import votes_csv
from fabl.errors import Model
from fabl.homework.files import file_versions
from fabl.lab.commands import RoomCode, Secret
from fabl.race.recipe import Moment, PaneIndex, Recipe
from fabl.web.jobs import BriefJobResponse
from fabl.web.rooms.hub import Hub
from fabl.web.rooms.socket import RoomSocket
from fabl.web.routes.share import Files

router = APIRouter()


async def _hub(connection: HTTPConnection) -> Hub:
    hub: Hub = connection.app.state.rooms
    return hub


Rooms = Annotated[Hub, Depends(_hub)]


class NewRoom(Model):
    """A POST with JSON, which no link and no other site's form can send."""


class RoomKey(Model):
    code: RoomCode
    key: Secret


class ChangeQuestion(Model):
    recipe: Recipe
    moment: Moment
    pane: PaneIndex


@router.post("/api/rooms")
async def start_class(_: NewRoom, rooms: Rooms) -> RoomKey:
    key = new_secret()
    return RoomKey(code=await rooms.create(key), key=key)


@router.post("/api/rooms/votes")
async def export_votes(room: RoomKey, rooms: Rooms) -> Response:
    text = await rooms.in_store(lambda store: votes_csv(store.results(room.code, room.key)))
    return Response(text, media_type="text/csv")


@router.post("/api/rooms/next-change")
def find_next_change(question: ChangeQuestion, files: Files) -> Response:
    catalogue = files.catalogue_for(question.recipe)
    return BriefJobResponse(
        lambda job: next_change(question.recipe, question.moment, question.pane, catalogue, job),
        question,
        file_versions(catalogue),
    )


@router.get("/join{rest:path}")
def join_class(rest: str) -> RedirectResponse:
    """With no code, the page asks for one. The address is relative, as a proxy may hide the lab's own."""
    return RedirectResponse(f"{'../' * rest.count('/') or './'}#class={quote(read_code(rest))}")


@router.websocket("/ws/rooms/{code}")
async def room_socket(socket: WebSocket, code: str, rooms: Rooms) -> None:
    await RoomSocket(socket, rooms, read_code(code)).serve()
