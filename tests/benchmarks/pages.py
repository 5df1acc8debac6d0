"""Measures the pages in Chromium, with no GPU. docs/benchmarks.md says how to run it.

With the argument `films`, it measures only those.
"""

import statistics
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

import fabl
from browser import chromium
from browser.driver import RacePage
from browser.slide_driver import choose, export
from fabl.maze.generators import Blueprint, generate
from servers import Server
from sessions import PAPER_THREE

BRAID = next((Path(__file__).parents[3] / "shared").rglob("braid200.png"), None)
SECONDS = 5

# Counts the redraws that show a new frame from the server, or a new stroke.
COUNT_FRAMES = """async () => {
  const { addView, state } = await import("./static/js/pages/race/state.js");
  let [frame, draft] = [];
  Object.assign(window, { drawn: 0, since: performance.now() });
  addView((race) => {
    drawn += race.frame !== frame || state.draft !== draft;
    [frame, draft] = [race.frame, state.draft];
    if (state.playing) window.until = performance.now();
  });
}"""
# A small maze may reach the last episode before the time is up.
RATE = "drawn / (until - since) * 1000"
# A zigzag, with a pointer event at each animation frame. Gives the milliseconds until the server has it all.
PAINT = """async ([[x, y], [right, bottom]]) => {
  const { state } = await import("./static/js/pages/race/state.js");
  const canvas = document.querySelector(".pane canvas");
  for (let move = 0; move < 180; move++) {
    const [clientX, clientY] = [x + ((right - x) * move) / 180, y + (bottom - y) * Math.abs(Math.sin(move / 9))];
    canvas.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, buttons: 1, clientX, clientY }));
    await new Promise(requestAnimationFrame);
  }
  canvas.dispatchEvent(new PointerEvent("pointerup", { pointerId: 1 }));
  const [rate, ended] = [drawn / (performance.now() - since) * 1000, performance.now()];
  while (state.draft) await new Promise(requestAnimationFrame);
  return [rate, performance.now() - ended];
}"""
NEW_SEED = """async (value) => {
  const [seed, main, began] = [document.querySelector("#seed"), document.querySelector("main"), performance.now()];
  seed.value = value;
  for (const type of ["input", "change"]) seed.dispatchEvent(new Event(type, { bubbles: true }));
  for (const busy of ["true", "false"]) while (main.ariaBusy !== busy) await new Promise(requestAnimationFrame);
  return performance.now() - began;
}"""


def warm_start(new_page):
    times = []
    for _ in range(10):
        page, began = new_page(), time.perf_counter()
        with Server() as server:
            RacePage(page, server.url)
            times.append(time.perf_counter() - began)
            page.close()
    print(f"From the command to the race on the page: {statistics.median(times[1:]):.2f} s (median of 9)")


def frame_rate(race, label, maze, learners, speed=None):
    race.open(maze.model_dump(), learners, {"speed": speed}, episodes=10**6)
    race.page.locator("#play").click()
    race.page.evaluate(COUNT_FRAMES)
    race.page.wait_for_timeout(1000 * SECONDS)
    print(f"{label}: {race.page.evaluate(RATE):.0f} frames a second, to step {race.moment[0]:,}")
    race.page.close()


def painting(race):
    race.open(generate(Blueprint(rows=201, cols=201, loops=0.1)).model_dump())
    race.press("Step")
    race.press("Edit")
    before, corners = race.grid, [race.point(10, 10), race.point(190, 190)]
    race.page.mouse.move(*corners[0])
    race.page.mouse.down()
    race.page.evaluate(COUNT_FRAMES)
    rate, lag = race.page.evaluate(PAINT, corners)
    cells = sum(old != new for old, new in zip(before, race.grid, strict=True))
    print(f"Painting {cells:,} cells of 201 × 201: {rate:.0f} frames a second; the race has them {lag:.0f} ms later")
    race.page.close()


def memory(race):
    tools = race.page.context.new_cdp_session(race.page)
    race.open(fabl.load_maze("paper-single").model_dump())
    for episodes in (10**3, 10**4, 10**5, 10**6):
        slider = race.page.get_by_role("slider", name="Speed")
        slider.fill(slider.get_attribute("max"))
        race.page.locator("#play").click()
        race.wait_until(lambda n=episodes: race.state(f"race.frame.panes.every((pane) => pane.episodes === {n})"))
        tools.send("HeapProfiler.collectGarbage")
        heap = tools.send("Runtime.getHeapUsage")
        size = heap["usedSize"] + heap["backingStorageSize"]
        print(f"The page's heap after {episodes:,} episodes: {size / 1e6:.1f} MB")
    race.page.close()


def experiment(page, url):
    page.goto(f"{url}experiments")
    page.wait_for_selector("main[aria-busy=false] .js-plotly-plot")
    times = [page.evaluate(NEW_SEED, seed) for seed in range(101, 1001, 100)]
    print(f"30 seeds of three learners redraw in {statistics.median(times):.0f} ms (slowest of 9: {max(times):.0f})")
    page.close()


def processor_seconds():
    """Of the browser and the server together."""
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def films(race):
    race.page.set_default_timeout(300_000)
    for kind in ("mp4", "gif"):
        choose(race, format=kind, width=1280, height=720, seconds=10)
        began, used = time.perf_counter(), processor_seconds()
        size = export(race).path().stat().st_size
        took, used = time.perf_counter() - began, processor_seconds() - used
        print(f"Ten seconds of the first race as {kind}: {took:.1f} s ({used:.1f} s of processor), {size / 1e6:.1f} MB")
    race.page.close()


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)

        def new_page():
            return browser.new_page(viewport={"width": 1280, "height": 720})

        with Server() as server:
            films(RacePage(new_page(), server.url))
        if sys.argv[1:] == ["films"]:
            sys.exit()
        warm_start(new_page)
        with Server() as server:

            def new_race():
                return RacePage(new_page(), server.url)

            for name in ("loops", "paper-multi"):
                frame_rate(
                    new_race(), f"Four panes at full speed, {name}", fabl.load_maze(name), [*PAPER_THREE, "sarsa"]
                )
            if BRAID:
                frame_rate(new_race(), "Three panes at full speed, braid200.png", fabl.load_maze(BRAID), PAPER_THREE)
            painting(new_race())
            memory(new_race())
            experiment(new_page(), server.url)
