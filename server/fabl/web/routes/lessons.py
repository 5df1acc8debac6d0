"""The Lessons page, each lesson's file, and the script that the Race page plays."""

import threading
from functools import cache
from itertools import pairwise

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from fabl.homework.files import versions_of
from fabl.lab.lessons.lesson import SUFFIX, bundled_lesson, bundled_lessons, maze_of, read_lesson
from fabl.lab.lessons.script import Script, rehearse
from fabl.lab.links import decode_lesson
from fabl.learning.catalogue import LEARNERS
from fabl.maze.paths import shortest_path
from fabl.web.jobs import BriefJobResponse
from fabl.web.pages import page
from fabl.web.routes.share import Link

router = APIRouter()

_making_cards = threading.Lock()


@router.get("/lessons")
def lessons_page(request: Request) -> HTMLResponse:
    with _making_cards:  # a class arrives at once
        topics = _cards_by_topic()
    return page(request, "lessons.html", topics=topics)


@router.get("/lessons/{name}" + SUFFIX)
def lesson_file(name: str) -> Response:
    return Response(bundled_lesson(name), media_type="text/plain")


@router.post("/api/lessons/read")
def read_script(link: Link) -> Response:
    """A whole class opens the same lesson at once."""
    file = decode_lesson(link.fragment)
    return BriefJobResponse(lambda _: _script_of(file), file, versions_of(LEARNERS))


def _script_of(file: bytes) -> Script:
    lessons = bundled_lessons()
    following = next((later for name, later in pairwise(lessons) if lessons[name] == file), None)
    return rehearse(read_lesson(file)).model_copy(update={"following": following})


@cache
def _cards_by_topic() -> dict[str, list[dict[str, object]]]:
    topics: dict[str, list[dict[str, object]]] = {}
    for name, file in bundled_lessons().items():
        lesson = read_lesson(file)
        maze = maze_of(lesson.maze)
        card = {"title": lesson.title, "summary": lesson.summary, "grid": maze.grid, "path": shortest_path(maze)}
        topics.setdefault(lesson.topic, []).append({"name": name, **card})
    return topics
