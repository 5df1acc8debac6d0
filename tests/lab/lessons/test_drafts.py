"""Lessons that are made from moments of a race, and steps that edit the maze."""

import random
import tomllib

import numpy as np
import pytest

from fabl import load_maze
from fabl.errors import InputError
from fabl.lab.lessons import script
from fabl.lab.lessons.draft import Draft, DraftStep, check, draft_of
from fabl.lab.lessons.facts import FIGURES_OF_VERSION_3
from fabl.lab.lessons.lesson import bundled_lessons, maze_of, read_lesson
from fabl.lab.lessons.script import script_of
from fabl.lab.links import decode_lesson, encode_lesson, encode_link
from fabl.lab.saved import SavedRun, View
from fabl.learning.catalogue import LEARNERS
from fabl.maze.model import Maze, Rules
from fabl.race.race import Race
from fabl.race.recipe import Drive, Edit, Forget, Pane, Recipe, Tune, Walk
from fabl.race.stepper import Stepper, replay
from lab.lessons.test_lessons import scenes_of
from lab.stored import LESSON_FILE

HEAD = """format = "fabl-lesson"
version = 2
title = "A door shuts"
maze = '''
S..G
....
'''
learners = [{ name = "q-learning" }]
[[steps]]
text = ""
[[steps]]
until = "200 episodes"
text = "{1.route}"
[[steps]]
text = "{shortest}"
"""


def step_of(run, **typed):
    return DraftStep(
        **{"id": "", "text": "", "watch": "", "choices": (), "answer": None, "seconds": 4, **typed}, run=run
    )


def checked(*steps):
    return check(Draft(title="", summary="", topic="", steps=steps), LEARNERS)


def file_of(draft):
    return decode_lesson(check(draft, LEARNERS).fragment)


def picture(race):
    tables = [(agent.steps, agent.episodes, agent.values().tobytes()) for agent in race.agents]
    return tables, race.setup.maze, [pane.settings for pane in race.setup.panes], race.setup.driver


def race_of(scene):
    """As the page comes to it: by playing, if the step plays."""
    race = replay(Race(scene.run.recipe), scene.begins or scene.run.moment)
    stepper = Stepper(race)
    stepper.stop = scene.run.moment
    while stepper.advance(1000, scene.run.view.clock):
        pass
    return race


def moments_of_a_session(dice):
    """Uses a race at random. Gives the run as a page holds it after each action, and the live race's picture."""
    race = None
    for _ in range(16):
        action = dice.choice(["play"] * 4 + ["rewind", "rewind", "edit", "tune", "forget", "drive", "drive", "reset"])
        if race is None or action == "reset":
            maze = Maze(grid=("S...", "....", "...G"), rules=Rules(bump=True, slip=dice.choice([0, 0.2])))
            names = dice.sample(["fabl", "sarsa", "dyna-q", "value-iteration"], dice.randint(1, 2))
            race = Race(Recipe(maze=maze, panes=[Pane(learner=name) for name in ["q-learning", *names]], seed=2))
        elif action == "rewind":
            replay(race, race.timeline.moment_at(dice.randint(0, race.time), race.furthest))
        elif action == "play" and race.setup.driver == "hand":
            for move in dice.choices("URDL", k=5):
                race.add(Walk(moves=move))
                Stepper(race).advance(1)
        elif action == "play":
            for _ in Stepper(race).finish_episode():
                pass
        else:
            changes = {
                "edit": Edit(cells=[(dice.choice([5, 6]), dice.choice(".#H"))]),
                "tune": Tune(pane=0, settings={"alpha": dice.choice([0.2, 1])}),
                "forget": Forget(pane=0),
                "drive": Drive(driver=dice.choice(["hand", "hand", "own", 0])),
            }
            race.add(changes[action])
        view = View(cell=dice.randrange(12), fill=dice.choice(["heat", "visits"]), truth=dice.random() < 0.5)
        yield SavedRun(recipe=race.recipe, moment=race.moment, furthest=race.furthest, view=view), picture(race)


