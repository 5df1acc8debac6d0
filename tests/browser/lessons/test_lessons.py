from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from browser.driver import SETTLED, RacePage, choose_file, violations, violations_in_both_themes
from fabl.lab.lessons.lesson import bundled_lessons, read_lesson
from fabl.lab.lessons.script import script_of
from lab.lessons.claims import CLAIMS
from lab.lessons.test_lessons import panes_of
from lab.stored import LESSON_FILE

# The facts that claims speak of, worked out afresh from what the page has been sent.
PANES = """race.frame.panes.map((sent, pane) => {
  const { steps, episodes, goals, updates, route, firsts, error, total_reward, inspection } = sent;
  const recent = race.curves[pane].filter((bin) => bin.lastEpisode > episodes - 100);
  const sum = (of) => recent.reduce((total, bin) => total + of(bin) * bin.episodes, 0);
  const mean = (of) => Math.round(sum(of) / sum(() => 1));
  const cells = (least) => race.planes[pane].heat.filter((colour) => colour >= least).length;
  return {
    steps, episodes, goals, updates, route, error, total_reward,
    ...Object.fromEntries(["goal", "route", "shortest"].flatMap((mark) =>
      ["episodes", "steps"].map((unit, index) => [`${unit}_to_${mark}`, firsts[mark]?.[index] ?? null]))),
    mean_return: mean((bin) => bin.reward[1]),
    mean_steps: mean((bin) => bin.steps[1]),
    value: inspection && Math.max(...inspection.q.filter((value) => value !== null)),
    exact_value: inspection?.details.exact?.[0],
    chance_up: 100 * inspection?.details.chances?.[0],
    chance: parseFloat(race.frame.standings.results[pane]?.success),
    cells_visited: cells(1),
    // A predictor's starting values have a colour too.
    ...(error === undefined && { cells_learnt: cells(2) }),
  };
})"""

# Each step's play is skipped before it is drawn.
PRESS_ON = """(steps) => {
  for (let step = 0; step < steps; step++) {
    document.querySelector("#lesson-press").click();
    document.querySelector("#lesson-skip:not([hidden])")?.click();
  }
}"""
LETTERS_A_LINE = 110
LOOK_AHEAD = f"""async (steps) => {{
  ({PRESS_ON})(steps);
  await ({SETTLED})();
  const {{ race }} = (await import("./static/js/pages/race/state.js")).state;
  return {{
    busy: document.querySelector("#lesson").ariaBusy === "true",
    place: document.querySelector("#lesson-place").textContent,
    height: document.documentElement.scrollHeight,
    board: document.querySelector(".board").getBoundingClientRect().height,
    rows: race.world.maze.grid.length,
    panes: {PANES},
  }};
}}"""


class LessonPage(RacePage):
    def settle(self):
        self.page.wait_for_selector("#lesson:not([aria-busy=true])", state="attached")
        super().settle()

    def go_on(self):
        """As a clicker does: on to the next step, and past its play."""
        self.keys("PageDown")
        self.page.evaluate("document.querySelector('#lesson-skip:not([hidden])')?.click()")
        self.settle()

    def part(self, name):
        return self.page.locator(f"#lesson-{name}")

    @property
    def panes(self):
        return [SimpleNamespace(**facts) for facts in self.state(PANES)]


def fullest_steps(lesson, scenes):
    """For each arrangement of panes, the number of the step whose words and choices leave them the least room."""

    def letters(place):
        rows_of_choices = sum(bool(step.choices) for step in lesson.steps[max(0, place - 1) : place + 1])
        return len(lesson.steps[place].text) + LETTERS_A_LINE * rows_of_choices

    fullest = {}
    for place in sorted(range(len(scenes)), key=letters):
        run = scenes[place].run
        fullest[run.recipe.maze.rows, run.recipe.maze.cols, len(run.moment), run.view.cell is None] = place + 1
    return sorted(fullest.values())


def test_every_lesson_fits_the_screen_and_does_what_it_says(page, server):
    lesson = LessonPage(page, f"{server.url}#lesson={next(iter(CLAIMS))}")
    for name, claims in CLAIMS.items():
        file = read_lesson(bundled_lessons()[name])
        scenes, here = script_of(file).scenes, 1
        expect(lesson.part("title")).to_have_text(file.title)
        lesson.settle()
        for number in fullest_steps(file, scenes):
            seen, here = SimpleNamespace(**page.evaluate(LOOK_AHEAD, number - here)), number
            assert (seen.busy, seen.place, seen.height) == (False, f"Step {number} of {len(scenes)}", 720), name
            # A maze of few rows needs no more height than gives it large cells.
            assert seen.board > min(220, 30 * seen.rows), (name, number)
            # The script gives the few facts that the page is not sent.
            told = map(vars, panes_of(scenes[number - 1]))
            panes = [SimpleNamespace(**rest | shown) for rest, shown in zip(told, seen.panes, strict=True)]
            for claim in claims:
                if claim.step == number and not claim.is_about_other_runs:
                    assert claim.holds(*panes), (name, claim.says, panes)
        page.evaluate(PRESS_ON, len(scenes) - here + 1)
    page.wait_for_url(server.address("othello#lesson"))


