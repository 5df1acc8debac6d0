"""What our files share: JSON or TOML with a format and a version, and tables that are safe in a spreadsheet."""

import csv
import io
import json
import json.scanner
import re
import tomllib
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from fabl.errors import InputError
from fabl.wording import must_be, shown, too_new

_SAFE_DEPTH = 200
_NOT_A_BRACKET = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[^][{}"]+')


def text_of(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, as the first bytes show."""
    return data.decode(json.detect_encoding(data), errors)


def parse_json(text: str) -> Any:
    """In a browser, deep text makes the fast parser overflow the stack. The one in Python raises RecursionError."""
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in _NOT_A_BRACKET.sub("", text))
    decoder: Any = json.JSONDecoder()
    if max(depths, default=0) > _SAFE_DEPTH:
        decoder.scan_once = vars(json.scanner)["py_make_scanner"](decoder)
    return decoder.decode(text)


def read_json(data: bytes, name: str, newest: int, most_bytes: int) -> dict[str, Any]:
    """A document in the format `name`, of a version up to `newest`."""
    check_length("It", data, most_bytes)
    try:
        found = parse_json(text_of(data, "surrogatepass"))
    except json.JSONDecodeError as error:
        if not error.doc.rstrip().endswith("}") and error.doc.lstrip().startswith("{"):
            raise InputError(f"It is cut short at line {error.lineno}. Get a whole copy of it.") from None
        raise InputError(f"It is damaged at line {error.lineno}, column {error.colno}, where it is not JSON.") from None
    except RecursionError:
        raise InputError("It holds too many lists within lists.") from None
    except ValueError:
        raise InputError("It is not JSON text. Save it as UTF-8.") from None
    return _checked_format(found if isinstance(found, dict) else {}, name, newest)


def read_toml(data: bytes, name: str, newest: int, most_bytes: int) -> dict[str, Any]:
    """As `read_json`."""
    check_length("It", data, most_bytes)
    try:
        text = text_of(data)
        document = tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError("It is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(_toml_mistake(text, str(error))) from None
    except (ValueError, RecursionError):
        raise InputError("It holds a number that is too long, or too many lists within lists.") from None
    return _checked_format(document, name, newest)


def _toml_mistake(text: str, complaint: str) -> str:
    # Before Python 3.14, only the text of the error has its place.
    place = re.search(r"line (\d+), column (\d+)\)$", complaint)
    if not place:
        return "It ends in the middle of a value. Look for a quote or a bracket that is not closed."
    line = text.split("\n")[int(place[1]) - 1]
    if re.match("Cannot|Duplicate", complaint):
        advice = "It sets a key for the second time. Each step begins with a line [[steps]]."
    elif re.search("[=[,] *[“”‘’„«]", line):
        advice = 'Use straight quotes, as in "text", and not curly ones.'
    elif "\N{NO-BREAK SPACE}" in line:
        line = line.replace("\N{NO-BREAK SPACE}", "␣")
        advice = "It has a special space (␣), as text from a web page may. Type that space again."
    elif line.startswith("```"):
        advice = "Delete the lines that begin with ```."
    elif "\\" in line:
        advice = "In double quotes, write a backslash as two."
    else:
        advice = 'It should be in TOML, like key = "text" or key = 0.5.'
    return f"Line {place[1]}, {shown(line.strip())}, cannot be read at column {place[2]}. {advice}"


def _checked_format(document: dict[str, Any], name: str, newest: int) -> dict[str, Any]:
    if "format" not in document:
        raise InputError(f"It has no 'format', which must be {shown(name)}.")
    if document["format"] != name:
        raise InputError("Its 'format'" + must_be(shown(name), document["format"]))
    if "version" not in document:
        raise InputError(f"It has no 'version', which must be a whole number such as {newest}.")
    if not isinstance(document["version"], int) and document["version"] not in range(1, newest + 1):
        raise InputError("Its 'version'" + must_be(f"a whole number such as {newest}", document["version"]))
    if document["version"] > newest:
        raise InputError(too_new("It", document["version"]))
    return document


def check_length(what: str, data: bytes, most_bytes: int) -> None:
    if len(data) > most_bytes:
        raise InputError(f"{what} takes more than {most_bytes // 2**20} MiB, which is the limit.")
    if not data.strip():
        raise InputError(f"{what} is empty.")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return str(value).lower() if isinstance(value, bool) else value