@pytest.mark.parametrize("seed", range(12))
def test_each_step_shows_its_own_moment_in_any_order(seed):
    dice = random.Random(seed)
    moments = list(moments_of_a_session(dice))
    for order in (moments, dice.sample(moments, len(moments))):
        steps = [step_of(run, text=dice.choice(["", "{1.episodes}"])) for run, _ in order]
        scenes = scenes_of(decode_lesson(checked(*steps).fragment))
        for step, scene, (run, live) in zip(steps, scenes, order, strict=True):
            assert picture(race_of(scene)) == live
            assert scene.text == (step.text and str(live[0][0][1]))
            assert scene.run.view.model_copy(update={"speed": run.view.speed}) == run.view
            assert scene.run.furthest is None


def test_a_step_plays_on_only_from_a_moment_on_its_way():
    plain = Recipe(maze=load_maze("loops"), panes=[Pane(learner="fabl")])
    tuned = plain.model_copy(update={"changes": (Tune(at=(20,), pane=0, settings={"epsilon": 1}),)})
    runs = [(plain, 10), (plain, 20), (tuned, 30), (plain, 40), (plain, 5), (plain, 5), (tuned, 25)]
    steps = [step_of(SavedRun(recipe=recipe, moment=(steps,))) for recipe, steps in runs]
    scenes = scenes_of(decode_lesson(checked(*steps[:-1], step_of(steps[-1].run, seconds=0)).fragment))
    assert [scene.begins for scene in scenes] == [None, (10,), (20,), (0,), (0,), None, None]


def test_each_mistake_is_told_at_its_step():
    run = SavedRun(recipe=Recipe(maze=load_maze("loops"), panes=[Pane(learner="fabl")]))
    found = checked(
        step_of(run, text="Fine", choices=("", "a", " ", "b"), answer=3),
        step_of(run, choices=("a", "")),
        step_of(run, choices=("a", "b", ""), answer=2),
        step_of(run, watch=r"$\foo$"),
        step_of(run, text="{2.route}"),
        step_of(run, text="x" * 601),
    )
    beginnings = [step.mistake and step.mistake[:21] for step in found.steps]
    assert beginnings == [
        None,
        "A question needs at l",
        "Mark the right answer",
        r"The formula $\foo$ ca",
        "There is no figure {2",
        "Text can have at most",
    ]
    assert (found.fragment, found.mistake, found.steps[0].texts) == (
        None,
        "Step 2 has a mistake.",
        ["Fine", "", "a", "b"],
    )
    assert checked().mistake == "This lesson has no steps yet."


def files_with_something_new():
    """Those that use a key, a figure or a part of a world that no file before them uses."""
    seen = set()
    for name, file in {"stored": LESSON_FILE.encode(), **bundled_lessons()}.items():
        lesson = read_lesson(file)
        uses = set(maze_of(lesson.maze).model_dump(exclude_defaults=True))
        for step in lesson.steps:
            uses |= step.model_fields_set | step.figures & set(FIGURES_OF_VERSION_3)
        if not uses <= seen:
            yield pytest.param(file, id=name)
        seen |= uses


@pytest.mark.parametrize("file", list(files_with_something_new()))
def test_a_copy_has_every_key_and_its_steps_keep_their_moments_when_they_move(file):
    lesson = read_lesson(file)
    draft, scenes = draft_of(lesson, LEARNERS), script_of(lesson).scenes
    copy = read_lesson(file_of(draft))
    assert script_of(copy).scenes == scenes
    words = {"version": True, "steps": {"__all__": {"text", "watch", "choices"}}}
    assert copy.version == max(2, lesson.version)
    assert copy.model_dump(exclude=words) == lesson.model_dump(exclude=words)

    order = [*range(1, len(scenes)), 0]
    moved = scenes_of(file_of(draft.model_copy(update={"steps": [draft.steps[place] for place in order]})))
    for place, scene in zip(order, moved, strict=True):
        old = scenes[place]
        assert (scene.text, scene.run.moment, scene.run.recipe) == (old.text, old.run.moment, old.run.recipe)
        assert scene.run.view.model_copy(update={"speed": old.run.view.speed}) == old.run.view


