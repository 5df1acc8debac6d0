"""Rewrites the lists of other languages as Python: Java, C, JavaScript, MATLAB, and what NumPy prints."""

import keyword
import re
from typing import NamedTuple

from fabl.errors import InputError
from fabl.maze.formats.code.python import MAX_DEPTH, MAX_TOKENS, STRING, too_long

_COMMENT = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|[#%][^\n]*"
_NAME = r"""(?<!\w)(?P<name>[A-Za-z_]\w{0,60}+)["']?(?: ?\[\w{0,20}\]){0,2} {0,20}(?:=|:|<-)\s{0,99}"""
_AXIS = r"""\s{0,20}["']?(x|y|row|col|column|r|c)["']? ?: ?(\d{1,9})(?= *[,}\n])"""
_POINT = rf"\{{{_AXIS},{_AXIS}[^][{{}}]{{0,200}}\}}"
_STATEMENT = re.compile(
    r"(?P<change>(?<!\w)(?P<changed>[A-Za-z_]\w{0,60}+)(?:[\[(][\d,: ]{1,20}[\])]){1,2} *=(?! *[={]))"
    rf"|(?:{_NAME}(?:new \w+ ?(?:\[\d*\]){{1,2}}\s*|[\w.]{{1,30}}\(\s*(?=\[))?)?"
    r"""(?:(?P<block>"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3})"""
    rf"|(?P<point>{_POINT})"
    r"""|(?P<list>\[|\{(?=\s*+[-\d{"'/])|(?(name)[({]|(?!)))"""
    r"""|(?(name)(?P<single>-?\d{1,9}(?![\w.])(?= *(?:[;,\n]|\Z))|'.'|'\[\d+, ?\d+\]'|"\[\d+, ?\d+\]"|`[^`]*`)|(?!)))"""
    rf"|{_COMMENT}"
)
_TOKEN = re.compile(rf"(?P<comment>{_COMMENT})|(?P<value>{_POINT}|b?{STRING}|\.\.\.|[-+]?[\w.]+(?:[-+]\d+)?)|\n|\S")
_CLOSES = {"[": "]", "{": "}", "(": ")"}
_CHANGE = re.compile(r"'| ?[*+]|\.(T\b|reshape|map)|\)\.(T\b|reshape)")
_SUFFIX = re.compile(r"(?<=[\d.])[fFLdu]$")


class Rewritten(NamedTuple):
    source: str
    """Each value is in the line that it came from."""
    is_matlab: bool


def as_python(text: str) -> Rewritten:
    statements: list[str] = []
    at, line, written, work, is_matlab = 0, 0, 0, 0, False
    while found := _STATEMENT.search(text, at):
        line += text.count("\n", at, found.start())
        end, value = found.end(), found["block"] or found["single"] or _plain(found["point"] or "")
        if found["list"]:
            value, end, has_rows, tokens = _list(text, found.start("list"), line + 1)
            is_matlab, work = is_matlab or has_rows, work + tokens
        if (work := work + 10) > 4 * MAX_TOKENS:
            raise too_long()
        if value and value[0] in '"`':
            value = repr(value.strip('"`'))
        if value or found["change"]:
            target = f"{_identifier(found['name'])} = " if found["name"] else ""
            statement = _change(found) if found["change"] else f"{target}{value}"
            statements.append(("\n" * (line - written) or "; " * bool(statements)) + statement)
            written = line + statement.count("\n")
        line += text.count("\n", found.start(), end)
        at = end
    return Rewritten("".join(statements), is_matlab)


def _change(found: re.Match[str]) -> str:
    index = "0, 0" if len(re.findall(r"\b\d+", found["change"])) == 2 else "0"
    return f"{_identifier(found['changed'])}[{index}] = 0"


def _plain(word: str) -> str:
    """One value, such as `1.5f` or `{x: 1, y: 0}`, as Python."""
    if word.startswith("{"):
        return repr({axis: int(number) for axis, number in re.findall(_AXIS, word)[:2]})
    return _SUFFIX.sub("", word)


def _identifier(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def _list(text: str, start: int, line: int) -> tuple[str | None, int, bool, int]:
    """The list as Python, where it ends, whether it has MATLAB's rows, and the work that it took."""
    out: list[str] = []
    awaited: list[str] = []
    after_value = has_rows = is_nested = False
    count = 0
    for count, token in enumerate(_TOKEN.finditer(text, start)):
        word = token[0]
        if count > MAX_TOKENS or len(awaited) > MAX_DEPTH:
            raise too_long()
        if token["comment"] or (word == "..." and text[token.end() : token.end() + 1] == "\n" and out[-1] != "]"):
            after_value = after_value and word != "..."
            out += [","] if word == "..." and out[-1] not in (",", "[", "],[") else []
        elif word in ("\n", ";"):
            if awaited == ["]"] and not is_nested and (after_value or (word == ";" and out[-1] == ",")):
                out.append("],[")
                after_value, has_rows = False, True
        elif word in _CLOSES or token["value"]:
            out += [","] * after_value
            is_nested |= word in _CLOSES and bool(awaited)
            awaited += [_CLOSES[word]] if word in _CLOSES else []
            out.append("[" if word in _CLOSES else _plain(word))
            after_value = word not in _CLOSES
        elif word == "," and out[-1] not in (",", "[", "],["):
            out.append(",")
            after_value = False
        elif word == awaited[-1]:
            awaited.pop()
            out[-1:] = ["]"] if out[-1] == "],[" else [out[-1], "]"]
            after_value = True
            if not awaited:
                is_quoted = text[start - 1 : start] == "'"
                turned = ".T" if _CHANGE.match(text, token.end()) and not is_quoted else ""
                return (f"[{''.join(out)}]" if has_rows else "".join(out)) + turned, token.end(), has_rows, count
        elif word == ":" or not (is_nested or has_rows) or text[start] == "(":
            return None, start + 1, False, count  # an object or a block of code, which may hold lists
        elif not any(piece[0] in "0123456789'\"" for piece in out[:4]):
            return None, start + 1, False, count
        else:
            line += text.count("\n", start, token.start())
            raise InputError(f"The list cannot be read at {word!r} in line {line}. Look at its brackets and quotes.")
    if is_nested or has_rows or (len(out) > 1 and out[1][0] in "'\""):
        raise InputError(f"The list that begins in line {line} is not closed. Is the file cut short?")
    return None, start + 1, False, count
