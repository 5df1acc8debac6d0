from dataclasses import dataclass
from typing import Annotated, Any, Literal, NotRequired, TypedDict

import pytest
from pydantic import BaseModel, Field

from page_types.typescript import Writer


class Move(BaseModel):
    kind: Literal["move"] = "move"
    cell: int
    back: bool = False


@dataclass
class Mark:
    label: str = ""


class Frame(TypedDict):
    moves: list[Move]
    mark: NotRequired[Mark]


def fields(writer, name):
    (declaration,) = (text for text in writer.declarations() if f"export type {name} " in text)
    return [line.strip() for line in declaration.splitlines()[2:-1]]


@pytest.mark.parametrize(
    ("hint", "written"),
    [
        (Annotated[int, Field(ge=0)] | float | None, "number | null"),
        (Literal["up", 2], '"up" | 2'),
        (tuple[int, str], "[number, string]"),
        (tuple[str | None, ...], "(string | null)[]"),
        (dict[str, list[bool]], "Record<string, boolean[]>"),
        (dict[Literal["goal"], int], 'Partial<Record<"goal", number>>'),
        (Annotated[dict[str, Any], Move], "Move"),
    ],
)
def test_a_type_is_written_as_it_is_in_json(hint, written):
    assert Writer({}, {}).type_of(hint, from_server=True) == written


def test_a_page_may_leave_out_a_default_but_not_a_tag():
    writer = Writer({}, {})
    writer.type_of(Move, from_server=False)
    assert fields(writer, "Move") == ['kind: "move";', "cell: number;", "back?: boolean;"]


@pytest.mark.parametrize(("optional", "back"), [({}, "back: boolean;"), ({Move: ["cell", "back"]}, "back?: boolean;")])
def test_what_the_server_also_sends_has_every_field_unless_a_default_is_named(optional, back):
    writer = Writer({}, optional)
    writer.type_of(Frame, from_server=False)
    writer.type_of(Frame, from_server=True)
    assert fields(writer, "Frame") == ["moves: Move[];", "mark?: Mark;"]
    assert fields(writer, "Mark") == ["label: string;"]
    assert fields(writer, "Move") == ['kind: "move";', "cell: number;", back]


def test_an_alias_names_a_union():
    writer = Writer({"Value": bool | str}, {})
    assert writer.type_of(list[bool | str], from_server=True) == "Value[]"
    assert writer.declarations() == ["export type Value = boolean | string;"]


def test_two_types_cannot_share_a_name():
    with pytest.raises(TypeError, match="the same name"):
        Writer({"Mark": Move}, {}).type_of(Frame, from_server=True)


def test_an_untyped_message_is_refused():
    with pytest.raises(TypeError, match="Give it a model or a TypedDict"):
        Writer({}, {}).type_of(dict[str, object], from_server=True)
