"""Follows docs/first-lecture.md, and takes its pictures. Run it as `.venv/bin/python tests/photograph_guide.py`."""

import io
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from browser import chromium
from browser.driver import RacePage
from servers import Server

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def photograph(page, name):
    page.mouse.move(0, 0)
    path = PICTURES / f"{name}.webp"
    Image.open(io.BytesIO(page.screenshot())).save(path, quality=70)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def follow_the_guide(lab):
    page = lab.page
    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="Delayed reward", exact=True).click()
    page.get_by_text("Thousands of steps").wait_for()
    lab.keys("3", "Space")
    expect(page.locator("#lesson-text")).to_contain_text("It took", timeout=60_000)
    lab.keys("PageDown")
    photograph(page, "lesson")

    lab.keys("PageDown", "PageDown")
    expect(page.locator("#lesson-text")).to_contain_text("After ten episodes", timeout=60_000)
    lab.press("Explore")
    lab.click(24, 25)
    photograph(page, "inspector")

    lab.press("Share")
    page.get_by_alt_text("The link's QR code").wait_for()
    page.wait_for_load_state("networkidle")
    photograph(page, "share")


if __name__ == "__main__":
    # The address is only shown. Without one, the Share dialog has no QR code.
    with Server("--public-url", "http://lab.example:8000/", "--workers", 1) as server, sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        follow_the_guide(RacePage(page, server.url))
