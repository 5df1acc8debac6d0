"""On the Othello page nothing is lost by one action, and every sentence is true of what stands beside it."""

import base64
import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.driver import choose_file
from browser.othello.test_othello import await_turn, check_look, expect_board, go_to, press, save, square
from fabl.othello.files import to_bytes
from fabl.othello.game import Game
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer

STORAGE_LIMIT = 5 * 2**20


def undo(page):
    page.keyboard.press("ControlOrMeta+z")


def trained(size, moves, **settings):
    trainer = Trainer(Settings.of(size, **settings), 0)
    trainer.run(moves)
    return trainer.agent


def load(page, content):
    choose_file(page, "Load…", ("agent", content))


def small_race(page):
    page.get_by_label("Moves each").select_option("10000")
    page.locator("[name=seeds]").fill("8")
    press(page, "Start the race")
    expect(page.locator("#race-part .verdict b").last).to_have_text("BackTrack wins")


def test_an_agent_and_its_game_come_back_after_a_challenge_a_new_game_and_reloads(page, server, tmp_path):
    agent = trained(8, 2000)
    page.goto(server.address("othello#play"))
    load(page, to_bytes(agent))
    await_turn(page)
    expect(page.locator("#agent-about")).to_contain_text("In 400 games each")
    square(page, "d3").click()
    game = Game.start(8, ["d3"])
    game = game.play(agent.choose(game, seed=1))
    expect_board(page, "play", game)

    page.keyboard.press("n")
    expect_board(page, "play", Game.start(8))
    undo(page)
    expect_board(page, "play", game)

    go_to(page, "Watch")
    press(page, "Play against it")
    expect(page.locator("#agent-about")).to_contain_text("4 × 4, after 0 moves")
    page.reload()
    await_turn(page)
    square(page, "b1").click()
    press(page, "Bring something back")
    page.get_by_role("button", name="8 × 8 agent that trained for 2,000 moves, and your game after 2 moves").click()
    expect_board(page, "play", game)
    assert save(page, tmp_path).read_bytes() == to_bytes(agent)


