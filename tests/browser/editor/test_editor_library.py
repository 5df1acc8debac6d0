"""Nothing drawn is lost: reloads, presets, two tabs, links, and a browser that will not store."""

import json

import pytest
from playwright.sync_api import expect

from browser.editor_driver import EditorPage
from fabl.lab.links import encode_link
from fabl.lab.saved import SavedRun

STORED_MAZE = "async () => (await import('./static/js/maze/library/store.js')).storedMaze()"

# As the first release stored them. Every later one must open these.
MAZE_1 = """{"grid":["S.H","#CG"],"thin":["100","000"],"rewards":[[1,2.5]],"rules":{"step_reward":-1,"goal_reward":1,
"hole_reward":0,"cliff_reward":-100,"slip":0.25,"bump":true},"name":"Old","note":"Kept.","settings":{"all":{"gamma":0.5}}}"""
STORED_1 = {
    "fabl-current-maze": f'{{"version":1,"maze":{MAZE_1},"source":"k3"}}',
    "fabl-maze:k3": f'{{"version":1,"draft":false,"time":1790000000000,"maze":{MAZE_1}}}',
}


@pytest.fixture
def lab(page, server):
    return EditorPage(page, server.url)


def new_tab_with(lab, records):
    lab.page.evaluate("(records) => { Object.assign(localStorage, records); }", records)
    return EditorPage(lab.page.context.new_page(), lab.page.url)


@pytest.mark.both_ends
def test_a_drawing_survives_a_reload_and_a_preset(lab):
    loops = lab.grid
    lab.drag((0, 1), (0, 2))
    drawn = lab.grid
    lab.reload()
    assert (lab.grid, lab.chosen) == (drawn, "Loops (edited)")
    lab.drag((0, 3), (0, 4))
    drawn = lab.grid
    assert ("/".join(lab.page.evaluate(STORED_MAZE)["grid"]), lab.shelf("Drafts")) == (drawn, ["Loops (edited)"])
    lab.load("Cliff walk")
    assert lab.maze["rules"]["step_reward"] == -1
    lab.press("Undo")
    assert lab.grid == drawn
    lab.load("Loops")
    lab.reload()
    assert lab.grid == loops != drawn
    lab.load("Loops (edited)")
    assert lab.grid == drawn


def test_a_drawing_that_is_all_undone_leaves_no_draft(lab):
    lab.drag((0, 1), (0, 2))
    lab.keys("Control+z")
    assert (lab.chosen, lab.shelf("Drafts")) == ("Loops", [])
    lab.keys("Control+y")
    assert lab.shelf("Drafts") == ["Loops (edited)"]


def test_a_saved_maze_changes_only_when_it_is_replaced(lab):
    lab.edit().click(0, 1)
    first = lab.grid
    lab.save_as("Week 1")
    assert (lab.shelf("Saved"), lab.shelf("Drafts")) == (["Week 1"], [])
    lab.click(0, 2)
    second = lab.grid
    lab.load("Week 1")
    assert lab.grid == first
    lab.press("Undo")
    lab.press("Replace")
    lab.reload()
    assert (lab.grid, lab.shelf("Saved"), lab.shelf("Drafts")) == (second, ["Week 1"], [])

    lab.edit().press("Library")
    lab.press("Delete Week 1")
    assert lab.shelf("Saved") == []
    lab.press("Undo delete")
    lab.page.get_by_role("button", name="Corridor").click()
    lab.press("Library")
    card = lab.page.get_by_role("list", name="Saved").get_by_role("button").first
    assert card.locator("canvas").evaluate(
        "(c) => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
    )
    card.click()
    lab.settle()
    assert lab.grid == second


