"""Whichever way a file comes in, and on whichever page, it reaches the reader of its kind."""

import json

import pytest
from playwright.sync_api import expect

from browser.driver import choose_file
from browser.editor_driver import HAND_OVER, EditorPage
from fabl import load_maze
from fabl.experiments import exports
from fabl.maze.formats import write_maze
from fabl.othello.files import to_bytes
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer
from lab.stored import WALKED_FILE


def drop(page, name, content):
    page.evaluate(HAND_OVER, ["drop", [(name, list(content))], ""])


@pytest.mark.parametrize("address", ["experiments#paper", "othello#race", "lessons"])
def test_a_run_that_is_dropped_on_another_page_opens_on_the_race_page(page, server, address):
    page.goto(server.address(address))
    page.wait_for_selector("body[data-drop-hint]")
    drop(page, "renamed.txt", WALKED_FILE.encode())
    expect(page.locator(".pane")).to_have_count(len(json.loads(WALKED_FILE)["recipe"]["panes"]))


def test_an_agent_that_is_dropped_on_othello_is_ready_to_play(page, server):
    trainer = Trainer(Settings.of(4), 0)
    trainer.run(300)
    page.goto(server.address("othello#race"))
    drop(page, "mine.fabl-agent", to_bytes(trainer.agent))
    expect(page.locator("#agent-about")).to_be_visible()
    expect(page.locator("#agent-about")).to_contain_text("after 300 moves")


def test_a_library_that_is_chosen_as_a_maze_is_still_read_as_a_library(page, server):
    entry = {"id": "a", "draft": False, "time": 1, "maze": load_maze("cliff").model_dump(mode="json")}
    library = json.dumps({"format": "fabl-library", "version": 1, "mazes": [entry]})
    lab = EditorPage(page, server.url).edit()
    lab.press("Import")
    choose_file(page, "Choose a file…", ("backup.txt", library.encode()))
    expect(lab.notices).to_contain_text("Added 1 maze")
    expect(page.locator("dialog[open]")).to_have_count(0)


def test_a_file_on_the_wrong_page_is_told_where_it_opens(page, server):
    agent = ("mine.fabl-agent", to_bytes(Trainer(Settings.of(4), 0).agent), "Open it on the Othello page.")
    experiment = ("compare.json", json.dumps({"format": exports.FORMAT}).encode(), "“fabl rerun” runs it again.")
    maze = ("cliff.txt", write_maze(load_maze("cliff"), "txt").data, "It is a maze. Open it on the Race page.")
    picture = ("cliff.png", write_maze(load_maze("cliff"), "png").data, "If it shows a maze, open it on the Race page.")
    for address, files in [("", [agent, experiment]), ("lessons", [agent, maze, picture]), ("othello", [maze])]:
        page.goto(server.address(address))
        page.wait_for_selector("body[data-drop-hint]")
        for name, content, advice in files:
            drop(page, name, content)
            expect(page.locator("#notices")).to_contain_text(advice)


def test_a_refused_agent_leaves_othello_where_it_was(page, server, console_errors):
    page.goto(server.address("othello#race"))
    drop(page, "mine.fabl-agent", b"no agent")
    expect(page.locator("#notices")).to_contain_text("agent")
    expect(page.locator("#race-part")).to_be_visible()
    assert all("Failed to load resource" in error for error in console_errors)
    console_errors.clear()
