"""Whatever is left out of a text file is named, and can be put back."""

import pytest

from fabl.errors import InputError
from fabl.maze.formats import Choices, read_maze


def read(text, **choices):
    return read_maze(text.encode(), "", Choices(**choices))


@pytest.mark.parametrize(
    ("text", "part", "without", "with_it"),
    [
        ("tree\nS..#\n...G", "line-1", "S..#/...G", "####/S..#/...G"),
        ("S..#\n...G\ntree", "line-3", "S..#/...G", "S..#/...G/####"),
        ("0,1,2,3\nS,0,1,G", "line-1", "S.#G", ".#HC/S.#G"),
        ("0,S,1\n1,0,0\n2,0,1\n3,0,G", "column-1", "S#/../.#/.G", ".S#/#../H.#/C.G"),
        (",,,\n,S,0,1\n,1,0,G", "margin", "S.#/#.G", "..../.S.#/.#.G"),
        ("S,0,1\n,,\n1,0,G", "line-2", "S.#/#.G", "S.#/.../#.G"),
        ("My maze,,\n,,\nS,,X\nX,,G", "line-2", "S.#/#.G", ".../S.#/#.G"),
        ("S #\n\n# G", "line-2", "S.#/#.G", "S.#/.../#.G"),
        ("    S #\n    # G", "margin", "S.#/#.G", "....S.#/....#.G"),
        (" S ###\n### G ", "padding", "S#/#G", ".S.###/###.G."),
        ("001\n100\n\n010\n000", "gaps", "..#/#..", "..#/#../.#./..."),
        ("|   |   |\n|---|---|\n| S | G |", "line-1", "SG", "../SG"),
    ],
)
def test_a_part_is_named_and_can_be_put_back(text, part, without, with_it):
    reading = read(text)
    assert "/".join(reading.maze.grid) == without
    assert f"{next(found.name for found in reading.parts if found.id == part)} is left out." in reading.notes
    reading = read(text, keep=(part,), legend="wall=t,wall=r,wall=e,hole=2,cliff=3")
    assert "/".join(reading.maze.grid) == with_it


@pytest.mark.parametrize("text", ["+--+--+\n|S  G |\n+--+--+", "FABL maze 1\nSG", "height 1\nwidth 2\nmap\n.."])
def test_a_title_above_a_set_format_is_named_but_has_no_place_in_it(text):
    assert [part.name for part in read(f"My maze\n{text}").parts] == ["Line 1 ('My maze')"]
    with pytest.raises(InputError, match="Line 1 cannot be put back"):
        read(f"My maze\n{text}", keep=("line-1",))


def test_a_stray_empty_line_does_not_make_two_mazes():
    for text in ("S..\n.#.\n\n.#.\n..G", "#####\n#...#\n\n#...#\n#####"):
        assert (read(text).maze.rows, read(text).scenarios) == (4, None)


def test_rows_of_unknown_words_are_asked_about_and_not_left_out():
    text = "lava,lava,\nS,,\n,mud,G"
    with pytest.raises(InputError, match="'lava' and 'mud'"):
        read(text)
    assert read(text, legend="hole=lava,open=mud").maze.grid == ("HH.", "S..", "..G")


def test_a_table_that_we_wrote_gets_no_ends_at_its_gaps():
    assert read("1,0,1,1\r\n1,0,0,1\r\n1,1,0,1\r\n").maze.start is None
    assert read("1011\n1001\n1101").maze.grid == ("#S##", "#..#", "##G#")
