"""A saved maze changes only by Replace, and a library outlasts its port and its browser."""

import json
import os

import pytest
from playwright.sync_api import expect

from browser.driver import choose_file
from browser.editor_driver import EditorPage
from servers import Server

MAZES = """async () => Object.fromEntries((await import('./static/js/maze/library/store.js')).storedEntries()
  .map(({ maze }) => [maze.name, maze.grid.join('/')]))"""

# As the first release with library files wrote one. Every later one must open it.
LIBRARY_1 = """{"format":"fabl-library","version":1,"mazes":[{"draft":false,"time":1790000000000,"id":"k3",
"maze":{"grid":["S.H","#CG"],"thin":["100","000"],"rewards":[[1,2.5]],"name":"Old","note":"Kept.",
"rules":{"step_reward":-1,"goal_reward":1,"hole_reward":0,"cliff_reward":-100,"slip":0.25,"bump":true},
"settings":{"all":{"gamma":0.5}}}}]}"""


@pytest.fixture
def lab(page, server):
    return EditorPage(page, server.url)


def mazes(lab):
    return lab.page.evaluate(MAZES)


def new_maze(lab):
    lab.edit().type_in("Rows", 2)
    lab.type_in("Columns", 4)
    lab.press("New maze")


def test_save_after_a_rewind_leaves_the_saved_maze_alone(lab):
    new_maze(lab)
    lab.keys(".", ".")
    lab.click(0, 2)
    lab.save_as("Mine")
    lab.keys("Escape", "[", "[")
    assert lab.chosen == "Mine (other version)"
    lab.edit().press("Save")
    assert mazes(lab) == {"Mine": "S.#./...G", "Mine 2": "S.../...G"}


def test_a_typed_name_outlasts_a_stroke(lab):
    new_maze(lab)
    lab.save_as("Week 1")
    lab.type_in("Name", "Week 2")
    lab.click(0, 2)
    expect(lab.page.locator("#replace")).to_be_hidden()
    lab.press("Save")
    assert mazes(lab) == {"Week 1": "S.../...G", "Week 2": "S.#./...G"}


def test_a_typed_reward_and_the_next_stroke_are_both_kept(lab):
    new_maze(lab)
    lab.pick("World")
    lab.type_in("Step reward", -1)
    lab.click(0, 2)
    assert (lab.maze["rules"]["step_reward"], mazes(lab)) == (-1, {"New maze (edited)": "S.#./...G"})


def test_replace_is_offered_for_a_draft_that_was_left_and_other_tabs_list_one_maze(lab, server):
    new_maze(lab)
    lab.save_as("A")
    other = EditorPage(lab.page.context.new_page(), server.url)
    lab.click(0, 2)
    lab.load("Loops")
    lab.load("A (edited)")
    lab.press("Replace")
    assert mazes(lab) == {"A": "S.#./...G"}
    expect(other.page.locator("#maze option:checked")).to_have_text("A (other version)")
    assert (other.shelf("Saved"), other.grid) == (["A"], "S.../...G")
    lab.press("Bring it back")
    assert mazes(lab) == {"A": "S.#./...G", "A (earlier)": "S.../...G"}


def test_a_deleted_draft_is_not_said_to_be_kept_and_can_be_brought_back(lab):
    lab.edit().click(0, 1)
    drawn = mazes(lab)
    lab.press("Library")
    lab.press("Delete Loops (edited)")
    lab.keys("Control+z")
    assert mazes(lab) == drawn
    lab.press("Delete Loops (edited)")
    lab.keys("Escape", "Escape")
    lab.load("Loops")
    assert (lab.notices.inner_text(), mazes(lab)) == ("", {})
    lab.reload()
    lab.keys("Control+z", "Control+z")
    assert (mazes(lab), lab.chosen) == (drawn, "Loops (edited)")


def test_a_whole_library_goes_into_a_file_and_loads_beside_what_is_there(lab, new_page, server, forgive_one_refusal):
    new_maze(lab)
    lab.save_as("Old")
    lab.click(0, 1)
    lab.press("Library")
    name, data = lab.export("Save the library")
    assert json.loads(data)["version"] == 1

    other = EditorPage(new_page(), server.url)
    other.drop({"old.fabl-library.json": LIBRARY_1.encode()})
    expect(other.notices).to_contain_text("Added 1 maze")
    other.load("Old")
    assert other.maze == json.loads(LIBRARY_1)["mazes"][0]["maze"]
    other.edit().press("Library")
    for content, said in [
        (data, "Added 2 mazes to the library."),
        (data, "Added 0 mazes to the library. It already had the other 2."),
        (data[:-9], f"{name} cannot be loaded. It is cut short"),
    ]:
        choose_file(other.page, "Load a library…", (name, content))
        expect(other.page.locator("#library-status")).to_contain_text(said)
    assert mazes(other) == {"Old": "S.H/#CG", "Old 2": "S.../...G", "Old (edited)": "S#../...G"}
    forgive_one_refusal()


@pytest.mark.server_only
def test_whoever_started_the_lab_has_one_library_on_every_port_and_visitors_have_their_own(new_page, tmp_path):
    def agree(lab, wanted):
        lab.wait_until(lambda: lab.page.evaluate("dispatchEvent(new Event('focus'))") and mazes(lab) == wanted)

    env = {**os.environ, "FABL_LIBRARY": str(tmp_path)}
    with Server(env=env) as first, Server(env=env) as second:
        here = EditorPage(new_page(), first.url)
        new_maze(here)
        here.save_as("Exam")
        here.click(0, 1)
        there = EditorPage(here.page.context.new_page(), second.url)
        agree(there, {"Exam": "S.../...G", "Exam (edited)": "S#../...G"})

        visitor = EditorPage(new_page(extra_http_headers={"X-Forwarded-For": "127.0.0.1"}), second.url)
        visitor.edit().save_as("Theirs")
        visitor.press("Library")
        expect(visitor.page.locator("#library-where")).to_contain_text("only in this browser")
        assert list(mazes(visitor)) == ["Theirs"]

        # Each draws on the same draft before it hears of the other.
        there.load("Exam (edited)")
        there.page.route("**/api/library/copy", lambda route: held.append(route))
        held = []
        there.edit().click(0, 2)
        with here.page.expect_response("**/api/library/copy"):
            here.click(1, 2)
        held[0].continue_()
        there.page.unroute("**/api/library/copy")
        both = {"Exam (edited)": "S#../..#G", "Exam (edited) 2": "S##./...G"}
        agree(here, {"Exam": "S.../...G", **both})
        assert there.chosen == "Exam (edited) 2"

        there.press("Library")
        expect(there.page.locator("#library-where")).to_contain_text(str(tmp_path))
        there.press("Delete Exam")
        agree(here, both)
        agree(newcomer := EditorPage(new_page(), first.url), both)
        for lab in (here, there, visitor, newcomer):
            lab.page.close()


def test_a_maze_saved_after_a_rewind_is_still_the_chosen_one_after_a_reload(lab):
    new_maze(lab)
    lab.keys(".", ".")
    lab.click(0, 2)
    lab.keys("Escape", "[", "[")
    lab.edit().save_as("Early")
    assert lab.chosen == "Early"
    lab.reload()
    assert lab.chosen == "Early"
