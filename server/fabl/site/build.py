"""Builds a site."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypedDict

from fabl.site import packages
from fabl.site.course import CheckedCourse
from fabl.site.editor import editor_scripts
from fabl.site.engine import pack_engine, with_course
from fabl.site.folder import write_files
from fabl.site.for_server import leave_for_server
from fabl.site.licences import licences
from fabl.site.offline import service_worker
from fabl.site.own_folder import own_files, replace_site
from fabl.site.packages import EDITOR, LICENCE_TEXTS, PYODIDE, Files
from fabl.site.pages import render_pages
from fabl.web.config import Config, EngineFiles
from fabl.web.served.built_engine import cache_folder


class Built(TypedDict):
    folder: str
    files: int
    bytes: int
    lessons: list[str]
    """The titles of the course's."""
    mazes: list[str]
    """The names of the course's."""
    warnings: list[str]


class _Engine(NamedTuple):
    addresses: EngineFiles
    files: Files
    licences: Files
    folder: Path
    """Where a server finds it."""


def build_engine(say: Callable[[str], None]) -> Built:
    """Only what a server needs, to let its pages run a student's rule."""
    packages.require_tools()
    engine = _build_engine(say)
    size = sum(map(len, engine.files.values()))
    return Built(folder=str(engine.folder), files=len(engine.files), bytes=size, lessons=[], mazes=[], warnings=[])


def build_site(out: Path, lessons: Path | None, mazes: Path | None, say: Callable[[str], None]) -> Built:
    """`say` is told each step as it begins. A colon leads to a part of a step."""
    own_files(out)  # refuses before the slow work
    packages.require_tools()
    if lessons or mazes:
        say("Checking the course")
    course, built = CheckedCourse(lessons, mazes), _build_engine(say)
    say("Writing the pages")
    engine, files = with_course(built.addresses, built.files, course.lessons)
    files = files | built.licences | {".nojekyll": b""}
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


def _build_engine(say: Callable[[str], None]) -> _Engine:
    cache = cache_folder()
    fetched, wheels = packages.npm_packages([PYODIDE, LICENCE_TEXTS, *EDITOR], cache, say), packages.wheels(cache, say)
    pyodide, editor = fetched[PYODIDE], {package: fetched[package] for package in EDITOR}
    addresses, files = pack_engine(pyodide, wheels, editor_scripts(editor), cache, say)
    texts = licences(pyodide, wheels, editor, fetched[LICENCE_TEXTS])
    return _Engine(addresses, files, texts, leave_for_server(addresses, files, cache))
