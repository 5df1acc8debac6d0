"""One server for a room: the address to join, proxies, workers and limits."""

import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import psutil
import pytest
from fastapi.testclient import TestClient
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from fabl.lab.urls import read_site_url
from fabl.runtime import rates
from fabl.web import addresses, channel, limits
from fabl.web.app import create_app
from fabl.web.config import Config
from peers import Peer, peer_of
from runtime.withholding import until
from servers import INTERRUPT, KILL, WINDOWS, Server
from sessions import recipe_of


def bound_to(address):
    return SimpleNamespace(getsockname=lambda: (address, 8000))


def test_the_join_address_is_the_real_networks_before_a_containers(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.20", "eth0": "10.0.0.3"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in found.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in found})
    assert addresses.join_urls(bound_to("0.0.0.0")) == ["http://192.168.1.20:8000/", "http://172.17.0.1:8000/"]
    assert addresses.own_url(bound_to("0.0.0.0")) == "http://127.0.0.1:8000/"
    assert addresses.join_urls(bound_to("10.0.0.3")) == ["http://10.0.0.3:8000/"]
    assert addresses.join_urls(bound_to("127.0.0.1")) == []


def test_the_join_address_is_printed_with_a_qr_code():
    with Server("--workers", 1, "--public-url", "https://lab.example/course") as server:
        assert server.process.stdout.readline() == "Others join at https://lab.example/course/\n"
        rows = [server.process.stdout.readline() for _ in range(12)]
    assert all("█" in row and len(row) == len(rows[0]) for row in rows)


@pytest.mark.parametrize("flag", ["--public-url", "--site-url"])
def test_half_an_address_is_refused(cli, flag):
    outcome = cli("serve", flag, "lab.example/course")
    assert outcome.code
    assert f"{flag} needs a whole address" in outcome.err


def test_any_address_of_the_site_gives_its_folder():
    for ending in ("", "/", "/index.html", "/lessons.html", "/?from=mail#lesson=cliff"):
        assert read_site_url(f"https://me.example/v1.0{ending}") == "https://me.example/v1.0/"


@pytest.mark.parametrize("passed_on", ["", "/course"])
def test_a_proxy_may_strip_the_sub_path_or_pass_it_on(passed_on):
    client = TestClient(create_app(Config(("lab.example",), "/course")), base_url="https://lab.example")
    for path in ("/", "/static/css/theme.css", "/api/mazes"):
        assert client.get(passed_on + path).status_code == 200
    assert client.get("/course", follow_redirects=False).headers["location"] == "/course/"


@pytest.mark.skipif(WINDOWS, reason="it has no workers there")
@pytest.mark.parametrize("how", [INTERRUPT, KILL])
def test_workers_serve_races_and_none_outlives_the_server(how):
    server = Server("--workers", 2)
    with peer_of(server) as peer:
        assert peer.ask("step")["race"]["moment"] == [1, 1, 1]
        children = psutil.Process(server.process.pid).children()
        assert len(children) >= 2
        server.stop(how)
    _, alive = psutil.wait_procs(children, timeout=60)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.skipif(WINDOWS, reason="it has no workers there")
def test_a_worker_that_is_killed_comes_back():
    with Server("--workers", 2) as server:

        def workers():
            listening = set()
            for child in psutil.Process(server.process.pid).children():
                with suppress(psutil.Error):
                    if any(link.status == psutil.CONN_LISTEN for link in child.net_connections()):
                        listening.add(child)
            return listening if len(listening) == 2 else None

        for worker in (first := until(workers)):
            worker.kill()
        until(lambda: first.isdisjoint(workers() or first))
        with peer_of(server) as peer:
            assert peer.ask("step")["race"]["moment"] == [1, 1, 1]


@pytest.mark.parametrize("is_full", [False, True])
def test_a_page_that_has_gone_is_freed_though_its_last_frame_was_never_sent(monkeypatch, is_full):
    """uvicorn has closed such a socket in silence. A send is then refused or, if the buffer is full, never ends."""
    monkeypatch.setattr(limits, "PING_SECONDS", 0)
    monkeypatch.setattr(limits, "PING_ANSWER_SECONDS", 0.01)
    monkeypatch.setattr(channel, "_PROBE_SECONDS", 0.01)
    app, inbox = create_app(), asyncio.Queue()
    inbox.put_nowait({"type": "websocket.connect"})
    inbox.put_nowait({"type": "websocket.receive", "text": json.dumps({"type": "open", "recipe": recipe_of("SG")})})
    held = []

    async def send(message):
        if message.get("bytes"):
            held.append(app.state.scheduler.memory.held)
        elif held and is_full:
            await asyncio.Event().wait()
        elif held:
            raise RuntimeError("The socket is closed.")

    scope = {"type": "websocket", "path": "/ws/race", "query_string": b"", "headers": [(b"host", b"localhost")]}
    with ThreadPoolExecutor() as apart:  # Playwright may hold this thread's event loop
        apart.submit(asyncio.run, asyncio.wait_for(app(scope, inbox.get, send), 90)).result()
    assert held[0] > 0
    assert (app.state.scheduler.memory.held, app.state.scheduler.streams) == (0, 0)


def test_a_full_server_says_so(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 1)
    with TestClient(create_app(), base_url="http://127.0.0.1") as client:
        with client.websocket_connect("ws://127.0.0.1/ws/race") as first:
            first.send_text("{")
            first.receive_json()
            with client.websocket_connect("ws://127.0.0.1/ws/race") as second:
                assert "This server is full" in second.receive()["reason"]
        assert client.get("/").status_code == 200


def test_an_oversized_message_and_a_flood_end_only_their_own_connection():
    def close_of(link, messages):
        with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
            for message in messages:
                link.send(message)
            while True:
                link.recv(60)
        return closed.value

    with Server() as server, peer_of(server) as bystander:
        with connect(server.socket_url()) as link:
            close_of(link, [" " * (limits.MAX_MESSAGE_BYTES + 1)])
        with connect(server.socket_url()) as link:
            Peer(link).post("open", recipe=recipe_of("S#G", ["dyna-q"] * 4), moment=[10**9] * 4)
            assert "faster than" in close_of(link, ['{"type": "step"}'] * 300).rcvd.reason
        assert bystander.ask("step")["race"]["moment"] == [1, 1, 1]


def test_a_sender_is_slowed_to_the_rate_after_its_burst(monkeypatch):
    clock = SimpleNamespace(now=0.0)

    monkeypatch.setattr(rates, "time", SimpleNamespace(monotonic=lambda: clock.now))
    limit = rates.Throttle(rate=10, burst=5)
    for _ in range(25):
        clock.now += limit.delay_for(1)
    assert clock.now == pytest.approx(2.0)
