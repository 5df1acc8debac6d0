"""The very sentences that people read, by each road."""

import base64
import json

import pytest
from fastapi.testclient import TestClient

from fabl.lab.lessons.lesson import maze_of
from fabl.maze.bundled import bundled_mazes
from fabl.maze.formats import write_maze
from fabl.maze.model import Maze
from fabl.web.app import create_app
from lab.stored import LESSON_FILE, WALKED_FILE
from plain import assert_plain

MAZE = {"grid": ["S.G"]}
COMPARE = {"kind": "compare", "maze": MAZE}
STEP = '\n[[steps]]\ntext = "More"\n'


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(), base_url="http://127.0.0.1") as client:
        yield client


def sweep(*values, setting="alpha"):
    axis = {"setting": setting, "values": values}
    return {"kind": "sweep", "maze": MAZE, "learner": {"learner": "q-learning"}, "axes": [axis]}


def refusal(reply):
    """Of a request, or of the job that it began."""
    return json.loads(reply.text.splitlines()[-1])["error"]


@pytest.mark.parametrize(
    ("plan", "sentence"),
    [
        ({"kind": "paper", "trials": 1}, "Trials must be a whole number, 2 or more, but it is 1."),
        ({"kind": "survey", "loops": [10, 25]}, "The 1st item in Loops must be a number from 0 to 1, but it is 10."),
        (
            {"kind": "survey", "sizes": [11, 501]},
            "The 2nd item in Sizes must be a whole number from 5 to 151, but it is 501.",
        ),
        (sweep(*range(21)), "A sweep can have at most 20 values, but this has 21."),
        (sweep(0.5, 5), "Learning rate α must be a number from 0.001 to 1, but it is 5."),
        (
            sweep(1, 1),
            "The list for Learning rate α holds 1 twice. A comma separates values, so write decimals with a point.",
        ),
        (COMPARE | {"seed": 10**10}, "Seed must be a whole number from 0 to 4,294,967,295, but it is 10,000,000,000."),
        (
            COMPARE | {"seed": 2**32 - 1},
            "The last trial would need seed 4,294,967,324, and seeds end at 4,294,967,295.",
        ),
        (COMPARE | {"budget": 0}, "Step budget must be a whole number from 1 to 1,000,000,000, but it is 0."),
        # These pass the command line's limits too.
        (COMPARE | {"trials": 50_000}, "An experiment can have at most 5,000 trials in all, but this has 150,000."),
        (
            COMPARE | {"episodes": 10**7},
            "An experiment can have at most 100,000 episodes a trial, but this has 10,000,000.",
        ),
        (
            COMPARE | {"trials": 10**400},
            "An experiment can have at most 5,000 trials in all, but this has a number of more than 20 digits.",
        ),
    ],
)
def test_an_experiment_is_refused_by_the_pages_labels_and_limits(client, plan, sentence):
    assert refusal(client.post("/api/experiments", json={"plan": plan})) == sentence


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        ('{1.steps} steps"\n', '"' + 37 * STEP, "A lesson can have at most 40 steps, but this has 41."),
        ("{1.episodes} episodes", "a" * 601, "Step 3: 'text' can have at most 600 characters, but it has 601."),
        ("RRL RR", "RX", "Step 2, in 'moves': Moves are the letters U, R, D and L, but these hold 'X'."),
        (
            '"0.5", "1"',
            f'"0.5", "{"a" * 121}"',
            "Step 1: The 2nd item in 'choices' can have at most 120 characters, but it has 121.",
        ),
        (
            'move = "right"',
            'move = "east"',
            "Step 2, in 'why': 'move' must be 'up', 'right', 'down' or 'left', but it is 'east'.",
        ),
        (
            "inspect = [1, 3]",
            "inspect = [1]",
            "Step 2: The 2nd item in 'inspect' is missing. It must be a whole number, 1 or more.",
        ),
        ("answer = 2", 'answer = "2"', "Step 1: 'answer' must be a whole number, 1 or more, but it is the text '2'."),
        ("diagnose = 2", "diagnos = 2", "Step 3: There is no key called 'diagnos'. Did you mean 'diagnose'?"),
        ('"fabl" }', '"fabl", alpha = 2 }', "Learner 2: 'alpha' must be a number from 0.001 to 1, but it is 2."),
        (
            '[{ name = "q-learning" }]',
            '["fabl"]',
            "Step 4: The 1st item in 'learners' must be a table with 'name', but it is 'fabl'.",
        ),
        ('"corridor"', '"for rooms"', "Step 4: There is no maze called 'for rooms'. Did you mean 'four-rooms'?"),
        (
            '"corridor"',
            '"Lake"',
            "Step 4: There is no maze called 'Lake'. Did you mean 'frozen-lake-4x4' or 'frozen-lake-8x8'?",
        ),
        (
            "S..G",
            "S.?G",
            "The maze does not say what '?' should mean. "
            "Draw it with # for a wall, . for an open cell, "
            "S for the start, G for a goal, H for a hole and C for a cliff.",
        ),
        (
            '"Every key"',
            "“Every key”",
            "Line 3, 'title = “Every key”', cannot be read at column 9. "
            'Use straight quotes, as in "text", and not curly ones.',
        ),
        (
            "seed = 3",
            "seed =\N{NO-BREAK SPACE}3",
            "Line 10, 'seed =␣3', cannot be read at column 7. "
            "It has a special space (␣), as text from a web page may. Type that space again.",
        ),
        (LESSON_FILE, "\n", "It is empty."),
    ],
    ids=lambda text: text[:20],
)
def test_a_lesson_is_refused_by_its_key_and_step(client, old, new, sentence):
    assert refusal(client.post("/api/files/read", content=LESSON_FILE.replace(old, new))) == sentence


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("RRL RR", "rrl, rr"),
        ('"corridor"', '"Corridor"'),
        ("version = 1", "version = 1.0"),
        ("40 episodes", "40 Episodes"),
    ],
)
def test_a_lesson_may_be_typed_as_people_type(client, old, new):
    def script(text):
        return client.post("/api/lessons/read", json=client.post("/api/files/read", content=text).json()).json()

    assert script(LESSON_FILE.replace(old, new))["scenes"] == script(LESSON_FILE)["scenes"]


