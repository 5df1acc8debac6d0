"""A lesson while it is written on the Race page. Each step holds its own run, so the steps can stand in any order."""

from typing import Any, Literal

from pydantic import Field

from fabl.documents import check_length
from fabl.errors import REFUSALS, InputError, Model, explain
from fabl.lab.lessons.lesson import MAX_LESSON_BYTES, MAX_LESSON_STEPS, VERSION, Lesson, LessonStep, spaced_out
from fabl.lab.lessons.markup import Text
from fabl.lab.lessons.moments import cut_off
from fabl.lab.lessons.script import ScriptWriter, script_of
from fabl.lab.lessons.text import escaped
from fabl.lab.links import encode_lesson
from fabl.lab.saved import SavedRun, write_run
from fabl.learning.catalogue import Catalogue

_TYPED = {"text", "watch", "choices", "answer", "seconds"}
_VERSION_WITH_RICH_TEXT = 2


class DraftStep(Model):
    id: str
    text: str
    watch: str
    choices: tuple[str, ...]
    """Those that are blank do not count."""
    answer: int | None
    """Counted from 0."""
    seconds: float
    run: SavedRun
    origin: int | None = None
    """Its place in the lesson that it was copied from."""
    keys: dict[str, Any] | None = None
    """How that lesson reached its moment. They hold while it follows the same step as it did there."""


class Draft(Model):
    title: str
    summary: str
    topic: str
    steps: tuple[DraftStep, ...] = Field(max_length=MAX_LESSON_STEPS)
    keys: dict[str, Any] | None = None
    """The maze, learners and seed of the lesson that it was copied from."""


class CheckedStep(Model):
    mistake: str | None = None
    texts: list[Text] = Field(default=[])
    """Its text, what to watch, and then each choice, as students see them."""
    plays_from: Literal["the step before", "the beginning"] | None = None


class CheckedDraft(Model):
    steps: list[CheckedStep]
    fragment: str | None = None
    """Of its link, unless there is a mistake."""
    mistake: str | None = None


def draft_of(lesson: Lesson, catalogue: Catalogue) -> Draft:
    source = escaped if lesson.version == 1 else str
    steps = [
        DraftStep(
            id=str(place),
            text=source(step.text),
            watch=source(step.watch),
            choices=tuple(map(source, step.choices)),
            answer=scene.answer,
            seconds=step.seconds,
            run=scene.run,
            origin=place,
            keys=None if step.run else step.model_dump(mode="json", exclude_unset=True, exclude=_TYPED),
        )
        for place, (step, scene) in enumerate(zip(lesson.steps, script_of(lesson, catalogue).scenes, strict=True))
    ]
    keys = lesson.model_dump(mode="json", exclude_unset=True, include={"maze", "learners", "seed"})
    return Draft(title=lesson.title, summary=lesson.summary, topic=lesson.topic, steps=tuple(steps), keys=keys)


def check(draft: Draft, catalogue: Catalogue) -> CheckedDraft:
    """Finds each step's mistake, and not just the first step's."""
    writer, checked, steps = ScriptWriter(catalogue), [], []
    for drafted in draft.steps:
        try:
            steps.append(_step_of(drafted, catalogue))
            scene = writer.scene_of(steps[-1])
        except REFUSALS as error:
            checked.append(CheckedStep(mistake=explain(error)))
        else:
            plays_from = scene.begins and ("the step before" if any(scene.begins) else "the beginning")
            texts = [scene.text, scene.watch, *scene.choices]
            checked.append(CheckedStep(mistake=_mistake_in_question(drafted), texts=texts, plays_from=plays_from))
    try:
        if wrong := [number for number, step in enumerate(checked, start=1) if step.mistake]:
            raise InputError(f"Step {wrong[0]} has a mistake.")
        if not steps:
            raise InputError("This lesson has no steps yet.")
        return CheckedDraft(steps=checked, fragment=encode_lesson(_file_of(draft, steps)))
    except InputError as error:
        return CheckedDraft(steps=checked, mistake=explain(error))


def _step_of(step: DraftStep, catalogue: Catalogue) -> LessonStep:
    """If no choice is marked yet, it takes the first, so that the author can see the rest."""
    choices = _choices_of(step)
    return LessonStep(
        text=spaced_out(step.text),
        watch=spaced_out(step.watch),
        choices=tuple(choices.values()),
        answer=(list(choices).index(step.answer) + 1 if step.answer in choices else 1) if choices else None,
        seconds=step.seconds,
        run=write_run(cut_off(step.run), catalogue).decode(),
    )


def _mistake_in_question(step: DraftStep) -> str | None:
    choices = _choices_of(step)
    if len(choices) == 1:
        return "A question needs at least two choices."
    return "Mark the right answer, with the round button beside it." if choices and step.answer not in choices else None


def _choices_of(step: DraftStep) -> dict[int, str]:
    return {place: choice for place, choice in enumerate(step.choices) if choice.strip()}


def _file_of(draft: Draft, steps: list[LessonStep]) -> bytes:
    import tomli_w

    tables, expected = [], 0
    for drafted, step in zip(draft.steps, steps, strict=True):
        way_there = drafted.keys if drafted.keys is not None and drafted.origin == expected else {"run": step.run}
        tables.append(step.model_dump(include=_TYPED, exclude_defaults=True) | way_there)
        expected = -1 if drafted.origin is None else drafted.origin + 1
    words = {"title": draft.title.strip() or "Untitled lesson", "summary": draft.summary, "topic": draft.topic}
    lesson = Lesson.model_validate(
        {"format": "fabl-lesson", "version": VERSION, "steps": tables}
        | {key: text for key, text in words.items() if text}
        | ({} if "run" in tables[0] else draft.keys or {})
    )
    document = lesson.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    document["version"] = max(_VERSION_WITH_RICH_TEXT, *(step.version for step in lesson.steps))
    file = tomli_w.dumps(document, multiline_strings=True).encode()
    check_length("With a maze in each step, this lesson", file, MAX_LESSON_BYTES)
    return file
