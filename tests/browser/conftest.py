"""Real Chromium against a real server or a real site. Without Chromium these tests fail; they never skip."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from browser import chromium
from browser.driver import RacePage
from servers import Server

# Generous, because the first page may have to wait for the compiler on a busy machine.
PATIENCE_MS = 90_000
expect.set_options(timeout=2 * PATIENCE_MS / 3)
# Animations would take a third of the tests' time, so only the tests of them ask for motion.
USUAL = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce", "service_workers": "block"}
ON_SITE = bool(os.environ.get("ON_SITE"))


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_ends") and not ON_SITE:
        metafunc.parametrize("server", ["fabl_serve", "site"], indirect=True)


def pytest_runtest_setup(item):
    if ON_SITE and item.get_closest_marker("server_only"):
        pytest.skip("It is about a server.")


@pytest.fixture
def server(request):
    """Whatever serves the pages: `fabl serve`, or a site's static host."""
    return request.getfixturevalue(getattr(request, "param", "site" if ON_SITE else "fabl_serve"))


@pytest.fixture(scope="session")
def fabl_serve():
    # With a library on disk, each test would meet the mazes of those before it.
    with Server(env={**os.environ, "FABL_LIBRARY": ""}) as running:
        yield running


# Playwright holds the thread's event loop, which tests outside this package need too.
@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def browser(playwright):
    return chromium.launch(playwright, optimise_wasm=False)


@pytest.fixture
def console_errors():
    """Any that are left at the end fail the test. A test that provokes some checks and clears them."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def forgive_one_refusal(console_errors, server):
    """Chromium logs a refused request as an error, if it went over the network."""

    def forgive():
        assert ["status of 400" in error for error in console_errors] == [True] * isinstance(server, Server)
        console_errors.clear()

    return forgive


@pytest.fixture
def new_page(browser, console_errors):
    """Makes a page in a browser profile of its own. Takes Playwright's options for a context."""
    contexts = []

    def make(**options):
        context = browser.new_context(**{**USUAL, **options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: message.type == "error" and console_errors.append(message.text))
        context.on("weberror", lambda failure: console_errors.append(failure.error.stack))
        contexts.append(context)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def race(page, server):
    return RacePage(page, server.url)


@pytest.fixture
def course_site():
    """Another origin, which serves whatever is put in its `html`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(site.html.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()
