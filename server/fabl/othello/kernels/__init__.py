"""The compiled part of Othello. It allocates nothing and checks nothing: the modules above it do both."""

from fabl.runtime.compiling import Function, kernel


def entry_point(function: Function) -> Function:
    """A kernel that cannot run uncompiled, because Python's integers do not wrap round at 64 bits."""
    return kernel(function, as_python=False)
