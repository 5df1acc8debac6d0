"""A server's threads load numba at the same time."""

import re
from pathlib import Path

import fabl


def test_every_module_begins_with_the_whole_of_numba():
    """Threads that each begin with another of its parts deadlock, or get a module that is half made."""
    firsts = {
        path.name: found[0]
        for path in Path(fabl.__file__).parent.rglob("*.py")
        if (found := re.search(r"^ *(from|import) numba\S*", path.read_text("utf-8"), re.M))
    }
    assert firsts
    assert {name: first for name, first in firsts.items() if "." in first} == {}
