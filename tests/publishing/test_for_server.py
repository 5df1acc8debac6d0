"""The engine that a build leaves for `fabl serve`."""

import json
import re

from fastapi.testclient import TestClient

from fabl.site import for_server
from fabl.web.app import create_app
from fabl.web.config import Config
from fabl.web.guard import ENGINE_POLICY, POLICY
from fabl.web.served import built_engine

FOLDER = "engine/0123456789ab/"
ENGINE = {"worker": f"{FOLDER}worker.js"}
FILES = {f"{FOLDER}worker.js": b"let a;" * 500, f"{FOLDER}lab.bin": b"\0" * 3000}


def test_a_running_server_finds_an_engine_of_its_own_edition(tmp_path, monkeypatch):
    app = create_app(Config(prefix="/course", site_cache=tmp_path))
    client = TestClient(app, base_url="http://127.0.0.1/course")

    def offered():
        page = client.get("/lessons")
        assert page.headers["Content-Security-Policy"].startswith(POLICY)
        assert "eval" not in page.headers["Content-Security-Policy"]
        data = json.loads(re.search(r'id="page-data"[^>]*>(.*?)</script>', page.text)[1])
        assert data["engine"] is None
        return data["rule_engine"]

    with monkeypatch.context() as patch:
        patch.setattr(for_server, "EDITION", "older")
        for_server.leave_for_server(ENGINE, FILES, tmp_path)
    assert (offered(), client.get(ENGINE["worker"]).status_code) == (None, 404)

    for_server.leave_for_server(ENGINE, FILES, tmp_path)
    assert offered() == ENGINE
    worker, archive = replies = [client.get(address) for address in FILES]
    assert [reply.content for reply in replies] == list(FILES.values())
    assert all("immutable" in reply.headers["Cache-Control"] for reply in replies)
    assert worker.headers["Content-Type"].startswith("text/javascript")
    assert worker.headers["Content-Security-Policy"] == ENGINE_POLICY
    assert "Content-Encoding" not in archive.headers
    for other in ("engine/%2e%2e/engine.json", f"{FOLDER}%2e%2e/%2e%2e/engine.json", f"{FOLDER}none.js", FOLDER):
        reply = client.get(other)
        assert (reply.status_code, reply.headers["Cache-Control"]) == (404, "no-cache")


def test_the_cache_holds_one_engine_for_each_copy_of_the_lab_that_exists(tmp_path, monkeypatch):
    def build(copy, content):
        (tmp_path / copy).mkdir(exist_ok=True)
        for module in (for_server, built_engine):
            monkeypatch.setattr(module, "STATIC", tmp_path / copy)
        for_server.leave_for_server(ENGINE, {"lab.bin": content}, tmp_path / "cache")
        return sorted(path.read_bytes() for path in (tmp_path / "cache").rglob("lab.bin"))

    assert build("a", b"a1") == build("a", b"a1") == [b"a1"]
    assert build("b", b"b1") == [b"a1", b"b1"]
    assert build("a", b"a2") == [b"a2", b"b1"]
    (tmp_path / "b").rmdir()
    assert build("a", b"a2") == [b"a2"]
