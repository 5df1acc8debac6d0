import base64
import contextlib
import io
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from fabl.errors import InputError
from fabl.maze.drawing import inner_walls
from fabl.maze.formats import Choices, GridNeededError, LegendError, read_maze, write_maze
from fabl.maze.generators import Blueprint, generate
from fabl.maze.model import Maze
from fabl.maze.paths import shortest_steps

ROWS = [row.replace("S", ".").replace("G", ".") for row in generate(Blueprint(rows=11, cols=15)).grid]
GRID = ("#S" + "#" * 13, *ROWS[1:-1], "#" * 13 + "G#")


def picture(scale=1, resample=Image.Resampling.NEAREST):
    image = Image.fromarray(np.array([[cell != "#" for cell in row] for row in GRID])).convert("L")
    return image.resize((round(15 * scale), round(11 * scale)), resample)


def png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize("margin", [0, 7])
@pytest.mark.parametrize("scale", [1, 2, 3, 4.5, 10, 20.7])
def test_blocks_of_any_size_with_gaps_as_ends(scale, margin):
    assert read_maze(png(ImageOps.expand(picture(scale), margin, 255))).maze.grid == GRID


@pytest.mark.parametrize(
    "image",
    [
        picture(5).convert("1"),
        picture(5).convert("P"),
        Image.fromarray(np.asarray(picture(5)).astype(np.uint16) * 200 + 5000),
        Image.merge("LA", [picture(5).point(lambda _: 0), ImageOps.invert(picture(5))]),
        ImageOps.colorize(picture(5), "navy", "khaki"),
        picture(40).resize((187, 137), Image.Resampling.LANCZOS),
    ],
    ids=["1-bit", "palette", "16-bit", "transparent", "coloured", "smoothed"],
)
def test_kinds_of_pixel(image):
    assert read_maze(png(image)).maze.grid == GRID


def test_a_margin_may_have_the_colour_of_the_ground():
    framed = ImageOps.expand(picture(4), 8, 255)
    assert read_maze(png(ImageOps.colorize(framed, "navy", "khaki"))).maze.grid == GRID
    assert read_maze(png(ImageOps.invert(framed)), choices=Choices(legend="wall=white,open=black")).maze.grid == GRID


@pytest.mark.parametrize(
    ("wall", "cell", "ink", "paper"), [(5, 10, "black", "white"), (2, 14, "navy", "khaki"), (2, 14, "white", "black")]
)
def test_lines_of_any_colour_up_to_half_a_cell_wide(wall, cell, ink, paper):
    widths = [wall, cell] * 8
    lines = Image.fromarray(np.asarray(picture()).repeat(widths[:15], 1).repeat(widths[:11], 0))
    maze = read_maze(png(ImageOps.colorize(ImageOps.expand(lines, 10, 255), ink, paper))).maze
    assert (maze.rows, maze.cols) == (5, 7)
    assert 2 * shortest_steps(maze) + 2 == shortest_steps(Maze(grid=GRID))


def test_a_margin_that_happens_to_be_whole_cells_wide_is_not_taken_for_floor():
    room = np.random.default_rng(0).random((9, 12)) > 0.3
    exact = ImageOps.expand(Image.fromarray(room).convert("L").resize((60, 45), Image.Resampling.NEAREST), 10, 255)
    assert any("If they are only a margin" in note for note in read_maze(png(exact)).notes)
    data = png(exact.resize((120, 98), Image.Resampling.NEAREST))
    with pytest.raises(GridNeededError, match="no border"):
        read_maze(data)
    grid = read_maze(data, choices=Choices(crop=(15, 15, 105, 83))).maze.grid
    assert [[cell != "#" for cell in row] for row in grid] == room.tolist()


def test_the_pixels_of_small_smoothed_blocks_are_not_taken_for_cells():
    maze = generate(Blueprint(rows=71, cols=105))
    image = Image.fromarray(np.array([[cell != "#" for cell in row] for row in maze.grid])).convert("L")
    data = png(image.resize((840, 568), Image.Resampling.NEAREST).resize((279, 189), Image.Resampling.HAMMING))
    with contextlib.suppress(GridNeededError):
        assert read_maze(data).maze.rows == 71
    assert read_maze(data, choices=Choices(rows=71, cols=105)).maze.where("#").tolist() == maze.where("#").tolist()


