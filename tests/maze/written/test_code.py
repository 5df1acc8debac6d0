import json
import tracemalloc

import pytest

from fabl.errors import InputError
from fabl.maze.formats import Choices, LegendError, read_maze
from fabl.maze.model import Rules

GRID = "maze = [[0, 0, 0], [0, 1, 0]]\n"


def read(text, **choices):
    return read_maze(text.encode(), "", Choices(**choices))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("m = np.array([0, 0, 1, 0, 1, 0]).reshape(2, 3)", "..#/.#."),
        ("m = [[1] * 4, [1, 0, 0, 1], [1] * 4]\nstart = (1, 1)\ngoal = (len(m) - 2, len(m[0]) - 2)", "####/#SG#/####"),
        ("W, P = 1, 0\nmaze = [[P, W, P], [P, P, P]]", ".#./..."),
        ("WALL = 0\nGOAL = 9\nmaze = [[1, 0, 9], [1, 1, 1]]", ".#G/..."),
        ("maze = [[S, 0, 1], [0, 0, G]]", "S.#/..G"),
        ("maze = [[‘S’, 0, 1], [0, 0, ‘G’]]", "S.#/..G"),
        ('env = gym.make("FrozenLake-v1", desc=["SFF", "FHG"])', "S../.HG"),
        ('maze = [list(row) for row in ["S.#", "..G"]]', "S.#/..G"),
        ("env = Maze([[0, 0, 0], [0, 1, 0]], start=(0, 0), goal=(1, 2))", "S../.#G"),
        (GRID + "start_row, start_col = 0, 1\ndef solve(maze):\n    maze[0][0] = 2", ".S./.#."),
        (GRID + "holes = [(0, 1)]\ngoals = {(0, 2), (1, 2)}", ".HG/.#G"),
        ("ROWS = 2\nCOLS = 3\nWIN_STATE = (0, 2)\nLOSE_STATE = (1, 2)\nSTART = (1, 0)", "..G/S.H"),
        (">>> maze\narray([[0., 1.],\n       [0., 0.]])", ".#/.."),
        ("grid:\n  - [0, 1, 0]\n  - [0, 0, 0]\nstart: [0, 0]", "S#./..."),
        ("vector<vector<bool>> m{{false, true, false}, {false, false, false}};", ".#./..."),
        ("[0, 1, 0]", ".#."),
        ('{"rows": 2.0, "cols": "3", "start": [0.0, 1.0], "walls": [["1", "1"]]}', ".S./.#."),
    ],
)
def test_readings(text, expected):
    assert "/".join(read(text).maze.grid) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GRID + "maze[0][1] = 1", "Line 2 changes 'maze'"),
        (GRID + "other = np.array(maze)\nother[0, 1] = 1", "Line 3 changes 'other'"),
        ("maze = np.array([[0, 0, 1], [0, 1, 0]]).T", "Line 1 changes"),
        ("maze = 1 - np.array([[0, 0, 1], [0, 1, 0]])", "Line 1 changes"),
        ("M = [0 1 0; 0 0 0]';", "Line 1 changes"),
        ("M = [0 1 0; 0 0 0];\nM(1, 1) = 1;", "Line 2 changes"),
        ("maze = np.zeros((2, 2))\nmud = [(0, 1), (1, 1)]", "no list of rows"),
        ("maze = [[0] * 5 for _ in range(5)]", "No code is run"),
        ("maze = [[0, 0, 0], [0, wall(), 0]]", "row 2 is worked out by code"),
        (GRID + "start = (1, 1)", "is on a wall"),
        (GRID + "goal = (2, 1)", "outside the 2 × 3 cells"),
        (GRID + "start = (0, 0)\nstart = (0, 1)", "more than once"),
        ("maze = ['S.#', '..G']\nstart = (1, 0)", "not where the grid marks the start"),
        ("maze = [[0, 0, 0],\n[0, 1, 0],\n[0, 0", "line 1 is not closed"),
        ("[[0 0 ... 0 0]\n ...\n [0 1 ... 0 0]]", "in place of some of its cells"),
        ('{"size": 3, "start": [0, 0], "walls": [[[0, 0], [0, 1]]]}', "must list cells"),
        ('{"size": 9999, "start": [0, 0]}', "512 × 512"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_no_code_is_run(tmp_path):
    trace = tmp_path / "trace"
    assert read(f"open({str(trace)!r}, 'w')\n{GRID}").maze.grid == ("...", ".#.")
    assert not trace.exists()


def test_notes_say_how_places_were_counted_and_what_is_not_used():
    notes = read(GRID + "start = (0, 0)\nstep_reward = -1").notes
    assert "The file's 'start' is read as row, column, counted from 0." in notes
    assert "The file also sets 'step_reward', which the maze does not use." in notes
    assert "The file's 'start' is read as row, column, counted from 1." in read("M = [0 1; 0 0]\nstart = [1 1]").notes


def test_the_users_start_overrules_one_on_a_wall():
    assert read(GRID + "start = (1, 1)", start=(1, 1)).maze.grid == ("S..", ".#.")


def test_numbers_are_rewards():
    maze = read("[[-1, -3, 10], [-1, None, -20], ['S', -1, 10], [-1, -1, 5]]").maze
    assert maze.grid == ("..G", ".#H", "S.G", "..G")
    assert maze.rules == Rules(step_reward=-1, goal_reward=10, hole_reward=-20)
    assert maze.rewards == ((1, -3), (11, 5))


def test_a_legend_changes_what_a_reward_means():
    maze = read("-1,-1,-1\n-1,-1,-1\nS,-100,G", legend="cliff=-100").maze
    assert (maze.grid[-1], maze.rules) == ("SCG", Rules(step_reward=-1, cliff_reward=-100))


def test_a_number_that_may_be_a_wall_is_asked_about():
    with pytest.raises(LegendError) as refusal:
        read("[[0, 0, 1], [0, -1, 0]]")
    assert refusal.value.symbols == ["-1"]


def test_a_refusal_of_one_maze_says_that_there_are_others():
    with pytest.raises(InputError) as refusal:
        read("a = [[0, 7, 0], [0, 0, 0]]\n" + GRID.replace("maze", "b"))
    assert refusal.value.scenarios == 2


@pytest.mark.parametrize("brackets", ["[]", "{}"])
def test_the_largest_maze_can_be_a_list(brackets):
    text = json.dumps([[0] * 512] * 512).translate(str.maketrans("[]", brackets))
    assert read(f"maze = {text}").maze.size == 512 * 512


HUGE = {
    "deep": lambda: "[" * 10**6,
    "deep in Python": lambda: "m = " + "[" * 10**5 + "]" * 10**5,
    "signs": lambda: "m = [" + "-" * 90_000 + "1]",
    "sums": lambda: "m = [" + "1+" * 40_000 + "1]",
    "rows": lambda: "m = [" + f"{[0] * 500},\n" * 1000 + "]",
    "JSON": lambda: "[" + "[]," * 10**6 + "0]",
    "repeats": lambda: "a = [0] * 500\nb = [a] * 500\nc = [b] * 500\nd = [c] * 500",
}


@pytest.mark.parametrize("kind", HUGE)
def test_huge_code_is_refused_in_little_memory(kind):
    text = HUGE[kind]()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"too long|more than"):
            read(text)
        assert tracemalloc.get_traced_memory()[1] < 64 * 2**20
    finally:
        tracemalloc.stop()
