"""What a lesson opens on, as far as its file tells without a run. A page shows that while it waits for the script."""

from functools import lru_cache
from typing import TypedDict

from fabl.errors import REFUSALS
from fabl.lab.lessons.lesson import Lesson, maze_of, read_lesson
from fabl.lab.lessons.moments import run_of
from fabl.learning.catalogue import LEARNERS
from fabl.race.recipe import Recipe

# Every lesson's opening is sent with the Race page.
_MOST_CELLS = 64 * 64
_LESSONS_REMEMBERED = 256


class LessonOpening(TypedDict):
    title: str
    steps: int
    text: str
    choices: tuple[str, ...]
    """These two are as the file has them, with no figures filled in. They tell only how much room the words need."""
    recipe: Recipe


@lru_cache(_LESSONS_REMEMBERED)
def opening_of(file: bytes) -> LessonOpening | None:
    """None if the maze is large or has been edited, or if the file has a mistake, which its script will report."""
    try:
        lesson = read_lesson(file)
        first, recipe = lesson.steps[0], _first_recipe(lesson)
    except REFUSALS:
        return None
    if first.edit or any(change.kind == "edit" for change in recipe.changes) or recipe.maze.size > _MOST_CELLS:
        return None
    bare = Recipe(maze=recipe.maze, panes=recipe.panes)
    return LessonOpening(
        title=lesson.title, steps=len(lesson.steps), text=first.text, choices=first.choices, recipe=bare
    )


def _first_recipe(lesson: Lesson) -> Recipe:
    first = lesson.steps[0]
    if first.run is not None:
        recipe = run_of(first.run, LEARNERS).recipe
        return recipe.model_copy(update={"panes": tuple(pane.without_defaults() for pane in recipe.panes)})
    learners = first.learners or lesson.learners or ()
    return Recipe(maze=maze_of(first.maze or lesson.maze or ""), panes=tuple(learner.pane() for learner in learners))
