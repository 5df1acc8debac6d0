"""What our files share: JSON with a format and a version, and tables that are safe in a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any

from fabl.errors import InputError


def read_json(data: bytes, name: str, newest: int, most_bytes: int) -> dict[str, Any]:
    """A document in the format `name`, of a version up to `newest`."""
    check_length("It", data, most_bytes)
    try:
        found = json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(f"It is damaged at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise InputError("It is not JSON text. Save it as UTF-8.") from None
    document = found if isinstance(found, dict) else {}
    check_format(document, name, newest)
    return document


def check_format(document: dict[str, Any], name: str, newest: int) -> None:
    if document.get("format") != name:
        raise InputError(f'Its "format" should be "{name}".')
    version = document.get("version")
    if not isinstance(version, int):
        raise InputError(f'Its "version" should be a whole number, such as {newest}.')
    if version > newest:
        raise InputError("It was made by a newer FABL Lab. Upgrade this one to open it.")


def check_length(what: str, data: bytes, most_bytes: int) -> None:
    if len(data) > most_bytes:
        raise InputError(f"{what} takes more than {most_bytes // 2**20} MiB, which is the limit.")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return str(value).lower() if isinstance(value, bool) else value
