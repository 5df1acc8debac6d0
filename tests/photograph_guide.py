"""Follows docs/first-lecture.md, and takes its pictures. Run it as `.venv/bin/python tests/photograph_guide.py`."""

import io
from contextlib import ExitStack
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect, sync_playwright

from browser import chromium
from browser.live.test_lecturer import Lecturer
from servers import Server

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def photograph(page, name):
    page.mouse.move(0, 0)
    path = PICTURES / f"{name}.webp"
    Image.open(io.BytesIO(page.screenshot())).save(path, quality=70)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def follow_the_guide(lab, server, sockets):
    page = lab.page
    page.get_by_role("link", name="Lessons").click()
    page.get_by_role("link", name="Delayed reward", exact=True).click()
    page.get_by_text("Thousands of steps").wait_for()
    lab.start(server, sockets)
    lab.keys("Escape")
    for student, choice in zip(lab.students, (1, 2, 2), strict=True):
        student.ask("vote", poll=student.sees(lambda screen: screen["polls"])["polls"][0]["id"], choice=choice)
    lab.go("Reveal")
    lab.go("Play")
    expect(page.locator("#lesson-text")).to_contain_text("It took", timeout=60_000)
    photograph(page, "lesson")

    for button in ("Next", "Reveal", "Next", "Play"):
        lab.go(button)
    expect(page.locator("#lesson-text")).to_contain_text("After ten episodes", timeout=60_000)
    lab.press("Explore")
    lab.click(24, 25)
    photograph(page, "inspector")

    lab.use("End the class")
    page.get_by_role("button", name="Bring it back").wait_for(state="hidden", timeout=60_000)
    lab.press("Share")
    page.get_by_alt_text("The link's QR code").wait_for()
    page.wait_for_load_state("networkidle")
    photograph(page, "share")


if __name__ == "__main__":
    # The address is only shown. Without one, the Share dialog has no QR code.
    with Server("--public-url", "http://lab.example:8000/", "--workers", 1) as server, sync_playwright() as playwright:
        page = chromium.launch(playwright).new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        with ExitStack() as sockets:
            follow_the_guide(Lecturer(page, server.url), server, sockets)
