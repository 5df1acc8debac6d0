"""Whatever an action on the Race page discards can be brought back, and no outage shortens a run."""

import contextlib

import pytest
from playwright.sync_api import Error, expect

from browser.editor_driver import EditorPage
from browser.relay import Relay

RUN = "[race.opening, race.changes, race.frame.moment, race.frame.furthest, race.planes.map(({ heat }) => [...heat])]"
# Dyna-Q plans at every step, so this takes some seconds to replay: long enough to press a button meanwhile.
SLOW = {"maze": "S" + "." * 400 + "#G", "learners": [("dyna-q", {"planning_steps": 500})], "steps": 400_000}


@pytest.fixture
def lab(page, server):
    return EditorPage(page, server.url)


@pytest.fixture
def line(server, console_errors):
    with Relay(server.port) as relay:
        yield relay
    console_errors[:] = [error for error in console_errors if "WebSocket" not in error and "net::ERR_" not in error]


def rewind_and(lab, act):
    lab.keys(",", ",")
    before = lab.state(RUN)
    act()
    return before


DISCARDS = {
    "learner": lambda lab: lab.page.locator(".pane .learner").first.select_option("sarsa") and None,
    "seed": lambda lab: lab.page.fill("#seed", "5") or lab.keys("Enter"),
    "maze": lambda lab: lab.load("Corridor"),
    "reset": lambda lab: lab.press("Reset"),
    "add": lambda lab: lab.press("Add a learner"),
    "remove": lambda lab: lab.press("Remove this pane"),
    "stroke in the past": lambda lab: rewind_and(lab, lambda: lab.drag((8, 3), (8, 4))),
    "driving in the past": lambda lab: rewind_and(lab, lambda: lab.choose("Drive", "Drive by hand")),
    "forget": lambda lab: lab.press("Settings") or lab.press("Forget what it learnt") or lab.keys("Escape"),
}


def test_every_way_to_lose_a_race_can_be_undone_and_redone(lab):
    expect(lab.page.locator("#undo-controls")).to_be_hidden()
    lab.keys("e")
    lab.drag((0, 3), (0, 4))
    for name, discard in DISCARDS.items():
        lab.keys("e")
        before = lab.state(RUN)
        before = discard(lab) or before
        lab.settle()
        after = lab.state(RUN)
        assert after != before, name
        for keys, wanted in [("Control+z", before), ("Control+y", after), ("Control+z", before)]:
            lab.keys(keys)
            assert lab.state(RUN) == wanted, (name, keys)
        assert lab.chosen == "Loops (edited)", name
    assert lab.shelf("Drafts") == ["Loops (edited)"]


def test_the_list_outlasts_a_reload_and_has_what_was_undone_and_passed_over(lab):
    lab.keys(".")
    lab.load("Corridor")
    lab.keys(".", ".")
    corridor = lab.state(RUN)
    lab.press("Undo")
    lab.press("Reset")
    lab.reload()
    lab.press("Bring something back")
    expect(lab.page.locator("#undo-list button")).to_contain_text(
        ["Loops: Q-learning, Monte Carlo and FABL, seed 1, to step 1", "Corridor: "]
    )
    lab.page.locator("#undo-list button").last.click()
    lab.settle()
    assert (lab.state(RUN), lab.chosen) == (corridor, "Corridor")


def test_a_stroke_in_the_past_that_is_given_up_keeps_the_future(lab):
    lab.keys("e", ",")
    before = lab.state(RUN)
    lab.page.mouse.move(*lab.point(0, 3))
    lab.page.mouse.down()
    lab.page.mouse.move(*lab.point(0, 4))
    lab.keys("Escape")
    lab.page.mouse.up()
    assert lab.state(RUN) == before


def test_the_menu_names_the_maze_on_show_through_a_rewind_and_a_reset(lab):
    loops = lab.grid
    lab.keys(".", ".")
    lab.drag((0, 3), (0, 4))
    lab.keys(",")
    assert (lab.grid, lab.chosen) == (loops, "Loops")
    lab.press("Reset")
    assert (lab.grid, lab.chosen, lab.shelf("Drafts")) == (loops, "Loops", ["Loops (edited)"])
    lab.reload()
    assert (lab.grid, lab.chosen) == (loops, "Loops")


@pytest.mark.server_only
def test_what_is_done_with_the_server_down_outlasts_a_reload(page, server, line):
    lab = EditorPage(page, line.url)
    lab.keys("e")
    moment, strokes = lab.moment, [(lab.point(0, col), lab.point(0, col + 1)) for col in (3, 7)]
    line.cut()
    expect(lab.notices).to_contain_text("Nothing is lost")
    for start, end in strokes:
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end)
        page.mouse.up()
    drawn = "/".join(lab.state("state.draft.grid"))
    with contextlib.suppress(Error):
        page.reload()
    page.wait_for_url(lambda url: url != line.url)
    line.mend(server.port)
    lab = EditorPage(page, line.url)
    assert (lab.grid, lab.moment, lab.chosen) == (drawn, moment, "Loops (edited)")


@pytest.mark.server_only
def test_a_race_that_is_being_replaced_fades_while_the_server_is_down(page, server, line):
    lab = EditorPage(page, line.url)
    line.cut()
    page.select_option("#maze", "corridor")
    expect(page.locator(".board").first).to_have_css("opacity", "0.35")
    line.mend(server.port)
    expect(page.locator(".board").first).to_have_css("opacity", "1")
    assert lab.maze["name"] == "Corridor"


@pytest.mark.parametrize("how", ["reload", "outage"])
@pytest.mark.server_only
def test_an_interrupted_replay_ends_at_the_step_that_was_shown(page, server, line, how):
    lab = EditorPage(page, line.url)
    lab.open(SLOW["maze"], SLOW["learners"], moment=[SLOW["steps"]])
    if how == "reload":
        page.reload()
    else:
        line.cut()
        line.mend(server.port)
    expect(lab.notices).to_contain_text("Replaying the run")
    page.get_by_role("button", name="Pause").click()
    page.get_by_role("button", name="Share").click()
    page.reload()
    expect(lab.notices).to_contain_text("Replaying the run")
    page.get_by_role("button", name="Pause").click()
    lab.settle()
    assert lab.state("[race.frame.moment, state.playing]") == [[SLOW["steps"]], False]


def test_a_cancelled_replay_can_be_taken_up_again(lab):
    lab.open(SLOW["maze"], SLOW["learners"], moment=[SLOW["steps"]])
    lab.page.reload()
    expect(lab.notices).to_contain_text("Replaying the run")
    lab.press("Cancel")
    assert lab.moment[0] < SLOW["steps"]
    lab.press("Bring it back")
    assert lab.moment == [SLOW["steps"]]


@pytest.mark.server_only
def test_share_gives_the_true_reason_with_the_server_down_and_the_link_once_it_is_back(page, server, line):
    lab = EditorPage(page, line.url)
    lab.press("Play")
    line.cut()
    page.get_by_role("button", name="Share").click()
    expect(page.locator("#share-status")).to_contain_text("The server cannot be reached")
    expect(page.locator("#share-dialog [data-reach]:visible")).to_have_count(0)
    line.mend(server.port)
    expect(page.get_by_role("button", name="Copy link")).to_be_enabled()
    expect(page.locator("#share-status")).to_be_empty()
    lab.settle()
    assert not lab.state("state.playing")
