"""A student's round: race a file, break it, read why, mend it."""

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage
from own_files import EXAMPLES, UPDATE, q_learning_that, saved
from servers import Server


@pytest.mark.server_only
def test_a_file_is_raced_inspected_broken_and_mended(page, tmp_path):
    file = saved(tmp_path, "mine.py", EXAMPLES["my_q.py"])
    with Server("--learner", file) as server:
        race = RacePage(page, server.url)
        assert race.state("race.panes.map((pane) => pane.learner)") == ["q-learning", "monte-carlo", "fabl", "own-mine"]
        race.open("S..G", ["q-learning", "own-mine"], episodes=10)
        race.play_at_full_speed()
        race.click(0, 2)
        ours, own = page.locator("#inspector .card").all()
        assert own.locator(".values").inner_text() == ours.locator(".values").inner_text()
        assert own.locator(".formula").first.text_content() == UPDATE.replace(" ", "")
        race.keys("Escape")

        file.write_text(q_learning_that("print('<b>so far</b>', len(steps)); Q[s, a] = s2 / 0", at_step=4))
        race.press("Reset")
        for _ in range(6):
            race.press("Step")
        assert race.moment == [6, 4]
        assert race.caption == "mine.py: stopped at step 4. Line 6: ZeroDivisionError: division by zero"
        expect(page.locator(".pane .notes").last).to_have_text("It printed: <b>so far</b> 4")
        expect(page.locator(".pane .diagnosis").last).to_have_text("Error")

        file.write_text("def step(Q, s, a, boost=0.25):\n    Q[s, a] = boost")
        race.press("Reset with the saved file")
        expect(page.locator(".pane .diagnosis").last).to_be_hidden()
        page.locator(".pane [data-role=settings]").last.click()
        expect(page.get_by_label("boost", exact=True)).to_have_value("0.25")
        page.get_by_label("boost", exact=True).fill("0.75")
        race.keys("Enter", "Escape")
        race.press("Step")
        race.click(0, 0)
        expect(own.locator(".values")).to_contain_text("→ 0.75")

        race.open("S..G", ["own-mine", "my-rule"], code=EXAMPLES["my_q.py"])
        race.press("Reset")
        expect(page.locator("#notices")).to_contain_text("mine.py runs on the server, so one race cannot have both.")
        page.close()
