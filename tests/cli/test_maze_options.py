"""The options that every command with a MAZE shares."""

import re
import shlex
from itertools import chain

import pytest

from fabl import InputError, load_maze
from maze.known_cases import CASES, CLUTTERED_CROP, CLUTTERED_GRID, cluttered_picture

SHORT = ("--trials", 2, "--episodes", 5)


@pytest.fixture
def bare(tmp_path):
    (file := tmp_path / "bare.txt").write_text("..#.\n.H..\n")
    return file


@pytest.mark.parametrize(
    "command",
    [
        ("maze", "solve"),
        ("run", "--algo", "fabl", *SHORT),
        ("compare", *SHORT),
        ("sweep", "--algo", "fabl", "--vary", "alpha=0.1,0.5", *SHORT),
    ],
    ids=["solve", "run", "compare", "sweep"],
)
def test_a_command_asks_for_the_ends_and_takes_them(cli, bare, command):
    assert "Give --start ROW,COL and --goal ROW,COL" in cli(*command, bare).err
    assert "Give --goal ROW,COL," in cli(*command, bare, "--start", "2,1").err
    assert cli(*command, bare, "--start", "2,1", "--goal", "1,2").code == 0


def test_ends_replace_those_of_a_bundled_maze(cli, tmp_path):
    cli("maze", "convert", "cliff", tmp_path / "a.txt", "--start", "1,1", "--goal", "1,3", "--goal", "(2, 1)")
    moved, cliff = load_maze(tmp_path / "a.txt"), load_maze("cliff")
    assert moved.grid == ("S.G.........", "G...........", "............", ".CCCCCCCCCC.")
    assert moved.rules == cliff.rules
    assert moved == load_maze("cliff", start=(1, 1), goals=[(1, 3), (2, 1)])
    assert load_maze("cliff", start=(4, 12), goals=[(4, 1)]).grid[3] == "GCCCCCCCCCCS"


def test_the_note_on_a_replaced_end_goes(cli, tmp_path):
    (file := tmp_path / "gaps.txt").write_text("+  +--+--+\n|        |\n+--+--+  +\n|        |\n+--+--+  +\n")

    def ends_noted(*flags):
        notes = cli("maze", "info", file, "--json", *flags).json["notes"]
        return [end for end in ("start", "goal") if any(end in note for note in notes)]

    assert ends_noted() == ["start", "goal"]
    assert ends_noted("--start", "2,1") == ["goal"]
    assert ends_noted("--goal", "2,1") == ["start"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--start 0,1", "--start 0,1 is outside the maze, which has 4 × 12 cells"),
        ("--goal 12,4", "--goal 12,4 is outside the maze"),
        ("--goal 4,2", "--goal 4,2 is on a cliff"),
        ("--start 4,12", "--start 4,12 is on the maze's goal. Give another goal too."),
        ("--goal 4,1", "--goal 4,1 is on the maze's start"),
        ("--start 1,1 --goal 1,1", "--start and --goal cannot be the same cell"),
        ("--start 3", "--start must be a row and a column, such as 2,3, but it is '3'"),
        ("--goal a,b", "--goal must be a row and a column"),
        ("--crop 1,2,3", "--crop must be the left, top, right and bottom"),
        ("--rows 0", "--rows must be a whole number from 1 to 512"),
        ("--rows 3", "Only a picture"),
        ("--keep margin", "No part is left out"),
        ("--scenario 2", "only one maze"),
    ],
)
def test_a_bad_choice_is_refused_plainly(cli, flags, cause):
    outcome = cli("maze", "info", "cliff", *flags.split())
    assert (outcome.code, outcome.out) == (1, "")
    assert cause in outcome.err


def test_an_end_cannot_be_on_a_wall(bare):
    with pytest.raises(InputError, match="start 1,3 is on a wall"):
        load_maze(bare, start=(1, 3))


@pytest.mark.parametrize("ends", ["--start 1,1", "--goal 1,3 --goal 2,2", "--start 4,12 --goal 4,1"])
def test_the_printed_command_keeps_the_ends(cli, ends):
    first = cli("compare", "cliff", *ends.split(), *SHORT, "--json").json
    assert f"cliff {ends} --algo" in first["command"]
    assert cli(*shlex.split(first["command"])[1:], "--json").json == first


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.path.name)
def test_a_case_gives_its_figures(cli, case):
    outcome = cli("maze", "info", case.path, *chain(*case.flags.items()), "--json")
    if outcome.code:
        assert case.excuses(outcome.err), outcome.err
    else:
        assert {key: outcome.json[key] for key in case.figures} == case.figures


def test_a_note_names_the_flag_that_puts_a_part_back(cli, tmp_path):
    (file := tmp_path / "sheet.csv").write_text("0,1,2,3\nS,0,1,0\n0,0,0,G\n")
    facts = cli("maze", "info", file, "--json").json
    (part,) = facts["parts"]
    assert (facts["rows"], part["kept"]) == (2, False)
    assert f"{part['name']} is left out. --keep {part['id']} puts it back." in facts["notes"]
    facts = cli("maze", "info", file, "--keep", part["id"], "--legend", "open=2,open=3", "--json").json
    assert facts["rows"] == 3
    assert load_maze(file, "open=2,open=3", keep=[part["id"]]).rows == 3
    assert part["id"] in cli("maze", "info", file, "--keep", "title").err
    assert "is left out" in cli("compare", file, *SHORT).err


def test_one_of_several_mazes_is_chosen(cli, tmp_path):
    (file := tmp_path / "two.txt").write_text("S.#\n..G\n\nS...\n##.G\n")
    assert "--scenario chooses another, from 1 to 2." in cli("maze", "info", file, "--json").json["notes"]
    assert cli("run", file, "--algo", "fabl", "--scenario", 2, *SHORT, "--json").json["maze"]["cols"] == 4
    assert load_maze(file, scenario=2).grid == ("S...", "##.G")


def test_a_picture_with_no_clear_grid_is_no_dead_end(cli, tmp_path):
    (file := tmp_path / "desk.png").write_bytes(cluttered_picture())
    assert "--crop LEFT,TOP,RIGHT,BOTTOM, --rows and --cols. The picture has 640 × 360" in cli("maze", "info", file).err
    flags = f"--crop {','.join(map(str, CLUTTERED_CROP))} --rows 4 --cols 6"
    facts = cli("maze", "info", file, *flags.split(), "--json").json
    assert facts["open_cells"] == 17
    assert any(flags in note for note in facts["notes"])
    with pytest.raises(InputError, match=re.escape("pass crop=")):
        load_maze(file)
    assert load_maze(file, crop=CLUTTERED_CROP, rows=4, cols=6).grid == CLUTTERED_GRID
