import json

import pytest
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from fastapi.testclient import TestClient

from fabl.errors import explain
from fabl.maze.bundled import load_maze
from fabl.maze.model import Maze
from fabl.web.routes.mazes import router
from maze.known_cases import CLUTTERED_CROP, CLUTTERED_GRID, cluttered_picture


@pytest.fixture(scope="module")
def client():
    app = FastAPI(exception_handlers={ValueError: lambda _, error: JSONResponse({"error": explain(error)}, 400)})
    app.include_router(router)
    return TestClient(app)


def read(client, data, **query):
    return client.post("/api/mazes/read", content=data, params=query).json()


def test_bundled_mazes(client):
    mazes = {row["id"]: row["maze"] for row in client.get("/api/mazes").json()}
    assert Maze(**mazes["cliff"]) == load_maze("cliff")


def test_a_legend_is_asked_for_and_used(client):
    reply = read(client, b"2,0,1")
    assert (reply["needs"], reply["maze"]) == ("legend", None)
    assert {entry["symbol"]: entry["meaning"] for entry in reply["legend"]} == {"2": None, "0": "open", "1": "wall"}
    reply = read(client, b"2,0,1", legend="start=2", filename="mine.csv")
    assert (reply["needs"], reply["maze"]["grid"], reply["maze"]["name"]) == (None, ["S.#"], "mine")


def test_a_picture_asks_for_its_grid(client):
    reply = read(client, cluttered_picture())
    assert (reply["needs"], reply["picture"]["width"], reply["picture"]["height"]) == ("grid", 640, 360)
    assert "--" not in reply["message"]
    reply = read(client, cluttered_picture(), crop=",".join(map(str, CLUTTERED_CROP)), rows=4, cols=6)
    assert tuple(reply["maze"]["grid"]) == CLUTTERED_GRID


def test_ends_are_placed_or_refused_by_their_labels(client):
    assert read(client, b"S.#\n..G", start="2,1", goal=["1,1", "1,2"])["maze"]["grid"] == ["GG#", "S.."]
    assert read(client, b"S.#\n..G", goal="1,3")["error"].startswith("Goal 1,3 is on a wall.")
    assert read(client, b"S.#\n..G", cols=0)["error"].startswith("Columns must be a whole number from 1 to 512")


def test_a_scenario_asks_for_its_map(client):
    scenario, ground = b"version 1\n0 a.map 3 1 0 0 2 0 2\n", b"height 1\nwidth 3\nmap\n...\n"
    assert read(client, scenario)["map_name"] == "a.map"
    reply = read(client, scenario + ground, map_size=len(ground))
    assert (reply["maze"]["grid"], reply["scenarios"]) == (["S.G"], 1)


def test_a_name_stays_text_in_the_headers(client):
    reply = client.post("/api/mazes/write?format=csv", json={"grid": ["S#G"], "name": '"é\r\n/..'})
    assert reply.content == b"S,1,G\r\n"
    assert reply.headers["content-disposition"] == "attachment; filename*=UTF-8''%C3%A9.csv"
    assert "name" in json.loads(reply.headers["x-fabl-losses"])[0]


def test_each_generator_gives_a_maze_to_analyse(client):
    for generator in client.get("/api/mazes/generators").json():
        maze = client.post("/api/mazes/generate", json={"generator": generator["name"], "loops": 1}).json()
        found = client.post("/api/mazes/analyse", json=maze).json()
        assert (found["shortest_steps"], found["routes"], found["unreachable"]) == (30, "several", [])


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("read", b"S.\xe9\n..G", "UTF-8"),
        ("generate", b'{"loops": NaN}', "Loops must be"),
        ("generate", b'{"rows": 100000}', "from 1 to 512"),
        ("analyse", b"{", "JSON"),
        ("write?format=gif", b'{"grid": ["SG"]}', "gif"),
    ],
)
def test_bad_input_names_its_cause(client, path, body, cause):
    reply = client.post(f"/api/mazes/{path}", content=body)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]
