"""A course: the lesson files in a lecturer's folder. They are read again each time, so they can be edited in use."""

import re
import threading
import unicodedata
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import TypedDict

from fabl.errors import InputError
from fabl.lab.course_folder import IN_SIGHT, LESSON_ENDING, BadFile, entries_of, refusing_unreadable, shown_name
from fabl.lab.lessons.lesson import (
    MAX_LESSON_BYTES,
    Lesson,
    bundled_lesson,
    bundled_lessons,
    no_such_lesson,
    read_lesson,
)
from fabl.lab.lessons.opening import LessonOpening, opening_of
from fabl.lab.lessons.script import script_of
from fabl.learning.catalogue import Catalogue
from fabl.maze.model import Maze

# Before each name, so that no lesson of ours, today's or a later one, takes over a course's link.
PREFIX = "course/"
OTHELLO = "othello"
"""What follows our last lesson. It has a page of its own, and no file."""
# A subfolder may hold a whole project, and is searched at each visit to the Lessons page.
_MOST_FILES_SEARCHED = 1000
_IN_A_SUBFOLDER = "The lessons in a subfolder are not offered. Move them into the course's own folder."


class LessonCard(TypedDict):
    name: str
    title: str
    summary: str
    topic: str
    maze: Maze


class Course:
    def __init__(self, folder: Path | None) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._checked: dict[str, tuple[object, LessonCard | str]] = {}

    def file(self, name: str) -> bytes:
        """Of a lesson of the course, or of a bundled one."""
        if not name.startswith(PREFIX):
            return bundled_lesson(name)
        if path := self._owners().get(name):
            return _bytes_of(path)
        raise no_such_lesson(name)

    def following(self, file: bytes, in_course: bool, catalogue: Catalogue) -> str | None:
        """The name of the next lesson that opens, in the course or among the bundled lessons."""
        if not in_course:
            order = pairwise([*bundled_lessons(), OTHELLO])
            return next((later for name, later in order if self.file(name) == file), None)
        passed = False
        for name, path in self._owners().items():
            with suppress(InputError):
                if passed:  # checking runs the lesson, so no other is checked
                    return self._card(name, _bytes_of(path), catalogue)["name"]
                passed = _bytes_of(path) == file
        return None

    def openings(self) -> dict[str, LessonOpening]:
        """By name: of the course's lessons and the bundled ones. No lesson is run for this."""
        files = dict(bundled_lessons())
        for name, path in self._owners().items():
            with suppress(InputError):
                files[name] = _bytes_of(path)
        return {name: opening for name, file in files.items() if (opening := opening_of(file))}

    def contents(self, catalogue: Catalogue) -> tuple[list[LessonCard], list[BadFile]]:
        cards, bad_files = self._lessons(catalogue)
        passed_over = [path for path in entries_of(self._folder) if path.is_dir() and _holds_lessons(path)]
        return cards, bad_files + [
            BadFile(filename=f"{shown_name(path)}/", cause=_IN_A_SUBFOLDER) for path in passed_over
        ]

    def _lessons(self, catalogue: Catalogue) -> tuple[list[LessonCard], list[BadFile]]:
        """Each lesson is run through once, so that every mistake in it is found."""
        cards: dict[str, LessonCard] = {}
        bad_files: list[BadFile] = []
        owners = self._owners()
        for path in self._paths():
            name = _name_of(path)
            try:
                if (owner := owners.get(name, path)) != path:
                    raise InputError(f"Its link would be the same as that of {shown_name(owner)}. Rename one of them.")
                cards[name] = self._card(name, _bytes_of(path), catalogue)
            except InputError as error:
                bad_files.append(BadFile(filename=shown_name(path), cause=str(error)))
        return list(cards.values()), bad_files

    def _card(self, name: str, file: bytes, catalogue: Catalogue) -> LessonCard:
        inputs = (file, [learner.file_version for learner in catalogue.values()])
        with self._lock:  # a class arrives at once
            if name not in self._checked or self._checked[name][0] != inputs:
                self._checked[name] = (inputs, _card_or_cause(name, file, catalogue))
            outcome = self._checked[name][1]
        if isinstance(outcome, str):
            raise InputError(outcome)
        return outcome

    def _owners(self) -> dict[str, Path]:
        """The first file of each name."""
        owners: dict[str, Path] = {}
        for path in self._paths():
            owners.setdefault(_name_of(path), path)
        return owners

    def _paths(self) -> list[Path]:
        return [path for path in entries_of(self._folder) if LESSON_ENDING.search(path.name) and path.is_file()]


def _holds_lessons(folder: Path) -> bool:
    return any(LESSON_ENDING.search(path.name) for path in islice(folder.rglob(IN_SIGHT), _MOST_FILES_SEARCHED))


def _card_or_cause(name: str, file: bytes, catalogue: Catalogue) -> LessonCard | str:
    try:
        lesson = read_lesson(file)
        maze = script_of(lesson, catalogue).scenes[0].run.recipe.maze
    except InputError as error:
        return str(error)
    return card_of(name, lesson, maze)


def card_of(name: str, lesson: Lesson, maze: Maze) -> LessonCard:
    summary = lesson.summary or f"{len(lesson.steps)} {'steps' if lesson.steps[1:] else 'step'}"
    return LessonCard(name=name, title=lesson.title, summary=summary, topic=lesson.topic, maze=maze)


def _name_of(path: Path) -> str:
    """Without a number in front, so that links last when the lessons are put in another order."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", LESSON_ENDING.sub("", path.name)).lower()) or ["lesson"]
    return PREFIX + "-".join(words[1:] if words[1:] and words[0].isdigit() else words)


def _bytes_of(path: Path) -> bytes:
    """Just enough to tell that a file is too large."""
    with refusing_unreadable(), path.open("rb") as file:
        return file.read(MAX_LESSON_BYTES + 1)
