import io
import tracemalloc
import zipfile

import pytest
from openpyxl import Workbook
from openpyxl.styles import Border, PatternFill, Side
from openpyxl.styles.colors import Color

from fabl.errors import InputError
from fabl.maze.formats import Choices, LegendError, read_maze
from maze.written.sheets import saved_book


def book_of(**cells):
    book = Workbook()
    for place, value in cells.items():
        book.active[place] = value
    return book


def rows(data, **choices):
    return "/".join(read_maze(data, "", Choices(**choices)).maze.grid)


def test_a_cliff_walk_keeps_its_empty_rows():
    book = book_of(A4="S", B4="C", C4="C", D4="C", E4="C", F4="G")
    assert rows(saved_book(book)) == rows(b",,,,,\n" * 3 + b"S,C,C,C,C,G") == "....../" * 3 + "SCCCCG"


def test_a_first_row_that_the_legend_explains_is_no_header():
    data = b"0,1,2,3\n0,0,0,0\n1,0,0,1"
    assert rows(data, legend="start=2,goal=3") == ".#SG/..../#..#"
    assert [part.id for part in read_maze(data).parts] == ["line-1"]


def test_a_title_outside_the_table_leaves_its_empty_rows_alone():
    assert rows(b"sep=,\n,,\nS,H,G") == ".../SHG"


def test_empty_cells_are_no_ground_where_ground_has_a_cost():
    assert rows("−0.5,−0.5,10,\nS,−0.5,−10,\n,,,".encode()) == "..G/S.H"


def test_a_workbook_may_hold_a_row_in_each_cell():
    assert rows(saved_book(book_of(A1="#####", A2="#S G#", A3="#####"))) == "#####/#S.G#/#####"


def test_the_space_before_a_maze_can_be_put_back():
    data = saved_book(book_of(B2="S", C2="X", C3="G"))
    assert (rows(data), rows(data, keep=("corner",))) == ("S#/.G", ".../.S#/..G")


@pytest.mark.parametrize(
    ("value", "colour", "symbol"),
    [(None, Color("FFABCDEF"), "#abcdef"), (None, Color(theme=4, tint=-0.25), "#theme5-25%"), (0, "0", "0/black")],
)
def test_a_fill_colour_is_asked_about(value, colour, symbol):
    book = book_of(A1="S", B1=value, A2=value, B2="G")
    book.active["B1"].fill = PatternFill("solid", fgColor="000000" if colour == "0" else colour)
    with pytest.raises(LegendError) as refusal:
        rows(saved_book(book))
    assert refusal.value.symbols == [symbol]
    assert rows(saved_book(book), legend=f"wall={symbol}") == "S#/.G"


def test_sheets_are_chosen_and_empty_ones_are_not_counted():
    book = book_of(A1="S", B1="G")
    book.create_sheet("Empty")
    book.create_sheet("Hard").append(["S", "X", "G"])
    reading = read_maze(saved_book(book), "", Choices(scenario=2))
    assert (reading.maze.grid, reading.scenarios) == (("S#G",), 2)
    assert "The file has 2 sheets. This is number 2, 'Hard'." in reading.notes


@pytest.mark.parametrize("word", ["Cliff", "The Cliff"])
def test_a_merged_range_fills_its_cells_and_leaves_the_ruling_alone(word):
    book = book_of(A1="Walk", A3="S", B3=word, E3="G")
    for row in book.active["A2:E3"]:
        for cell in row:
            cell.border = Border(*[Side("thin")] * 4)
    book.active.merge_cells("A1:E1")
    book.active.merge_cells("B3:D3")
    maze = read_maze(saved_book(book), "", Choices(legend=f"cliff={word}")).maze
    assert (maze.grid, maze.thin) == ((".....", "SCCCG"), ())


def painted(**cells):
    book = book_of(A1="S", D3="G", **cells)
    for place in ("B1", "B2", "A5")[: 2 + bool(cells)]:
        book.active[place].fill = PatternFill("solid", fgColor="000000")
    return saved_book(book)


def test_a_key_under_the_maze_is_left_out():
    reading = read_maze(painted(B5="wall", A6="S", B6="Start"))
    assert reading.maze.grid == ("S#..", ".#..", "...G")
    assert [part.id for part in reading.parts if "wall" in part.name or "Start" in part.name] == ["row-5", "row-6"]


def test_a_note_says_where_a_sheet_with_empty_ground_ends():
    assert any("draw a border around it" in note for note in read_maze(painted()).notes)


def test_a_formula_with_no_stored_result_is_not_taken_for_an_empty_cell():
    with pytest.raises(InputError, match="Cell B2 has a formula"):
        read_maze(saved_book(book_of(A1="S", B2="=1", C3="G")))


def with_xml(more):
    """A small workbook with more in its sheet than its stated size allows."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved_book(book_of(A1="S", B2="G")))) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", more + b"</sheetData>"))
    return file.getvalue()


def full_rows_then(last):
    return with_xml(b"".join(b'<row r="%d">%s</row>' % (row, b"<c><v>1</v></c>" * 400) for row in range(3, 520)) + last)


OVERSIZED = {
    "a last row too low": (lambda: full_rows_then(b'<row r="530"><c><v>1</v></c></row>'), "row 530"),
    "a last row too wide": (lambda: full_rows_then(b'<row r="520"><c r="TJ520"><v>1</v></c></row>'), "column 530"),
    "a far cell": (lambda: saved_book(book_of(A1="S", XFD1048576="G")), "row 1,048,576, column 16,384"),
    "a far cell that is not stated": (lambda: with_xml(b'<row r="999999"><c><v>1</v></c></row>'), "512 × 512"),
    "many cells": (lambda: with_xml(b"<row>" + b"<c/>" * 10**6 + b"</row>"), "too many cells"),
    "inflating": (lambda: with_xml(b" " * 40 * 2**20), "limit of 16 MB"),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_an_oversized_workbook_is_refused_in_little_memory(kind):
    write, cause = OVERSIZED[kind]
    data = write()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            read_maze(data)
        assert tracemalloc.get_traced_memory()[1] < 24 * 2**20
    finally:
        tracemalloc.stop()


def test_other_files_are_refused_with_their_cause():
    archive = io.BytesIO()
    zipfile.ZipFile(archive, "w").writestr("content.xml", "")
    causes = {
        archive.getvalue(): "not an Excel workbook",
        saved_book(book_of(A1="S"))[:-200]: "damaged",
        with_xml(b"<row"): "damaged",
        b"\xd0\xcf\x11\xe0\xa1\xb1": "old Office file",
        saved_book(book_of()): "blank",
    }
    for data, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read_maze(data)
