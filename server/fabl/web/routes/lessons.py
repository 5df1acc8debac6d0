"""The Lessons page, each lesson's file, the script that the Race page plays, and the drafts that it writes."""

from functools import cache
from typing import Annotated, TypedDict

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, Response

from fabl.homework.files import file_versions
from fabl.lab.course_folder import BadFile
from fabl.lab.lessons.course import PREFIX, Course, LessonCard, card_of
from fabl.lab.lessons.draft import Draft, check, draft_of
from fabl.lab.lessons.exercises import EXERCISES, Exercise
from fabl.lab.lessons.lesson import SUFFIX, bundled_lessons, maze_of, read_lesson
from fabl.lab.lessons.script import Script, script_of
from fabl.lab.links import decode_lesson
from fabl.web.jobs import BriefJobResponse
from fabl.web.pages import page
from fabl.web.routes.share import Files, Link

router = APIRouter()


async def _course(request: Request) -> Course:
    course: Course = request.app.state.course
    return course


TheCourse = Annotated[Course, Depends(_course)]


class LessonsPage(TypedDict):
    course: list[LessonCard]
    bad_files: list[BadFile]
    bundled: list[LessonCard]
    exercises: tuple[Exercise, ...]
    site_url: str | None


@router.get("/lessons")
def lessons_page(request: Request, course: TheCourse, files: Files) -> HTMLResponse:
    cards, bad_files = course.contents(files.catalogue())
    data = LessonsPage(
        course=cards,
        bad_files=bad_files,
        bundled=_bundled_cards(),
        exercises=EXERCISES,
        site_url=request.app.state.config.site_url,
    )
    return page(request, "lessons.html", **data)


@router.get("/lessons/{name:path}" + SUFFIX)
def named_file(name: str, course: TheCourse) -> Response:
    return _file_response(course.file(name))


@router.post("/api/lessons/file")
def linked_file(link: Link, course: TheCourse) -> Response:
    return _file_response(decode_lesson(link.fragment, course.file))


@router.post("/api/lessons/read")
def read_script(link: Link, course: TheCourse, files: Files) -> Response:
    """A whole class opens the same lesson at once."""
    file, catalogue = decode_lesson(link.fragment, course.file), files.catalogue()
    following = course.following(file, PREFIX in link.fragment, catalogue)

    def script(_: object) -> Script:
        return script_of(read_lesson(file), catalogue).model_copy(update={"following": following})

    return BriefJobResponse(script, file, following, file_versions(catalogue))


@router.post("/api/lessons/copy")
def copy_lesson(link: Link, course: TheCourse, files: Files) -> Response:
    file, catalogue = decode_lesson(link.fragment, course.file), files.catalogue()
    return BriefJobResponse(lambda _: draft_of(read_lesson(file), catalogue), file, file_versions(catalogue))


@router.post("/api/lessons/check")
def check_draft(draft: Draft, files: Files) -> Response:
    catalogue = files.catalogue()
    return BriefJobResponse(lambda _: check(draft, catalogue), draft, file_versions(catalogue))


def _file_response(file: bytes) -> Response:
    read_lesson(file)  # a course's folder may hold other files too
    return Response(file, media_type="application/toml")


@cache
def _bundled_cards() -> list[LessonCard]:
    lessons = {name: read_lesson(file) for name, file in bundled_lessons().items()}
    return [card_of(name, lesson, maze_of(lesson.maze or "")) for name, lesson in lessons.items()]
