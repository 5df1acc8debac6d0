"""Writes Python's types as TypeScript, in the form that they have in JSON.

It reads the annotations themselves, because pydantic gives no schema for a TypedDict on Python 3.11.
"""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Required,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from pydantic import BaseModel

_PLAIN = {bool: "boolean", int: "number", float: "number", str: "string", bytes: "string", NoneType: "null", Any: "any"}
# These fields tell the members of a union apart, so a page always gives them.
_TAGS = ("kind", "type")


class Writer:
    """Gathers a declaration for each class that it meets, and for each of `aliases`.

    The server writes out every field, so a field is required even if it has a default. The exceptions are
    a model that only the pages send, a field that is written `unless_used`, and the fields that `optional` names.
    """

    def __init__(self, aliases, optional):
        self._aliases, self._optional = aliases, optional
        self._named = {}
        self._sent_by_server = set()

    def type_of(self, hint, from_server):
        """The TypeScript for `hint`, which refers to classes and aliases by their names."""
        name = next((name for name, alias in self._aliases.items() if _bare(alias) == _bare(hint)), None)
        if name is None and not _is_record(_bare(hint)):
            return self._spelt_out(hint, from_server)
        hint = _bare(hint)
        name, is_new = name or hint.__name__, hint not in self._named.values()
        if self._named.setdefault(name, hint) != hint:
            raise TypeError(f"{self._named[name]} and {hint} have the same name. Rename one, or give it an alias.")
        if is_new or (from_server and name not in self._sent_by_server):
            self._sent_by_server |= {name} if from_server else set()
            self._declaration(name)  # to meet the types inside it
        return name

    def declarations(self):
        return [self._declaration(name) for name in sorted(self._named)]

    def _declaration(self, name):
        hint, from_server = self._named[name], name in self._sent_by_server
        if not _is_record(hint):
            return f"export type {name} = {self._spelt_out(hint, from_server)};"
        fields = [
            f"  {field}{'?' * self._may_lack(hint, field, from_server)}: {self.type_of(inner, from_server)};\n"
            for field, inner in _fields_of(hint).items()
        ]
        return f"/** {hint.__module__}.{hint.__name__} */\nexport type {name} = {{\n{''.join(fields)}}};"

    def _may_lack(self, record, field, from_server):
        if is_typeddict(record):
            return field in record.__optional_keys__
        if not issubclass(record, BaseModel) or record.model_fields[field].is_required():
            return False
        if record.model_fields[field].exclude_if:
            return True
        return field not in _TAGS and (not from_server or field in self._optional.get(record, ()))

    def _spelt_out(self, hint, from_server):
        hint = _bare(hint)
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        parts = [self.type_of(argument, from_server) for argument in arguments if argument is not ...]
        if origin in (Union, UnionType):
            return " | ".join(dict.fromkeys(parts))
        if origin is tuple and ... not in arguments:
            return f"[{', '.join(parts)}]"
        if origin in (list, tuple, frozenset, Sequence):
            return f"({parts[0]})[]" if " | " in parts[0] else f"{parts[0]}[]"
        if origin in (dict, Mapping):
            record = f"Record<{', '.join(parts)}>"
            return f"Partial<{record}>" if get_origin(arguments[0]) is Literal else record
        if hint not in _PLAIN:
            raise TypeError(f"A page cannot know what {hint} holds. Give it a model or a TypedDict.")
        return _PLAIN[hint]


def _bare(hint):
    """Without what JSON does not show. `Annotated[dict[str, Any], Maze]` is a Maze that is already a dict."""
    if get_origin(hint) in (Required, NotRequired):
        return _bare(get_args(hint)[0])
    if get_origin(hint) is Annotated:
        inner, note, *_ = get_args(hint)
        return _bare(note if inner == dict[str, Any] and (get_origin(note) or _is_record(note)) else inner)
    return hint


def _is_record(hint):
    is_class = isinstance(hint, type)
    return is_class and (is_typeddict(hint) or dataclasses.is_dataclass(hint) or issubclass(hint, BaseModel))


def _fields_of(record):
    if issubclass(record, BaseModel):
        return {name: field.annotation for name, field in record.model_fields.items()}
    return get_type_hints(record, include_extras=True)
