"""What comes along when text is copied from a terminal or an editor: colour codes and line numbers."""

import re

from fabl.errors import InputError

_CODE = r"\x1b\[[\d;]{0,20}m"
_COLOURED_LETTER = re.compile(rf"(?:{_CODE}){{1,3}}([A-Z])\x1b\[0?m")
_NUMBERED = re.compile(r" *(\d{1,5})(?:[\s:|]|$)")
_LIST = re.compile(r"\w ?= ?[\w.(]{0,20}[\[{]")


def without_colours(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines, and notes. FrozenLake colours the agent's letter. Other colours may be what makes a wall."""
    if not any("\x1b[" in line for line in lines):
        return lines, []
    lines = [_COLOURED_LETTER.sub(r"\1", line) for line in lines]
    if any("\x1b[" in line for line in lines):
        raise InputError("The text has a terminal's colour codes. Print the maze without colours, and paste that.")
    return lines, ["The text has a terminal's colour codes. The colours are not read."]


def check_unnumbered(lines: list[str]) -> None:
    head = [line[:200] for line in lines[:200] if line.strip()]
    numbers = [int(found[1]) for line in head if (found := _NUMBERED.match(line))]
    if len(numbers) == len(head) > 2 and numbers == sorted(set(numbers)) and any(map(_LIST.search, head)):
        raise InputError("The code has a line number before each line. Copy it without the numbers.")