def test_version_1_shows_its_marks_as_text_in_a_file_a_link_and_a_copy():
    marks = r"**Q** $x$ \* [a](https://example.org) $\foo$"
    file = LESSON_FILE.replace('"{1.episodes} episodes"', f"'{marks}'").encode()
    for same in (file, decode_lesson(encode_lesson(file)), file_of(draft_of(read_lesson(file), LEARNERS))):
        assert scenes_of(same)[2].text == marks


def test_typed_lines_last_through_a_file_and_a_copy():
    run = SavedRun(recipe=Recipe(maze=load_maze("loops"), panes=[Pane(learner="fabl")]))
    file = decode_lesson(checked(step_of(run, text="Why?\n\n\n- a \n- b\n")).fragment)
    assert tomllib.loads(file.decode())["steps"][0]["text"] == "Why?\n\n- a\n\n- b"
    for same in (file, file_of(draft_of(read_lesson(file), LEARNERS))):
        assert scenes_of(same)[0].text == "Why?\n- a\n- b"


@pytest.mark.parametrize(("version", "shown"), [(1, "a b c"), (2, "a b\nc")])
def test_in_a_file_only_an_empty_line_begins_a_new_line(version, shown):
    text = LESSON_FILE.replace('"{1.episodes} episodes"', "'''a\nb\n \nc'''")
    file = text.replace("version = 1", f"version = {version}").encode()
    for same in (file, file_of(draft_of(read_lesson(file), LEARNERS))):
        assert scenes_of(same)[2].text == shown


def test_a_step_can_be_a_pasted_link_and_the_next_can_play_on():
    run = SavedRun(recipe=Recipe(maze=load_maze("cliff"), panes=[Pane(learner="sarsa")]), moment=(70,))
    steps = f'run = "https://lab.example/#{encode_link(run)}"\n[[steps]]\nuntil = "90 steps"\ntext = "{{1.steps}}"'
    *_, linked, later = scenes_of(HEAD + steps)
    assert (linked.text, later.text, later.begins, later.run.recipe.maze.cols) == ("13", "90", (70,), 12)


def test_only_a_figure_makes_the_server_replay_a_long_run(monkeypatch):
    monkeypatch.setattr(script, "MAX_WORK", 100_000)
    run = SavedRun(recipe=Recipe(maze=load_maze("loops"), panes=[Pane(learner="fabl")]), moment=(10**8,))
    plain, quoting = checked(step_of(run), step_of(run, text="{1.route}")).steps
    assert (plain.mistake, quoting.mistake[:42]) == (None, "Its figures cannot be found within 100,000")


def test_a_lesson_that_is_too_large_for_a_file_says_so():
    maze = Maze(grid=("S" + "." * 511, *["." * 512] * 510, "." * 511 + "G"))
    pane = Pane(learner="q-learning", settings={"gamma": 0.9, "max_steps": 1000})
    assert "more than 1 MiB" in checked(*[step_of(SavedRun(recipe=Recipe(maze=maze, panes=[pane])))] * 4).mistake


def test_an_edit_changes_the_maze_and_keeps_what_was_learnt():
    edit = "edit = { walls = [[1, 3]], start = [2, 1], rewards = [[2, 2, -1]], rules = { goal_reward = 2 } }\n"
    later = '[[steps]]\ntext = ""\nedit.open = [[1, 3]]\nedit.rules.slip = 0.1\n[[steps]]\ntext = ""\nseed = 2'
    _, learnt, *others = scenes_of(HEAD + edit + later)
    before, edited, again, restarted = map(race_of, (learnt, *others))
    assert (learnt.text, others[0].text, edited.moment) == ("3", "4", before.moment)
    assert (edited.setup.maze.grid, edited.setup.maze.rewards) == (("..#G", "S..."), ((5, -1),))
    assert edited.agents[0].values()[0, 1] == before.agents[0].values()[0, 1] > 0
    assert np.array_equal(edited.agents[0].values()[4], before.agents[0].values()[4])
    assert (again.setup.maze.grid, again.setup.maze.rules) == (("...G", "S..."), Rules(goal_reward=2, slip=0.1))
    assert (restarted.moment, restarted.setup.maze) == ((0,), again.setup.maze)
    copy = tomllib.loads(file_of(draft_of(read_lesson((HEAD + edit).encode()), LEARNERS)).decode())
    assert copy["steps"][2]["edit"] == tomllib.loads(edit)["edit"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("edit.walls = [[3, 1]]", "Step 3: Row 3, column 1 lies outside the 2 × 4 maze"),
        ("edit.walls = [[1, 4]]", "Step 3: The maze has no goal"),
        ("edit.wall = [[1, 2]]", "Did you mean 'walls'"),
        ("edit = { walls = [[1, 2]], holes = [[1, 2]] }", "row 1, column 2 into two different things"),
        ('edit.wind = [[1, 2, "U"]]', "Step 3 needs version = 3"),
        ("edit.rules.endless = false", "Step 3 needs version = 3"),
        ('run = "#run=1.abc"', "Step 3: It is damaged or cut short"),
        ('run = "{}"\nuntil = "5 steps"', "Step 3: 'run' gives a step's whole race"),
    ],
)
def test_a_slip_in_an_edit_or_a_run_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        scenes_of(HEAD + keys)


