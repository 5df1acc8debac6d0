"""The numbers in the cells and the legends, against the engine's own values."""

from decimal import Decimal

import numpy as np
import pytest

from browser.driver import RacePage, violations
from fabl import load_maze
from fabl.race.race import Race
from fabl.race.recipe import Recipe
from fabl.race.stepper import replay
from sessions import PAPER_THREE, recipe_of

FOUR = (*PAPER_THREE, "value-iteration")
LAKE = load_maze("frozen-lake-4x4")
COSTS = LAKE.model_copy(update={"rules": LAKE.rules.model_copy(update={"step_reward": -0.04, "hole_reward": -100.0})})
TINY = [("q-learning", {"gamma": 1e-20}), ("monte-carlo", {"gamma": 0.01}), ("sarsa", {"initial_value": -100}), "fabl"]
SHOW = "async (view) => (await import('./static/js/pages/race/actions.js')).setView(view)"

# Draws each pane once, and notes each number with its place in cells and the pixels that lie under it.
WRITTEN = """async () => {
  const { paneViews } = await import("./static/js/pages/race/views/panes.js");
  const { race } = (await import("./static/js/pages/race/state.js")).state;
  return paneViews.map((view) => {
    const [{ context }, written] = [view.surface, []];
    context.fillText = (text, x, y) => {
      const [type, { width }] = [Number(/([\\d.]+)px/.exec(context.font)[1]), context.measureText(text)];
      const box = [x - width / 2 + 1, y - 0.4 * type, Math.max(1, width - 2), 0.7 * type].map(Math.round);
      const under = [...new Set(new Uint32Array(context.getImageData(...box).data.buffer))];
      const [place, share] = [view.geometry.placeAt([x, y]), width / view.geometry.size];
      if (text !== "ε") written.push({ text, place, type, under, ink: context.fillStyle, width: share });
    };
    view.draw(race);
    delete context.fillText;
    return written;
  });
}"""


def show(race, **view):
    race.page.evaluate(SHOW, view)
    race.settle()
    return race.page.evaluate(WRITTEN)


def open_at(race, maze, learners, steps):
    """Gives the engine's own agents at that moment."""
    moment = [steps] * len(learners)
    race.open(maze.model_dump(mode="json"), learners, moment=moment)
    return replay(Race(Recipe.model_validate(recipe_of(maze, learners))), tuple(moment)).agents


def texts_by_place(written, cols, wedges):
    """By cell, or by cell and action. A number on two lines is joined."""
    texts = {}
    for number in written:
        (row, down), (col, across) = (divmod(at, 1) for at in number["place"])
        cell, action = int(row * cols + col), np.argmax([0.5 - down, across - 0.5, down - 0.5, 0.5 - across])
        key = (cell, int(action)) if wedges else cell
        texts[key] = texts.get(key, "") + number["text"]
    return texts


def is_rounded_from(text, value):
    if text in ("0", "≈0"):
        return value == 0 if text == "0" else 0 < abs(value) < 0.01
    shown = Decimal(text.replace("−", "-").replace(",", "").replace("k", "e3"))
    return abs(shown - Decimal(float(value))) <= Decimal(5).scaleb(shown.as_tuple().exponent - 1)


def contrast(*colours):
    """As the Web Content Accessibility Guidelines define it."""
    parts = np.array(colours) / 255
    light = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]
    return (light.max() + 0.05) / (light.min() + 0.05)


def check_legible(written):
    for number in written:
        (under,) = number["under"]
        assert contrast(list(under.to_bytes(4, "little")[:3]), list(bytes.fromhex(number["ink"][1:]))) >= 4.5, number
        assert number["type"] >= 9
        assert abs(number["place"][1] % 1 - 0.5) + number["width"] / 2 < 0.5


