"""Words for a value that does not fit its field.

They come from the field's JSON schema and never from the validator's own text, so a new field needs none written.
A field's `title` is its label on the page, and a model's `title` is what people call the whole.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from pydantic import BaseModel

from fabl.wording import Name, Named, listed, must_be, no_such, number_between, shown

Schema = Mapping[str, Any]
Detail = Mapping[str, Any]
"""One of the errors that pydantic lists."""
Words = list[str | Named]

_TYPES = {"int": "integer", "float": "number", "bool": "boolean", "string": "string", "list": "array", "tuple": "array"}
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_PLAIN = {"boolean": "true or false", "array": "a list", "object": "a table of keys and values"}


def words_for(detail: Detail, model: type[BaseModel] | None = None) -> Words:
    kind, path, value = detail["type"], detail["loc"], detail.get("input")
    if kind == "json_invalid":
        return ["What was sent is not JSON text."]
    if kind == "extra_forbidden" and model:
        return [no_such("key", str(path[-1]), model.model_fields)]
    if kind.startswith("union_tag") and isinstance(value, dict):
        key = detail["ctx"]["discriminator"].strip("'")
        if key not in value:
            return [_name_of(key), " is missing."]
        return [_name_of(key), must_be(listed(detail["ctx"]["expected_tags"].split(", "), "or"), value[key])]
    if model and path:
        subject, schema = _follow(path, model)
    else:
        subject = [_name_of(str(path[-1]))] if path else ["What was sent"]
        schema = _schema_from(detail)
        if isinstance(value, str) and schema.keys() & _BOUNDS.values():
            value = int(value) if value.isdecimal() else float(value)  # an address holds its numbers as text
    if kind == "missing":
        return [*subject, f" is missing. It must be {_expected(schema)}."]
    if kind.endswith(("too_long", "too_short")):
        return _wrong_length(detail, subject, model)
    if kind == "int_type" and isinstance(value, float) and value.is_integer():
        return [*subject, f" must be {_expected(schema)}, with no decimal point, but it is {value}."]
    return [*subject, must_be(_expected(schema), value)]


def place_of(path: Sequence[int | str], model: type[BaseModel]) -> str:
    """Where in a file a model stands within `model`: "step 3", or "in 'view'"."""
    name = _name_of(str(path[0]), model)
    if len(path) > 1 and isinstance(path[1], int):
        return f"{_singular(name.label.lower())} {path[1] + 1}"
    return f"in {shown(name.name)}"


def _schema_from(detail: Detail) -> Schema:
    """Outside a model there is no schema. Only the error's bound, or its type's first word, tells of one."""
    if bounds := {_BOUNDS[key]: bound for key, bound in detail.get("ctx", {}).items() if key in _BOUNDS}:
        return {"type": "number", **bounds}
    return {"type": _TYPES.get(detail["type"].partition("_")[0], "object")}


def _follow(path: Sequence[int | str], model: type[BaseModel]) -> tuple[Words, Schema]:
    """What to call the value at `path`, and its schema."""
    whole, key = _schema_of(model), str(path[0])
    subject: Words = [_name_of(key, model)]
    schema = _required(whole["properties"].get(key) or whole.get("additionalProperties") or {})
    for part in path[1:]:
        if isinstance(part, int) and schema.get("type") == "array":
            schema = schema["prefixItems"][part] if "prefixItems" in schema else schema["items"]
            subject = [f"the {_ordinal(part + 1)} item in ", *subject]
        elif isinstance(schema.get("additionalProperties"), dict):
            schema = schema["additionalProperties"]
            subject = [f"{shown(part)} in ", *subject]
        else:
            break  # the rest names a member of a union
        schema = _required(schema)
    return subject, whole["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


@cache
def _schema_of(model: type[BaseModel]) -> Schema:
    whole = model.model_json_schema()
    # A model that can hold itself is only referred to.
    return whole | whole["$defs"][model.__name__] if "$ref" in whole else whole


def _required(schema: Schema) -> Schema:
    """Without the option of null, because a message need not say that a value may be left out."""
    options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
    return options[0] if len(options) == 1 else {**schema, "anyOf": options}


def _expected(schema: Schema) -> str:
    kind = schema.get("type", "object")
    if options := schema.get("anyOf"):
        fractions = any(option.get("type") == "number" for option in options)
        return ", or ".join(_expected(option) for option in options if not fractions or option != {"type": "integer"})
    if "enum" in schema or "const" in schema:
        return listed(map(shown, schema.get("enum") or [schema["const"]]), "or")
    if kind in ("integer", "number"):
        return _number(schema, whole=kind == "integer")
    if kind == "string":
        return "a file in Base64" if schema.get("format") == "base64" else "text"
    if "prefixItems" in schema:
        return f"a list of {len(schema['prefixItems'])} items"
    if keys := schema.get("required"):
        return f"a table with {listed(map(shown, keys))}"
    return _PLAIN.get(kind, _PLAIN["object"])


def _number(schema: Schema, whole: bool) -> str:
    least, most = schema.get("minimum"), schema.get("maximum")
    above, below = schema.get("exclusiveMinimum"), schema.get("exclusiveMaximum")
    if whole:
        return number_between(least if above is None else above + 1, most if below is None else below - 1, whole)
    if above is None and below is None:
        return number_between(least, most, whole)
    bounds = {"above": above, "at least": least, "below": below, "at most": most}
    return "a number " + listed(f"{words} {shown(bound)}" for words, bound in bounds.items() if bound is not None)


def _wrong_length(detail: Detail, subject: Words, model: type[BaseModel] | None) -> Words:
    value, bounds = detail["input"], detail["ctx"]
    limit = bounds.get("max_length", bounds.get("min_length"))
    verb = "can have at most" if "max_length" in bounds else "needs at least"
    things, it = "characters" if isinstance(value, str) else "items", "it"
    name = subject[0]
    if model and things == "items" and isinstance(name, Name) and name.name.endswith("s"):
        noun = model.model_config.get("title") or " ".join(re.findall("[A-Z][a-z]*", model.__name__)).lower()
        subject, things, it = [f"{'An' if noun[0] in 'aeiou' else 'A'} {noun}"], name.label.lower(), "this"
    count = f"{len(value):,}" if len(value) else "none"
    return [*subject, f" {verb} {limit:,} {_singular(things) if limit == 1 else things}, but {it} has {count}."]


def _name_of(key: str, model: type[BaseModel] | None = None) -> Name:
    field, key = model.model_fields.get(key) if model else None, key[:40]
    return Name(key, field.title if field and field.title else key.replace("_", " ").capitalize())


def _singular(plural: str) -> str:
    return re.sub(r"s\b", "", plural, count=1)


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"
