"""The socket of a real server, as a client that is not our page sees it."""

import json
import signal
import socket
import subprocess
from urllib.request import Request, urlopen

import pytest

import fabl
from fabl.errors import InputError
from fabl.web import addresses as serving
from peers import peer_of
from servers import Server
from sessions import recipe_of


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


def test_each_browser_has_a_race_of_its_own(server):
    with peer_of(server, "S..G") as one, peer_of(server, "S..G") as other:
        one.ask("step")
        assert one.ask("step")["race"]["moment"] == [2, 2, 2]
        assert other.ask("step")["race"]["moment"] == [1, 1, 1]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("{", "not JSON text"),
        (b"\x00\x01", "not JSON text"),
        (json.dumps({"type": "open", "recipe": recipe_of("SG"), "moment": [1]}), "for each of the 3 panes"),
        ('{"type": "dance"}', "'dance'"),
        ('{"type": "pace", "speed": NaN, "clock": "steps"}', "Speed must be"),
        ('{"type": "step", "extra": 1}', "extra"),
        (json.dumps({"type": "open", "recipe": recipe_of("S./G")}), "Row 2 has 1 cells"),
        (json.dumps({"type": "open", "recipe": recipe_of("SG", [("fabl", {"alpha": float("inf")})])}), "alpha"),
    ],
)
def test_a_malformed_message_is_named_and_the_connection_carries_on(server, message, cause):
    with peer_of(server) as peer:
        peer.link.send(message)
        complaint = peer.hear()
        assert complaint["type"] == "malformed"
        assert cause in complaint["text"]
        assert peer.ask("step")["race"]["moment"] == [1, 1, 1]


def test_a_slow_client_has_no_backlog_and_pause_shows_the_servers_step(server):
    with peer_of(server, fabl.load_maze("paper-single"), episodes=10**6) as peer:
        peer.ask("pace", speed=None, clock="steps")
        peer.post("play")
        assert all(peer.hear(acknowledge=False)["playing"] for _ in range(2))
        with pytest.raises(TimeoutError):
            peer.hear(timeout=0.3)
        peer.post("pause")
        peer.link.send("ack")
        while (paused := peer.hear())["answered"] < peer.last_id:
            pass
        assert not paused["playing"]
        assert peer.ask("look")["race"]["moment"] == paused["race"]["moment"]


def test_ctrl_c_ends_the_server_cleanly_with_a_stalled_client_and_a_running_job():
    server = Server(stderr=subprocess.PIPE)
    plan = {"kind": "compare", "maze": {"grid": ["S.#G"]}, "trials": 60, "episodes": 100_000, "budget": 10**9}
    job = Request(
        f"{server.url}api/experiments", json.dumps({"plan": plan}).encode(), {"Content-Type": "application/json"}
    )
    with peer_of(server, episodes=10**6) as peer, urlopen(job), server.process.stderr as log:
        peer.post("pace", speed=None, clock="steps")
        peer.post("play")
        peer.hear(acknowledge=False)
        assert server.stop(signal.SIGINT) == 0
        assert log.read() == ""


def test_a_busy_default_port_gives_way_to_the_next(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(serving, "DEFAULT_PORT", port)
        with serving.listen("127.0.0.1", None) as listener:
            assert listener.getsockname()[1] > port
        with pytest.raises(InputError, match=f"Port {port} is in use"):
            serving.listen("127.0.0.1", port)


def test_it_listens_on_loopback_by_default(server):
    assert server.url.startswith("http://127.0.0.1:")
