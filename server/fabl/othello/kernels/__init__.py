"""The compiled part of Othello. It allocates nothing and checks nothing: the modules above it do both."""

from pathlib import Path

from fabl import chance
from fabl.compiling import Function, kernel, source_hash

_SOURCES = source_hash(Path(__file__).parent, Path(chance.__file__))


def entry_point(function: Function) -> Function:
    """A kernel whose cache, which numba files under its name, lapses with any edit in this folder."""
    function.__qualname__ += f"_{_SOURCES}"
    return kernel(function)
