"""Tells the rows of a maze from the titles and remarks around them, and one maze from the next."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby, pairwise
from typing import NamedTuple

from fabl.errors import InputError
from fabl.maze.formats.reading import Legend, Omissions, Reading, one_of
from fabl.maze.formats.symbols import FLOORS, WALLS, WORDS
from fabl.wording import shown

BLANKS = " \t,;"
_SIZE = re.compile(r"[(\[# ]*\d+(\s*[\sx×X*,;]\s*\d+)?[)\]:. ]*")
_TENS = re.compile(r"1[01][ ,;\t]+1[01]")
_WORD = re.compile(r"[^\W\d_]{2,}")
_PHRASE = re.compile(r"[^\W\d_]{2} [^\W\d_]{2}")
_COLOUR = re.compile(r"#\w{6,}")
_FENCE = re.compile(r"""(```|~~~).*|("{3}|'{3})\)?|={3,}|>>>?""")
_MAZE_LETTERS = set("SGHFEXCABPsghfxow")
_PLAIN = set("SGHsgX01 " + WALLS + FLOORS)
_IN_KEYS = {"S": "start", "G": "goal", "H": "hole", "0": "open"} | dict.fromkeys(("black", "1", *WALLS), "wall")
_RULES = set("+-|_")


class Row(NamedTuple):
    """A line of text or a row of a sheet."""

    number: int
    text: str
    cells: list[str]
    """Empty for a row that only parts two others."""
    noun: str = "line"

    @property
    def id(self) -> str:
        return f"{self.noun}-{self.number}"

    @property
    def marks(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]


def read_chosen(
    rows: list[Row], given: Legend, scenario: int, omissions: Omissions, read: Callable[[list[Row]], Reading]
) -> Reading:
    """Reads one of the mazes in these rows. `read` gets the blank rows within it, and those that are put back."""
    if not any(row.marks for row in rows):
        raise InputError("The file holds no maze: it is blank.")
    headings = _headings(rows, given)
    runs = groupby(rows, lambda row: bool(row.cells) and row.number not in headings)
    blocks = [block for is_maze, run in runs if is_maze and (block := list(run))]
    mazes = [block for block in blocks if any(row.marks for row in block)]
    titled = any(mazes[0][-1].number < number < mazes[-1][0].number for number in headings)
    are_several = _are_several(mazes, titled)
    if not are_several:
        _check_whole([row for row in rows if row.number in headings], mazes, omissions)
    if not are_several or not omissions.drops("gaps", "The gap between one maze and the next"):
        mazes = [[row for block in blocks for row in block]]

    def read_one(index: int) -> Reading:
        after = mazes[index - 1][-1].number if index else 0
        until = mazes[index][-1] if mazes[index + 1 :] else rows[-1]
        own = [row for row in rows if after < row.number <= until.number]
        # A legend may explain a row that was put back. It must still be listed.
        doubtful = headings | {row.number for row in own if omissions.is_put_back(row.id)}
        return read([row for row in own if row.number not in doubtful or not drops(row, omissions)])

    return one_of([f"from {maze[0].noun} {maze[0].number}" for maze in mazes], "maze", scenario, read_one)


def _check_whole(headings: list[Row], pieces: list[list[Row]], omissions: Omissions) -> None:
    """If a line were cut from inside a maze, the rows around it would close up."""
    for row in headings:
        is_inside = pieces[0][-1].number < row.number < pieces[-1][0].number
        if is_inside and any(map(str.isalpha, row.text)) and not omissions.is_put_back(row.id):
            raise InputError(
                f"{row.noun.capitalize()} {row.number} ({shown(row.text.strip(BLANKS))}) is inside the maze, "
                "but it has words that are not cells. Take them out."
            )


def drops(row: Row, omissions: Omissions) -> bool:
    text = shown(row.text.strip(BLANKS)) if row.text.strip(BLANKS) else "empty"
    return omissions.drops(row.id, f"{row.noun.capitalize()} {row.number} ({text})")


def leave_out(rows: list[Row], omissions: Omissions) -> None:
    """For rows that the format has no place for."""
    for row in rows:
        if row.text.strip(BLANKS) and not drops(row, omissions):
            raise InputError(f"Line {row.number} cannot be put back: it is not drawn like the rest of the maze.")


def is_prose(text: str, in_table: bool = False) -> bool:
    """In a table, a cell may be a word such as Start."""
    in_table = in_table and "=" not in text and ":" not in text
    text = _COLOUR.sub("", text[:200]) if in_table else text[:200]
    words = [word for word in _WORD.findall(text) if not (in_table and word.lower() in WORDS)]
    return any(len(set(word) - _MAZE_LETTERS) > 1 for word in words) or bool(_FENCE.fullmatch(text.strip(BLANKS)))


def is_size(text: str) -> bool:
    """Whether it is like "4 x 6", and cannot be cells of 0 and 1."""
    text = text.strip(BLANKS)
    return (
        len(text) < 12
        and bool(_SIZE.fullmatch(text))
        and (not set(text) <= set("01 ,;\t") or bool(_TENS.fullmatch(text)))
    )


def _headings(rows: list[Row], given: Legend) -> set[int]:
    """The numbers of the rows that are titles, sizes, rules or remarks."""
    filled = [row for row in rows if row.marks]
    in_table = any("".join(row.cells) != row.text for row in filled)
    keys = {row.number for row in filled if in_table and _is_key(row.marks)}
    prose, sizes = keys | {row.number for row in filled if is_prose(row.text, in_table)}, set[int]()
    for at, row in enumerate(filled):
        above = filled[at - 1].number
        is_on_top = not at or above in prose or above in sizes or above < row.number - 1
        sizes |= {row.number} if is_on_top and (row.cells[0] or not in_table) and is_size(row.text) else set()
    core = [row for row in filled if row.number not in prose and row.number not in sizes] or filled
    span = Counter(_span(row, in_table) for row in core).most_common(1)[0][0]
    symbols = {mark for row in core if set(row.marks) != {"-"} for mark in row.marks} | set(given)
    # A title is not repeated, but a word for a cell is.
    repeated = Counter(mark for row in filled if in_table and row.number in prose for mark in row.marks)
    alphabet = symbols | _PLAIN | {mark for mark, count in repeated.items() if count > 1 and " " not in mark}
    alphabet |= {mark for row in filled if in_table for mark, after in pairwise(row.cells) if mark == after}

    def is_heading(row: Row) -> bool:
        marks, text, fits = row.marks, row.text.strip(BLANKS), _span(row, in_table) == span
        numbers = re.findall(r"\d+", text) if len(text) < 12 and _SIZE.fullmatch(text) else []
        if row.number in sizes and fits:
            if not in_table:
                return _is_ruler(text) or not (text.isdigit() or set(marks) <= symbols)
            # A sheet pads a size to its own width.
            return bool({str(span), str(len(core))} & set(numbers)) and len(marks) < min(3, span)
        if row.number in sizes or row.number in keys or (row is filled[0] and not fits and str(span) in numbers):
            return True
        if row.number not in prose:
            return len(text) > 2 and set(text) == {"-"} and not symbols & _RULES
        is_word = text.isalpha() or (not row.cells[0] and len(text.split()) < 3)
        if in_table and fits and len(marks) == 1 and is_word and row is not filled[0]:
            return False  # a word that we do not know, in a sheet with empty ground
        has_key_beside = in_table and "=" not in marks and sum(len(mark) == 1 for mark in marks) > 2
        if "=" in text and "=" not in symbols and not has_key_beside:
            return True
        shared = sum(mark in alphabet or mark.lower() in WORDS for mark in marks)
        is_sentence = any(" " in mark for mark in marks) or bool(_PHRASE.search(text[:200]))
        is_like_the_rest = shared * 2 >= len(marks) + is_sentence or (in_table and shared and not is_sentence)
        return not (fits and is_like_the_rest) and not (text[0] == text[-1] == "|" and not in_table)

    found = {row.number for row in filled if is_heading(row)}
    return found if len(found) < len(filled) else set()


def _is_key(marks: list[str]) -> bool:
    """Such as a black cell with "wall" beside it, or S and then "start"."""
    pairs = zip(marks[::2], marks[1::2], strict=False)
    return len(marks) % 2 == 0 and all(_IN_KEYS.get(mark) == word.lower() for mark, word in pairs)


def _span(row: Row, in_table: bool) -> int:
    return len(row.cells) if in_table else len(row.text.strip())


def _is_ruler(text: str) -> bool:
    return len(text) > 3 and text in "01234567890"


def _are_several(blocks: list[list[Row]], titled: bool) -> bool:
    """Whether these are mazes, and not the pieces of one that has a stray empty line."""
    if len(blocks) < 2:
        return False
    starts = [any(mark.lower() in ("s", "start") for row in block for mark in row.marks) for block in blocks]
    if all(starts):
        return True
    if min(map(len, blocks)) < 2:
        return False
    if _is_border(blocks[0][0]) and _is_border(blocks[-1][-1]):
        return all(_is_border(above[-1]) and _is_border(below[0]) for above, below in pairwise(blocks))
    widths = {max(len(row.cells) for row in block) for block in blocks}
    return titled or sum(starts) != 1 or len(widths) > 1


def _is_border(row: Row) -> bool:
    cells = row.cells if "".join(row.cells) != row.text else list(row.text.strip())
    walls = sum(cell in (*WALLS, *"1X%+-_o") or "─" <= cell <= "╿" for cell in cells)
    return walls >= max(0.7 * len(cells), 3) or walls >= max(len(cells) - 3, 3)
