"""Gives a text to the parser for its language."""

import re
from itertools import groupby

from fabl.documents import parse_json
from fabl.errors import InputError
from fabl.maze.formats.code import dialects
from fabl.maze.formats.code.mazes import mazes_in
from fabl.maze.formats.code.python import MAX_TOKENS, Script, too_long
from fabl.maze.formats.code.values import Changes, Computed, Named, collect, is_grid

_NOT_PYTHON = re.compile(r"\s*(%%?[a-z_]{3,}|![a-z]{2,})(\s.*)?")
_PROMPT = re.compile(r"^(>>> |\.\.\. |In ?\[\d*\]: ?|Out ?\[\d*\]: ?)")
_PRINTED = re.compile(r"""^ ?\[{1,2}(b?'[^'\n]*' b?'| *-?[\d.]+ +-\d)""", re.M)
"""NumPy prints no commas. Python would join these texts, and subtract these numbers."""
_NESTED = re.compile(r"[\[{]\s{0,99}[\[{]")

Parsed = tuple[list[Named], Changes, int]
"""The values, the lines that change them, and the number of the first row in their language."""


def values_in(text: str, is_code: bool) -> Parsed:
    if (document := _json(text)) is not None:
        if not (isinstance(document, dict) and "nbformat" in document):
            values: list[Named] = []
            try:
                collect(values, Named("", document, 0, 0))
            except RecursionError:
                raise too_long() from None
            return _with_loose_rows(values), {}, 0
        text = _notebook_code(document)
    if is_code and text.count(",") > MAX_TOKENS * 0.75:
        raise too_long()
    source = _source(text)
    python = refusal = None
    try:
        python = None if _PRINTED.search(source) else _parsed(source, 0)
    except InputError as error:
        refusal = error  # a long list in another language may still be read
    if python and mazes_in(python[0], is_code):
        return python
    try:
        rewritten = dialects.as_python(source)
        other = _parsed(rewritten.source, int(rewritten.is_matlab))
    except InputError as error:
        other, refusal = None, error
    if other and mazes_in(other[0], is_code and not python) and not (refusal and other[1]):
        return other
    # What is not code may be a large drawing, with a bracket in its title.
    if refusal and not python and (is_code or _NESTED.search(text)):
        raise refusal
    return python or other or ([], {}, 0)


def _parsed(source: str, first: int) -> Parsed | None:
    try:
        script = Script(source)
    except SyntaxError:
        return None
    return _with_loose_rows(script.values), script.changes, first


def _json(text: str) -> object:
    if not text.lstrip().startswith(("[", "{")):
        return None
    if sum(map(text.count, ",[{")) > 2 * MAX_TOKENS:
        raise too_long()
    try:
        return parse_json(text)
    except RecursionError:
        raise too_long() from None
    except ValueError:
        return None


def _notebook_code(notebook: dict[str, object]) -> str:
    cells, sources = notebook.get("cells"), []
    for cell in cells if isinstance(cells, list) else []:
        match cell:
            case {"cell_type": "code", "source": str() | list() as source}:
                sources.append("".join(map(str, source)))
    return "\n".join(sources).encode(errors="replace").decode()


def _source(text: str) -> str:
    """Without Markdown, prompts, a notebook's commands and a common indent. Each line keeps its number."""
    lines = text.split("\n")
    if len(lines) > MAX_TOKENS:
        raise too_long()
    fences = [at for at, line in enumerate(lines) if line.lstrip().startswith("```")]
    if fences[1:]:
        fenced = {at for top, end in zip(fences[::2], fences[1::2], strict=False) for at in range(top + 1, end)}
        lines = [line if at in fenced else "" for at, line in enumerate(lines)]
    prompt = _PROMPT if re.search(r"^(>>> |In ?\[|Out ?\[)", text, re.M) else re.compile("^```.*")
    lines = ["" if _NOT_PYTHON.fullmatch(line) else prompt.sub("", line) for line in lines]
    indent = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    # A word processor curls the quotes.
    return "\n".join(line[indent:] for line in lines).translate(str.maketrans("‘’“”−", "''\"\"-"))


def _with_loose_rows(values: list[Named]) -> list[Named]:
    """Rows that were printed one by one, as one grid."""

    def is_row(named: Named) -> bool:
        value = named.value
        return not named.name and isinstance(value, list) and bool(value) and not is_grid(value) and not _nests(value)

    joined: list[Named] = []
    for loose, run in groupby(values, is_row):
        rows = list(run)
        if not loose or len({row.line for row in rows}) < len(rows) or len(rows) == 1 < len(values):
            joined += rows
            continue
        # An empty line parts two mazes, unless there is one after every row.
        blocks = [[row for _, row in block] for _, block in groupby(enumerate(rows), lambda at: at[1].line - at[0])]
        for block in blocks if min(map(len, blocks)) > 1 else [rows]:
            joined.append(block[0]._replace(value=[row.value for row in block]))
    return joined


def _nests(value: list[object]) -> bool:
    return isinstance(value[0], list | dict | Computed)
