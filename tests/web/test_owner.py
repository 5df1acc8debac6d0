"""Only whoever started the lab reaches the library on disk."""

import os
import socket
from types import SimpleNamespace

import psutil
import pytest
from starlette.requests import Request

from fabl.web.config import Config
from fabl.web.library.disk_copy import Change, exchange
from fabl.web.library.owner import is_owner


@pytest.fixture
def ask():
    """Judges a request over a real connection, which this process holds."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()) as near:

        def judge(config=None, client=None, **headers):
            sent = {"host": "localhost:8000", **{name.replace("_", "-"): text for name, text in headers.items()}}
            scope = {
                "type": "http",
                "path": "/",
                "app": SimpleNamespace(state=SimpleNamespace(config=config or Config())),
                "client": client or near.getsockname(),
                "server": listener.getsockname(),
                "headers": [(name.encode(), text.encode()) for name, text in sent.items()],
            }
            return is_owner(Request(scope))

        yield judge


def test_only_a_direct_request_from_this_computer_is_the_owners(ask):
    assert ask()
    assert ask(host="127.0.0.1:8001")
    assert not ask(host="lab.example")
    assert not ask(x_forwarded_for="127.0.0.1")
    assert not ask(Config(behind_proxy=True))
    assert not ask(client=("192.0.2.7", 50_000))
    assert not ask(client=("127.0.0.1", 1))


def test_another_user_of_this_computer_is_a_visitor(ask, monkeypatch):
    names = iter(["lecturer"])
    monkeypatch.setattr(psutil.Process, "username", lambda _: next(names, "student"))
    assert not ask()


def test_a_change_to_a_version_that_the_browser_has_not_seen_is_left_undone(tmp_path):
    def change(time):
        return {"a": Change(time=time, record=time and {"time": time})}

    folder = tmp_path / "library"
    assert exchange(folder, {}, change(1)).records == {}
    assert exchange(folder, {"a": 1}, change(2)).times == {"a": 2}
    for late in (change(3), change(None)):
        assert exchange(folder, {"a": 1}, late).records == {"a": {"time": 2}}
    assert exchange(folder, {"a": 2}, change(None)).times == {"a": None}
    assert exchange(folder, {"a": 1}, change(4)).times == {"a": 4}
    assert os.name == "nt" or folder.stat().st_mode & 0o077 == 0
