"""The Python API, as docs/python.md shows it."""

import re
from pathlib import Path

import numpy as np
import pytest

import fabl

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def test_every_example_prints_what_the_manual_shows(capsys):
    examples, names = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", MANUAL, re.DOTALL), {}
    assert len(examples) == MANUAL.count("```python") > 0
    for code, output in examples:
        exec(code, names)
        assert capsys.readouterr().out == output


@pytest.mark.parametrize("name", fabl.__all__)
def test_every_public_name_loads_and_is_in_the_manual(name):
    assert getattr(fabl, name)
    assert name in dir(fabl)
    assert re.search(rf"`[^`\n]*\b{name}\b", MANUAL)


def test_a_maze_its_file_and_numpy_numbers_give_the_same_trial(tmp_path):
    path = tmp_path / "maze.txt"
    path.write_text("S..\n.#.\n..G\n")
    plain = fabl.train(fabl.Maze(grid=["S..", ".#.", "..G"]), "q-lambda", episodes=9, seed=3, **{"lambda": 0.5})
    other = fabl.train(path, "q-lambda", episodes=np.int64(9), seed=np.int64(3), lambda_=np.float64(0.5))
    assert (other.settings, other.steps) == (plain.settings, plain.steps)


@pytest.mark.parametrize("name", ["episodes", "seed"])
def test_a_fraction_is_refused_by_name(name):
    with pytest.raises(fabl.InputError, match=f"{name} must be a whole number"):
        fabl.train("loops", "fabl", **{name: 2.5})
