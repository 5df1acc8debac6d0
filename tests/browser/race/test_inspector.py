"""The inspector speaks of the cell that it names, and its sums work out as printed."""

import random
import re
from decimal import Decimal, localcontext

import pytest
from playwright.sync_api import expect

import fabl
from fabl.learning.agent import new_agent
from fabl.learning.defaults import resolve
from fabl.maze.table import table_of

WORK_OUT = """async (cases) => {
  const { workedOut } = await import("./static/js/shared/sums.js");
  return cases.map(([formula, update]) => workedOut(formula, update, update.new));
}"""


def value_of(printed):
    """Does the sum as a reader would, with no rounding on the way."""
    text = re.sub(r"(?<=[\d)]) ?\[", "*[", printed).translate(str.maketrans("−×[]", "-*()")).replace("^", "**")
    with localcontext(prec=700):
        return eval(re.sub(r"[\d.]+(e-?\d+)?", r"D('\g<0>')", text), {"D": Decimal})


def works_out(printed, result):
    """Whether the sum gives the result, to its last digit and to four digits at least."""
    wanted = value_of(result)
    last_place = min(wanted.as_tuple().exponent, wanted.adjusted() - 3)
    return abs(value_of(printed) - wanted) <= (Decimal(5).scaleb(last_place - 1) if wanted else 0)


def real_updates(chance):
    for learner in fabl.LEARNERS.values():
        for name in ("loops", "cliff", "frozen-lake-4x4"):
            maze = fabl.load_maze(name)
            names = {setting.name for setting in learner.settings} & {"alpha", "gamma"}
            for chosen in ({}, {name: chance.uniform(0.5, 0.999) for name in sorted(names)}):
                agent = new_agent(table_of(maze), learner, resolve(learner, maze, chosen), 1)
                agent.watch(maze.start, 4096)
                agent.run(10_000)
                notes = agent.notes().tolist()
                for note in chance.sample(notes, min(len(notes), 25)):
                    update = agent.update_of(note)
                    yield learner.formulas[int(update["formula"])].numbers, update


def made_up_updates(chance):
    """Values of any size and sign, half of them so close that they cancel."""
    for _ in range(1000):
        old = chance.uniform(-1, 1) * 10 ** chance.choice([-200, -7, -3, 0, 2, 5, 9])
        alpha = chance.choice([0.01, 0.5, chance.random()])
        x = old * chance.choice([chance.uniform(-99, 99), (1 - 1 / alpha) * (1 + 10 ** -chance.uniform(1, 8))])
        yield "{old} + {alpha} [ {x} − {old} ]", {"old": old, "alpha": alpha, "x": x, "new": old + alpha * (x - old)}


def test_every_printed_sum_works_out_as_printed(race):
    chance = random.Random(1)
    cases = [*real_updates(chance), *made_up_updates(chance)]
    every = {formula.numbers for learner in fabl.LEARNERS.values() for formula in learner.formulas}
    assert {formula for formula, _ in cases} >= every - {"0"}
    for (_, update), shown in zip(cases, race.page.evaluate(WORK_OUT, cases), strict=True):
        assert shown["exact"], shown
        assert works_out(shown["sum"], shown["result"]), shown
        assert float(value_of(shown["result"])) == pytest.approx(update["new"], rel=5e-4, abs=0)


def test_a_result_that_the_computer_lost_is_not_called_equal(race):
    update = {"old": 0.5, "alpha": 1, "x": 1e-20, "new": 0.5 + (1e-20 - 0.5)}
    (shown,) = race.page.evaluate(WORK_OUT, [["{old} + {alpha} [ {x} − {old} ]", update]])
    assert shown == {"sum": "0.5 + 1 [ 1e−20 − 0.5 ]", "result": "0", "exact": False}


def test_at_the_first_goal_each_cell_has_its_own_reason_and_a_sum_that_works_out(race):
    race.press("Episode")
    card, rows = race.page.locator("#inspector .card"), race.grid.split("/")
    race.click(*divmod("".join(rows).index("#"), len(rows[0])))
    expect(card.first).to_contain_text("A wall has no values.")
    race.click(*divmod("".join(rows).index("G"), len(rows[0])))
    expect(card.first).to_contain_text("The agent never moves from this cell")
    race.click(5, 8)
    expect(card.first).to_contain_text("5 visits")
    expect(card.first).to_contain_text("No update has changed these values yet.")
    race.click(5, 10)
    assert works_out(*card.nth(1).locator(".formula").last.text_content().split("="))


def test_a_forgotten_value_says_so_and_only_later_updates_made_it(race):
    race.open("SG", ["q-learning"])
    for _ in range(3):
        race.press("Episode")
    race.press("Settings")
    race.press("Forget what it learnt")
    race.keys("Escape")
    race.click(0, 0)
    expect(race.page.locator("#inspector")).to_contain_text("All values were forgotten at step 3.")
    race.press("→ 0 why?")
    hint = race.page.locator("#why-hint")
    expect(hint).to_have_text("All values were forgotten at step 3. No update has changed it since.")
    race.press("Episode")
    expect(hint).to_contain_text("It comes from 1 update since it was forgotten at step 3")
    race.keys(",", ",")
    expect(hint).to_contain_text("It comes from 2 updates, newest first.")


def test_a_learner_with_state_values_shows_one_value_and_no_move(race, page):
    race.open("S.G", [("td-prediction", {"alpha": 0.5, "gamma": 0.9}), "q-learning"])
    race.choose("Drive", "Drive by hand")
    race.keys(*["ArrowRight"] * 4)
    race.click(0, 1)
    card, other = page.locator("#inspector .card").all()
    expect(card.locator(".values button")).to_have_text(["V 0.75why?"])
    expect(other.locator(".values button")).to_have_count(4)
    expect(card).to_contain_text("Last change: at step 4.")
    race.press("V 0.75 why?")
    expect(page.locator("#why-title")).to_have_text("TD prediction: why is this cell worth 0.75?")
    expect(page.locator("#why-list li")).to_have_count(2)
