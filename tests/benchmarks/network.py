"""Measures what the pages cost on the network, in Chromium. docs/benchmarks.md says how to run it."""

import asyncio
import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

import fabl
from benchmarks.pages import COUNT_FRAMES, RATE
from browser import chromium
from browser.driver import RacePage
from fabl.lab.session import DEFAULT_SPEED
from servers import Server

SLOW_LINK = {"offline": False, "latency": 150, "downloadThroughput": 125_000, "uploadThroughput": 125_000}
READY = {"": "main[aria-busy=false] .pane canvas", "experiments": "main[aria-busy=false] .js-plotly-plot .trace"}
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


class Visitor:
    """A browser with caches on disk. It is without Playwright, whose debugger doubles Plotly's time to start."""

    def __init__(self, link, meter):
        self._link, self._meter, self._last_id = link, meter, 0

    def visit(self, path, slow=True):
        """In a new tab. Gives the seconds until the race or the first figure shows, and the kilobytes."""
        tab = self._ask("Target.createTarget", url="about:blank")["targetId"]
        ask = partial(self._ask, session=self._ask("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"])
        if slow:
            ask("Network.enable", maxTotalBufferSize=0)
            ask("Network.emulateNetworkConditions", **SLOW_LINK)
        began, before = time.perf_counter(), self._meter.down
        ask("Page.navigate", url=self._meter.url + path)
        while not ask("Runtime.evaluate", expression=f"!!document.querySelector('{READY[path]}')")["result"]["value"]:
            assert time.perf_counter() < began + 180, f"/{path} never showed."
            time.sleep(0.02)
        found = time.perf_counter() - began, (self._meter.down - before) / 1000
        time.sleep(1)  # a person stays long enough for the caches to be written
        self._ask("Target.closeTarget", targetId=tab)
        return found

    def _ask(self, method, session=None, **params):
        self._last_id += 1
        address = {"sessionId": session} if session else {}
        self._link.send(json.dumps({"id": self._last_id, "method": method, "params": params, **address}))
        while (answer := json.loads(self._link.recv(180))).get("id") != self._last_id:
            pass
        return answer["result"]


@contextlib.contextmanager
def new_visitor(program, meter):
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    flags = ["--headless", "--window-size=1280,720", "--remote-debugging-port=0", *chromium.ARGUMENTS, *as_root]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(
            [program, *flags, f"--user-data-dir={profile}", "about:blank"], stderr=subprocess.DEVNULL
        ) as browser,
    ):
        try:
            note = Path(profile, "DevToolsActivePort")
            while not (note.exists() and note.read_text()):
                assert browser.poll() is None, "Chromium did not start."
                time.sleep(0.1)
            with connect("ws://127.0.0.1:{}{}".format(*note.read_text().split()), proxy=None, max_size=None) as link:
                yield Visitor(link, meter)
        finally:
            for process in [*psutil.Process(browser.pid).children(recursive=True), browser]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()


def visits(program, meter, path):
    with new_visitor(program, meter) as visitor:
        visitor.visit(path, slow=False)  # the server compiles
    rounds = []
    for _ in range(ROUNDS):
        with new_visitor(program, meter) as visitor:
            rounds.append([visitor.visit(path) for _ in range(3)])
    for which, found in zip(("first", "second", "third"), zip(*rounds, strict=True), strict=True):
        seconds, kilobytes = map(statistics.median, zip(*found, strict=True))
        print(f"{path.title() or 'Race'}, {which} visit: {seconds:.1f} s, {kilobytes:,.0f} kB")


def playing(browser, meter, label, view, episodes_before=0):
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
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
        meter = Meter(server)
        print("At 1 Mbit/s and 150 ms:")
        for path in READY:
            visits(chromium.installed() or playwright.chromium.executable_path, meter, path)
        play = partial(playing, chromium.launch(playwright), meter)
        print("Alone on the server, with no limit on the link:")
        play("from the start", {})
        play("after 30 episodes", {}, 30)
        play("the same with all four values and the truth", {"fill": "wedges", "truth": True}, 30)
        for speed in (10, 5000, 100_000, None):
            play(f"{speed:,} steps a second" if speed else "at full speed", {"speed": speed}, 1)
