from itertools import groupby
from types import SimpleNamespace

import pytest

from fabl.data import TEMPLATES
from fabl.errors import InputError
from fabl.lab.lessons import script
from fabl.lab.lessons.lesson import bundled_lessons, maze_of, read_lesson
from fabl.lab.lessons.script import script_of
from fabl.lab.links import decode_lesson, encode_lesson
from fabl.learning.catalogue import LEARNERS
from fabl.race.race import Race
from fabl.race.stepper import replay
from lab.lessons.claims import CLAIMS
from lab.stored import LESSON_FILE, LESSON_LINK

SEEDS = range(1, 41)


def scenes_of(text):
    return script_of(read_lesson(text if isinstance(text, bytes) else text.encode())).scenes


def panes_of(scene):
    facts = [(key.partition(".")[::2], value) for key, value in scene.facts.items()]
    numbers = map(str, range(1, len(scene.run.moment) + 1))
    return [SimpleNamespace(**{name: value for (pane, name), value in facts if pane == number}) for number in numbers]


def holds(claim, scenes):
    try:
        return bool(claim.holds(*panes_of(scenes[claim.step - 1])))
    except TypeError:  # it compared a route that there was none of
        return False


def test_every_lesson_has_claims_a_question_first_and_no_seed_of_its_own():
    assert list(CLAIMS) == list(bundled_lessons())
    for lesson in map(read_lesson, bundled_lessons().values()):
        assert lesson.steps[0].choices
        assert not lesson.steps[-1].choices
        assert {lesson.seed, *(step.seed or 1 for step in lesson.steps)} == {1}


@pytest.mark.parametrize("name", CLAIMS)
def test_what_a_lesson_claims_is_typical(name):
    lesson = read_lesson(bundled_lessons()[name])
    own = script_of(lesson).scenes
    assert [claim.says for claim in CLAIMS[name] if not (claim.is_about_other_runs or holds(claim, own))] == []
    for step, scene in zip(lesson.steps, own, strict=True):
        assert str(scene.text).count("none") == step.text.count("none"), step.text
    if not any(LEARNERS[learner].walks for scene in own for learner in scene.run.recipe.learner_names):
        return  # a sweep uses no luck
    runs = [own, *(script_of(lesson.model_copy(update={"seed": seed})).scenes for seed in SEEDS[1:])]
    shares = {claim: sum(holds(claim, scenes) for scenes in runs) / len(SEEDS) for claim in CLAIMS[name]}
    assert {claim.says: share for claim, share in shares.items() if share < claim.share} == {}


def test_the_course_is_numbered_and_each_topic_is_one_stretch_of_it():
    numbers = [int(path.name[:2]) for path in sorted((TEMPLATES / "lessons").iterdir())]
    topics = [topic for topic, _ in groupby(read_lesson(file).topic for file in bundled_lessons().values())]
    assert (numbers, len(topics)) == (list(range(1, len(CLAIMS) + 1)), len(set(topics)))


def test_a_stored_file_gives_these_scenes():
    ask, walk, play, other = scenes_of(LESSON_FILE)
    assert (ask.text, ask.choices, ask.answer) == ("The goal is 3 away. What will α = 1 give?", ("0.5", "1"), 1)
    assert (walk.watch, walk.text) == ("From step 0.", "1 against 3; the set {a, b} is text; route none.")
    assert (ask.begins, walk.begins, walk.run.moment) == (None, (0, 0), (5, 5))
    assert replay(Race(walk.run.recipe), walk.run.moment).agents[0].values()[2, 1] == 1
    view = walk.run.view
    assert (view.fill, view.truth, view.speed, view.cell, view.why.action) == ("wedges", True, 2.5, 2, 1)
    view = play.run.view
    assert (play.text, play.begins, view.fill, view.cell, view.consulted) == ("40 episodes", (5, 5), "wedges", None, 1)
    assert (other.text, other.begins, other.run.recipe.seed, other.run.recipe.maze.cols) == ("1,200 steps", (0,), 5, 12)


def test_a_stored_link_gives_these_scenes():
    assert [scene.text for scene in scenes_of(decode_lesson(LESSON_LINK))] == ["How many?", "2 cells"]


def test_a_link_names_a_bundled_lesson_or_holds_a_file():
    assert decode_lesson("https://lab.example/#lesson=cliff).") == bundled_lessons()["cliff"]
    assert decode_lesson(encode_lesson(LESSON_FILE.encode())) == LESSON_FILE.encode()
    with pytest.raises(InputError, match="no lesson called 'clif'"):
        decode_lesson("lesson=clif")


def test_a_file_saved_on_windows_is_the_same_lesson():
    assert scenes_of(LESSON_FILE.replace("\n", "\r\n").encode("utf-8-sig")) == scenes_of(LESSON_FILE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('title = "Every key"', "title = Every key", "Line 3"),
        ('title = "Every key"', 'titel = "Every key"', "no key called 'titel'"),
        ("version = 1", "version = 4", "newer FABL Lab"),
        ("answer = 2", "answer = 3", "Step 1: 'answer' must be the number of a choice"),
        ("answer = 2", "answer = 0", "Step 1: 'answer' must be a whole"),
        ("answer = 2", 'answer = 2\nuntil = "1 step"', "first step sets the scene"),
        ("gamma = 0.9", "gama = 0.9", "no setting 'gama'"),
        ('"fabl" }', '"fable" }', "no learner called 'fable'"),
        ('maze = "corridor"', 'maze = "coridor"', "Step 4: There is no maze called 'coridor'"),
        ('maze = "corridor"', 'maze = "mine.txt"', "no maze called 'mine.txt'"),
        ('moves = "RRL RR"', 'moves = "RU"', "Step 2: .*wall"),
        ("{1.route}", "{3.route}", "Step 2: There is no figure {3.route}"),
        ("inspect = [1, 3]", "inspect = [2, 3]", "outside the 1 × 4 maze"),
        ('fill = "wedges"', 'fil = "wedges"', "no key called 'fil'. Did you mean 'fill'"),
        ("diagnose = 2", "diagnose = 3", "Step 3: There is no pane 3"),
        ("40 episodes", "for ever", "Step 3: 'until' must be like"),
        ("40 episodes", "2 sweeps", "Step 3 needs version = 3"),
        ("{1.route}", "{1.error}", "Step 2 needs version = 3"),
        ('fill = "wedges"', 'measure = "total"', "Step 2 needs version = 3"),
        ("40 episodes", "1 episode", "already past 1 episode"),
    ],
)
def test_a_slip_in_a_file_is_named(old, new, message):
    with pytest.raises(InputError, match=message):
        scenes_of(LESSON_FILE.replace(old, new))


def test_a_lesson_that_waits_for_the_impossible_meets_the_limit(monkeypatch):
    monkeypatch.setattr(script, "MAX_WORK", 100_000)
    with pytest.raises(InputError, match="Step 4: It does not end within 100,000 steps"):
        scenes_of(LESSON_FILE.replace('"corridor"', '"S.#G"').replace("1,200 steps", "first route"))


@pytest.mark.parametrize(
    ("drawn", "grid"),
    [("    S.#\n    ..G\n", ("S.#", "..G")), ("    S #\n      G\n", ("....S.#", "......G"))],
)
def test_an_indented_maze_reads_as_in_the_first_release(drawn, grid):
    assert maze_of(drawn).grid == grid