NEWER_HEAD = HEAD.replace("version = 2", "version = 3")


def test_an_edit_paints_and_clears_each_layer_and_a_copy_does_the_same():
    paint = """edit.wind = [[2, 2, "uu"], [2, 3, "U"]]
edit.noise = [[2, 2, 0.5]]
edit.portals = [[1, 2, 2, 4, -1]]
edit.policy = [[1, 1, "DR"]]
edit.rules = { endless = true, bump_reward = -2 }
[[steps]]
text = ""
edit = { clear = [[2, 2], [1, 2]], noise = [[2, 2, 3]], rules = { endless = false } }
"""
    file = (NEWER_HEAD + paint).encode()
    draft = draft_of(read_lesson(file), LEARNERS)
    as_moments = draft.model_copy(update={"steps": [step_of(step.run) for step in draft.steps]})
    for same in (file, file_of(draft), file_of(as_moments)):
        painted, cleared = (race_of(scene).setup.maze for scene in scenes_of(same)[2:])
        assert (painted.wind, painted.noise) == (((5, "UU"), (6, "U")), ((5, 0.5),))
        assert (painted.portals, painted.policy, painted.rules.endless) == (((1, (7, -1)),), ((0, "RD"),), True)
        assert (cleared.wind, cleared.noise, cleared.portals) == (((6, "U"),), ((5, 3),), ())
        assert (cleared.policy, cleared.rules) == (painted.policy, Rules(bump_reward=-2))


def test_figures_of_the_inspected_cell_and_of_an_unfinished_episode():
    maze = Maze(grid=("S..G",), rules=Rules(step_reward=-1, goal_reward=-1))
    panes = [Pane(learner="td-prediction", settings={"alpha": 0.5, "gamma": 1}), Pane(learner="q-learning")]
    walk = (Drive(at=(0, 0), driver="hand"), Walk(at=(0, 0), moves="RRRR"))
    run = SavedRun(recipe=Recipe(maze=maze, panes=panes, changes=walk), moment=(4, 4), view=View(cell=1))
    figures = ["value", "exact_value", "chance_left", "chance_up", "error", "total_reward"]
    text = " ".join(f"{{1.{name}}}" for name in figures) + " {2.exact_value} {2.chance_up} {2.error}"
    file = decode_lesson(checked(step_of(run, text=text)).fragment)
    # V is −1, −0.5, −0.5 and the exact values are −9, −8, −5, so the error is √((8² + 7.5² + 4.5²) / 3).
    assert (read_lesson(file).version, scenes_of(file)[0].text) == (3, "−0.5 −8 50 0 6.84 −4 none none none")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('until = "settled"', "Step 3: Only learners that sweep can settle"),
        ('watch = "{1.value}"', "Step 3: The figure {1.value} is about the inspected cell"),
        ("edit.portals = [[1, 2, 3, 1, 0]]", "Step 3: Row 3, column 1 lies outside"),
        ('edit.wind = [[1, 2, "UR"]]', "A wind is one letter"),
    ],
)
def test_a_slip_in_a_key_of_version_3_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        scenes_of(NEWER_HEAD + keys)


def test_version_1_has_no_edits():
    with pytest.raises(InputError, match="needs version = 2"):
        scenes_of(HEAD.replace("version = 2", "version = 1") + "edit.walls = [[1, 2]]")
