import pytest
from fastapi.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from fabl.web.app import create_app
from fabl.web.config import Config

client = TestClient(create_app(Config(host_names=("lab.example",))), base_url="http://127.0.0.1:8000")


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "localhost:8000", "[::1]:8000", "192.0.2.7:8000", "LAB.example"])
def test_addresses_and_allowed_names_are_served(host):
    assert client.get("/", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize("host", ["elsewhere.example", "localhost.elsewhere.example", "[", ""])
def test_other_host_names_are_refused(host):
    assert client.get("/", headers={"Host": host}).status_code == 403


@pytest.mark.parametrize(
    "origin", ["http://elsewhere.example", "http://127.0.0.1:9000", "http://localhost:9000", "null"]
)
def test_other_origins_get_neither_a_socket_nor_an_answer(origin):
    assert client.post("/api/mazes/analyse", json={}, headers={"Origin": origin}).status_code == 403
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect("ws://127.0.0.1:8000/ws/race", headers={"Origin": origin}),
    ):
        pass


def test_a_public_name_works_behind_a_proxy_that_rewrites_host():
    assert client.get("/", headers={"Origin": "https://lab.example"}).status_code == 200


def test_pages_may_load_nothing_from_elsewhere():
    assert client.get("/").headers["Content-Security-Policy"].startswith("default-src 'self';")


def test_an_oversized_body_is_refused():
    assert client.post("/api/mazes/read", content=bytes(13 * 2**20)).status_code == 413
