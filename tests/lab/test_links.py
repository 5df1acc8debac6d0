import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fabl import load_maze
from fabl.errors import InputError
from fabl.lab import links
from fabl.lab.links import decode_link, encode_link
from fabl.lab.saved import MAX_RUN_BYTES, SavedRun, read_run, write_run
from fabl.race.race import Race
from fabl.race.stepper import replay
from lab.stored import BOOK_LINKS, EVENTFUL_LINK, EVENTFUL_VALUES, SCALED_LINK, WALKED_FILE, WALKED_LINK
from sessions import recipe_of

RIGHT, LEFT = 1, 3


def agents_of(saved):
    return replay(Race(saved.recipe), saved.moment).agents


def test_a_stored_link_gives_the_worked_example():
    saved = decode_link(WALKED_LINK)
    q, monte_carlo, fabl = (agent.values() for agent in agents_of(saved))
    assert q[:3, RIGHT].tolist() == [0, 0, 0.5]
    assert monte_carlo[:3, RIGHT] == pytest.approx([0.32805, 0.5895, 0.5])
    assert fabl[:3, RIGHT].tolist() == [0.5, 0.5, 0.5]
    view = saved.view
    assert (view.cell, view.why.pane, view.why.action, view.truth, view.camera.zoom) == (2, 1, LEFT, True, 2)
    assert (saved.recipe.maze.name, saved.caption, saved.controls) == ("Café", "Why γ?", "playback")


def test_a_stored_link_with_chance_and_changes_gives_the_same_bits():
    saved = decode_link(EVENTFUL_LINK)
    assert (saved.moment, saved.furthest) == ((2000,) * 4, (2500,) * 4)
    assert [(agent.episodes, agent.values()[0, RIGHT]) for agent in agents_of(saved)] == EVENTFUL_VALUES


def test_stored_links_of_the_books_learners_and_worlds_give_the_same_bits():
    for link, values in BOOK_LINKS.items():
        saved = decode_link(link)
        assert (saved.version, [agent.values()[0, RIGHT] for agent in agents_of(saved)]) == (4, values)


