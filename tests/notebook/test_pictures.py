"""The example notebook in a real kernel, and what pictures show at the extremes."""

import base64
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import numpy as np
from nbclient import NotebookClient
from PIL import Image

import fabl
from fabl.lab.links import decode_link
from fabl.maze.picture import colour

EXAMPLE = Path(__file__).parents[2] / "docs" / "example.ipynb"


def drawings_in(html):
    """The texts of each. The whole must be well formed, and need nothing else."""
    assert not re.search(r'<script|href="(?!data:)', html)
    drawings = ElementTree.fromstring(html).iterfind(".//{*}svg")
    return [[text.text for text in drawing.iterfind(".//{*}text")] for drawing in drawings]


def test_the_example_notebook_runs_and_shows_its_pictures(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    notebook = nbformat.read(EXAMPLE, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    NotebookClient(notebook, timeout=300).execute()
    *shown, printed = (cell.outputs[-1] for cell in cells)
    maze, wrong, right, mine, sarsa = (output.data["text/html"] for output in shown)

    assert sorted(*drawings_in(maze)) == [*"C" * 10, "G", "S"]
    assert len(drawings_in(wrong)) == 1
    assert all(words in wrong for words in ("without γ", "Line 3", "= −0.30625", "= −0.3125", "Q[1, 3]"))
    assert "Passed. This is Q-learning" in right
    values, scale, curve = drawings_in(mine)
    assert {"−13", "−1"} <= {*values}
    assert (scale[0], curve[0]) == ("Best value of a cell", "Return of each episode")
    assert shown[3].data["text/plain"] == "<Trial of step, seed 1, episodes 300: route length 13>"
    assert re.search("route length (15|17)", shown[4].data["text/plain"])
    assert len(drawings_in(sarsa)) == 3
    assert decode_link(printed.text).recipe.code == cells[2].source.partition("\n\n\n")[0] + "\n"


def test_a_predictor_shows_its_values_and_error_and_an_actor_its_route():
    trial = fabl.train("gridworld-5x5", "policy-evaluation", episodes=200)
    values, scale, curve = drawings_in(html := trial._repr_html_())
    assert {"3.31", "8.79"} <= {*values}
    assert (scale[0], curve[0]) == ("Value of a cell", "Error after each sweep")
    assert "route" not in html + repr(trial)
    assert "route takes 11 steps" in fabl.train("corridor", "actor-critic", episodes=50)._repr_html_()
    assert "goal" not in fabl.train("gridworld-5x5", "q-learning", episodes=2)._repr_html_()


def test_a_maze_is_drawn_cell_for_cell_and_its_name_stays_text():
    html = fabl.Maze(grid=["S.#", "..G"], thin=["100", "000"], name="<script>")._repr_html_()
    assert drawings_in(html) == [["S", "G"]]
    image = Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', html)[1]))).convert("RGB")
    size = image.width / 3
    places = {(1.5, 0.5): "unvisited", (2.5, 0.5): "wall", (2.5, 1.5): "goal", (0.97, 0.5): "thin-wall"}
    for (x, y), name in places.items():
        assert "#" + bytes(image.getpixel((int(x * size), int(y * size)))).hex() == colour(name)


def test_pictures_stay_small_and_never_fail():
    walls = np.random.default_rng(1).random((512, 512)) < 0.2
    walls[0] = walls[:, -1] = False
    cells = np.where(walls, "#", ".")
    cells[0, 0], cells[-1, -1] = "S", "G"
    large = fabl.Maze(grid=["".join(row) for row in cells])
    tiny = fabl.Maze(grid=["SG"])
    for shown in (
        large,
        fabl.Maze(grid=["."]),
        fabl.train(large, "q-learning", episodes=1, max_steps=100_000, initial_value=1),
        fabl.train(tiny, "q-learning", episodes=10**6),
        fabl.train(tiny, "q-learning", moves=""),
        fabl.train(large, "td-prediction", episodes=2, max_steps=100),
    ):
        assert drawings_in(html := shown._repr_html_())
        assert len(html) < 100_000