@pytest.mark.both_ends
def test_a_prediction_is_marked_once_the_race_has_played_to_its_end(page, server):
    lesson = LessonPage(page, f"{server.url}#lesson=cliff")
    page.get_by_role("radio", name="Q-learning").check()
    lesson.press("Play")
    lesson.keys(" ")
    expect(lesson.part("press")).to_have_text("Play")
    expect(page.locator("#lesson .right")).to_have_count(0)
    lesson.keys(*"++++++", " ")
    expect(lesson.part("verdict")).to_have_text("Not this time:")
    expect(page.locator("#lesson .right")).to_have_text("✓Sarsa")
    q_learning, sarsa = lesson.panes
    assert q_learning.episodes == sarsa.episodes == 500
    expect(lesson.part("text")).to_contain_text(f"Sarsa's mean return is −{-sarsa.mean_return},")

    moment = lesson.moment
    page.reload()
    expect(lesson.part("verdict")).to_have_text("Not this time:")
    lesson.settle()
    assert lesson.moment == moment
    lesson.keys("PageUp", "2")
    assert lesson.moment == [0, 0]
    lesson.go_on()
    expect(lesson.part("verdict")).to_have_text("You were right:")


def test_a_lesson_cannot_be_drawn_on_and_leaves_the_tabs_own_race_alone(race, server):
    race.press("Episode")
    own = (race.grid, race.moment)
    race.page.get_by_role("link", name="Lessons").click()
    race.page.get_by_role("link", name="Planning", exact=True).click()
    expect(race.page.locator("#lesson[aria-busy=false]")).to_be_visible()
    race.settle()
    grid = race.grid
    race.drag((5, 0), (5, 4))
    race.keys("d", "r", ".", "Shift+ArrowDown")
    assert (race.grid, race.moment) == (grid, [0, 0, 0])
    race.page.get_by_role("link", name="Race", exact=True).click()
    expect(race.page.locator("#lesson")).to_be_hidden()
    race.page.wait_for_selector(".pane")
    race.settle()
    assert (race.grid, race.moment) == own


@pytest.mark.both_ends
def test_a_lecturer_downloads_edits_loads_and_shares_a_lesson(page, new_page, server, forgive_one_refusal):
    page.goto(server.address("lessons"))
    othello = page.get_by_role("link", name="BackTrack in Othello")
    assert server.url + othello.get_attribute("href") == server.address("othello#lesson")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the file of One cell an episode").click()
    text = download.value.path().read_text("utf-8").replace("One cell an episode", "<b>Mine</b>")

    def load(content):
        choose_file(page, "Open a lesson file…", ("mine.fabl.toml", content.encode()))

    load(text.replace('"corridor"', '"coridor"'))
    expect(page.locator("#notices")).to_contain_text("There is no maze called 'coridor'")
    forgive_one_refusal()
    load(text.replace('"corridor"', f"'''\n{'#' * 16}\nS{'.' * 14}G\n'''"))
    expect(page.locator("#lesson-text")).to_contain_text("The goal is 15 steps away")
    page.get_by_role("button", name="Share").click()
    page.wait_for_selector("#share-dialog[aria-busy=false]")
    student = LessonPage(new_page(), page.input_value("#share-link"))
    expect(student.part("title")).to_have_text("<b>Mine</b>")


def test_a_step_can_show_why_and_a_diagnosis(race):
    race.open_file(("a.toml", LESSON_FILE.encode()))
    race.page.get_by_role("radio", name="0.5").wait_for()
    race.page.keyboard.press("PageDown")
    expect(race.page.locator("#why-title")).to_contain_text("worth 1?")
    expect(race.page.locator("#lesson-text")).to_contain_text("1 against 3")
    race.page.keyboard.press("PageDown")
    expect(race.page.locator("#lesson-text")).to_have_text("40 episodes")
    expect(race.page.locator("#caption")).to_contain_text("FABL: its route is a shortest one")


def test_the_index_and_a_lesson_are_accessible(page, server):
    page.goto(server.address("lessons"))
    numbers = page.locator(".course li:not([data-exercise]) .number").all_text_contents()
    assert numbers == [str(number) for number in range(1, len(bundled_lessons()) + 2)]  # Othello's is the last
    assert page.evaluate("document.documentElement.scrollWidth") == 1280
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        assert violations(page) == []
    lesson = LessonPage(page, f"{server.url}#lesson=backtrack")
    lesson.keys("1")
    assert violations_in_both_themes(page, "#lesson") == []
    lesson.go_on()
    assert violations_in_both_themes(page) == []
    goal, above, beside = 17, 11, 16  # its text says where the first jump lands
    assert lesson.state("race.frame.panes[0].jump") in ([goal, above], [goal, beside])