@pytest.mark.parametrize(
    ("edit", "measure", "version"),
    [
        ({"rules": {"slip": 0.1}}, "reward", 1),
        ({"rules": {"endless": True}}, "steps", 4),
        ({"wind": [(1, "L")]}, "steps", 4),
        ({}, "total", 4),
    ],
)
def test_only_a_run_that_needs_version_4_is_written_in_it(edit, measure, version):
    recipe = recipe_of("S.G", ["sarsa"]) | {"changes": [{"kind": "edit", "at": [3], **edit}]}
    written = write_run(SavedRun(recipe=recipe, view={"measure": measure}))
    assert json.loads(written)["version"] == version
    assert version == 4 or not any(key in written for key in (b"wind", b"endless", b"bump_reward"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stored_file_gives_the_worked_example(encoding):
    saved = read_run(WALKED_FILE.replace("\n", "\r\n").encode(encoding))
    assert agents_of(saved)[0].values()[2, LEFT] == pytest.approx(0.405)
    assert (saved.recipe.maze.name, saved.view.fill) == ("Café", "wedges")


def test_only_a_run_that_needs_version_2_is_written_in_it():
    old = read_run(WALKED_FILE.encode())
    assert json.loads(write_run(old)) == json.loads(WALKED_FILE)
    assert (old.view.scale, old.view.one_scale, old.view.numbers) == ("auto", False, True)
    new = decode_link(SCALED_LINK)
    assert (new.version, new.view.scale, new.view.one_scale, new.view.numbers) == (2, "linear", True, False)
    assert read_run(write_run(old.model_copy(update={"view": new.view}))) == new


def test_styles_are_written_only_where_they_differ_from_the_usual_ones():
    def written(*styles):
        recipe = recipe_of("S.G", ["sarsa", "fabl"]) | {"styles": styles}
        return write_run(SavedRun(recipe=recipe))

    assert written(3, 2) == written()
    assert b"styles" not in written()
    saved = read_run(written(4, 2))
    assert (saved.version, saved.recipe.styles) == (2, (4, 2))


def test_a_saved_run_leans_on_no_default():
    (pane,) = json.loads(write_run(SavedRun(recipe=recipe_of("S.G", ["fabl"]))))["recipe"]["panes"]
    assert (pane["settings"]["alpha"], pane["settings"]["max_steps"], pane["chosen"]) == (0.5, 1000, [])


@given(st.text(max_size=60), st.integers(0, 2**32 - 1), st.integers(0, 10**9))
def test_a_link_holds_the_whole_run_and_ends_in_no_punctuation(caption, seed, steps):
    saved = SavedRun(recipe=recipe_of("S.#/..G", seed=seed), moment=(steps, 0, 1), caption=caption).completed()
    link = encode_link(saved)
    assert decode_link(link) == saved
    assert link[-1].isalnum()


@pytest.mark.parametrize(
    "mailed",
    [
        f"<https://lab.example/fabl/#{WALKED_LINK}>.",
        f"{WALKED_LINK[:70]}\r\n  {WALKED_LINK[70:]}",
        WALKED_LINK.replace("=", "%3D").replace("-", "%2D"),
    ],
)
def test_a_link_survives_mail(mailed):
    assert decode_link(mailed) == decode_link(WALKED_LINK)


@given(st.integers(0, len(WALKED_LINK) - 3), st.booleans())
def test_a_damaged_link_never_opens_as_another_run(at, cut):
    other = "B" if WALKED_LINK[at] != "B" else "C"
    try:
        saved = decode_link(WALKED_LINK[:at] + ("" if cut else other + WALKED_LINK[at + 1 :]))
    except InputError as error:
        saved = str(error)
    assert saved in (decode_link(WALKED_LINK), "It is damaged or cut short. Ask for it again, and copy all of it.")


def test_links_from_a_newer_release_and_past_the_limit_say_so():
    with pytest.raises(InputError, match="newer FABL Lab"):
        decode_link(WALKED_LINK.replace("run=1.", "run=2."))
    with pytest.raises(InputError, match="more than 6 MiB"):
        decode_link(links.encode_lesson(b" " * (2 * MAX_RUN_BYTES)).replace("lesson=", "run="))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"seed":1,', '"seed":1,,', "damaged at line 6"),
        ('"version":1,"recipe"', '"version":5,"recipe"', "newer FABL Lab"),
        ("fabl-run", "notes", "'format' must be 'fabl-run', but it is 'notes'"),
        ("monte-carlo", "my-rule", "'my-rule'"),
        ('"moment":[5]', '"moment":[5,5]', "each of the 1 panes"),
        ('"moment":[5]', '"moment":[1000000001]', "to 1,000,000,000, but it is 1,000,000,001"),
        ('"alpha":0.5', '"alpha":NaN', "alpha"),
        ('"cell":null', '"cell":4', "outside the maze"),
    ],
)
def test_a_damaged_file_names_the_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        read_run(WALKED_FILE.replace(old, new).encode())


@pytest.mark.parametrize(
    ("maze", "learner", "measure", "version"),
    [
        ("random-walk", "td-prediction", "error", 4),
        ("gridworld-5x5", "sarsa", "total", 4),
        ("dyna", "sarsa", "steps", 1),
    ],
)
def test_a_run_with_no_view_gets_the_curve_that_suits_it(maze, learner, measure, version):
    recipe = recipe_of(load_maze(maze), [learner])
    saved = decode_link(encode_link(SavedRun(recipe=recipe)))
    assert (saved.view.measure, saved.version) == (measure, version)
    assert decode_link(encode_link(SavedRun(recipe=recipe, view={}))).view.measure == "steps"
