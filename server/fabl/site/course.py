"""Checks a course before it is published. On a site, nobody could mend a bad file."""

from pathlib import Path

from fabl.errors import InputError
from fabl.lab.course_folder import BadFile
from fabl.lab.course_mazes import course_mazes
from fabl.lab.lessons.course import PREFIX, Course
from fabl.lab.lessons.lesson import SUFFIX
from fabl.learning.catalogue import LEARNERS
from fabl.site.packages import Files


class CheckedCourse:
    def __init__(self, lessons: Path | None, mazes: Path | None) -> None:
        course = Course(lessons)
        cards, bad_lessons = course.contents(LEARNERS)
        good_mazes, bad_mazes = course_mazes(mazes)
        subfolders = [bad for bad in bad_lessons if bad["filename"].endswith("/")]
        faults = _lines(lessons, [bad for bad in bad_lessons if bad not in subfolders]) + _lines(mazes, bad_mazes)
        if faults:
            raise InputError("\n".join(["The site was not built. Mend these files, or move them away:", *faults]))
        names = [card["name"] for card in cards]
        self.lessons: Files = {
            f"{place}-{name.removeprefix(PREFIX)}{SUFFIX}": course.file(name) for place, name in enumerate(names)
        }
        """Numbered in their order. Nothing else in a lecturer's folder may be published."""
        self.maze_names = [maze.name for maze in good_mazes.values()]
        self.lesson_titles = [card["title"] for card in cards]
        self.warnings = _lines(lessons, subfolders)


def _lines(folder: Path | None, bad_files: list[BadFile]) -> list[str]:
    return [f"{Path(folder or '', bad['filename'])}: {bad['cause']}" for bad in bad_files]
