"""What comes along with a pasted maze: remarks, a key, prompts and colour codes."""

import pytest

from fabl.errors import InputError
from fabl.maze.formats import Choices, LegendError, read_maze


def read(text, **choices):
    return read_maze(text.encode(), "", Choices(**choices))


def rows(text, **choices):
    return "/".join(read(text, **choices).maze.grid)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("S..#\n.#.#  <- exit\n...G", "remark-2"),
        ("S..#\n.#.#\n...G<-exit", "remark-3"),
        ("S..# start here\n.#.#\n...G", "remark-1"),
        ("[10:32] Ann: S..#\n.#.#\n...G\n[10:33] Ann: try this", "remark-1"),
        ("S,0,0,1\n0,1,0,1\n0,0,0,G // the way out", "remark-3"),
        ("S 0 0 1\n0 1 0 1\n0 0 0 G\n\n>> ", "line-5"),
        ("#### Maze\nS..#\n.#.#\n...G", "line-1"),
        ("S,0,0,1,,Key\n0,1,0,1,,1 = wall\n0,0,0,G,,0 = open", "column-6"),
    ],
)
def test_only_the_remark_is_left_out(text, part):
    assert rows(text) == "S..#/.#.#/...G"
    assert part in [found.id for found in read(text).parts]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#####\n#S..#\n#.#.#look here\n#..G#\n#####", "Line 3 .* is inside the maze"),
        ("1 maze = [\n2  [0,1],\n3  [0,0]]", "line number before each line"),
        ("S\x1b[47m \x1b[0m \n  G", "colour codes"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_coloured_letter_is_read():
    assert rows("  (Down)\n\x1b[41mS\x1b[0mFF\nFHG") == "S../.HG"


@pytest.mark.parametrize("form", ["{}\n1 1 0\n0 1 1", "# {}\nmaze = [[1, 1, 0], [0, 1, 1]]"])
@pytest.mark.parametrize(
    "key", ["1 = path, 0 = wall", "Here (1: open, 0: blocked)", "A maze where 0 is a wall", "The walls are 0"]
)
def test_a_key_in_the_file_is_a_legend_under_the_users_own(form, key):
    text = form.format(key)
    assert rows(text) == "..#/#.."
    assert any(note.startswith("The file says that") for note in read(text).notes)
    assert rows(text, legend="wall=1,open=0") == "##./.##"


@pytest.mark.parametrize("title", ["Maze 1: open field", "Row 0 is a wall", "if cell == 0: wall = True"])
def test_other_words_are_no_key(title):
    assert rows(f"{title}\n1 1 0\n0 1 1") == "##./.##"


def test_a_key_that_disagrees_with_itself_is_asked_about():
    with pytest.raises(LegendError, match="more than one meaning for '1'"):
        read("1 = wall\n1 = path\n1 1 0\n0 1 1")


def test_gaps_with_no_path_between_them_suggest_a_swap():
    assert "may be swapped" in " ".join(read("10111\n11101\n11111\n11101").notes)
    assert "may be swapped" not in " ".join(read("10111\n10001\n11101\n11101").notes)
