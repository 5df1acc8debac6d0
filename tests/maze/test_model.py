import pytest

from fabl.errors import InputError, explain
from fabl.maze.model import Rules
from fabl.maze.table import FELL, table_of
from maze.mazes import maze_of


@pytest.mark.parametrize(
    ("rows", "more", "cause"),
    [
        ("S../.G", {}, "Row 2 has 2 cells"),
        ("SSG", {}, "one start"),
        ("S?G", {}, "'?'"),
        ("", {}, "no cells"),
        ("." * 513, {}, "512 × 512"),
        ("SG", {"thin": ("4",)}, "Thin walls"),
        ("SG", {"rewards": ((2, 1),)}, "outside"),
        ("SG", {"rules": {"slip": float("nan")}}, "Slip must be a number from 0 to 1"),
    ],
)
def test_a_broken_maze_is_refused_with_its_cause(rows, more, cause):
    with pytest.raises(ValueError, match="Maze") as refusal:
        maze_of(rows, **more)
    assert cause in explain(refusal.value)


def test_a_table_needs_both_ends():
    with pytest.raises(InputError, match="no goal"):
        table_of(maze_of("S."))


def test_walls_are_illegal_moves_unless_the_agent_may_bump():
    assert table_of(maze_of("S./#G", thin=("02", "00"))).legal.tolist() == [0b0010, 0b1000, 0, 0]
    assert table_of(maze_of("S./#G", rules=Rules(bump=True))).legal.tolist() == [15, 15, 0, 0]


def test_a_painted_reward_replaces_the_usual_one():
    table = table_of(maze_of("HSG", rewards=((0, -5),)))
    assert (table.reward[1, 3, 0], table.ending[1, 3, 0], table.reward[1, 1, 0]) == (-5, FELL, 1)
