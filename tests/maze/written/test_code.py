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
        ("maze = ['#.#', '#.#', '###']\nstart = (1, 1)", "#G#/#S#/###"),
        ("const " + GRID + "let player = {x: 1, y: 0};\nlet exit = {x: 2, y: 1}, lava = [{x: 0, y: 1}];", ".S./H#G"),
        (GRID + "start = (0, 0)\nplayer = (0, 1)", "S../.#."),
        (GRID + "moves = {'N': (-1, 0), 'S': (1, 0), 'E': (0, 1), 'W': (0, -1)}", ".../.#."),
        ('{"rows": 2.0, "cols": "3", "start": [0.0, 1.0], "walls": [["1", "1"]]}', ".S./.#."),
    ],
)
def test_readings(text, expected):
    assert "/".join(read(text).maze.grid) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GRID + "maze[0][1] = 1", "Line 2 changes 'maze'"),
        (GRID + "other = maze\nother[0, 1] = 1", "Line 3 changes 'other'"),
        ("m = [[0, 0, 0], [0, 1, 0]]\nmaze = np.array(m)\nmaze[0, 1] = 1", "Line 3 changes 'maze'"),
        (GRID + "maze = maze.copy()\nmaze[0, 1] = 1", "Line 3 changes 'maze'"),
        ("W = world(3);\nW.Now = '[2,1]';\nW.Last = '[3,3]';\nW.Walls = [\"[1,3]\";\"[2,2]\"];", "no list of rows"),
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


@pytest.mark.parametrize("name", ["FIRE", "bombs", "lava_cells", "mines", "pits", "trap"])
def test_hazards_are_holes(name):
    reading = read(f"{GRID}{name} = [(0, 1)]")
    assert reading.maze.grid == (".H.", ".#.")
    assert f"The cells of '{name}' are read as holes, which end the episode." in reading.notes


@pytest.mark.parametrize("world", [GRID, "rows = 2; cols = 3; walls = [(1, 1)]\n"])
@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("hell_x = 2", "'hell_x'"),
        ("specials = [(0, 1, -10), (0, 2, 5)]", "'specials'"),
        ("things = [{'at': (0, 1), 'r': -10}]", "'things'"),
        ("env.add_trap(0, 1)", "cells in line 2"),
        ("hell1 = (0, 1)", "'hell1'"),
        ("terminal_states = [(0, 1), (1, 2)]", "'terminal_states'"),
        ("terminal_states = [0, 4, 5]", "'terminal_states'"),
        ("terminals = {(0, 2): 1, (1, 2): -1}", "'terminals'"),
        ('terminals = {"(0,2)": 1}', "'terminals'"),
        ("holes = {(0, 2): -5}", "'holes'"),
        ("doors = {1: (0, 2)}", "'doors'"),
        ("let ghost = {x: 2, y: 0};", "'ghost'"),
        ("R = np.zeros((2, 3))\nR[0, 2] = -10", "'R' in line 3"),
        ("for cell in bad:\n    reward_table[cell] = -10", "'reward_table' in line 3"),
        ("holes = []\nholes.append(cell)", "'holes' in line 3"),
        ("table[0][2] = -10", "cells in line 2"),
        ("swamp = [(0, i) for i in range(2)]", "cells in line 2"),
        ("if state == (0, 2):\n    done = True", "cells in line 2"),
    ],
)
def test_places_that_are_not_used_are_named(world, code, named):
    reading = read(world + code)
    assert reading.maze.grid == ("...", ".#.")
    assert named in " ".join(reading.notes)


def test_moves_and_sizes_are_not_taken_for_places():
    code = "steps = [(0, 1), (1, 0), (0, -1), (-1, 0)]\nDOWN = (1, 0)\nplot(figsize=(2, 2))\nQ[s, a] = 1"
    assert read(GRID + code).notes == read(GRID + "gamma = 1").notes


@pytest.mark.parametrize("copy", ["maze.copy()", "np.array(maze)", "copy.deepcopy(maze)", "[row[:] for row in maze]"])
def test_a_change_to_a_copy_is_only_noted(copy):
    reading = read(f"{GRID}seen = {copy}\nseen[0][0] = 2")
    assert reading.maze.grid == ("...", ".#.")
    assert "The code changes 'seen' in line 3. No code is run, so that is not in the maze." in reading.notes


def test_ends_that_are_all_on_walls_ask_what_a_wall_is():
    text = "maze = [[1, 1, 0], [0, 1, 1]]\nsrc = (0, 0)\ndest = (1, 2)"
    with pytest.raises(LegendError, match="'src' and 'dest' are on walls") as refusal:
        read(text)
    assert sorted(refusal.value.symbols) == ["0", "1"]
    assert read(text, legend="wall=0,open=1").maze.grid == ("S.#", "#.G")
    assert read(text, legend="wall=1,open=0").maze.grid == ("##.", ".##")


def test_one_end_on_a_wall_is_left_for_the_user_to_place():
    text = "maze = [[1, 0, 1], [1, 0, 1], [1, 1, 1]]\nstart = (1, 1)\ngoal = (2, 2)"
    reading = read(text)
    assert reading.maze.grid == ("#.#", "#S#", "###")
    assert "The file's 'goal', (2, 2), is on a wall, so it is not used. Place the goal yourself." in reading.notes
    assert read(text, goals=((1, 2),)).maze.grid == ("#G#", "#S#", "###")


def test_places_that_fit_only_as_x_and_y_are_read_so():
    text = '{"width": 3, "height": 2, "start": [0, 0], "goal": [2, 1], "walls": [[1, 0]]}'
    assert read(text).maze.grid == ("S#.", "..G")
    assert "The file's 'start', 'goal' and 'walls' are read as x, y, counted from 0." in read(text).notes
    assert read(text, goals=((1, 3),)).maze.grid == ("S#G", "...")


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
