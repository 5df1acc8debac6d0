"""Every field of every model is damaged, and each refusal must be a plain sentence. A new model joins by itself."""

import ast
import importlib
import pkgutil
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field, ValidationError

import fabl
from fabl.errors import InputError, Model, explain, reading_a_file
from fuzz.damage import ODD_VALUES
from plain import assert_plain

for module in pkgutil.walk_packages(fabl.__path__, "fabl."):
    if module.name != "fabl.__main__":
        importlib.import_module(module.name)


def descendants(model):
    return {found for child in model.__subclasses__() for found in (child, *descendants(child))}


MODELS = sorted((model for model in descendants(Model) if model.__module__.startswith("fabl.")), key=repr)
# Where a model has rules beyond its schema, what keeps them. By the model's name, or a key that marks it.
LAWFUL = {
    "Poll": {"grid": [1, 1]},
    "tag": {"tag": "b"},
    "grid": {"grid": ["SG"]},
    "recheck": {"size": 4},
    "sheets": {"sheets": {"trials": {"seed": [1]}}},
}


def resolved(schema, whole):
    schema = next(iter(schema.get("anyOf", schema.get("oneOf", ()))), schema)
    return whole["$defs"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def example(schema, whole):
    """The least value that fits the schema."""
    schema = resolved(schema, whole)
    if "const" in schema or "enum" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    match schema.get("type"):
        case "integer" | "number":
            return schema.get("minimum", schema.get("exclusiveMinimum", 0) + 1)
        case "string":
            return "RRRR"
        case "boolean":
            return True
        case "array":
            items = schema.get("prefixItems") or [schema["items"]] * schema.get("minItems", 0)
            return [example(item, whole) for item in items]
    fields = schema.get("properties", {})
    if "recheck" in fields:
        return LAWFUL["recheck"]
    needed = {key: field for key, field in fields.items() if key in schema.get("required", ()) or "const" in field}
    lawful = next((LAWFUL[key] for key in (schema.get("title"), *fields) if key in LAWFUL), {})
    return {key: example(field, whole) for key, field in needed.items()} | lawful


def just_beyond(schema, whole):
    """Values that miss one bound each, with the bound and what the sentence must say came."""
    schema = resolved(schema, whole)
    for key, step in (("minimum", -1), ("maximum", 1)):
        if key in schema:
            yield schema[key] + step, schema[key], schema[key] + step
    if "maxLength" in schema:
        yield "R" * (schema["maxLength"] + 1), schema["maxLength"], schema["maxLength"] + 1
    if "items" in schema:
        item = example(schema["items"], whole)
        if "maxItems" in schema:
            yield [item] * (schema["maxItems"] + 1), schema["maxItems"], schema["maxItems"] + 1
        yield from (([value], *facts) for value, *facts in just_beyond(schema["items"], whole))


def refusals_of(model, document):
    """As a page hears it, and as the author of a file does. Empty if it is accepted."""
    try:
        model.model_validate(document)
    except ValidationError as error:
        try:
            with reading_a_file():
                raise
        except InputError as in_a_file:
            return explain(error), str(in_a_file)
    return ()


def figure(number):
    return f"{number:,}".removesuffix(".0")


@pytest.mark.parametrize("model", MODELS, ids=lambda model: f"{model.__module__}.{model.__name__}")
def test_any_damage_to_any_field_is_refused_plainly(model):
    whole = model.model_json_schema()
    sound = example(whole, whole)
    damaged = [{key: value for key, value in sound.items() if key != lost} for lost in sound]
    for key in (*model.model_fields, "other"):
        damaged += [sound | {key: form} for odd in ODD_VALUES for form in (odd, [odd], [[0, odd]], {"all": odd})]
    texts = {text for document in (*damaged, *ODD_VALUES) for text in refusals_of(model, document)}
    assert texts
    for text in texts:
        assert_plain(text)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: f"{model.__module__}.{model.__name__}")
def test_a_refusal_names_the_field_the_bound_and_what_came(model):
    whole = model.model_json_schema()
    for key, schema in resolved(whole, whole)["properties"].items():
        label = (model.model_fields[key].title or key.replace("_", " ")).lower()
        for value, bound, came in just_beyond(schema, whole):
            on_a_page, in_a_file = refusals_of(model, example(whole, whole) | {key: value})
            assert label in on_a_page.lower(), on_a_page
            assert f"'{key}'" in in_a_file or label in in_a_file, in_a_file
            assert re.search(rf" {re.escape(figure(bound))}\b.*, but \w+ (is|has) {figure(came)}\.$", on_a_page)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(st.text("abc"), parts, max_size=3),
    max_leaves=5,
)
SOUND = {model: example(schema := model.model_json_schema(), schema) for model in MODELS}


@settings(max_examples=20)
@given(JSON)
def test_any_json_in_any_field_is_taken_or_refused_plainly(value):
    for model, sound in SOUND.items():
        for key in model.model_fields:
            for text in refusals_of(model, sound | {key: value}):
                assert_plain(text)


class WindyWorld(Model):
    """Nobody has written words for this one."""

    wind_speed: float = Field(default=1, gt=0, le=9)
    gusts: tuple[int, ...] = Field(default=(), max_length=2)
    lull: int = Field(default=0, ge=0, title="Calm steps")


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"wind_speed": 0}, "Wind speed must be a number above 0 and at most 9, but it is 0."),
        ({"gusts": [1, 2, 3]}, "A windy world can have at most 2 gusts, but this has 3."),
        ({"gusts": [1, 2.5]}, "The 2nd item in Gusts must be a whole number, but it is 2.5."),
        ({"lull": "long"}, "Calm steps must be a whole number, 0 or more, but it is 'long'."),
        ({"gust": []}, "There is no key called 'gust'. Did you mean 'gusts'?"),
    ],
)
def test_a_new_field_needs_no_words_of_its_own(fields, sentence):
    assert refusals_of(WindyWorld, fields)[0] == sentence


def test_only_the_first_of_many_faults_is_looked_at():
    with pytest.raises(ValidationError) as refusal:
        fabl.Maze(grid=["SG"], rewards=["no"] * 1000)
    assert refusal.value.errors()[0]["ctx"]["error"].__context__.error_count() == 1


def test_only_the_command_line_and_the_servers_starter_hear_of_flags():
    root, found = Path(fabl.__file__).parent, []
    for path in root.rglob("*.py"):
        if path.relative_to(root).parts[0] in ("cli", "bench") or path.name == "addresses.py":
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Raise) or (isinstance(node, ast.ClassDef) and node.name.endswith("Error")):
                found += re.findall(r"(?<![\w-])--[a-z][\w-]*|`?\bfabl [a-z]+", ast.unparse(node))
    assert found == []