SCATTERED = np.array([[cell == "#" for cell in row] for row in (".#...", ".#.#.", "...#.", "##...", "...#.")])


@pytest.mark.parametrize(
    "image",
    [
        ImageOps.colorize(Image.fromarray(SCATTERED).convert("L").resize((100, 100), 0), "#440154", "#fde725"),
        Image.fromarray(SCATTERED).convert("L").resize((100, 100), 0),
        ImageOps.expand(ImageOps.invert(picture(20)), (30, 70, 100, 45), 0),
    ],
    ids=["matplotlib's colours", "a room that is mostly dark", "a dark page"],
)
def test_walls_that_may_be_the_light_cells_are_asked_about(image):
    with pytest.raises((LegendError, GridNeededError), match=r"should mean|no border"):
        read_maze(png(image))


def test_small_dots_in_large_cells_are_the_ends():
    image = Image.fromarray(~SCATTERED).convert("RGB").resize((400, 400), 0)
    ImageDraw.Draw(image).circle((40, 40), 6, "green")
    ImageDraw.Draw(image).circle((360, 360), 6, "red")
    assert read_maze(png(image)).maze.grid == ("S#...", ".#.#.", "...#.", "##...", "...#G")


def test_bold_walls_on_fine_dark_lines_beside_a_coloured_start():
    maze = generate(Blueprint(rows=6, cols=8, thin=True))
    image = Image.new("RGB", (263, 199), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((3, 3, 35, 35), "lightgreen")
    for (row, col), right, below in zip(np.ndindex(6, 8), *map(np.ravel, inner_walls(maze)), strict=True):
        x, y = 35 + 32 * col, 35 + 32 * row
        pen.line((x, y - 32, x, y), "black", 3 if right else 1)
        pen.line((x - 32, y, x, y), "black", 3 if below else 1)
    pen.rectangle((2, 2, 260, 196), outline="black", width=3)
    assert read_maze(png(image.resize((329, 249), Image.Resampling.BILINEAR))).maze.thin == maze.thin


def test_aisles_between_blocks_are_not_walls():
    aisles = np.arange(10) % 3 == 0
    image = Image.fromarray(aisles | aisles[:, None]).resize((80, 80))
    assert "##.##.##" in read_maze(png(image)).maze.grid[1]


def test_white_walls_by_legend():
    assert (
        read_maze(png(ImageOps.invert(picture(4))), choices=Choices(legend="wall=white,open=black")).maze.grid == GRID
    )


def test_another_colour_asks_for_a_legend():
    image = picture().convert("RGB")
    image.putpixel((3, 3), (0, 0, 255))
    with pytest.raises(LegendError, match="#0000ff"):
        read_maze(png(image))
    assert read_maze(png(image), choices=Choices(legend="goal=#0000FF")).maze.grid[3][3] == "G"


def test_thin_lines_are_thin_walls():
    maze = generate(Blueprint(rows=6, cols=9, thin=True))
    resaved = ImageOps.expand(Image.open(io.BytesIO(write_maze(maze, "png").data)).convert("RGB"), 9, "white")
    found = read_maze(png(resaved)).maze
    assert (found.grid, found.thin) == (maze.grid, maze.thin)


def rings(width):
    image = Image.new("L", (300, 300), 255)
    for inset in range(10, 140, 20):
        ImageDraw.Draw(image).arc((inset, inset, 300 - inset, 300 - inset), inset, inset + 330, 0, width)
    return image


def uneven():
    widths = np.random.default_rng(0).integers(5, 15, 15)
    return Image.fromarray(np.asarray(picture()).repeat(widths, 1).repeat(widths[:11], 0))


@pytest.mark.parametrize(
    "image",
    [
        rings(1),
        rings(4),
        uneven(),
        picture(12).rotate(5, fillcolor=255),
        Image.radial_gradient("L"),
        Image.fromarray(np.random.default_rng(0).integers(0, 256, (60, 60, 3), np.uint8)),
    ],
    ids=["fine rings", "rings", "uneven", "tilted", "gradient", "noise"],
)
def test_what_is_no_grid_is_refused(image):
    with pytest.raises(InputError, match="no regular grid"):
        read_maze(png(image))


@pytest.mark.parametrize(("side", "said"), [(5001, "5001 × 5001"), (10**4, "10000 × 10000"), (10**6, "too many")])
def test_a_huge_declared_size_is_refused_unread(side, said):
    data = png(picture())
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(InputError, match=f"{said} pixels; the limit is 25 million"):
        read_maze(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


@settings(max_examples=150)
@given(st.integers(8, 150), st.binary(max_size=4), st.integers(0, 200))
def test_a_damaged_picture_gives_a_maze_or_a_message(at, junk, lost):
    data = png(picture(3))
    with contextlib.suppress(InputError):
        assert read_maze(data[:at] + junk + data[at + lost :]).maze.size


def marked(marks):
    """Blocks of 20 pixels, with a dot of each colour at its row and column."""
    image = picture(20).convert("RGB")
    for (row, col), colour in marks.items():
        ImageDraw.Draw(image).circle((20 * col + 10, 20 * row + 10), 5, colour)
    return png(image)


def test_green_and_red_dots_are_the_ends_with_a_note():
    reading = read_maze(marked({(1, 3): "green", (9, 1): "red"}))
    assert (reading.maze.grid[1][3], reading.maze.grid[9][1], reading.maze.grid[0][1]) == ("S", "G", ".")
    assert "The start is the green mark, as is the custom." in reading.notes


@pytest.mark.parametrize(
    ("marks", "symbol"),
    [({(1, 3): "blue"}, "#0000ff"), ({(1, 3): "red", (9, 1): "red"}, "#ff0000"), ({(1, 3): "black"}, "dot")],
)
def test_other_dots_ask_for_a_legend(marks, symbol):
    with pytest.raises(LegendError) as asked:
        read_maze(marked(marks))
    assert (asked.value.symbols, asked.value.picture.width) == ([symbol], 300)
    assert read_maze(marked(marks), choices=Choices(legend=f"hole={symbol}")).maze.grid[1][3] == "H"


def test_letters_are_not_read_and_a_note_says_so():
    image = picture(30)
    ImageDraw.Draw(image).text((45, 45), "S", 0, anchor="mm", font_size=18)
    reading = read_maze(png(image))
    assert reading.maze.grid == GRID
    assert any(note.startswith("Letters and other signs are not read") for note in reading.notes)


def test_light_walls_ask_for_a_legend():
    data = png(ImageOps.colorize(picture(10), "#fde724", "#440154"))
    with pytest.raises(LegendError, match="#440154"):
        read_maze(data)
    assert read_maze(data, choices=Choices(legend="wall=#fde724,open=#440154")).maze.grid == GRID


@pytest.mark.parametrize(("paper", "symbol"), [(255, "."), (0, "#")])
def test_a_margin_is_named_and_can_be_put_back(paper, symbol):
    data = png(ImageOps.expand(picture(10), 20, paper))
    reading = read_maze(data)
    assert (reading.maze.grid, reading.picture.crop) == (GRID, (20, 20, 170, 130))
    assert "The margin around the grid is left out." in reading.notes
    kept = read_maze(data, choices=Choices(keep=("margin",)))
    assert (kept.maze.rows, kept.maze.grid[0], kept.parts[0].kept) == (15, symbol * 19, True)
    assert kept.picture.crop == (0, 0, 190, 150)


def test_a_caption_is_named():
    image = ImageOps.expand(picture(10), 33, 255)
    ImageDraw.Draw(image).text((33, 8), "Week two", 0)
    reading = read_maze(png(image))
    assert (reading.maze.grid, [part.id for part in reading.parts]) == (GRID, ["outside"])
    kept = read_maze(png(image), choices=Choices(keep=("outside",)))
    assert (kept.maze.rows, kept.maze.grid[0], kept.parts[0].kept) == (17, "." * 21, True)


ROOM = ("......", "..##..", "..##..", "......")


def room():
    """Nothing shows its grid, nor where it ends."""
    image = Image.fromarray(np.array([[cell == "." for cell in row] for row in ROOM])).convert("L")
    return png(ImageOps.expand(image.resize((120, 80), Image.Resampling.NEAREST), 13, 255))


@pytest.mark.parametrize("counts", [{"rows": 4, "cols": 6}, {"rows": 4}, {"cols": 6}])
def test_a_grid_that_does_not_show_is_read_once_it_is_given(counts):
    with pytest.raises(GridNeededError) as asked:
        read_maze(room())
    shown = asked.value.picture
    assert Image.open(io.BytesIO(base64.b64decode(shown.preview.split(",")[1]))).size == (shown.width, shown.height)
    assert read_maze(room(), choices=Choices(crop=(11, 15, 135, 92), **counts)).maze.grid == ROOM


def test_dots_in_a_ruled_room_with_no_inner_wall_are_its_ends():
    pen = ImageDraw.Draw(image := Image.new("RGB", (260, 200), "white"))
    for x, y in np.ndindex(5, 4):
        pen.rectangle((30 + 40 * x, 20 + 40 * y, 70 + 40 * x, 60 + 40 * y), outline="#cccccc")
    pen.rectangle((30, 20, 230, 180), outline="black", width=3)
    pen.ellipse((38, 28, 62, 52), "green")
    pen.ellipse((198, 148, 222, 172), "red")
    maze = read_maze(png(image), choices=Choices(crop=(20, 10, 242, 190), rows=4, cols=5)).maze
    assert maze.grid == ("S....", ".....", ".....", "....G")


def test_a_crop_alone_chooses_one_of_two_mazes():
    page = Image.new("L", (420, 200), 255)
    page.paste(picture(14).transpose(Image.Transpose.FLIP_LEFT_RIGHT), (10, 10))
    page.paste(picture(10), (250, 30))
    with pytest.raises(GridNeededError, match="more than one grid"):
        read_maze(png(page))
    assert read_maze(png(page), choices=Choices(crop=(238, 22, 403, 138))).maze.grid == GRID
    with pytest.raises(GridNeededError, match="holds no part of the picture, which has 420 × 200"):
        read_maze(png(page), choices=Choices(crop=(500, 0, 600, 50)))


def test_counts_can_say_that_blocks_are_thin_walls():
    maze = read_maze(png(picture(10)), choices=Choices(rows=5, cols=7)).maze
    assert 2 * shortest_steps(maze) + 2 == shortest_steps(Maze(grid=GRID))


def test_a_wrong_grid_is_read_with_a_warning():
    reading = read_maze(png(picture(10)), choices=Choices(crop=(0, 0, 150, 110), rows=8, cols=9))
    assert "The picture does not fit this grid well. Compare the maze with the picture." in reading.notes


def test_grid_lines_through_the_cells_do_not_double_the_grid():
    image = picture(20)
    for at in range(10, 300, 20):
        ImageDraw.Draw(image).line((at, 0, at, 220), 176)
        ImageDraw.Draw(image).line((0, at, 300, at), 176)
    with pytest.raises(GridNeededError):
        read_maze(png(image))
    assert read_maze(png(image), choices=Choices(rows=11, cols=15, crop=(0, 0, 300, 220))).maze.grid == GRID


def test_counts_alone_find_small_blocks_between_axes():
    wall = generate(Blueprint(rows=101, cols=101)).where("#").reshape(101, 101).copy()
    wall[0, 1] = wall[-1, -2] = False
    page = Image.new("L", (640, 480), 255)
    page.paste(Image.fromarray(~wall).resize((370, 370)), (143, 58))
    pen = ImageDraw.Draw(page)
    pen.rectangle((143, 58, 513, 428), outline=0, width=2)
    for at in range(0, 101, 20):
        x, y = 145 + 3.66 * at, 60 + 3.66 * at
        pen.line((x, 428, x, 433), 0)
        pen.line((138, y, 143, y), 0)
        pen.text((x, 443), str(at), 0, anchor="mm", font_size=14)
        pen.text((134, y), str(at), 0, anchor="rm", font_size=14)
    maze = read_maze(png(page), choices=Choices(rows=101, cols=101)).maze
    assert (maze.where("#").reshape(101, 101) == wall)[1:-1, 1:-1].all()
