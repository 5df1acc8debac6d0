"""Builds a site."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from fabl.errors import InputError
from fabl.lab.lessons.course import PREFIX, Course
from fabl.lab.lessons.lesson import SUFFIX
from fabl.learning.catalogue import LEARNERS
from fabl.site import packages
from fabl.site.engine import pack_engine
from fabl.site.folder import write_files
from fabl.site.packages import Files
from fabl.site.pages import render_pages
from fabl.web.config import Config


def cache_folder() -> Path:
    return Path(os.environ.get("FABL_SITE_CACHE") or platformdirs.user_cache_path("fabl", appauthor=False) / "site")


def build_site(out: Path, lessons: Path | None, mazes: Path | None, say: Callable[[str], None]) -> None:
    """`say` is told each step as it begins."""
    packages.require_tools()
    course, cache = _course_files(lessons), cache_folder().absolute()
    pyodide, wheels = packages.npm_package(packages.PYODIDE, cache, say), packages.wheels(cache, say)
    engine, files = pack_engine(pyodide, wheels, course, cache, say)
    say("Writing the pages")
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), course)
        files |= render_pages(Config(lessons=Path(folder), mazes=mazes, engine=engine))
    write_files(out, files)


def _course_files(folder: Path | None) -> Files:
    """Only the lessons, numbered in their order. Nothing else in a lecturer's folder may be published."""
    course = Course(folder)
    cards, bad_files = course.contents(LEARNERS)
    if bad_files:
        raise InputError("\n".join(f"{bad['filename']}: {bad['cause']}" for bad in bad_files))
    names = [card["name"] for card in cards]
    return {f"{place}-{name.removeprefix(PREFIX)}{SUFFIX}": course.file(name) for place, name in enumerate(names)}
