"""Puts what went wrong in a learner's file into words, with its line."""

import re
import traceback
from collections.abc import Container, Iterable, Mapping
from types import FrameType

from fabl.homework.messages import MOST_MEMORY, Fault
from fabl.wording import listed

TOO_MUCH_MEMORY = f"It asked for more than {MOST_MEMORY // 2**30} GiB of memory. Does a list grow without end?"
_LONGEST_TEXT = 300
_NOTEBOOK_ONLY = ". This line works only in a notebook. Remove it."
# What Python says of a formula that is typed as a book prints it.
_FROM_THE_BOOK = {
    "'float' object is not callable": "Is a * missing before a bracket?",
    "can't multiply sequence by non-int of type 'float'": "Square brackets make a list. In a formula, use round ones.",
}
_USUAL_IMPORTS: dict[str | None, str] = {"np": "import numpy as np", "random": "import random", "math": "import math"}


class Mistake(BaseException):
    """A misuse that we can name. It is no `Exception`, so that a rule's own `except` does not hide it."""

    def __init__(self, text: str, line: int | None = None) -> None:
        super().__init__(text)
        self.line = line


class TooSlow(Mistake):
    """Raised into a rule that does not return, where no process can be ended instead."""


def too_slow(seconds: float) -> str:
    return f"It was stopped after more than {seconds:.0f} seconds without an answer. Is a loop endless?"


def line_in(files: Container[str], frames: Iterable[tuple[FrameType, int]]) -> int | None:
    """The first line of the student's files among `frames`."""
    return next((line for frame, line in frames if frame.f_code.co_filename in files), None)


def fault_of(error: BaseException, name: str, files: Container[str], offered: Mapping[str, Container[str]]) -> Fault:
    """`name` is what the student calls the rule. `offered` has what each of its hooks can ask for."""
    frames = list(traceback.walk_tb(error.__traceback__))[::-1]
    line = line_in(files, frames)
    places = (frame.f_code.co_name for frame, _ in frames if frame.f_code.co_filename in files)
    function = next((place for place in places if place.isidentifier()), None)
    text = f"{type(error).__name__}: {str(error)[:_LONGEST_TEXT]}".removesuffix(": ")
    match error:
        case Mistake():
            line, text = error.line or line, str(error)
        case SyntaxError() if line is None:
            line, text = error.lineno, f"{type(error).__name__}: {error.msg}"
            if (error.text or "").lstrip().startswith(("!", "%")):
                text += _NOTEBOOK_ONLY
            elif "U+00A0" in error.msg:
                text += ". It looks like a space, and comes from copied text. Type the spaces again."
            elif re.search("U\\+201[89CD]", error.msg):
                text += ". A word processor has bent this quote. Type it again."
        case SystemExit() if not function:
            text = "It called exit() while it was being loaded. Remove this line."
        case SystemExit():
            text = "It called exit(). To leave a function early, use return."
        case MemoryError():
            text = TOO_MUCH_MEMORY
        case EOFError():
            text = "It waits for input, but a learner has no keyboard."
        case UnboundLocalError():
            text += ". Give it a value first. If it is a top-level variable, declare it global in the function."
        case NameError() if function and error.name in offered.get(function, ()):
            text += f". Add {error.name} to the function's parameters, and the lab fills it in."
        case NameError() if hooks := [hook for hook, names in offered.items() if error.name in names]:
            text += f". The lab gives {error.name} only as a parameter of {listed(hooks, 'or')}."
        case NameError() if error.name == "get_ipython":
            text += _NOTEBOOK_ONLY
        case NameError() if error.name in _USUAL_IMPORTS:
            text += f". Write {_USUAL_IMPORTS[error.name]} at the top."
        case TypeError() if str(error) in _FROM_THE_BOOK:
            text += f". {_FROM_THE_BOOK[str(error)]}"
        case ModuleNotFoundError():
            text += ". A learner is one file, and can import only installed packages."
    return Fault(name, line, text, fatal=isinstance(error, MemoryError | TooSlow))