def test_two_tabs_keep_both_their_mazes(lab, server):
    lab.edit().click(0, 1)
    other = EditorPage(lab.page.context.new_page(), server.url).edit()
    assert other.grid == lab.grid
    lab.click(0, 2)
    expect(lab.page.locator("#undo")).to_be_enabled()
    other.page.wait_for_function("() => localStorage['fabl-current-maze'].includes('S##')")
    other.click(0, 3)
    grids = [lab.grid, other.grid]
    assert sorted(other.shelf("Drafts")) == ["Loops (edited)", "Loops (edited) 2"]
    lab.reload()
    assert lab.grid == grids[0] != grids[1]
    lab.edit().save_as("Mine")
    expect(other.page.locator("#maze optgroup[label=Saved] option")).to_have_count(1)
    other.save_as("Mine")
    for name, grid in zip(["Mine", "Mine 2"], grids, strict=True):
        other.load(name)
        assert other.grid == grid


def test_drawing_on_a_run_from_elsewhere_leaves_the_users_maze_alone(lab, server):
    lab.drag((0, 1), (0, 2))
    own = lab.maze
    lab.open({"grid": ["S...", "...G"], "name": "Lesson"})
    lab.drag((1, 0), (1, 1))
    assert lab.page.evaluate(STORED_MAZE)["grid"] == own["grid"]
    fresh = EditorPage(lab.page.context.new_page(), server.url)
    assert fresh.maze["grid"] == own["grid"]
    fresh.load("Lesson (edited)")
    assert fresh.grid == "S.../##.G"


def test_a_link_to_the_users_very_maze_is_still_only_borrowed(lab, server):
    lab.drag((0, 1), (0, 2))
    run = {"recipe": {"maze": lab.maze, "panes": [{"learner": "fabl"}]}, "moment": [0]}
    fragment = encode_link(SavedRun.model_validate(run).completed())
    visitor = EditorPage(lab.page.context.new_page(), f"{server.url}#{fragment}")
    visitor.drag((0, 3), (0, 4))
    assert visitor.grid != lab.grid == "/".join(visitor.page.evaluate(STORED_MAZE)["grid"])
    assert len(visitor.shelf("Drafts")) == 2


def test_drawing_after_a_rewind_keeps_the_later_drawing_too(lab):
    lab.keys(".", ".")
    lab.drag((0, 3), (0, 4))
    lab.keys(",")
    lab.drag((8, 3), (8, 4))
    lab.load("Loops (edited)")
    assert lab.grid.startswith("S..###")
    assert len(lab.shelf("Drafts")) == 2


def test_the_first_stored_format_opens_whole(lab):
    lab = new_tab_with(lab, STORED_1)
    assert (lab.maze, lab.shelf("Saved")) == (json.loads(MAZE_1), ["Old"])


def test_damaged_records_are_passed_over_and_left_in_place(lab):
    later = STORED_1["fabl-maze:k3"].replace('"version":1', '"version":3')
    lab = new_tab_with(lab, {"fabl-current-maze": "{", "fabl-maze:a": "null", "fabl-maze:b": later})
    lab.drag((0, 1), (0, 2))
    assert (lab.chosen, lab.shelf("Saved")) == ("Loops (edited)", [])
    assert lab.page.evaluate("localStorage['fabl-maze:b']") == later


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (
            "for (let size = 1 << 23; size; size >>= 1) try { localStorage['x' + size] = 'x'.repeat(size) } catch {}",
            "its storage is full",
        ),
        (
            "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })",
            "storage is switched off",
        ),
    ],
    ids=["full", "barred"],
)
def test_a_refusal_to_store_is_said_and_offers_a_file(page, server, script, cause):
    page.add_init_script(script)
    lab = EditorPage(page, server.url)
    lab.drag((0, 1), (0, 2))
    expect(lab.notices).to_contain_text(cause)
    assert b"\nS##" in lab.export("Export")[1]


@pytest.mark.parametrize("name", ["<img src=x onerror=alert(1)>", "=1+1"])
def test_a_name_stays_text(lab, name):
    lab.edit().save_as(name)
    expect(lab.notices).to_contain_text(name)
    assert name.encode() not in lab.export("CSV")[1]
    lab.drop({"again.txt": lab.export("Text")[1]})
    lab.accept_import()
    lab.press("Library")
    assert lab.page.locator("#shelves b").all_text_contents()[:2] == [name, f"{name} 2"]
    assert lab.page.locator("img[onerror]").count() == 0
