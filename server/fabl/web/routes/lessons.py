"""The Lessons page, each lesson's file, and the script that the Race page plays."""

from functools import cache
from itertools import pairwise

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from fabl.lab.lessons.lesson import SUFFIX, bundled_lesson, bundled_lessons, maze_of, read_lesson
from fabl.lab.lessons.script import Script, rehearse
from fabl.lab.links import decode_lesson
from fabl.maze.paths import shortest_path
from fabl.web.pages import page
from fabl.web.routes.share import Link

router = APIRouter()


@router.get("/lessons")
def lessons_page(request: Request) -> HTMLResponse:
    return page(request, "lessons.html", topics=_cards_by_topic())


@router.get("/lessons/{name}" + SUFFIX)
def lesson_file(name: str) -> Response:
    return Response(bundled_lesson(name), media_type="text/plain")


@router.post("/api/lessons/read")
def read_script(link: Link) -> Script:
    file = decode_lesson(link.fragment)
    name = next((name for name, bundled in bundled_lessons().items() if bundled == file), None)
    return _bundled_script(name) if name else rehearse(read_lesson(file))


@cache
def _bundled_script(name: str) -> Script:
    """A whole class opens the same lesson at once."""
    following = dict(pairwise(bundled_lessons())).get(name)
    return rehearse(read_lesson(bundled_lesson(name))).model_copy(update={"following": following})


@cache
def _cards_by_topic() -> dict[str, list[dict[str, object]]]:
    topics: dict[str, list[dict[str, object]]] = {}
    for name, file in bundled_lessons().items():
        lesson = read_lesson(file)
        maze = maze_of(lesson.maze)
        card = {"title": lesson.title, "summary": lesson.summary, "grid": maze.grid, "path": shortest_path(maze)}
        topics.setdefault(lesson.topic, []).append({"name": name, **card})
    return topics
