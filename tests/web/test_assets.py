"""Files are compressed, and kept by browsers for as long as their content is the same."""

import asyncio
import gzip
import json
import mimetypes
import re
import shutil
import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from fabl.data import STATIC
from fabl.experiments.charts.figures import plotly_script
from fabl.web.app import create_app
from fabl.web.jobs import JobResponse
from fabl.web.served import assets

client = TestClient(create_app(), base_url="http://127.0.0.1")


def linked(path="/"):
    """By each address without its version."""
    found = re.findall(r'(?:href|src)="(static/[^"]+)"', client.get(path).text)
    return {address.partition("?")[0]: address for address in found}


@pytest.mark.parametrize("path", ["/", "/experiments", "/othello", "/lessons"])
def test_a_page_loads_one_script_and_all_that_it_loads_is_kept(path):
    addresses = linked(path)
    assert sum(name.endswith(".js") for name in addresses) == 1
    for address in addresses.values():
        headers = client.get(address).headers
        assert ("immutable" in headers["Cache-Control"], headers["Content-Encoding"]) == (True, "gzip")


def test_a_page_is_compressed_and_checked_at_each_visit():
    first = client.get("/").headers
    assert (first["Cache-Control"], first["Content-Encoding"]) == ("no-cache", "gzip")
    again = client.get("/", headers={"If-None-Match": first["ETag"]})
    assert (again.status_code, again.headers["Content-Security-Policy"]) == (304, first["Content-Security-Policy"])


def test_the_only_inline_script_that_may_run_is_the_import_map():
    policy = client.get("/").headers["Content-Security-Policy"]
    assert re.fullmatch(r"'self' 'sha256-[\w+/=]+'", policy.partition("script-src ")[2])


@pytest.mark.parametrize(
    ("edited", "loaded"), [("js/pages/race/state.js", "js/pages/race.bundle.js"), ("css/theme.css", "css/theme.css")]
)
def test_an_edit_reaches_the_next_reload_and_changes_only_its_own_address(tmp_path, monkeypatch, edited, loaded):
    monkeypatch.setattr(assets, "STATIC", shutil.copytree(STATIC, tmp_path / "static"))
    before, tag = linked(), client.get("/").headers["ETag"]
    with (assets.STATIC / edited).open("a", encoding="utf-8") as file:
        file.write("/* just edited */\n")
    assert client.get("/", headers={"If-None-Match": tag}).status_code == 200
    after, loaded = linked(), f"static/{loaded}"
    assert [name for name in after if after[name] != before[name]] == [loaded]
    assert "just edited" in client.get(after[loaded]).text
    assert client.get(before[loaded]).headers["Cache-Control"] == "no-cache"


def test_a_file_without_a_version_is_checked_each_time():
    reply = client.get("/static/js/shared/dom.js", headers={"Accept-Encoding": "identity"})
    assert (reply.content, reply.headers["Cache-Control"]) == (
        (STATIC / "js/shared/dom.js").read_bytes(),
        "no-cache",
    )
    assert "Content-Encoding" not in reply.headers
    assert client.get("/static/js/shared/dom.js", headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    "name",
    ["none.js", "js", "%2e%2e/tests/package.js", "js/pages/none.bundle.js", "css/theme.alias.js", "x" * 999 + ".js"],
)
def test_other_names_are_not_found(name):
    assert client.get(f"/static/{name}").status_code == 404


def test_plotly_is_a_script_whatever_the_system_calls_it(monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    address = re.findall(r'"plotly": "([^"]+)"', client.get("/experiments").text)[0]
    reply = client.get(address)
    assert reply.headers["Content-Type"].startswith("text/javascript")
    assert "immutable" in reply.headers["Cache-Control"]
    assert reply.content == plotly_script().read_bytes()
    assert int(reply.headers["Content-Length"]) < len(reply.content) / 3


def test_a_file_is_compressed_once_and_off_the_event_loop(tmp_path, monkeypatch):
    (tmp_path / "large.js").write_text("// a long script\n" * 200_000)
    monkeypatch.setattr(assets, "STATIC", tmp_path)
    threads, compress = [], gzip.compress

    def noted(content, **options):
        threads.append(threading.current_thread().name)
        return compress(content, **options)

    monkeypatch.setattr(gzip, "compress", noted)
    assets.find("static/large.js")
    with ThreadPoolExecutor(8) as class_:
        assert {reply.status_code for reply in class_.map(client.get, ["/static/large.js"] * 8)} == {200}
    assert [name.partition("_")[0] for name in threads] == ["waiting"]


def test_a_jobs_lines_come_through_compression_while_it_runs():
    app, heard, inflater, lines, headers = create_app(), threading.Event(), zlib.decompressobj(31), [], {}
    app.add_api_route("/job", lambda: JobResponse(lambda job: heard.wait(60), "a request"))

    async def send(message):
        headers.update(message.get("headers", ()))
        lines.extend(map(json.loads, inflater.decompress(message.get("body", b"")).splitlines()))
        if lines:
            heard.set()

    asked = [(b"host", b"localhost"), (b"accept-encoding", b"gzip")]
    scope = {"type": "http", "method": "GET", "path": "/job", "query_string": b"", "headers": asked}
    asyncio.run(app(scope, asyncio.Event().wait, send))
    assert headers[b"content-encoding"] == b"gzip"
    assert (lines[0]["type"], lines[-1]) == ("progress", {"type": "result", "value": True})
