import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fabl.errors import InputError
from fabl.maze.formats import Choices, read_maze, write_maze
from fabl.maze.model import LAYERS, MAX_WIND, MOVES, Maze, Rules
from fabl.maze.paths import shortest_steps
from maze.mazes import maze_of, mazes

REWARDS = st.floats(-1e6, 1e6)
VERSION_1 = b"""FABL maze 1
name: Pinned
note: "Two\\nlines"
rules: {"step_reward": -1.0, "bump": true}
settings: {"all": {"gamma": 0.9}}
rewards: [[1, 0, 2.5]]

+---+---+---+
| S | #   H |
+   +   +---+
|     C   G |
+---+---+---+
"""
VERSION_2 = b"""FABL maze 2
rules: {"bump": true, "bump_reward": -2.0, "endless": true}
noise: [[1, 0, 0.5]]
wind: [[0, 2, "LL"]]
portals: [[0, 1, 1, 2, 0.0]]
policy: [[1, 1, "UR"]]

S..
H..
"""


def test_version_1_keeps_its_meaning():
    rules = Rules(step_reward=-1, goal_reward=1, hole_reward=0, cliff_reward=-100, slip=0, bump=True)
    more = {"name": "Pinned", "note": "Two\nlines", "settings": {"all": {"gamma": 0.9}}, "rewards": ((3, 2.5),)}
    maze = maze_of("S#H/.CG", thin=("102", "000"), rules=rules, **more)
    assert read_maze(VERSION_1).maze == maze
    assert write_maze(maze, "txt").data == VERSION_1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"maze 1", b"maze 3", "version 3"),
        (b"rules", b"rule", "Line 4"),
        (b"true", b"yes", "Line 4"),
        (b"[1, 0", b"[0, 3", "outside"),
    ],
)
def test_a_newer_or_broken_file_is_refused(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_maze(VERSION_1.replace(old, new))


def test_version_2_keeps_its_meaning_however_it_is_typed():
    layers = {"noise": ((3, 0.5),), "wind": ((2, "LL"),), "portals": ((1, (5, 0)),), "policy": ((4, "UR"),)}
    maze = maze_of("S../H..", rules=Rules(bump=True, bump_reward=-2, endless=True), **layers)
    assert write_maze(maze, "txt").data == VERSION_2
    typed = VERSION_2.lower().replace(b"maze 2", b"maze 1").replace(b", 0.0]", b"]").replace(b'"ur"', b'"r, u"')
    headings = (typed.replace(b"fabl maze 1", line) for line in (b"", b"FABL maze v2"))
    for data in (VERSION_2, typed, *headings):
        assert (read_maze(data).maze, read_maze(data).notes) == (maze, [])
    assert read_maze(typed.replace(b"maze 1", b"maze")).maze == maze
    assert read_maze(b"FABL maze\nS01\n00G").maze.grid == ("S.#", "..G")
    assert read_maze(typed, choices=Choices(start="2,2")).maze == maze.model_copy(update={"grid": ("...", "HS.")})
    for format in ("csv", "png"):
        assert "rules, noisy rewards, winds, portals, painted arrows" in write_maze(maze, format).losses[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"LL"', b'"L", 2', "Line 4: 'wind:' needs a list of [row, column, a letter"),
        (b'"LL"', b"'LL'", 'Write it on one line, with straight double quotes, like [[1, 2, "UU"]]'),
        (b'"LL"', b'"LU"', "A wind is one letter"),
        (b"1, 2, 0.0", b"2, 2", "A portal leads outside the maze, at row 2, column 2"),
        (b'"UR"]', b'"U"], [1, 1, "R"]', "two entries for row 1, column 1"),
        (b"noise:", b"endless:", "Put it in the rules"),
        (b"0.5", b"0", "must be a number above 0"),
    ],
)
def test_a_mistyped_layer_is_explained(old, new, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_maze(VERSION_2.replace(old, new))


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("portals: [[1, 2, 0, 1]]", "entrance lies on a goal, at row 1, column 2"),
        ("portals: [[0, 1, 0, 2]]", "exit lies on a wall, at row 0, column 2"),
        ('policy: [[0, 2, "D"]]', "arrow lies on a wall"),
        ('rules: {"bump_reward": -1}', "bump reward has no effect"),
    ],
)
def test_an_entry_without_effect_gets_a_note(line, note):
    (only,) = read_maze(f"FABL maze 2\n{line}\nS.#\n..G".encode()).notes
    assert note in only


@given(mazes(), st.data())
def test_our_format_holds_everything(cells, data):
    cell = st.integers(0, cells.size - 1)
    values = {
        "rewards": REWARDS,
        "noise": st.floats(0, 1e6, exclude_min=True),
        "wind": st.builds(str.__mul__, st.sampled_from(MOVES), st.integers(1, MAX_WIND)),
        "portals": st.tuples(cell, REWARDS),
        "policy": st.text(MOVES, min_size=1),
    }
    extras = st.fixed_dictionaries(
        {
            "name": st.text(max_size=80),
            "note": st.text(max_size=300),
            "rules": st.builds(
                Rules,
                step_reward=REWARDS,
                goal_reward=REWARDS,
                slip=st.floats(0, 1),
                bump=st.booleans(),
                bump_reward=st.none() | REWARDS,
                endless=st.booleans(),
            ),
            **{layer: st.lists(st.tuples(cell, values[layer]), max_size=4) for layer in LAYERS},
            "settings": st.dictionaries(st.text(), st.dictionaries(st.text(), REWARDS, max_size=2), max_size=2),
        }
    )
    maze = Maze(grid=cells.grid, thin=cells.thin, **data.draw(extras))
    export = write_maze(maze, "txt")
    assert (read_maze(export.data).maze, export.losses) == (maze, [])


@settings(max_examples=100)
@given(mazes())
def test_png_holds_cells_and_thin_walls(maze):
    export = write_maze(maze, "png")
    assert (read_maze(export.data).maze, export.losses) == (maze, [])


@settings(max_examples=200)
@given(mazes(thin=False))
def test_csv_holds_cells(maze):
    export = write_maze(maze, "csv")
    assert (read_maze(export.data).maze, export.losses) == (maze, [])


@given(mazes(ends=True).filter(lambda maze: maze.thin and shortest_steps(maze)))
def test_csv_turns_thin_walls_into_cells(maze):
    export = write_maze(maze, "csv")
    assert shortest_steps(read_maze(export.data).maze) == 2 * shortest_steps(maze)
    assert "thin walls" in export.losses[0]


def test_csv_holds_no_formula_and_says_what_it_lost():
    export = write_maze(maze_of("S#/CG", name="=1+1", rules=Rules(slip=0.5)), "csv")
    assert re.fullmatch(rb"[01SGHC,\r\n]+", export.data)
    assert "name, rules" in export.losses[0]
