"""The Othello page, as a lecturer and a student use it."""

import re

import pytest
from playwright.sync_api import expect

from browser.driver import choose_file, violations
from fabl.othello.files import from_bytes
from fabl.othello.game import Game
from fabl.othello.settings import Settings
from fabl.othello.trainer import Trainer
from servers import Server

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LETTERS = (
    """(cells) => cells.map((disc) => disc.matches(".gone") ? "." : disc.matches(".black") ? "B" : "W").join("")"""
)
HEADLINES = """() => {
  const headline = document.querySelector("#game-status h2");
  window.headlines = [];
  new MutationObserver(() => headlines.push(headline.textContent)).observe(headline, { childList: true });
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_to(page, part):
    page.locator("#parts").get_by_role("link", name=part).click()


def expect_board(page, part, game):
    script = f"(rows) => ({LETTERS})([...document.querySelectorAll('#{part}-board .disc')]) === rows"
    page.wait_for_function(script, arg="".join(game.rows))


def square(page, name):
    return page.locator(f"#play-board [data-square={name}]")


def await_turn(page):
    page.wait_for_selector("#play-part:not(:has(.job:not([hidden]))) #game-status[aria-busy=false]")


def save(page, folder):
    with page.expect_download() as download:
        press(page, "Save")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def games_against(agent, game):
    """Every way that a person with Black can play, as the positions at their turns and at the end."""
    while game.turn == "white":
        game = game.play(agent.choose(game, seed=1))
    if not game.turn:
        yield [game]
    for move in game.legal:
        yield from ([game, *rest] for rest in games_against(agent, game.play(move)))


def has_pass(game):
    return any(Game.start(4, game.moves[:depth]).passed == "black" for depth in range(len(game.moves)))


@pytest.mark.both_ends
def test_step_through_a_return_then_train_and_play_a_game_with_a_pass(new_page, server, tmp_path):
    page = new_page(reduced_motion="no-preference")
    page.goto(server.address("othello"))
    headline, trainer = page.locator("#caption h2"), Trainer(Settings.of(4, "paper"), 1)
    press(page, "Step")
    first = trainer.step()
    expect(headline).to_have_text("A tie: set a flag")
    expect(page.locator("#watch-board .flagged")).to_have_count(len(first.others))
    expect(page.locator("#watch-board .q")).to_have_text(["?"] * 4)

    press(page, "Game")
    while (end := trainer.step()).kind != "end":
        pass
    expect(headline).to_contain_text(f"{end.result.title()} wins")
    expect_board(page, "watch", trainer.game)

    page.keyboard.press(".")
    back = trainer.step()
    expect(headline).to_have_text("Back to the flag")
    expect(page.locator("#watch-board .chosen")).to_have_attribute("data-square", back.move)
    expect_board(page, "watch", Game.start(4, back.line))
    expect(page.locator(f"#watch-board [data-square={end.line[len(back.line)]}] .q")).to_have_text("0")
    expect(page.locator("#watch-side")).to_contain_text(f"Q from {trainer.game.turn.title()}'s side")
    expect(page.locator("#tallies dd")).to_have_text([f"{len(end.line)}", "1", f"{len(trainer.flags)}", "1", "not yet"])
    page.keyboard.press(".")
    expect(headline).to_contain_text(f"plays {back.move}")
    page.keyboard.press(",")
    expect(headline).to_have_text("Back to the flag")

    go_to(page, "Play")
    page.get_by_role("button", name="4 × 4").click()
    expect(page.locator("#agent-about")).to_contain_text("As White it wins, whatever Black plays")
    agent = from_bytes(save(page, tmp_path).read_bytes())
    *turns, last = next(game for game in games_against(agent, Game.start(4)) if has_pass(game[-1]))
    page.evaluate(HEADLINES)
    for game in turns:
        await_turn(page)
        expect_board(page, "play", game)
        square(page, last.moves[len(game.moves)]).click()
    expect(page.locator("#game-status h2")).to_have_text("The agent wins {1}–{0}".format(*last.discs))
    expect_board(page, "play", last)
    assert "You must pass" in page.evaluate("headlines")
    press(page, "Take back")
    expect_board(page, "play", turns[-1])


def test_play_by_keyboard_as_white_with_hints_then_save_load_and_cancel(page, server, tmp_path):
    page.goto(server.address("othello#play"))
    page.get_by_label("Moves", exact=False).locator("visible=true").select_option("1000")
    press(page, "Train a new agent")
    page.get_by_label("You play").select_option("white")
    expect(page.locator("#game-status .caption p")).to_contain_text("The agent played")
    file = save(page, tmp_path)
    agent, opening = from_bytes(file.read_bytes()), page.locator("#play-board .last").get_attribute("data-square")
    game = Game.start(4, [opening])

    page.keyboard.press("h")
    words = {None: "?", 0: "0", 1: "+1", -1: "−1"}
    expect(page.locator("#play-board .q")).to_have_text([words[value] for value in agent.values(game).values()])
    square(page, "b2").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#game-status .caption p")).to_contain_text("You cannot play b2")
    move = game.legal[0]
    for key in ["ArrowLeft"] * 3 + ["ArrowUp"] * 3 + ["ArrowRight"] * "abcd".index(move[0]):
        page.keyboard.press(key)
    for key in ["ArrowDown"] * (int(move[1]) - 1) + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#play-board .disc:not(.gone)")).to_have_count(7)
    page.keyboard.press("u")
    expect_board(page, "play", game)

    damaged = tmp_path / "damaged.fabl-agent"
    damaged.write_bytes(file.read_bytes()[:-9])
    choose_file(page, "Load…", damaged)
    expect(page.locator("#notices")).to_contain_text("damaged: it is cut short")
    press(page, "Train this one more")
    expect(page.locator("#agent-about")).to_contain_text("after 2,000 moves")
    choose_file(page, "Load…", file)
    expect(page.locator("#agent-about")).to_contain_text("after 1,000 moves")

    page.locator("#training [name=size]").select_option("8")
    page.locator("#training [name=moves]").select_option("5000000")
    press(page, "Train a new agent")
    expect(page.locator("#play-part .job span")).to_have_text(re.compile(r"[1-9]\d?%"))
    press(page, "Cancel")
    expect(page.locator("#play-part .job")).to_be_hidden()
    page.reload()
    expect(page.locator("#agent-about")).to_contain_text("4 × 4, after 1,000 moves")
    expect(page.get_by_label("You play")).to_have_value("white")


@pytest.mark.server_only
def test_nothing_is_lost_when_the_server_restarts(page, console_errors):
    with Server() as first:
        page.goto(first.url + "othello")
        page.get_by_label("Method").first.select_option("improved")
        for _ in range(3):
            press(page, "Game")
        expect(page.locator("#tallies dd").nth(1)).to_have_text("3")
        press(page, "Play against it")
        expect(page.locator("#game-status h2")).to_have_text("Your move")
    trainer = Trainer(Settings.of(4, "improved"), 1)
    while trainer.games < 3:
        trainer.step()

    square(page, "b1").click()
    expect(page.locator("#notices")).to_contain_text("Nothing is lost")
    expect(page.locator("#game-status h2")).to_have_text("One moment")
    expect(page.locator("#score b")).to_have_text(["2", "2"])
    with Server(port=first.port):
        game = Game.start(4, ["b1"])
        expect_board(page, "play", game.play(trainer.agent.choose(game, seed=1)))
        go_to(page, "Watch")
        press(page, "Game")
        while trainer.games < 4:
            trainer.step()
        expect(page.locator("#tallies dd").nth(1)).to_have_text("4")
        expect_board(page, "watch", trainer.game)
        page.close()
    assert all(re.search("WebSocket|ERR_CONNECTION", error) for error in console_errors)
    console_errors.clear()


def test_the_lesson_answers_a_prediction_with_a_run(page, server):
    page.goto(server.address("othello#lesson"))
    press(page, "BackTrack")
    page.wait_for_selector("#reveal-next")
    expect(page.locator("#reveal-title")).to_contain_text("but with the paper's rule, restarting needs fewer moves")
    expect(page.locator("#lesson-part .verdict b")).to_have_text(["BackTrack loses", "BackTrack wins"])
    expect(page.locator("#lesson-part .fine")).to_contain_text("Returns to a flag cost no moves")
    expect(page.locator("#lesson-part .scatterlayer .trace")).to_have_count(4)
    check_look(page)
    page.get_by_role("link", name="Watch it happen").click()
    expect(page.locator("#caption")).to_contain_text("Press Play")


def check_look(page):
    assert violations(page) == []
    width, height = page.viewport_size.values()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if width > height:
        assert page.evaluate("document.documentElement.scrollHeight") <= height
        cards = page.locator(".cards .card:visible, .pairs:visible")
        assert cards.evaluate_all("(cards) => cards.every((card) => card.scrollHeight <= card.clientHeight + 1)")


@pytest.mark.parametrize("options", [{"color_scheme": "dark"}, PHONE], ids=["dark", "light phone"])
def test_each_part_fits_and_passes_axe(new_page, server, options):
    page = new_page(**options)
    page.goto(server.address("othello"))
    press(page, "Game")
    press(page, "Step")
    expect(page.locator("#caption h2")).to_have_text("Back to the flag")
    check_look(page)

    go_to(page, "Race")
    page.get_by_label("Moves each").select_option("10000")
    page.get_by_label("Seeds", exact=False).locator("visible=true").fill("8")
    press(page, "Start the race")
    expect(page.locator("#race-part .verdict b").last).to_have_text("BackTrack wins")
    expect(page.locator("#race-part [data-method=paper] td").first).to_have_text("over 10,000")
    page.wait_for_selector("#race-part .scatterlayer .trace", state="attached")
    check_look(page)

    go_to(page, "Play")
    page.get_by_role("button", name="4 × 4").click()
    press(page, "Hints")
    await_turn(page)
    (square(page, "b1").tap if options is PHONE else square(page, "b1").click)()
    expect(page.locator("#game-status .caption p")).to_contain_text("The agent played")
    check_look(page)
