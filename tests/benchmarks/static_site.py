"""Measures a static site in Chromium, over loopback. docs/benchmarks.md says how to run it."""

import gzip
import json
import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

import fabl
from browser import chromium
from browser.driver import RacePage
from browser.site.ends import End
from sites import StaticHost, build

VISITS = ROUNDS = 7
PLAYABLE = "main[aria-busy=false] .pane"
# The same trials as `fabl bench loop`. It is one more route in the site's engine, and also runs here.
LOOP = """
import time
from fastapi import APIRouter
from fabl.bench.engine import _trials, agents_for
from fabl.maze.bundled import load_maze

router = APIRouter()

@router.post("/api/probe")
def rate(learner: str) -> float:
    make, began = agents_for(load_maze("paper-single"), learner), time.perf_counter()
    return _trials(make) / (time.perf_counter() - began)
"""


def visit(context, url):
    """The seconds until the maze is on the screen, and until it can be played."""
    page, began = context.new_page(), time.perf_counter()
    page.goto(url, wait_until="commit")
    page.locator(".pane canvas").first.wait_for()
    shown = time.perf_counter() - began
    page.evaluate(
        f"async () => {{ while (!document.querySelector('{PLAYABLE}')) await new Promise(requestAnimationFrame) }}"
    )
    playable = time.perf_counter() - began
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    page.close()
    return shown, playable


def visits(playwright, site):
    times = []
    for _ in range(VISITS):
        with chromium.launch(playwright) as browser:
            context = browser.new_context()
            times.append([visit(context, site.url) for _ in range(2)])
    for label, pairs in zip(("A first visit", "A later visit"), zip(*times, strict=True), strict=True):
        shown, playable = zip(*pairs, strict=True)
        medians = f"the maze after {statistics.median(shown):.1f} s, playable after {statistics.median(playable):.1f} s"
        print(f"{label}: {medians} (slowest of {VISITS}: {max(playable):.1f} s)")


def download(browser, site):
    context, paths = browser.new_context(service_workers="block"), set()
    context.on("request", lambda request: paths.add(urlsplit(request.url).path))
    RacePage(context.new_page(), site.url)
    context.close()
    files = [site.folder.parent / (path + "index.html" * path.endswith("/"))[1:] for path in paths]
    contents = [file.read_bytes() for file in files]
    plain, packed = sum(map(len, contents)), sum(min(len(part), len(gzip.compress(part))) for part in contents)
    print(
        f"Before Play: {packed / 1e6:.1f} MB in {len(files)} files; {plain / 1e6:.1f} MB if the host does not compress"
    )


def memory(playwright, site):
    def processes():
        return [part for part in psutil.Process().children(recursive=True) if "chrom" in part.name()]

    def whole():
        """Memory that its processes share counts once."""
        return sum(part.memory_full_info().pss for part in processes()) / 1e6

    with chromium.launch(playwright) as browser:
        page = browser.new_page()
        empty = whole()
        RacePage(page, site.url).play_at_full_speed()
        tab = max(processes(), key=lambda part: part.memory_info().rss)
        status = dict(line.split(":") for line in Path(f"/proc/{tab.pid}/status").read_text().splitlines())
        now, peak = tab.memory_info().rss / 1e6, int(status["VmHWM"].split()[0]) * 1024 / 1e6
        print(f"After the first race, the tab's process holds {now:.0f} MB (at most {peak:.0f})")
        print(f"All of Chromium holds {whole():.0f} MB, and held {empty:.0f} MB with an empty tab")


def speed(browser, site):
    bench = {f"bench/{path.name}": path.read_bytes() for path in Path(fabl.__file__).with_name("bench").glob("*.py")}
    worker, native = End.of_site(browser.new_page(), site, bench | {"web/routes/probe.py": LOOP.encode()}), {}
    exec(LOOP, native)
    for learner in ("q-learning", "monte-carlo", "fabl"):
        # They take turns, so that other work slows both alike.
        rounds = [
            (json.loads(worker.post(f"api/probe?learner={learner}")), native["rate"](learner)) for _ in range(ROUNDS)
        ]
        there, here = map(max, zip(*rounds, strict=True))
        print(f"{learner}: {there / 1e6:.0f} million steps a second, {there / here:.2f} of the native {here / 1e6:.0f}")
    worker.page.close()


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        StaticHost(build(Path(folder, "lab"))) as site,
        sync_playwright() as playwright,
    ):
        visits(playwright, site)
        memory(playwright, site)
        with chromium.launch(playwright) as browser:
            download(browser, site)
            speed(browser, site)
