"""One small case for each kind of fault that damaged input has shown."""

import pytest
from fastapi.testclient import TestClient

from fabl.maze.formats import read_maze
from fabl.web.app import create_app

client = TestClient(create_app(), base_url="http://127.0.0.1", headers={"Content-Type": "application/json"})
RUN = b'{"recipe": {"maze": {"grid": ["SG"]}, "panes": [{"learner": "fabl", "settings": {"alpha": %s}}]}}'


def test_a_stray_symbol_in_the_top_wall_does_not_hide_it():
    assert read_maze(b"+9--+---+\n| S   G |\n+---+---+\n").maze.grid == ("SG",)


@pytest.mark.parametrize(("alpha", "cause"), [(rb'"\ud800"', r"\ud800"), (b'"\xff"', "not JSON text")])
def test_broken_characters_are_refused_in_words(alpha, cause):
    assert cause in client.post("/api/links", content=RUN % alpha).json()["error"]
