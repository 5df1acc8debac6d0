"""A site that was visited once: without its host, and over a new build."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from browser.driver import RacePage
from fabl.site.folder import read_folder
from fabl.site.offline import SERVICE_WORKER, service_worker
from fabl.site.own_folder import replace_site
from servers import Server
from sites import StaticHost

STORED = """async () => {
  const { active } = await navigator.serviceWorker.ready;
  while (active.state !== "activated") await new Promise((next) => active.onstatechange = next);
}"""
# Gives how the newest service worker ends up: "activated", or "redundant" if it refused its build.
UPDATED = """async () => {
  const registration = await (await navigator.serviceWorker.ready).update();
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!/activated|redundant/.test(worker.state)) await new Promise((next) => worker.onstatechange = next);
  return worker.state;
}"""
START_A_JOB = """async () => {
  const { request } = await import("./static/js/shared/transport/api.js");
  request("api/job", {}, undefined, true).catch(() => {});
}"""
GIVEN_UP = """async () => {
  while (await navigator.serviceWorker.getRegistration()) await new Promise(requestAnimationFrame);
}"""
KEPT = """async () => {
  const keys = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
  return keys.flat().map(({ url }) => decodeURI(new URL(url).pathname));
}"""


def test_after_one_visit_to_any_page_a_lesson_plays_without_the_host(page, site_folder):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    with StaticHost(site_folder) as host:
        page.goto(f"{host.url}lessons.html")  # it starts no engine
        page.evaluate(STORED)
    page.reload()
    card = page.locator("[data-lesson=cliff]")
    with page.expect_download() as downloading:
        card.get_by_role("link", name="Download the file of The cliff").click()
    assert downloading.value.suggested_filename == "cliff.fabl.toml"
    assert downloading.value.path().read_bytes() == (site_folder / "lessons/cliff.fabl.toml").read_bytes()
    card.get_by_role("link", name="The cliff", exact=True).click()
    expect(page.get_by_text("who will lose less in each episode?")).to_be_visible()
    for _ in range(2):
        page.keyboard.press("PageDown")
    expect(page.get_by_text("Sarsa's mean return is")).to_be_visible()

    sizes = """({ engine, plotly }) => Promise.all([plotly, ...Object.values(engine.extras)].map(async (address) =>
      [address.split("?")[0], (await (await fetch(address)).blob()).size]))"""
    for name, size in page.evaluate(f"({sizes})(JSON.parse(window['page-data'].text))"):
        assert size == (site_folder / name).stat().st_size
    titles = {"": "Race", "/?a=1": "Race", "/index.html": "Race", "/othello?a=1#b": "Othello"}
    for ending, title in (titles | {"/experiments.html": "Experiments", "/lessons/": "Lessons"}).items():
        page.goto(host.url.rstrip("/") + ending, wait_until="commit")
        expect(page).to_have_title(f"{title} · FABL Lab")
        assert page.url.endswith(re.sub(r"^[^?]*", "", ending))
    page.get_by_role("button", name="Help and keys").click()
    with page.expect_popup() as opening:
        page.get_by_role("link", name="Licences").click()
    opening.value.get_by_role("link", name=re.compile("^Pyodide")).click()
    expect(opening.value.locator("body")).to_contain_text("Mozilla Public License")
    assert [url for url in asked if not url.removeprefix("blob:").startswith(host.url.rstrip("/"))] == []


class ForgetfulHost(ThreadingHTTPServer):
    """It lets the browser's own cache keep nothing. It lists what it is asked for, and can hang."""

    def __init__(self, folder):
        self.asked, self.answers = [], threading.Event()
        self.answers.set()
        super().__init__(("127.0.0.1", 0), partial(self.Handler, directory=folder))
        threading.Thread(target=self.serve_forever, daemon=True).start()

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            self.server.answers.wait()
            self.headers.__delitem__("If-Modified-Since")
            super().do_GET()

        def end_headers(self):
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

        def log_message(self, *_):
            pass

    def handle_error(self, *_):
        """A browser may hang up."""

    def stop(self):
        self.answers.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def forgetful_host(tmp_path):
    host = ForgetfulHost(tmp_path)
    yield host
    host.stop()


def publish(folder, files):
    files = {name: content for name, content in files.items() if name != SERVICE_WORKER}
    replace_site(folder, files | service_worker(files))


def test_a_new_build_replaces_the_old_one_once_it_is_whole(page, site_folder, forgetful_host, tmp_path, console_errors):
    host, old = forgetful_host, read_folder(site_folder)
    url = f"http://127.0.0.1:{host.server_port}/lab/"
    # As after a change in the lab: its archive has another address, and the pages differ.
    old_lab, new_lab = next(name for name in old if name.endswith("lab.bin")), "engine/new/lab.bin"
    new = {new_lab if name == old_lab else name: content for name, content in old.items()}
    for name in (name for name in new if name.endswith(".html")):
        new[name] = new[name].replace(old_lab.encode(), new_lab.encode()).replace(b"FABL Lab</title>", b"New</title>")
    publish(tmp_path / "lab", old)
    publish(tmp_path / "other", {name: old[name] for name in old if name.startswith(("lessons.", "static/"))})

    race = RacePage(page, url)
    race.open("S..#/...G", ["sarsa"])
    page.evaluate(STORED)
    second = page.context.new_page()
    second.goto(url.replace("/lab/", "/other/lessons.html"))
    second.evaluate(STORED)
    others = {path for path in page.evaluate(KEPT) if path.startswith("/other/")}

    publish(tmp_path / "lab", new)
    (tmp_path / "lab" / new_lab).write_bytes(new[new_lab][:1000])
    assert page.evaluate(UPDATED) == "redundant"
    assert f"/lab/{old_lab}" in page.evaluate(KEPT)
    host.answers.clear()
    second.goto(f"{url}lessons.html")
    expect(second).to_have_title("Lessons · FABL Lab")
    host.answers.set()

    publish(tmp_path / "lab", new)
    second.reload()
    expect(second).to_have_title("Lessons · New")
    assert second.evaluate(UPDATED) == "activated"
    stored = {f"/lab/{name}" for name in new if not name.endswith((".alias.js", SERVICE_WORKER))}
    assert sorted(page.evaluate(KEPT)) == sorted(stored | others)
    for large in ("python.bin", "plotly.zip"):
        assert sum(path.endswith(large) for path in host.asked) == 1

    # The first tab still runs the old build. A job needs a new engine, whose files are gone.
    page.evaluate(START_A_JOB)
    expect(page).to_have_title("Race · New")
    page.wait_for_selector(".pane")
    race.settle()
    assert race.state("race.world.maze.grid") == ["S..#", "...G"]
    page.close()

    host.stop()
    with Server("--public-url", url, port=host.server_port):
        second.goto(f"{url}lessons")  # if the server is slow to answer, the stored site still does
        second.evaluate(GIVEN_UP)
        second.goto(f"{url}lessons")
        expect(second).to_have_title("Lessons · FABL Lab")
        assert set(second.evaluate(KEPT)) == others
    assert all("404" in error or "lacks this build's" in error for error in console_errors), console_errors
    console_errors.clear()


def test_a_page_that_is_opened_as_a_file_says_what_to_do(page, site_folder):
    page.goto((site_folder / "index.html").as_uri(), wait_until="commit")
    expect(page.locator("body")).to_have_text(re.compile(r"^\s*This site needs a\s+web server.*8080/\.$", re.DOTALL))
