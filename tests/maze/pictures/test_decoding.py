import io
import subprocess
import sys

import pytest
from PIL import Image, ImageOps

from fabl.errors import InputError
from fabl.maze.formats import read_maze
from maze.pictures.test_reading import GRID, picture

# Prints the outcome, and by how many megabytes reading the file raised the most memory that the process has held.
MEASURE = """
import pathlib, re, sys
from PIL import Image
from fabl.maze.formats import read_maze

def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]) // 1024

Image.init()
for path in sys.argv[1:]:
    data, before = pathlib.Path(path).read_bytes(), peak()
    try:
        outcome = read_maze(data).maze.rows
    except ValueError as error:
        outcome = error
    print(peak() - before, outcome)
"""


def saved(image, format, **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "BMP", "WebP", "TIFF"])
def test_each_common_type(format):
    data = saved(picture(12), format)
    reading = read_maze(data, "maze.txt")
    assert (reading.maze.grid, reading.format) == (GRID, format)
    with pytest.raises(InputError, match="damaged or cut short"):
        read_maze(data[:40])


@pytest.mark.parametrize(("orientation", "turn"), [(3, 180), (6, 90), (8, 270)])
def test_a_photo_is_turned_upright(orientation, turn):
    exif = Image.Exif()
    exif[0x0112] = orientation
    reading = read_maze(saved(picture(12).rotate(turn, expand=True), "JPEG", exif=exif))
    assert (reading.maze.grid, reading.picture.width) == (GRID, 180)


def test_a_white_drawing_on_nothing_is_seen():
    lines = picture()
    image = Image.merge("LA", [lines.point(lambda _: 255), lines])
    assert read_maze(saved(image, "PNG")).maze.grid == GRID


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<?xml version="1.0"?>\n<!-- a maze -->\n<svg width="9"></svg>', "An SVG drawing"),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "A HEIC or AVIF picture"),
    ],
)
def test_other_types_are_refused_by_name(data, cause):
    with pytest.raises(InputError, match=f"{cause} cannot be read.*screenshot"):
        read_maze(data)


@pytest.mark.skipif(sys.platform != "linux", reason="the peak of memory is read from /proc")
def test_memory_has_a_cap(tmp_path):
    ImageOps.expand(picture(360), 150, 255).save(tmp_path / "photo.jpg")
    Image.new("1", (9000, 9000)).save(tmp_path / "large.png")
    Image.new("1", (1, 2_000_000)).save(tmp_path / "long.png")
    files = [tmp_path / name for name in ("large.png", "long.png", "photo.jpg")]
    lines = subprocess.check_output([sys.executable, "-X", "utf8", "-c", MEASURE, *files], encoding="utf-8")
    *refused, (megabytes, rows) = (line.split(" ", 1) for line in lines.splitlines())
    assert [(int(used) < 10, "the limit is" in message) for used, message in refused] == [(True, True)] * 2
    assert (rows, int(megabytes) < 400) == ("11", True)