def test_an_agent_too_large_for_the_tabs_storage_outlasts_a_reload(page, server, tmp_path):
    agent = trained(8, 0)
    weights = agent.network.weights
    weights[:] = np.random.default_rng(0).integers(-(2**20), 2**20, weights.shape)
    page.goto(server.address("othello#play"))
    content = to_bytes(agent)
    # What is left of the tab's storage is less than the file.
    page.evaluate("(size) => sessionStorage.setItem('filler', 'x'.repeat(size))", STORAGE_LIMIT - len(content) // 2)
    load(page, content)
    await_turn(page)
    page.reload()
    expect_board(page, "play", Game.start(8))
    assert save(page, tmp_path).read_bytes() == content


def test_a_game_that_version_1_kept_opens(page, server):
    agent = trained(4, 1000)
    game = Game.start(4, ["b1"])
    game = game.play(agent.choose(game, seed=3))
    about = {"size": 4, "learner": "table", "moves": 1000, "games": agent.games, "full": False}
    file = {"file": base64.b64encode(to_bytes(agent)).decode(), "measures": {"white_win_chance": 50}}
    stored = {"agent": about | file, "you": "black", "moves": game.moves, "turns": [0], "seed": 3, "hints": True}
    page.goto(server.address("lessons"))
    page.evaluate("(text) => sessionStorage.setItem('fabl-othello-1', text)", json.dumps(stored))
    page.goto(server.address("othello#play"))
    for _ in range(2):
        expect_board(page, "play", game)
        expect(page.locator("#hints")).to_have_attribute("aria-pressed", "true")
        page.reload()
    press(page, "Take back")
    expect_board(page, "play", Game.start(4))


def test_watch_takes_every_quick_step_and_keeps_its_run(page, server):
    page.goto(server.address("othello"))
    page.locator("#watch-size").select_option("6")
    # The first moves are the same by symmetry, so they tie exactly, although a network has a margin.
    page.keyboard.press(".")
    expect(page.locator("#caption h2")).to_have_text("A tie: set a flag")
    expect(page.locator("#watch-part .key")).not_to_contain_text("never tried", use_inner_text=True)
    for _ in range(19):
        page.keyboard.press(".")
    page.locator("#step").click(click_count=20)
    trainer = Trainer(Settings.of(6, "paper"), 1)
    for _ in range(40):
        trainer.step()

    def expect_the_run():
        expect(page.locator("#watch-size")).to_have_value("6")
        expect(page.locator("#tallies dd").first).to_have_text(str(trainer.moves))
        expect_board(page, "watch", trainer.game)

    expect_the_run()
    page.reload()
    expect_the_run()
    for discard in (lambda: press(page, "Reset"), lambda: page.locator("#watch-size").select_option("4")):
        discard()
        expect(page.locator("#caption")).to_contain_text("Press Play")
        undo(page)
        expect_the_run()


@pytest.mark.server_only
def test_watch_shows_the_board_and_says_that_it_waits(page, server):
    page.route_web_socket("**/ws/othello", lambda socket: None)
    page.goto(server.address("othello"))
    expect_board(page, "watch", Game.start(4))
    expect(page.get_by_role("progressbar", name="Preparing the agent")).to_be_visible()
    expect(page.locator("#tree")).to_be_hidden()
    check_look(page)


@pytest.mark.server_only
def test_a_finished_race_is_kept_and_is_marked_when_its_settings_change(page, server):
    page.goto(server.address("othello#race"))
    small_race(page)
    pairs, standing = page.locator("#race-part .pairs"), page.locator("#race-part .standing")
    finished = pairs.inner_text()
    page.get_by_role("link", name="Lessons").click()
    page.route("**/api/othello/race", lambda route: None)
    page.get_by_role("link", name="Othello", exact=True).click()
    go_to(page, "Race")
    expect(pairs).to_have_text(finished, use_inner_text=True)

    page.get_by_role("combobox", name="Flag").select_option("oldest")
    page.reload()
    expect(standing).to_contain_text("old: 4 × 4, 10,000 moves each, 8 seeds, newest flag first.")
    expect(pairs).not_to_contain_text(re.compile("BackTrack (wins|loses)"))
    page.wait_for_selector("#race-part .trace", state="attached")
    check_look(page)
    press(page, "Use those settings")
    expect(standing).to_be_hidden()

    press(page, "Start the race")
    press(page, "Cancel")
    expect(standing).to_have_text("The race was cancelled.", use_inner_text=True)
    undo(page)
    expect(pairs).to_have_text(finished, use_inner_text=True)


def test_a_race_says_how_far_it_got_and_a_refusal_goes_with_its_settings(page, server, forgive_one_refusal):
    page.goto(server.address("othello#race"))
    standing = page.locator("#race-part .standing")
    page.get_by_label("Moves each").select_option("1000000")
    press(page, "Start the race")
    expect(standing).to_contain_text("at most 20 seeds")
    page.locator("[name=seeds]").fill("20")
    page.keyboard.press("Enter")
    expect(page.locator("#race-part .seeds")).to_contain_text("of 20 seeds")
    expect(standing).to_be_hidden()
    press(page, "Cancel")
    seeds = re.search(r"\d+ of 20 seeds", page.locator("#race-part .seeds").inner_text())[0]
    page.reload()
    expect(standing).to_contain_text(f"The race was cancelled. It had finished {seeds}, so no winner is named.")
    forgive_one_refusal()


@pytest.mark.server_only
def test_a_training_goes_on_after_a_reload_and_an_error_goes_at_the_next_success(page, server):
    page.goto(server.address("othello#play"))
    page.route("**/api/othello/train", lambda route: None)
    page.get_by_role("button", name="8 × 8").click()
    expect(page.locator("#game-status h2")).to_have_text("The agent is learning")
    press(page, "Cancel")
    expect(page.locator("#game-status h2")).to_have_text("Choose a board")
    page.unroute_all()
    load(page, b"no agent")
    expect(page.locator("#notices .problem")).to_be_visible()
    load(page, to_bytes(trained(4, 100)))
    await_turn(page)
    assert page.locator("#notices .problem").count() == 0

    page.route("**/api/othello/train", lambda route: None)
    press(page, "Train this one more")
    expect(page.locator("#game-status")).to_contain_text("When the training ends, a new game begins")
    press(page, "Cancel")
    expect(page.locator("#game-status")).to_contain_text("The training was cancelled")
    press(page, "Train this one more")
    page.goto("about:blank")
    page.unroute_all()
    page.go_back()
    expect(page.locator("#agent-about")).to_contain_text("after 100,100 moves")
    expect(page.locator("#game-status")).not_to_contain_text("cancelled")