def test_a_bundled_maze_answers_to_its_name_and_its_title():
    for name, maze in bundled_mazes().items():
        assert maze_of(name.replace("-", " ")) is maze_of(name.upper()) is maze_of(f"{maze.name}\n") is maze
    assert maze_of("SFFG").grid == ("S..G",)


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        ('"slip":0.0', '"slip":2', "In 'rules': 'slip' must be a number from 0 to 1, but it is 2."),
        (
            '"hand"',
            '"foot"',
            "Change 1: 'driver' must be 'own' or 'hand', or a whole number from 0 to 3, but it is 'foot'.",
        ),
        (
            '"walk"',
            '"run"',
            "In 'recipe': 'kind' must be 'edit', 'tune', 'forget', 'drive' or 'walk', but it is 'run'.",
        ),
        (',"controls":"all"}', "", "It is cut short at line 9. Get a whole copy of it."),
    ],
)
def test_a_run_is_refused_by_its_key(client, old, new, sentence):
    assert refusal(client.post("/api/files/read", content=WALKED_FILE.replace(old, new))) == sentence


def test_a_socket_refuses_by_the_label(client):
    recipe = {"maze": MAZE, "panes": [{"learner": "fabl"}] * 5}
    with client.websocket_connect("ws://127.0.0.1/ws/race") as socket:
        socket.send_json({"type": "open", "recipe": recipe})
        assert socket.receive_json()["text"] == "A race can have at most 4 panes, but this has 5."


@pytest.mark.parametrize(
    ("training", "sentence"),
    [
        ({"settings": {"size": 4, "limit": 70_000}}, "Limit must be a whole number from 0 to 256, but it is 70,000."),
        ({"settings": {"size": 5}}, "Board must be 4, 6 or 8, but it is 5."),
        ({"agent": base64.b64encode(b"notes").decode()}, "This is not an Othello agent saved by FABL Lab."),
    ],
)
def test_othello_refuses_by_the_pages_limits(client, training, sentence):
    assert refusal(client.post("/api/othello/train", json={"moves": 0, **training})) == sentence


@pytest.mark.parametrize(
    "file",
    [
        b"1,1,1\n0,0,0\n1,1,1",
        b"2,0,1\n1,0,3",
        b"S.S\n..G",
        b"version 1\n0 a.map 3 1 0 0 2 0 2\n",
        write_maze(Maze(grid=["#.#", "...", "#.#"]), "png").data,
        b'FABL maze 1\nrewards: [[0, "a", 1]]\nS.G',
        b'FABL maze 1\nrules: {"slip": 3}\nS.G',
    ],
    ids=range(7),
)
def test_the_import_dialog_hears_no_legend_of_the_command_line(client, file):
    reply = client.post("/api/mazes/read", content=file).json()
    texts = [*reply.get("notes", ()), *filter(None, (reply.get("error"), reply.get("message")))]
    assert texts
    for text in texts:
        assert_plain(text)
        assert "=" not in text
