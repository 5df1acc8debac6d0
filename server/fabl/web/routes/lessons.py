"""The Lessons page, each lesson's file, and the script that the Race page plays."""

import threading
from functools import cache
from itertools import pairwise
from typing import TypedDict

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response

from fabl.homework.files import file_versions
from fabl.lab.lessons.lesson import SUFFIX, bundled_lesson, bundled_lessons, maze_of, read_lesson
from fabl.lab.lessons.script import Script, script_of
from fabl.lab.links import decode_lesson
from fabl.learning.catalogue import Catalogue
from fabl.maze.paths import shortest_path
from fabl.web.jobs import BriefJobResponse
from fabl.web.pages import page
from fabl.web.routes.share import Files, Link

router = APIRouter()

_making_cards = threading.Lock()


class LessonCard(TypedDict):
    name: str
    title: str
    summary: str
    grid: tuple[str, ...]
    path: list[int] | None


class LessonsPage(TypedDict):
    topics: dict[str, list[LessonCard]]


@router.get("/lessons")
def lessons_page(request: Request) -> HTMLResponse:
    with _making_cards:  # a class arrives at once
        topics = _cards_by_topic()
    return page(request, "lessons.html", **LessonsPage(topics=topics))


@router.get("/lessons/{name}" + SUFFIX)
def lesson_file(name: str) -> Response:
    return Response(bundled_lesson(name), media_type="text/plain")


@router.post("/api/lessons/read")
def read_script(link: Link, files: Files) -> Response:
    """A whole class opens the same lesson at once."""
    file, catalogue = decode_lesson(link.fragment), files.catalogue()
    return BriefJobResponse(lambda _: _script_in_course(file, catalogue), file, file_versions(catalogue))


def _script_in_course(file: bytes, catalogue: Catalogue) -> Script:
    lessons = bundled_lessons()
    following = next((later for name, later in pairwise(lessons) if lessons[name] == file), None)
    return script_of(read_lesson(file), catalogue).model_copy(update={"following": following})


@cache
def _cards_by_topic() -> dict[str, list[LessonCard]]:
    topics: dict[str, list[LessonCard]] = {}
    for name, file in bundled_lessons().items():
        lesson = read_lesson(file)
        maze = maze_of(lesson.maze)
        card = LessonCard(
            name=name, title=lesson.title, summary=lesson.summary, grid=maze.grid, path=shortest_path(maze)
        )
        topics.setdefault(lesson.topic, []).append(card)
    return topics
