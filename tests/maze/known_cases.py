"""The files of cases/, with the figures that each must give, and a picture that has to be cropped."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

FOLDER = Path(__file__).with_name("cases")
FIGURES = ("rows", "cols", "open_cells", "shortest_steps")
# What the refusal must say, for each file that may be refused.
CAUSES = {"svg.svg": "An SVG drawing cannot be read"}


class Case(NamedTuple):
    path: Path
    figures: dict[str, int]
    flags: dict[str, str]
    must: str

    def excuses(self, refusal):
        cause = CAUSES.get(self.path.name)
        return self.must == "may refuse" and cause is not None and cause in refusal


def _case_of(row):
    words = row["flags"].split()
    flags = dict(zip(words[::2], words[1::2], strict=False))
    return Case(FOLDER / row["file"], {key: int(row[key]) for key in FIGURES}, flags, row["must"])


with (FOLDER / "expected.tsv").open(encoding="utf-8") as table:
    CASES = [_case_of(row) for row in csv.DictReader(table, delimiter="\t")]

CLUTTERED_GRID = ("..#...", "#.#.#.", "....#.", ".##...")
CLUTTERED_CROP = (300, 100, 540, 260)


def cluttered_picture():
    """640 × 360 pixels of clouds, with a small maze somewhere among them."""
    clouds = np.random.default_rng(0).integers(0, 256, (9, 16, 3), np.uint8)
    picture = Image.fromarray(clouds).resize((640, 360), Image.Resampling.BICUBIC)
    maze = Image.fromarray(np.array([[cell == "." for cell in row] for row in CLUTTERED_GRID]))
    picture.paste(maze.resize((240, 160), Image.Resampling.NEAREST), CLUTTERED_CROP)
    picture.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
