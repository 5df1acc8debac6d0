"""Builds a site."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

import platformdirs

from fabl.site import packages
from fabl.site.course import CheckedCourse
from fabl.site.engine import pack_engine
from fabl.site.folder import write_files
from fabl.site.licences import licences
from fabl.site.offline import service_worker
from fabl.site.own_folder import own_files, replace_site
from fabl.site.pages import render_pages
from fabl.web.config import Config


class Built(TypedDict):
    folder: str
    files: int
    bytes: int
    lessons: list[str]
    """The titles of the course's."""
    mazes: list[str]
    """The names of the course's."""
    warnings: list[str]


def cache_folder() -> Path:
    return Path(os.environ.get("FABL_SITE_CACHE") or platformdirs.user_cache_path("fabl", appauthor=False) / "site")


def build_site(out: Path, lessons: Path | None, mazes: Path | None, say: Callable[[str], None]) -> Built:
    """`say` is told each step as it begins. A colon leads to a part of a step."""
    own_files(out)  # refuses before the slow work
    packages.require_tools()
    if lessons or mazes:
        say("Checking the course")
    course, cache = CheckedCourse(lessons, mazes), cache_folder().absolute()
    pyodide, wheels = packages.npm_package(packages.PYODIDE, cache, say), packages.wheels(cache, say)
    standard_licences = packages.npm_package(packages.LICENCE_TEXTS, cache, say)
    engine, files = pack_engine(pyodide, wheels, course.lessons, cache, say)
    say("Writing the pages")
    files |= licences(pyodide, wheels, standard_licences) | {".nojekyll": b""}
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), course.lessons)
        files |= render_pages(Config(lessons=Path(folder), mazes=mazes, engine=engine))
    files |= service_worker(files)
    replace_site(out, files)
    return Built(
        folder=str(out),
        files=len(files),
        bytes=sum(map(len, files.values())),
        lessons=course.lesson_titles,
        mazes=course.maze_names,
        warnings=course.warnings,
    )
