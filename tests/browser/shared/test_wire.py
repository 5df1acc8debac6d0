"""The page reads exactly what the server packed, and never goes on with a server that was upgraded under it."""

import json
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.driver import RacePage
from fabl.web.wire import PIECE_BYTES, Packer, pieces_of
from servers import Server

UNPACK = """async (messages) => {
  const unpacker = new (await import("./static/js/shared/transport/wire.js")).Unpacker();
  const frames = messages.map((bytes) => unpacker.unpack(Uint8Array.from(bytes).buffer)).filter(Boolean);
  return JSON.stringify(frames, (_, value) => (ArrayBuffer.isView(value) ? [...value] : value));
}"""
KINDS = {"heat": np.uint8, "route": np.uint32, "numbers": np.float64}
UPGRADED = "import fabl.web.edition as edition; edition.EDITION = 'newer'; from fabl.cli.main import main; main()"


def changing_frames(dice):
    """Arrays that stay, change a little, grow, shrink, go and come back, in a changing number of panes."""
    arrays = [{name: np.zeros(0, kind) for name, kind in KINDS.items()} for _ in range(3)]
    for number in range(150):
        for group in arrays:
            for name in group:
                array = np.resize(group[name], dice.integers(40) if dice.random() < 0.2 else group[name].size)
                changes = dice.random(array.size) < dice.choice([0, 0.1, 1])
                group[name] = np.where(changes, dice.random(array.size) * 2**8, array).astype(array.dtype)
        shown = [
            {name: group[name] for name in dice.permutation(list(group)) if dice.random() < 0.9} for group in arrays
        ]
        yield {"answered": number, "text": "ε" * (number % 9)}, shown[: dice.choice([0, 2, 3, 3, 3])]


def test_the_page_unpacks_what_the_server_packed(page, server):
    frames, packer = list(changing_frames(np.random.default_rng(1))), Packer()
    frames.insert(50, ({"text": "x" * PIECE_BYTES}, [{"heat": np.arange(PIECE_BYTES).astype(np.uint8)}]))
    page.goto(server.url)
    messages = [list(piece) for frame in frames for piece in pieces_of(packer.pack(*frame))]
    found = json.loads(page.evaluate(UNPACK, messages))
    assert found == [
        {**header, "planes": [{name: array.tolist() for name, array in group.items()} for group in planes]}
        for header, planes in frames
    ]


def edition_of(page):
    return json.loads(page.locator("#page-data").text_content())["edition"]


@pytest.mark.server_only
def test_an_open_race_reloads_after_an_upgrade_but_not_after_a_restart(page, console_errors):
    with Server() as old:
        race = RacePage(page, old.url)
        page.evaluate("window.stayed = true")
    with Server(port=old.port):
        race.press("Step")
        assert page.evaluate("window.stayed")
    with Server(port=old.port, command=(sys.executable, "-c", UPGRADED)):
        page.wait_for_event("load")
        expect(page.locator(".pane")).to_have_count(3)
        race.settle()
        assert (edition_of(page), race.moment) == ("newer", [1, 1, 1])
        page.close()
    assert [error for error in console_errors if "WebSocket" not in error and "net::ERR_" not in error] == []
    console_errors.clear()


@pytest.mark.server_only
def test_an_answer_from_another_edition_reloads_the_page(page, server):
    page.goto(server.address("lessons"))
    page.route("**/api/mazes", lambda route: route.fulfill(json=[], headers={"Fabl-Edition": "newer"}))
    ask = "import('./static/js/shared/transport/api.js').then((api) => api.request('api/mazes')).catch(() => {})"
    page.evaluate("window.stayed = true")
    with page.expect_event("load"):
        page.evaluate(f"() => void {ask}")
    assert page.evaluate("window.stayed") is None
    assert page.request.get(f"{server.url}api/mazes").headers["fabl-edition"] == edition_of(page)
