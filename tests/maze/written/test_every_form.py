"""Random mazes, written in every form of text, code and sheet, are read back as they were.

FUZZ_SEED picks other mazes, and FUZZ_MAZES says how many of each form.
"""

import os
import random

import pytest

from fabl.errors import InputError
from fabl.maze.formats import Choices, read_maze
from maze.written import drawings, scripts, sheets
from maze.written.random_mazes import saved
from plain import assert_plain

COUNT = int(os.environ.get("FUZZ_MAZES", "60"))
WRITERS = {
    f"{kind.__name__.split('.')[-1]}.{w.__name__}": w for kind in (drawings, scripts, sheets) for w in kind.WRITERS
}


@pytest.mark.parametrize("form", WRITERS)
def test_a_maze_is_read_as_written_or_refused(form):
    dice, refusals = random.Random(form + os.environ.get("FUZZ_SEED", "")), []
    for _ in range(COUNT):
        written = WRITERS[form](dice)
        data = saved(dice, written.data) if isinstance(written.data, str) else written.data
        try:
            maze = read_maze(data, "", Choices(legend=written.legend, scenario=written.scenario)).maze
        except InputError as refusal:
            assert_plain(str(refusal))
            refusals.append((str(refusal), written.data))
        else:
            assert (list(maze.grid), maze.thin) == (written.grid, written.thin), written.data
    assert len(refusals) <= COUNT // 50, refusals[0]