@pytest.mark.parametrize(("width", "height", "panes", "theme"), [(1280, 720, 3, "light"), (1366, 650, 4, "dark")])
def test_a_four_by_four_grid_shows_the_engines_numbers_legibly(new_page, server, width, height, panes, theme):
    race = RacePage(new_page(viewport={"width": width, "height": height}, color_scheme=theme), server.url)
    for maze, learners in [(LAKE, FOUR), (COSTS, FOUR), (LAKE, TINY)]:
        agents = open_at(race, maze, learners[-panes:], 20_000)
        for fill in ("heat", "wedges", "visits"):
            for agent, written in zip(agents, show(race, fill=fill, truth=fill == "heat"), strict=True):
                values, visits = agent.values(), agent.log.visits
                cells = np.flatnonzero(agent.table.legal).tolist()
                expected = {
                    "heat": {cell: values[cell].max() for cell in cells},
                    "wedges": {(cell, action): values[cell, action] for cell in cells for action in range(4)},
                    "visits": {cell: visits[cell] for cell in cells if agent.learner.walks},
                }[fill]
                texts = texts_by_place(written, 4, fill == "wedges")
                assert texts.keys() == expected.keys()
                assert [
                    (texts[key], value) for key, value in expected.items() if not is_rounded_from(texts[key], value)
                ] == []
                check_legible(written)


def test_a_worked_example_reads_as_it_is_worked(race):
    walk = [{"kind": "drive", "at": [0], "driver": "hand"}, {"kind": "walk", "at": [0], "moves": "RRR"}]
    race.open("S..G", [("monte-carlo", {"alpha": 0.5, "gamma": 0.9})], changes=walk, moment=[3])
    assert [number["text"] for number in show(race)[0]] == ["0.405", "0.45", "0.5"]
    race.choose("Layers", "Numbers")
    assert show(race) == [[]]
    assert race.state("'numbers' in race.planes[0]") is False


def test_a_large_maze_gets_numbers_only_when_it_is_enlarged(race):
    maze = load_maze("paper-multi")
    (agent, *_) = open_at(race, maze, ["monte-carlo", "fabl"], 200_000)
    assert race.state("'numbers' in race.planes[0]") is False
    race.state("state.camera = { zoom: 6, row: 20, col: 25 }")
    texts = texts_by_place(show(race)[0], maze.cols, wedges=False)
    assert 10 < len(texts) <= race.state("race.planes[0].numbered.length") < maze.size / 10
    assert "0" not in texts.values()
    assert all(is_rounded_from(text, agent.values()[cell].max()) for cell, text in texts.items())


def test_the_editors_shortest_path_runs_under_the_numbers(race):
    open_at(race, load_maze("loops"), ["q-learning"], 20_000)
    race.press("Edit")
    # A dash of the path lies across the edge between these cells, and the upper one's number is at its foot.
    assert race.colour(4, 0, down=0.08, across=0.5) == race.theme_colour("good")
    assert race.colour(3, 0, down=0.89, across=0.5) != race.theme_colour("good")


def test_the_agent_stands_in_the_middle_of_its_cell_until_there_are_numbers(race):
    race.open(load_maze("loops").model_dump(mode="json"), ["q-learning"])
    assert race.state("state.numbered")
    above, middle, below = (race.colour(0, 0, down=down, across=0.5) for down in (0.28, 0.5, 0.72))
    assert above == middle == below


def legends(race):
    return [" ".join(text.split()) for text in race.page.locator(".legend .scale").all_inner_texts()]


def test_the_legends_follow_the_choices_which_survive_a_reload(race):
    open_at(race, load_maze("cliff"), [("q-learning", {"alpha": 1}), ("sarsa", {"initial_value": 40}), "fabl"], 30_000)
    race.choose("Layers", "Q wedges")
    assert legends(race)[::2] == ["value (linear) ≤ −20 0 20", "confidence (linear) 0 1"]
    race.choose("Layers", "One scale for all panes")
    race.page.get_by_role("button", name="Layers").click()
    race.page.get_by_role("radio", name="Logarithmic Shows").check()
    race.settle()
    expected = ["value (shared log) −200 ±2 200"] * 2 + ["confidence (log) 0.1 1"]
    assert legends(race) == expected
    assert "Grey is from −2 to 2." in race.page.locator(".legend").first.get_attribute("title")
    race.page.reload()
    race.wait_until(lambda: legends(race) == expected)
    race.choose("Layers", "Visits")
    assert len(set(legends(race))) == 1
    assert legends(race)[0].startswith("visits (shared log) 1 ")


def test_the_layers_fit_a_phone_on_its_side(new_page, server):
    race = RacePage(new_page(viewport={"width": 740, "height": 340}), server.url)
    race.press("Layers")
    assert race.page.locator("#layers").evaluate("(panel) => panel.scrollHeight - panel.clientHeight") == 0
    assert violations(race.page, "#layers") == []
