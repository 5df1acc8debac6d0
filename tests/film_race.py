"""Films the first race for the README. Run it as `.venv/bin/python tests/film_race.py`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from browser import chromium
from browser.driver import RacePage
from servers import Server

FILM = Path(__file__).parents[1] / "docs" / "race.webp"
FRAME_MS, HOLD_MS = 90, 2200


def go_to(race, step):
    """From the start each time, so that the curve ends at that step."""
    script = """async (step) => {
      const { openRun } = await import("./static/js/pages/race/actions.js");
      const { state } = await import("./static/js/pages/race/state.js");
      await openRun({ recipe: state.race.opening, moment: [step, step, step] });
    }"""
    race.page.evaluate(script, step)
    race.settle()


def film(race):
    race.play_at_full_speed()
    goal, last_route = race.state("[race.frame.panes[2].firsts.goal[1], race.frame.panes[0].firsts.route[1]]")
    end = round(1.5 * last_route)
    steps = [*range(0, goal, goal // 20), goal, *(round(goal * (end / goal) ** (n / 34)) for n in range(1, 35))]
    for step in steps:
        go_to(race, step)
        yield Image.open(io.BytesIO(race.page.screenshot())), HOLD_MS if step in (goal, end) else FRAME_MS


if __name__ == "__main__":
    with Server() as server, sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        frames, durations = zip(*film(RacePage(page, server.url)), strict=True)
    # The last picture comes first, for viewers that do not animate.
    frames[-1].save(FILM, save_all=True, append_images=frames[:-1], duration=[HOLD_MS, *durations[:-1]], quality=55)
    print(f"{FILM.name}: {len(frames)} frames, {FILM.stat().st_size // 1000} kB")
