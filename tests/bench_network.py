"""Measures what the pages cost on the network, in Chromium. Run it as `.venv/bin/python tests/bench_network.py`."""

import asyncio
import contextlib
import statistics
import tempfile
import threading
import time
from functools import partial

from playwright.sync_api import sync_playwright

import fabl
from bench_pages import COUNT_FRAMES, RATE
from browser import chromium
from browser.driver import RacePage
from fabl.lab.session import DEFAULT_SPEED
from servers import Server

SLOW_LINK = {"offline": False, "latency": 150, "downloadThroughput": 125_000, "uploadThroughput": 125_000}
READY = {"": "main[aria-busy=false] .pane canvas", "experiments": "main[aria-busy=false] .js-plotly-plot .trace"}
SHOWN = "(selector) => document.querySelector(selector) !== null"
ROUNDS, SECONDS = 3, 6


class Meter:
    """Passes connections on to a server on loopback, and counts the bytes that go each way."""

    def __init__(self, server):
        self._port, self.down, self.up = server.port, 0, 0
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        self._listener = asyncio.run_coroutine_threadsafe(
            asyncio.start_server(self._relay, "127.0.0.1", 0), loop
        ).result()
        self.url = f"http://127.0.0.1:{self._listener.sockets[0].getsockname()[1]}/"

    async def _relay(self, from_page, to_page):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
        await asyncio.gather(self._copy(from_page, to_server, "up"), self._copy(from_server, to_page, "down"))

    async def _copy(self, reader, writer, way):
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while data := await reader.read(2**16):
                setattr(self, way, getattr(self, way) + len(data))
                writer.write(data)


@contextlib.contextmanager
def profile(playwright):
    screen = {"width": 1280, "height": 720}
    with tempfile.TemporaryDirectory() as folder, chromium.launch_profile(playwright, folder, viewport=screen) as made:
        yield made


def visit(context, meter, path, slow=True):
    """Gives the seconds until the race or the first figure shows, the kilobytes, and the uncached requests."""
    page, asked, cached = context.new_page(), set(), set()
    tools = context.new_cdp_session(page)

    def note(event):
        (cached if event["response"].get("fromDiskCache") else asked).add(event["requestId"])

    tools.on("Network.responseReceived", note)
    tools.on("Network.requestServedFromCache", lambda event: cached.add(event["requestId"]))
    tools.send("Network.enable")
    if slow:
        tools.send("Network.emulateNetworkConditions", SLOW_LINK)
    began, before = time.perf_counter(), meter.down
    page.goto(meter.url + path, wait_until="commit")
    page.wait_for_function(SHOWN, arg=READY[path], timeout=120_000)
    found = time.perf_counter() - began, (meter.down - before) / 1000, len(asked - cached)
    page.close()
    return found


def visits(new_profile, meter, path):
    with new_profile() as context:
        visit(context, meter, path, slow=False)  # the server compiles
    rounds = []
    for _ in range(ROUNDS):
        with new_profile() as context:
            rounds.append([visit(context, meter, path) for _ in range(3)])
    for which, found in zip(("first", "second", "third"), zip(*rounds, strict=True), strict=True):
        seconds, kilobytes, requests = map(statistics.median, zip(*found, strict=True))
        name = path.title() or "Race"
        print(f"{name}, {which} visit: {seconds:.1f} s, {kilobytes:,.0f} kB, {requests:.0f} requests")


def playing(new_profile, meter, label, view, episodes_before=0):
    with new_profile() as context:
        race = RacePage(context.new_page(), meter.url)
        race.open(fabl.load_maze("paper-multi").model_dump(), view={"speed": DEFAULT_SPEED, **view}, episodes=10**6)
        for _ in range(episodes_before):
            race.press("Episode")
        race.page.locator("#play").click()
        race.page.evaluate(COUNT_FRAMES)
        began, down, up = time.perf_counter(), meter.down, meter.up
        race.page.wait_for_timeout(1000 * SECONDS)
        per_second = 1 / 1000 / (time.perf_counter() - began)
        down, up = (meter.down - down) * per_second, (meter.up - up) * per_second
        print(
            f"paper-multi, {label}: {down:.1f} kB/s down, {up:.1f} up; {race.page.evaluate(RATE):.0f} frames a second"
        )


if __name__ == "__main__":
    with sync_playwright() as playwright, Server() as server:
        meter, new_profile = Meter(server), partial(profile, playwright)
        print("At 1 Mbit/s and 150 ms:")
        for path in READY:
            visits(new_profile, meter, path)
        print("Alone on the server, with no limit on the link:")
        playing(new_profile, meter, "from the start", {})
        playing(new_profile, meter, "after 30 episodes", {}, 30)
        playing(
            new_profile, meter, "the same with all four values and the truth", {"fill": "wedges", "truth": True}, 30
        )
        for speed in (10, 5000, 100_000, None):
            playing(new_profile, meter, f"{speed:,} steps a second" if speed else "flat out", {"speed": speed}, 1)
