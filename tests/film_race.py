"""Films the first race for the README, through Share. Run it as `.venv/bin/python tests/film_race.py`."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from browser import chromium
from browser.driver import RacePage
from browser.slide_driver import export
from servers import Server

FILM = Path(__file__).parents[1] / "docs" / "race.gif"

if __name__ == "__main__":
    with Server() as server, sync_playwright() as playwright:
        race = RacePage(chromium.launch(playwright).new_page(), server.url)
        race.page.set_default_timeout(300_000)
        race.choose("Layers", "Numbers")
        export(race, format="gif", width=1280, height=720, seconds=9).save_as(FILM)
    print(f"{FILM.name}: {FILM.stat().st_size // 1000} kB")
