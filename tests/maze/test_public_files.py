"""Other people's maze files, against the figures that come with them."""

import csv
from pathlib import Path

import pytest

from fabl.learning.agent import new_agent
from fabl.learning.catalogue import LEARNERS
from fabl.learning.defaults import resolve
from fabl.maze.bundled import load_maze, open_maze
from fabl.maze.formats import Choices
from fabl.maze.paths import maze_info, shortest_steps
from fabl.maze.table import table_of

PUBLIC = Path(__file__).parents[3] / "shared" / "mazes" / "public"
pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason="the public maze files are not in ../shared")


def rows_of(name):
    return list(csv.DictReader((PUBLIC / name).read_text().splitlines(), delimiter="\t")) if PUBLIC.is_dir() else []


def maze_of(row):
    return load_maze(PUBLIC / row["file"], None if row["legend"] == "-" else row["legend"])


@pytest.mark.parametrize("row", rows_of("expected.tsv"), ids=lambda row: row["file"])
def test_a_file_gives_its_figures(row):
    info = maze_info(maze_of(row))
    assert info == {key: int(row[key]) if row[key].isdigit() else None for key in info}


def test_every_scenario_gives_its_steps():
    for row in rows_of("scen_steps.tsv"):
        maze = open_maze(PUBLIC / "movingai/random-32-32-10-random-1.scen", Choices(scenario=int(row["scenario"]))).maze
        assert divmod(maze.start, maze.cols) == (int(row["start_row"]), int(row["start_col"]))
        assert shortest_steps(maze) == int(row["shortest_steps"])


@pytest.mark.parametrize(
    "row", [row for row in rows_of("expected.tsv") if row["shortest_steps"].isdigit()], ids=lambda row: row["file"]
)
def test_fabl_learns_a_route(row):
    maze, learner = maze_of(row), LEARNERS["fabl"]
    agent = new_agent(table_of(maze), learner, resolve(learner, maze, {}), seed=0)
    while agent.route().fault and agent.episodes < 10_000:
        agent.run(episodes=1)
    assert agent.route().steps >= int(row["shortest_steps"])
